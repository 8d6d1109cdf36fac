"""Putting a source segment's tags into its translation, well nested and with no other change."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from isogloss.core.arrays import Floats
from isogloss.projection.placing import Placed, Placer
from isogloss.projection.results import LabelledSpan, Projection
from isogloss.projection.tags import Inline
from isogloss.projection.tokens import Tokens
from isogloss.text.offsets import Span


@dataclass
class _Node:
    """An inline in the translation. One that holds no tokens has a gap for its run."""

    inline: Inline
    run: Span
    """Of the source's tokens."""
    children: list["_Node"] = field(default_factory=list)
    place: Placed | None = None


def _tree(inlines: list[Inline], source: Tokens) -> list[_Node]:
    roots: list[_Node] = []
    path: list[_Node] = []
    for inline in inlines:
        opening, closing = inline.opening, inline.closing
        run = source.covering(opening.end, closing.start if closing else opening.end)
        has_text = closing and source.text[opening.end : closing.start].strip()
        node = _Node(inline, run if has_text else (run[0], run[0]))
        while path and (path[-1].inline.closing or opening).end < (closing or opening).end:
            path.pop()
        (path[-1].children if path else roots).append(node)
        path += [node] * bool(closing)
    return roots


@dataclass(frozen=True)
class MarkupTask:
    source: Tokens
    target: Tokens
    inlines: list[Inline]
    was_tagged: bool = False

    @property
    def has_work(self) -> bool:
        return bool(self.inlines)

    def solved(self, links: Floats, least: float) -> Projection:
        """A tag is never left out, so `least` has no say. A pair with no place is left empty."""
        writer = _Writer(self, Placer(links, self.source.words, self.target.words))
        whole = (0, len(self.source.words)), (0, len(self.target.words))
        writer.write(_tree(self.inlines, self.source), *whole, (0, len(self.target.text)))
        cuts = [0, *(place for place, _ in writer.tags), len(self.target.text)]
        pieces = (self.target.text[start:end] for start, end in pairwise(cuts))
        text = "".join(map(str.__add__, pieces, [*(tag for _, tag in writer.tags), ""]))
        return Projection(text, writer.spans, writer.unplaced)


class _Writer:
    def __init__(self, task: MarkupTask, placer: Placer) -> None:
        self._source, self._target, self._placer = task.source, task.target, placer
        self.tags: list[tuple[int, str]] = []
        """In order, each with its place among the translation's characters."""
        self.spans: list[LabelledSpan] = []
        self.unplaced: list[LabelledSpan] = []

    def write(self, nodes: list[_Node], run: Span, room: Span, limits: Span) -> None:
        """The children of what holds the source's tokens `run`, and the translation's `room`."""
        self._place(nodes, run, room)
        is_allowed = np.zeros(len(self._target.words) + 1, bool)
        is_allowed[room[0] : room[1] + 1] = True
        for place in (node.place for node in nodes if node.place):
            is_allowed[place.first + 1 : place.stop] = False
        placed = []
        for node in nodes:
            if node.place:
                start, end = self._target.characters(node.place.first, node.place.stop)
            else:
                start = end = self._character(node, run, is_allowed, limits)
            placed.append((start, end, node))
        for start, end, node in sorted(placed, key=lambda own: own[:2]):
            opening, closing = node.inline.opening, node.inline.closing
            self.tags.append((start, opening.text))
            if node.place:
                text, confidence = self._target.text[start:end], node.place.confidence
                self.spans.append(LabelledSpan(start, end, opening.text, text, confidence))
            elif closing and node.run[0] < node.run[1]:
                text = self._source.text[opening.end : closing.start]
                self.unplaced.append(LabelledSpan(opening.end, closing.start, opening.text, text))
            self.write(
                node.children, node.run, node.place[:2] if node.place else (0, 0), (start, end)
            )
            if closing:
                self.tags.append((end, closing.text))

    def _place(self, nodes: list[_Node], run: Span, room: Span) -> None:
        holders = [node for node in nodes if node.run[0] < node.run[1] and room[0] < room[1]]
        if [node.run for node in holders] == [run]:
            holders[0].place = Placed(*room, 1.0)
            return
        found = self._placer.apart([node.run for node in holders], room)
        for node, place in zip(holders, found, strict=True):
            node.place = place

    def _character(self, node: _Node, run: Span, is_allowed: np.ndarray, limits: Span) -> int:
        """For what holds nothing. At an end of its parent it stays there."""
        gap, spans = node.run[0], self._target.spans
        if limits[0] == limits[1] or gap <= run[0] or not spans:
            return limits[0]
        if gap >= run[1]:
            return limits[1]
        after_space = self._source.text[self._source.spans[gap - 1][1] : node.inline.opening.start]
        leans_forward = any(map(str.isspace, after_space[-1:]))
        found = self._placer.gap(gap, is_allowed, leans_on=gap if leans_forward else gap - 1)
        before, after = (
            (spans[found - 1][1] if found else 0),
            (spans[found][0] if found < len(spans) else limits[1]),
        )
        # Where a tag was taken from between two spaces, it goes back between them.
        place = (before + 1 if after > before + 1 else after) if leans_forward else before
        return min(max(place, limits[0]), limits[1])
