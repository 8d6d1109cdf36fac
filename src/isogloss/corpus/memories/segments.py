"""What the readers of all memories give for a segment."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from isogloss.corpus.memories.inline import tags_of, text_of
from isogloss.corpus.pairs import (
    FUZZY,
    NOT_FOR_TRANSLATION,
    OTHER_LANGUAGES,
    UNTRANSLATED,
    Origin,
    Row,
    Segment,
    Skipped,
)  # noqa: F401
from isogloss.text.markup import message_words


def segment(source: str, target: str, origin: Origin, *, is_confirmed: bool = True) -> Row:
    if not target.strip():
        return Skipped(UNTRANSLATED, origin)
    if not is_confirmed:
        return Skipped(FUZZY, origin)
    return Segment.of(message_words(source, target), message_words(target, source), origin)


def marked_up_segment(
    source: Element | None,
    target: Element | None,
    origin: Origin,
    *,
    is_confirmed: bool = True,
    data: Mapping[str | None, str] | None = None,
) -> Row:
    if tags_of(source) != tags_of(target):
        origin = origin._replace(tags_differ=True)
    return segment(text_of(source, data), text_of(target, data), origin, is_confirmed=is_confirmed)
