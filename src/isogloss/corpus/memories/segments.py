"""What the readers of all memories give for a segment."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from isogloss.corpus.memories.inline import tags_of, text_of, text_with_codes
from isogloss.corpus.pairs import UNTRANSLATED, Origin, Row, Segment, Skipped
from isogloss.text.markup import message_words


def segment(source: str, target: str, origin: Origin, *, is_confirmed: bool = True) -> Row:
    if not target.strip():
        return Skipped(UNTRANSLATED, origin)
    if not is_confirmed:
        origin = origin._replace(is_draft=True)
    return Segment.of(message_words(source, target), message_words(target, source), origin)


def marked_up_segment(
    source: Element | None,
    target: Element | None,
    origin: Origin,
    *,
    for_review: bool,
    is_confirmed: bool = True,
    data: Mapping[str | None, str] | None = None,
) -> Row:
    if tags_of(source) != tags_of(target):
        origin = origin._replace(tags_differ=True)
    read = text_with_codes if for_review else text_of
    return segment(read(source, data), read(target, data), origin, is_confirmed=is_confirmed)
