"""The one form of every document: blocks of text, with marks over spans of that text."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

from isogloss.formats.documents.scripts import is_ending, is_small_print, lowered, raised

# Kinds of block.
HEADING = "heading"
PARAGRAPH = "paragraph"
ITEM = "item"
CELL = "cell"
LINE = "line"
"""A line or subtitle, whose end need not be that of a sentence."""

# Kinds of mark.
BOLD = "bold"
ITALIC = "italic"
UNDERLINED = "underlined"
CODE = "code"
LINK = "link"
RAISED = "raised"
LOWERED = "lowered"
NOTE = "note"
"""A reference to a note. It is empty where the file does not hold the note's number."""
EQUATION = "equation"
IMAGE = "image"
SPAN = "span"
"""Any other inline element."""

UNREADABLE = "\ufffc"
"""Stands in the text for a symbol, an equation or an object that has no text."""

_SPACE = "[\x00-\x20\x7f\x85\u2028\u2029]"
_SPACES = re.compile(f"{_SPACE}{{2,}}|(?! ){_SPACE}")
_INVISIBLE = re.compile("[\xad\ufeff\ufffe\uffff]")
_TWO_SENTENCES = re.compile(r"\w[.!?][\"”»)]?\s+\S|[。！？].")
_READ_DIFFERENTLY = RAISED, LOWERED, NOTE
_MAX_REOPENED = 16
"""Old pages leave hundreds of elements open, which every later block would have to repeat."""


class Mark(NamedTuple):
    """Covers `text[start:end]` of its block. Marks nest, and never overlap."""

    kind: str
    start: int
    end: int
    depth: int = 0
    """The number of marks around it, which tells `<a><img></a>` from `<a></a><img>`."""
    opening: str = ""
    """The file's markup, in a format that has tags for it."""
    closing: str = ""


class Edge(NamedTuple):
    mark: Mark
    is_end: bool


class Block(NamedTuple):
    text: str
    """The characters that the file holds. `plain` is how they read without the marks."""
    kind: str = PARAGRAPH
    place: str = ""
    """Such as `page 3`. Without one, a block is known by its number."""
    times: tuple[float, float] = (math.nan, math.nan)
    """In seconds."""
    marks: tuple[Mark, ...] = ()
    """In the order in which they open."""

    @property
    def plain(self) -> str:
        """The text without references to notes, and with `10⁶` for a 10 and a raised 6."""
        if not self.marks:
            return self.text
        texts = [""]
        for piece in self.pieces():
            if isinstance(piece, str):
                texts[-1] += piece
            elif piece.mark.kind in _READ_DIFFERENTLY and not piece.is_end:
                texts.append("")
            elif piece.mark.kind in _READ_DIFFERENTLY:
                marked = texts.pop()
                texts[-1] += _reading(piece.mark.kind, marked, texts[-1])
        return single_spaced(texts[0])

    def pieces(self) -> Iterator[str | Edge]:
        """Yield the text and both edges of every mark, in order."""
        position = 0
        for edge in self._edges():
            offset = edge.mark.end if edge.is_end else edge.mark.start
            if offset > position:
                yield self.text[position:offset]
                position = offset
            yield edge
        if position < len(self.text):
            yield self.text[position:]

    def _edges(self) -> Iterator[Edge]:
        around: list[Mark] = []
        for mark in self.marks:
            while around and (around[-1].depth >= mark.depth or around[-1].end < mark.end):
                yield Edge(around.pop(), is_end=True)
            around.append(mark)
            yield Edge(mark, is_end=False)
        yield from (Edge(mark, is_end=True) for mark in reversed(around))

    def cut(self, spans: Sequence[tuple[int, int]]) -> list[Self]:
        """Make a block of each span. The spans are in order, and do not overlap.

        A mark over several spans is closed and opened again. An empty one goes to the first span
        that reaches it.
        """
        starts, ends = [start for start, _ in spans], [end for _, end in spans]
        marks: list[list[Mark]] = [[] for _ in spans]
        for mark in self.marks if spans else ():
            covered = range(bisect_right(ends, mark.start), bisect_left(starts, mark.end))
            for index in covered or [min(bisect_left(ends, mark.start), len(spans) - 1)]:
                first, last = spans[index]
                start, end = (min(max(at, first), last) - first for at in (mark.start, mark.end))
                marks[index].append(mark._replace(start=start, end=end))
        return [
            self._replace(text=self.text[start:end], marks=tuple(found))
            for (start, end), found in zip(spans, marks, strict=True)
        ]

    def substituted(self, pattern: re.Pattern[str], new: str) -> Self:
        """Replace each match by `new`, which is no longer than it, and move the marks along."""
        if not self.marks:
            return self._replace(text=pattern.sub(new, self.text))
        if not (spans := [match.span() for match in pattern.finditer(self.text)]):
            return self
        starts = [start for start, _ in spans]
        lost = list(accumulate((end - start - len(new) for start, end in spans), initial=0))

        def moved(offset: int) -> int:
            count = bisect_left(starts, offset)
            return max(offset, spans[count - 1][1]) - lost[count] if count else offset

        marks = (mark._replace(start=moved(mark.start), end=moved(mark.end)) for mark in self.marks)
        return self._replace(text=pattern.sub(new, self.text), marks=tuple(marks))

    def single_spaced(self) -> "Block":
        """Apply `single_spaced`, but keep a space on each side of a mark's edge that has both."""
        if not self.marks:
            return self._replace(text=single_spaced(self.text))
        builder = BlockBuilder()
        for piece in self.pieces():
            if isinstance(piece, str):
                builder.add(_collapsed(piece))
            elif piece.is_end:
                builder.close()
            else:
                builder.open(piece.mark.kind, piece.mark.opening, piece.mark.closing)
        block = builder.finish(self.kind, self.place)._replace(times=self.times)
        end = len(block.text.rstrip())
        start = end - len(block.text.strip())
        return block if end - start == len(block.text) else block.cut([(start, end)])[0]


class BlockBuilder:
    """Collects text and marks, in the order in which a reader meets them."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._marks: list[Mark] = []
        self._open: list[int] = []

    def add(self, text: str | None) -> None:
        if text:
            self._parts.append(text)
            self._length += len(text)

    def open(self, kind: str, opening: str = "", closing: str = "") -> None:
        self._marks.append(Mark(kind, self._length, 0, len(self._open), opening, closing))
        self._open.append(len(self._marks) - 1)

    def close(self) -> None:
        if self._open:
            index = self._open.pop()
            self._marks[index] = self._marks[index]._replace(end=self._length)

    def add_marked(self, kind: str, text: str = "", opening: str = "", closing: str = "") -> None:
        self.open(kind, opening, closing)
        self.add(text)
        self.close()

    def finish(self, kind: str, place: str = "") -> Block:
        """End the block. The marks that are open go on in the next one."""
        unclosed = [self._marks[index] for index in self._open[-_MAX_REOPENED:]]
        while self._open:
            self.close()
        block = Block("".join(self._parts), kind, place, marks=tuple(self._marks))
        self._parts, self._length, self._marks = [], 0, []
        for mark in unclosed:
            self.open(mark.kind, mark.opening, mark.closing)
        return block


class TextRun(NamedTuple):
    """Text in one format, which is how word processors keep it."""

    text: str
    marks: tuple[str, ...] = ()
    """The kinds of mark over it, the outermost first."""


def block_of(runs: Iterable[TextRun], kind: str, place: str = "") -> Block:
    """Join runs. A mark that neighbours share covers them all."""
    builder, current = BlockBuilder(), list[str]()
    for run in runs:
        while tuple(current) != run.marks[: len(current)]:
            current.pop()
            builder.close()
        for mark in run.marks[len(current) :]:
            current.append(mark)
            builder.open(mark)
        builder.add(run.text)
    block = builder.finish(kind, place)
    # Code is known only by its font here, which prose may have too.
    marks = (
        mark._replace(kind=SPAN)
        if mark.kind == CODE and _TWO_SENTENCES.search(block.text, mark.start, mark.end)
        else mark
        for mark in block.marks
    )
    return block._replace(marks=tuple(marks))


def _reading(kind: str, text: str, before: str) -> str:
    if kind == NOTE:
        return " " if text.endswith(" ") else ""
    if is_small_print(text) or (kind == RAISED and is_ending(text, before)):
        return text
    return raised(text) if kind == RAISED else lowered(text)


def single_spaced(text: str) -> str:
    """Collapse white space and drop invisible marks. No-break spaces are wording, and stay."""
    return _collapsed(text).strip()


def _collapsed(text: str) -> str:
    return _SPACES.sub(" ", _INVISIBLE.sub("", text))


def shared_time(times: tuple[float, float], parts: Sequence[str]) -> list[tuple[float, float]]:
    """Share a span of time among the parts of a text, by their lengths."""
    ends = list(accumulate(map(len, parts), initial=0))
    return list(pairwise(times[0] + (times[1] - times[0]) * end / (ends[-1] or 1) for end in ends))
