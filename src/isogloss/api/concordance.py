"""A term's segments, with the term and its translation marked."""

from collections import Counter
from typing import Unpack

from isogloss.api.options import ConcordanceOptions
from isogloss.api.public import public
from isogloss.core.display import Results
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs
from isogloss.formats.output import Output, checked_format
from isogloss.formats.table_output import TABLES, Sheet, write_table
from isogloss.lexicon.occurrences.concordance import ConcordanceLine, concordance_lines
from isogloss.lexicon.settings import ConcordanceSettings
from isogloss.space.space import Space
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
    directions = [text] if source or target else [text, text.reversed()]
    text = max(directions, key=lambda way: len(way.source.find(term, inflected=True).starts))
    if not (lines := Results(concordance_lines(text, term, settings.limit))):
        names = " or ".join(way.langs[0] for way in directions)
        raise IsoglossError(f"{term!r} does not occur in the {names} text")
    counts = Counter(line.translation or "(not linked)" for line in lines)
    log.info("%s", listed(f"{translation} ({count:,})" for translation, count in counts.items()))
    if output is not None:
        rows = [[line.translation, line.id, line.file, *line.marked()] for line in lines]
        sheet = Sheet(["translation", "id", "file", *text.langs], rows)
        write_table(sheet, "Concordance", text.langs, output, has_header=None)
    return lines
