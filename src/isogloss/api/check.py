"""The report on a translation: what is left out, made up or changed, and its terms."""

from typing import Unpack

from isogloss.api.glossary import Glossary
from isogloss.api.options import CheckOptions
from isogloss.api.public import public
from isogloss.checking.findings import Findings, report_format
from isogloss.checking.reading import opened_delivery
from isogloss.checking.report import report_on
from isogloss.checking.settings import CheckSettings
from isogloss.core.progress import Listener
from isogloss.core.settings import OutputPath, RunSettings, StrPath
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs
from isogloss.formats.output import Output, checked_format
from isogloss.lexicon.settings import GlossaryFileSettings
from isogloss.pairing.sides import Documents
from isogloss.space.space import Space, as_space
from isogloss.terminology.glossaries.files import GlossaryLike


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
    """Find the faults of a translation, by what it and `model` teach of its words.

    With a `translation`, `corpus` is its source: two documents, folders or lists of paragraphs.
    Without a `glossary`, a term is compared with its usual translation. `output` gets a table, or
    JSON Lines if it ends with .jsonl or `as_json` is set. `page` names an HTML file for review.
    """
    settings = CheckSettings.pick(options)
    if output is not None:
        as_json = report_format(output, as_json=as_json) == "jsonl"
    if page is not None:
        checked_format(page, ("html",))
    if isinstance(glossary, Glossary):
        langs = langs or glossary.langs
    space = None if model is None else as_space(model)
    with opened_delivery(
        corpus, translation, langs, space, glossary, options, progress, pair=pair
    ) as delivery:
        return report_on(delivery, settings, output, page, as_json=as_json)
