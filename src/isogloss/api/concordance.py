"""A term's segments, with the term and its translation marked."""

from typing import Unpack

from isogloss.api.options import ConcordanceOptions
from isogloss.api.public import public
from isogloss.core.display import Results
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs
from isogloss.formats.output import Output, checked_format
from isogloss.formats.table_output import TABLES
from isogloss.lexicon.occurrences.concordance import ConcordanceLine
from isogloss.lexicon.settings import ConcordanceSettings
from isogloss.space.space import Space
from isogloss.terminology.concordance import look_up
from isogloss.terminology.linked_texts import opened_text


@public(ConcordanceSettings, CorpusSettings, RunSettings)
def concordance(
    corpus: CorpusLike | Space,
    term: str,
    *,
    langs: Langs | None = None,
    source: str | None = None,
    target: str | None = None,
    output: Output | None = None,
    pair: bool = False,
    progress: Listener | None = None,
    **options: Unpack[ConcordanceOptions],
) -> list[ConcordanceLine]:
    """List a term's segments by translation, the commonest first. `corpus` may be a model.

    Without `source` or `target`, the term is taken in the language that has it more often.
    """
    settings = ConcordanceSettings.pick(options)
    if output is not None:
        checked_format(output, TABLES)
    with opened_text(corpus, langs, (source, target), options, progress, pair=pair) as index:
        text = index()
    return Results(look_up(text, term, settings.limit, output, either_way=not (source or target)))
