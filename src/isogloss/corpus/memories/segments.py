"""What the readers of all memories give for a segment."""

from isogloss.corpus.pairs import Origin, Row, Segment, Skipped
from isogloss.text.markup import message_words

UNTRANSLATED, FUZZY, OTHER_LANGUAGES = "untranslated", "fuzzy", "in other languages"


def segment(source: str, target: str, origin: Origin, *, is_confirmed: bool = True) -> Row:
    if not target.strip():
        return Skipped(UNTRANSLATED, origin)
    if not is_confirmed:
        return Skipped(FUZZY, origin)
    return Segment.of(message_words(source, target), message_words(target, source), origin)
