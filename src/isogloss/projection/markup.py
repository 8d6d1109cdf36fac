"""Puts a source segment's tags into its translation, well nested and with no other change."""

from dataclasses import dataclass, field

import numpy as np

from isogloss.core.arrays import Bools, Floats
from isogloss.projection.placing import Placement, Placer
from isogloss.projection.results import LabelledSpan, Projection
from isogloss.projection.tags import Inline
from isogloss.projection.tokens import TokenizedText
from isogloss.projection.word_parts import LinkedTokens, split_shared_words
from isogloss.text.offsets import Span


@dataclass(frozen=True)
class MarkupTask:
    source: TokenizedText
    target: TokenizedText
    inlines: list[Inline]
    was_tagged: bool = False
    """Whether the translation has tags already, so that it is only learnt from."""

    @property
    def has_work(self) -> bool:
        return bool(self.inlines)

    def solve(self, links: Floats, min_confidence: float) -> Projection:
        """Insert every tag, whatever its confidence. A pair that has no place is left empty."""
        if not self.inlines:
            return Projection(self.target.text, [], [])
        tokens = split_shared_words(self.source, self.target, links, self.inlines)
        writer, text = _TagWriter(tokens), self.target.text
        roots = _build_tree(self.inlines, tokens.source)
        writer.write(
            roots, (0, len(tokens.source.words)), (0, len(tokens.target.words)), (0, len(text))
        )
        for offset, tag in reversed(writer.tags):
            text = text[:offset] + tag + text[offset:]
        return Projection(text, writer.spans, writer.unplaced)


@dataclass
class _Node:
    inline: Inline
    run: Span
    """The source's tokens that it holds. If it holds none, the run is a gap between two."""
    children: list["_Node"] = field(default_factory=list)
    placement: Placement | None = None

    @property
    def holds_words(self) -> bool:
        return self.run[0] < self.run[1]


def _build_tree(inlines: list[Inline], source: TokenizedText) -> list[_Node]:
    roots: list[_Node] = []
    ancestors: list[_Node] = []
    for inline in inlines:
        start = inline.opening.end
        end = inline.closing.start if inline.closing else start
        first, stop = source.covering(start, end)
        node = _Node(inline, (first, stop if source.text[start:end].strip() else first))
        while ancestors and ancestors[-1].inline.tags[-1].end < inline.tags[-1].end:
            ancestors.pop()
        (ancestors[-1].children if ancestors else roots).append(node)
        if inline.closing:
            ancestors.append(node)
    return roots


class _TagWriter:
    def __init__(self, tokens: LinkedTokens) -> None:
        self._source, self._target, self._anchors = tokens.source, tokens.target, tokens.anchors
        self._placer = Placer(tokens.links, tokens.source.words, tokens.target.words)
        self.tags: list[tuple[int, str]] = []
        """In order, each with its offset in the translation."""
        self.spans: list[LabelledSpan] = []
        self.unplaced: list[LabelledSpan] = []

    def write(self, nodes: list[_Node], source_run: Span, target_run: Span, limits: Span) -> None:
        """Place the children of what holds these runs of tokens, and the characters `limits`."""
        self._place_pairs(nodes, source_run, target_run)
        is_allowed = np.zeros(len(self._target.words) + 1, bool)
        is_allowed[target_run[0] : target_run[1] + 1] = True
        for placement in filter(None, (node.placement for node in nodes)):
            is_allowed[placement.first + 1 : placement.stop] = False
        placed = []
        for node in nodes:
            if node.placement:
                start, end = self._target.characters(node.placement.first, node.placement.stop)
            else:
                start = end = self._place_empty(node, source_run, is_allowed, limits)
            placed.append((start, end, node))
        for start, end, node in sorted(placed, key=lambda entry: entry[:2]):
            self._write_node(node, start, end)

    def _write_node(self, node: _Node, start: int, end: int) -> None:
        opening, closing, placement = node.inline.opening, node.inline.closing, node.placement
        self.tags.append((start, opening.text))
        if placement:
            text = self._target.text[start:end]
            self.spans.append(LabelledSpan(start, end, opening.text, text, placement.confidence))
        elif closing and node.holds_words:
            text = self._source.text[opening.end : closing.start]
            self.unplaced.append(LabelledSpan(opening.end, closing.start, opening.text, text))
        self.write(node.children, node.run, placement[:2] if placement else (0, 0), (start, end))
        if closing:
            self.tags.append((end, closing.text))

    def _place_pairs(self, nodes: list[_Node], source_run: Span, target_run: Span) -> None:
        pairs = [node for node in nodes if node.holds_words and target_run[0] < target_run[1]]
        if [node.run for node in pairs] == [source_run]:
            pairs[0].placement = Placement(*target_run, 1.0)
            return
        placements = self._placer.place_disjoint([node.run for node in pairs], target_run)
        for node, placement in zip(pairs, placements, strict=True):
            node.placement = placement

    def _place_empty(self, node: _Node, source_run: Span, is_allowed: Bools, limits: Span) -> int:
        """Find the offset of what holds nothing. At an end of its parent, it stays there."""
        gap, spans = node.run[0], self._target.spans
        if limits[0] == limits[1] or not spans:
            return limits[0]
        opens_word = gap == 0 or self._follows_space(node)
        neighbour = gap if opens_word else gap - 1
        anchor = self._anchors.get(neighbour)
        if anchor is not None and is_allowed[anchor if opens_word else anchor + 1]:
            offset = spans[anchor][0] if opens_word else spans[anchor][1]
        elif gap <= source_run[0]:
            offset = limits[0]
        elif gap >= source_run[1]:
            offset = limits[1]
        else:
            found = self._placer.place_gap(gap, is_allowed, neighbour=neighbour)
            offset = spans[found - 1][1] if found else 0
            if opens_word:
                # Where a tag was taken from between two spaces, it goes back between them.
                offset = min(offset + 1, spans[found][0] if found < len(spans) else limits[1])
        return min(max(offset, limits[0]), limits[1])

    def _follows_space(self, node: _Node) -> bool:
        last_word_end = self._source.spans[node.run[0] - 1][1]
        return self._source.text[last_word_end : node.inline.opening.start][-1:].isspace()
