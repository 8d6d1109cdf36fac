"""A memory checked against a glossary, or against itself."""

from dataclasses import astuple, fields
from typing import Unpack

from isogloss.api.glossary import Glossary, given_glossary
from isogloss.api.options import CheckOptions
from isogloss.api.public import public
from isogloss.core.display import Results
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings, StrPath
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs
from isogloss.formats.files import InputFile
from isogloss.formats.output import Output, checked_format, ending_of
from isogloss.formats.workbooks import TABLES, Sheet, write_table
from isogloss.lexicon.settings import GlossaryFileSettings, GlossarySettings
from isogloss.space.space import Space
from isogloss.terminology.checking import Finding, against_glossary, inconsistencies
from isogloss.terminology.extraction import extract
from isogloss.terminology.linked_texts import linked_text_of
from isogloss.text.languages import matching_codes


@public(GlossaryFileSettings, CorpusSettings, RunSettings)
def check(
    corpus: CorpusLike | Space,
    *,
    langs: Langs | None = None,
    glossary: Glossary | StrPath | None = None,
    output: Output | None = None,
    pair: bool = False,
    progress: Listener | None = None,
    **options: Unpack[CheckOptions],
) -> list[Finding]:
    """The segments in which a term lacks its approved translation, or has a forbidden one.

    Without a `glossary`, those in which a term is not translated as it mostly is.
    """
    if output is not None:
        checked_format(output, TABLES)
    if isinstance(glossary, Glossary):
        langs = langs or glossary.langs
    elif glossary is not None:
        InputFile(glossary)
    text = linked_text_of(
        corpus,
        langs,
        (None, None),
        options,
        progress,
        pair=pair,
        needs_links=glossary is None,
    )
    own = text.source.pipeline.lang, text.target.pipeline.lang
    if glossary is None:
        findings = Results(inconsistencies(text, extract(text, GlossarySettings(), progress)))
    else:
        if not isinstance(glossary, Glossary):
            glossary = Glossary._of(
                given_glossary(glossary, own, GlossaryFileSettings.pick(options)), own
            )
        elif not matching_codes(own, glossary.langs):
            raise IsoglossError("the glossary is of {} and {}".format(*glossary.langs))
        elif matching_codes(own, glossary.langs) != own:
            text = text.reversed()
        if not any(entry.sources and entry.targets for entry in glossary):
            raise IsoglossError("the glossary holds no term with a translation")
        findings = Results(against_glossary(text, [*glossary, *glossary.names]))
    log.info("findings: %s", f"{len(findings):,}")
    if output is not None:
        sheet = Sheet([field.name for field in fields(Finding)], list(map(astuple, findings)))
        write_table(sheet, "Findings", own, output, has_header=ending_of(output) != "")
    return findings
