"""Turns the marks of a sentence and its translation into tags with matching ids."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from itertools import count

from isogloss.formats.documents import blocks
from isogloss.formats.documents.blocks import Block, Mark
from isogloss.formats.units import InlineTag, TaggedText

_TAG_KINDS = {
    blocks.RAISED: "superscript",
    blocks.LOWERED: "subscript",
    blocks.NOTE: "fnote",
    blocks.SPAN: "",
}
"""Where the memories' name for a kind differs from the documents'."""
_OBJECTS = blocks.IMAGE, blocks.NOTE, blocks.EQUATION
_FRAGMENT_OR_NUMBER = re.compile(r"#[\w.:-]+|\d+")
_LIKENESSES: list[Callable[[Mark, str], Hashable]] = [
    lambda mark, text: (mark.opening, text),
    lambda mark, text: text,
    lambda mark, text: mark.opening,
    lambda mark, text: tuple(_FRAGMENT_OR_NUMBER.findall(mark.opening)),
    lambda mark, text: None,
]
"""What two marks of one kind may share, from the surest sign that they correspond to none."""


class ParagraphTagger:
    """Tags the pairs of a paragraph in order.

    The ids run on through the whole paragraph. OmegaT numbers a document's tags in that way,
    and a match is exact only if the numbers agree.
    """

    def __init__(self) -> None:
        self._next_id = 1

    def tag(self, first: Block, second: Block, *, is_whole: bool) -> tuple[TaggedText, TaggedText]:
        """Return both sides with their tags. `is_whole` says that the pair fills the paragraph."""
        first, second = _without_empty_formatting(first), _without_empty_formatting(second)
        while is_whole and _is_wrapped(first) and _is_wrapped(second):
            first, second = (side._replace(marks=side.marks[1:]) for side in (first, second))
        ids = range(self._next_id, self._next_id + len(first.marks))
        self._next_id = ids.stop
        partners, spare_ids = _match_marks(first, second), count(ids.stop)
        second_ids = [
            ids[partners[number]] if number in partners else next(spare_ids)
            for number in range(len(second.marks))
        ]
        return _as_tagged(first, list(ids)), _as_tagged(second, second_ids)


def _without_empty_formatting(block: Block) -> Block:
    """Drop formatting that covers nothing, and the anchors at either end."""

    def matters(mark: Mark) -> bool:
        is_anchor_within = bool(mark.opening) and 0 < mark.start < len(block.text)
        return mark.start < mark.end or mark.kind in _OBJECTS or is_anchor_within

    return block._replace(marks=tuple(filter(matters, block.marks)))


def _is_wrapped(block: Block) -> bool:
    """Whether the first mark formats all of it. Translation tools keep such tags to themselves."""
    return any(
        (mark.start, mark.end) == (0, len(block.text))
        and mark.kind not in (blocks.RAISED, blocks.LOWERED)
        for mark in block.marks[:1]
    )


def _is_lone(mark: Mark) -> bool:
    return mark.start == mark.end and not mark.closing


def _match_marks(first: Block, second: Block) -> dict[int, int]:
    """Map the numbers of the second side's marks to those of their partners in the first."""
    partners: dict[int, int] = {}

    def key(block: Block, mark: Mark, likeness: Callable[[Mark, str], Hashable]) -> Hashable:
        return mark.kind, _is_lone(mark), likeness(mark, block.text[mark.start : mark.end])

    for likeness in _LIKENESSES:
        taken, waiting = set(partners.values()), defaultdict[Hashable, deque[int]](deque)
        for number, mark in enumerate(first.marks):
            if number not in taken:
                waiting[key(first, mark, likeness)].append(number)
        for number, mark in enumerate(second.marks):
            if number not in partners and (candidates := waiting[key(second, mark, likeness)]):
                partners[number] = candidates.popleft()
    return partners


def _as_tagged(block: Block, ids: list[int]) -> TaggedText:
    parts: list[str | InlineTag] = []
    unclosed: list[str] = []
    coming = map(str, ids)
    for piece in block.pieces():
        if isinstance(piece, str):
            parts.append(piece)
            continue
        mark, kind = piece.mark, _TAG_KINDS.get(piece.mark.kind, piece.mark.kind)
        if _is_lone(mark):
            if not piece.is_end:
                parts.append(InlineTag("lone", next(coming), mark.opening, kind))
        elif piece.is_end:
            parts.append(InlineTag("close", unclosed.pop(), mark.closing, kind))
        else:
            unclosed.append(next(coming))
            parts.append(InlineTag("open", unclosed[-1], mark.opening, kind))
    return tuple(parts)
