"""A memory checked against a glossary, or against itself."""

import os
from dataclasses import astuple, fields
from typing import Unpack

from isogloss.api.glossary import Glossary
from isogloss.api.options import CheckOptions
from isogloss.api.public import public
from isogloss.core.display import Results
from isogloss.core.messages import log
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs
from isogloss.formats.files import InputFile
from isogloss.formats.output import Output, checked_format, ending_of
from isogloss.formats.table_output import TABLES, Sheet, write_table
from isogloss.lexicon.settings import GlossaryFileSettings
from isogloss.space.space import Space
from isogloss.terminology.checking import Finding, check_glossary, find_inconsistencies
from isogloss.terminology.glossaries.files import GlossaryLike, given_entries
from isogloss.terminology.linked_texts import opened_text
from isogloss.text.languages import matching_codes


@public(GlossaryFileSettings, CorpusSettings, RunSettings)
def check(
    corpus: CorpusLike | Space,
    *,
    langs: Langs | None = None,
    glossary: GlossaryLike | None = None,
    output: Output | None = None,
    pair: bool = False,
    progress: Listener | None = None,
    **options: Unpack[CheckOptions],
) -> list[Finding]:
    """Find the segments in which a term lacks its approved translation, or has a forbidden one.

    Without a `glossary`, find those in which a term is not translated as it mostly is.
    """
    if output is not None:
        checked_format(output, TABLES)
    if isinstance(glossary, Glossary):
        langs = langs or glossary.langs
    elif isinstance(glossary, str | os.PathLike):
        # A missing file is named before the corpus is read.
        InputFile(glossary)
    with opened_text(
        corpus, langs, (None, None), options, progress, pair=pair, for_review=True
    ) as index:
        text = index(links=glossary is None)
        if glossary is None:
            findings = Results(find_inconsistencies(text, progress))
        else:
            if (
                isinstance(glossary, Glossary)
                and matching_codes(text.langs, glossary.langs) == text.langs[::-1]
            ):
                text = text.reversed()
            encoding = GlossaryFileSettings.pick(options).glossary_encoding
            entries = given_entries(glossary, text.langs, encoding)
            findings = Results(check_glossary(text, entries, align=index))
    log.info("findings: %s", f"{len(findings):,}")
    if output is not None:
        sheet = Sheet([field.name for field in fields(Finding)], list(map(astuple, findings)))
        write_table(sheet, "Findings", text.langs, output, has_header=ending_of(output) != "")
    return findings
