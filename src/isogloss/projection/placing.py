"""The run of a translation's tokens that answers to a run of the source's, chosen as a whole."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats
from isogloss.text.offsets import Span

STRAY, UNLINKED = 0.55, 0.3
"""What a token costs within a run if it is linked to a word beyond the span, or to none."""
OTHER_MARK, SMALL_EDGE = 0.8, 0.5
"""What it costs to begin or end with a mark, or with a small word where the source has a name."""
LOST_CAPITAL, UNLINKED_EDGE = 0.55, 0.4
"""What an edge costs if it is in lower case where the source's is not, or has no link inside."""
LEAST_MASS = 0.15
_SMALL_WORD = 3


class Placed(NamedTuple):
    first: int
    stop: int
    confidence: float


class Placer:
    """`links` holds the chance of each source token being linked with each target token."""

    def __init__(self, links: Floats, source: Sequence[str], target: Sequence[str]) -> None:
        self._links, self._source = links, source
        self._totals = links.sum(axis=0)
        self._are_marks = np.array(list(map(_is_mark, target)), bool)
        are_short = np.array(list(map(len, target))) <= _SMALL_WORD
        self._are_lower = np.array(list(map(str.islower, target)), bool)
        # A sentence's first word has a capital even if it is an article.
        self._are_lower[:1] |= are_short[:1]
        self._are_small = self._are_lower & are_short

    def _edge_costs(self, place: int, held: Floats) -> Floats:
        word = self._source[place]
        is_name = word[0].isupper() and (len(word) > _SMALL_WORD or word[1:].isupper())
        loses_capital = self._are_lower & (word[0].isupper() and place > 0)
        costs = OTHER_MARK * (self._are_marks != _is_mark(word)) + LOST_CAPITAL * loses_capital
        return costs + SMALL_EDGE * (self._are_small & is_name) + UNLINKED_EDGE * (1 - held)

    def best(self, span: Span, is_free: Bools) -> Placed | None:
        own = self._links[slice(*span)]
        inside = own.sum(axis=0)
        if inside @ is_free < LEAST_MASS:
            return None
        held = inside.clip(0, 1)
        gains = held - STRAY * (self._totals - inside).clip(0, 1 - held / 2)
        gains -= UNLINKED * (1 - self._totals).clip(0)
        sums = np.append(0, np.cumsum(np.where(is_free, gains, -1e6)))
        opening = sums[:-1] + self._edge_costs(span[0], held)
        closing = sums[1:] - self._edge_costs(span[1] - 1, held)
        last = int(np.argmax(closing - np.minimum.accumulate(opening)))
        first = int(np.argmin(opening[: last + 1]))
        shared, whole = inside[first : last + 1].sum(), self._totals[first : last + 1].sum()
        confidence = (
            2 * shared / (own.sum() + whole) * min(own[:, first : last + 1].max(), 1) ** 0.5
        )
        return Placed(first, last + 1, float(confidence))

    def apart(self, spans: Sequence[Span], room: Span, least: float = 0) -> list[Placed | None]:
        """Within `room`, and none on another. The surest chooses first."""
        is_free = np.zeros(len(self._totals), bool)
        is_free[slice(*room)] = True
        found: list[Placed | None] = [None] * len(spans)
        waiting = set(range(len(spans)))
        while waiting:
            choices = ((self.best(spans[at], is_free), at) for at in sorted(waiting))
            likely = [(own, at) for own, at in choices if own and own.confidence >= least]
            waiting = set()
            for choice, at in sorted(likely, key=lambda own: -own[0].confidence):
                if is_free[choice.first : choice.stop].all():
                    found[at], is_free[choice.first : choice.stop] = choice, False
                else:
                    waiting.add(at)
        return found

    def nested(self, spans: Sequence[Span], least: float) -> list[Placed | None]:
        """A span within another stays so, and finds no place if that one has none."""
        found: list[Placed | None] = [None] * len(spans)
        order = sorted(range(len(spans)), key=lambda at: (spans[at][0], -spans[at][1]))
        tasks = [(order, (0, len(self._totals)))]
        for members, room in tasks:
            families = _families(members, spans)
            choices = self.apart([spans[head] for head in families], room, least)
            for (head, within), choice in zip(families.items(), choices, strict=True):
                found[head] = choice
                tasks += [(within, choice[:2])] if choice and within else []
        return found

    def gap(self, place: int, is_allowed: Bools, *, leans_on: int) -> int:
        """Of the gaps before, between and after the target's tokens, that which parts the links as
        the source's gap `place` does. The token `leans_on` should keep its side of it."""
        before = self._links[:place].sum(axis=0)
        fit = np.append(0, np.cumsum(2 * before - self._totals))
        neighbour = self._links[leans_on]
        fit += 1.5 * (np.append(neighbour, 0) if leans_on >= place else np.append(0, neighbour))
        proportional = place * len(before) / len(self._source)
        fit -= 0.01 * np.abs(np.arange(len(fit)) - proportional)
        return int(np.argmax(np.where(is_allowed, fit, -np.inf)))


def _is_mark(word: str) -> bool:
    return not any(map(str.isalnum, word))


def _families(members: Sequence[int], spans: Sequence[Span]) -> dict[int, list[int]]:
    """Each outermost span with those within it. `members` are in order, the longer first."""
    families: dict[int, list[int]] = {}
    head = None
    for member in members:
        if head is not None and spans[member][1] <= spans[head][1]:
            families[head].append(member)
        else:
            families[head := member] = []
    return families
