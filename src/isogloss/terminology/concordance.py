"""Looks a term up in a linked text, and writes its segments as a table."""

from collections import Counter

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log
from isogloss.formats.output import Output
from isogloss.formats.table_output import Sheet, write_table
from isogloss.lexicon.occurrences.concordance import ConcordanceLine, concordance_lines
from isogloss.lexicon.occurrences.linked_text import LinkedText


def look_up(
    text: LinkedText, term: str, limit: int, output: Output | None, *, either_way: bool
) -> list[ConcordanceLine]:
    """List a term's segments: with `either_way`, in the language that has it more often."""
    directions = [text, text.reversed()] if either_way else [text]
    text = max(directions, key=lambda way: len(way.source.find(term, inflected=True).starts))
    if not (lines := list(concordance_lines(text, term, limit))):
        names = " or ".join(way.langs[0] for way in directions)
        raise IsoglossError(f"{term!r} does not occur in the {names} text")
    counts = Counter(line.translation or "(not linked)" for line in lines)
    log.info("%s", listed(f"{translation} ({count:,})" for translation, count in counts.items()))
    if output is not None:
        rows = [[line.translation, line.id, line.file, *line.marked()] for line in lines]
        sheet = Sheet(["translation", "id", "file", *text.langs], rows)
        write_table(sheet, "Concordance", text.langs, output, has_header=None)
    return lines
