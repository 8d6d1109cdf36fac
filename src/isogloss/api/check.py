"""The report on a translation: what is left out, made up or changed, and its terms."""

import os
from contextlib import nullcontext
from typing import Unpack

from isogloss.api.glossary import Glossary
from isogloss.api.options import CheckOptions
from isogloss.api.public import public
from isogloss.checking.catalogue import TERM_PROBLEMS
from isogloss.checking.findings import Findings, write_findings, write_json
from isogloss.checking.reading import read_delivery
from isogloss.checking.report import as_findings, find_faults
from isogloss.checking.settings import CheckSettings
from isogloss.core.progress import Listener
from isogloss.core.settings import OutputPath, RunSettings, StrPath
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs
from isogloss.formats.files import InputFile
from isogloss.formats.output import Output, checked_format
from isogloss.formats.paths import paths_in
from isogloss.formats.table_output import TABLES
from isogloss.lexicon.settings import GlossaryFileSettings
from isogloss.pairing.sides import Documents
from isogloss.run import run_in_memory, start_run
from isogloss.space.space import Space, as_space
from isogloss.terminology.glossaries.files import GlossaryLike, given_entries


@public(CheckSettings, GlossaryFileSettings, CorpusSettings, RunSettings)
def check(
    corpus: CorpusLike | Space,
    translation: Documents | None = None,
    *,
    langs: Langs | None = None,
    model: Space | StrPath | None = None,
    glossary: GlossaryLike | None = None,
    output: Output | None = None,
    as_json: bool = False,
    page: OutputPath | None = None,
    pair: bool = False,
    progress: Listener | None = None,
    **options: Unpack[CheckOptions],
) -> Findings:
    """Find the faults of a translation, by what `model` and the translation itself can teach."""
    settings = CheckSettings.pick(options)
    if output is not None and not as_json:
        checked_format(output, TABLES)
    if isinstance(glossary, Glossary):
        langs = langs or glossary.langs
    elif isinstance(glossary, str | os.PathLike):
        # A missing file is named before the corpus is read.
        InputFile(glossary)
    space = None if model is None else as_space(model)
    running = RunSettings.pick(options)
    has_files = paths_in(corpus) if translation is None else isinstance(corpus, str | os.PathLike)
    with (
        start_run(running, progress, caching=True)
        if has_files
        else nullcontext(run_in_memory(running, progress))
    ) as run:
        reading = CorpusSettings.pick(options)
        delivery = read_delivery(corpus, translation, langs, space, reading, run, pair=pair)
        if glossary is not None:
            encoding = GlossaryFileSettings.pick(options).glossary_encoding
            delivery.glossary = given_entries(glossary, delivery.langs, encoding)
        findings = as_findings(find_faults(delivery, settings), delivery)
    if output is not None and as_json:
        write_json(findings, output)
    elif output is not None:
        only_terms = settings.problems <= TERM_PROBLEMS
        write_findings(findings, delivery.langs, output, only_terms=only_terms)
    return findings
