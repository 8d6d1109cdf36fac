"""Finds the run of a translation's tokens that translates a run of the source's, as a whole."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats
from isogloss.text.offsets import Span

# A run scores its tokens' links to the span, less these costs for each of its tokens...
_LINKED_ELSEWHERE_COST = 0.55
_UNLINKED_COST = 0.3
# ...and these for its first and its last token.
_PUNCTUATION_COST = 0.8
"""The token is punctuation and the span's edge is a word, or the reverse."""
_LOST_CAPITAL_COST = 0.55
_SHORT_WORD_FOR_NAME_COST = 0.5
_UNLINKED_EDGE_COST = 0.4

_MIN_LINK_MASS = 0.15
"""A span whose links add up to less has no place."""
_SHORT_WORD_LETTERS = 3
_BARRED = -1e6
_NEIGHBOUR_WEIGHT = 1.5
"""What a gap gains by touching the translation of the word that the source's gap touches."""
_DISTANCE_COST = 0.01
"""For each token between a gap and its proportional place. It only breaks ties."""


class Placement(NamedTuple):
    first: int
    stop: int
    confidence: float


class Placer:
    """`links` holds the chance of each source token being linked with each target token."""

    def __init__(self, links: Floats, source: Sequence[str], target: Sequence[str]) -> None:
        self._links, self._source = links, source
        self._totals = links.sum(axis=0)
        self._is_punctuation = np.array(list(map(_is_punctuation, target)), bool)
        is_short = np.array(list(map(len, target))) <= _SHORT_WORD_LETTERS
        self._is_lower = np.array(list(map(str.islower, target)), bool)
        # A sentence's first word has a capital even if it is an article.
        self._is_lower[:1] |= is_short[:1]
        self._is_short_word = self._is_lower & is_short

    def _edge_costs(self, edge: int, linked: Floats) -> Floats:
        """Work out what each target token costs as the counterpart of this edge of a span."""
        word = self._source[edge]
        is_name = word[0].isupper() and (len(word) > _SHORT_WORD_LETTERS or word[1:].isupper())
        return (
            _PUNCTUATION_COST * (self._is_punctuation != _is_punctuation(word))
            + _LOST_CAPITAL_COST * (self._is_lower & (word[0].isupper() and edge > 0))
            + _SHORT_WORD_FOR_NAME_COST * (self._is_short_word & is_name)
            + _UNLINKED_EDGE_COST * (1 - linked)
        )

    def place(self, span: Span, is_free: Bools) -> Placement | None:
        """Find the run of free tokens with the highest score."""
        span_links = self._links[slice(*span)]
        mass = span_links.sum(axis=0)
        if mass @ is_free < _MIN_LINK_MASS:
            return None
        linked = mass.clip(0, 1)
        gains = linked - _LINKED_ELSEWHERE_COST * (self._totals - mass).clip(0, 1 - linked / 2)
        gains -= _UNLINKED_COST * (1 - self._totals).clip(0)
        # A run's score is closing[last] - opening[first].
        sums = np.append(0, np.cumsum(np.where(is_free, gains, _BARRED)))
        opening = sums[:-1] + self._edge_costs(span[0], linked)
        closing = sums[1:] - self._edge_costs(span[1] - 1, linked)
        stop = int(np.argmax(closing - np.minimum.accumulate(opening))) + 1
        first = int(np.argmin(opening[:stop]))
        dice = 2 * mass[first:stop].sum() / (span_links.sum() + self._totals[first:stop].sum())
        strongest_link = min(span_links[:, first:stop].max(), 1)
        return Placement(first, stop, float(dice * strongest_link**0.5))

    def place_disjoint(
        self, spans: Sequence[Span], within: Span, min_confidence: float = 0
    ) -> list[Placement | None]:
        """Place the spans so that none overlaps another. The most confident chooses first."""
        is_free = np.zeros(len(self._totals), bool)
        is_free[slice(*within)] = True
        placements: list[Placement | None] = [None] * len(spans)
        waiting = list(range(len(spans)))
        while waiting:
            choices = [
                (choice, number)
                for number in sorted(waiting)
                if (choice := self.place(spans[number], is_free))
                and choice.confidence >= min_confidence
            ]
            waiting = []
            for choice, number in sorted(choices, key=lambda pair: -pair[0].confidence):
                if is_free[choice.first : choice.stop].all():
                    placements[number] = choice
                    is_free[choice.first : choice.stop] = False
                else:
                    waiting.append(number)
        return placements

    def place_nested(self, spans: Sequence[Span], min_confidence: float) -> list[Placement | None]:
        """Place the spans so that one within another stays so, or has no place if that has none."""
        placements: list[Placement | None] = [None] * len(spans)
        order = sorted(range(len(spans)), key=lambda number: (spans[number][0], -spans[number][1]))
        levels = [(order, (0, len(self._totals)))]
        for numbers, within in levels:
            groups = _group_by_outermost(numbers, spans)
            choices = self.place_disjoint(
                [spans[outer] for outer in groups], within, min_confidence
            )
            for (outer, inner), choice in zip(groups.items(), choices, strict=True):
                placements[outer] = choice
                if choice and inner:
                    levels.append((inner, (choice.first, choice.stop)))
        return placements

    def place_gap(self, gap: int, is_allowed: Bools, *, neighbour: int) -> int:
        """Find the gap before, between or after the target's tokens that parts the links as the
        source's `gap` does. The source token `neighbour` should stay next to it."""
        before = self._links[:gap].sum(axis=0)
        fit = np.append(0, np.cumsum(2 * before - self._totals))
        fit += _NEIGHBOUR_WEIGHT * np.pad(
            self._links[neighbour], (0, 1) if neighbour >= gap else (1, 0)
        )
        proportional = gap * len(before) / len(self._source)
        fit -= _DISTANCE_COST * np.abs(np.arange(len(fit)) - proportional)
        return int(np.argmax(np.where(is_allowed, fit, -np.inf)))


def _is_punctuation(word: str) -> bool:
    return not any(map(str.isalnum, word))


def _group_by_outermost(numbers: Sequence[int], spans: Sequence[Span]) -> dict[int, list[int]]:
    """List the spans within each outermost one. `numbers` are in order, the longer first."""
    groups: dict[int, list[int]] = {}
    outer = None
    for number in numbers:
        if outer is not None and spans[number][1] <= spans[outer][1]:
            groups[outer].append(number)
        else:
            outer = number
            groups[outer] = []
    return groups
