"""The translations that a phrase's occurrences bear out, each with its forms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from isogloss.lexicon.occurrences.linked_text import BREAK, LinkedText, Runs
from isogloss.lexicon.occurrences.projection import Occurrence, Sentence, projected

MOST_OCCURRENCES = 3000
"""Of a commoner phrase, an even sample is read."""
CONTAINED, WIDENED, DOUBT = 0.5, 1.3, 0.3
"""Beside an occurrence's own links: the votes for a translation that stands there, and for a wider
one; and the uses that a confidence supposes to be unseen."""
_TRIED = 6

Families = tuple[int, ...]


class Rendering(NamedTuple):
    occurrences: list[Occurrence]
    """Each faces a form of this translation."""
    uses: int
    confidence: float


def sampled(runs: Runs, most: int) -> Runs:
    kept = np.linspace(0, len(runs.starts) - 1, min(most, len(runs.starts))).astype(int)
    return Runs(runs.starts[kept], runs.stops[kept])


def renderings(text: LinkedText, runs: Runs, most: int = MOST_OCCURRENCES) -> list[Rendering]:
    """Best first. An occurrence belongs to one of them at most."""
    seen = list(projected(text, sampled(runs, most)))
    scale, total = len(runs.starts) / max(len(seen), 1), len(seen)
    found: list[Rendering] = []
    left = [own for own in seen if own.facing]
    while left and len(found) < _TRIED:
        score, taken = max(_trials(left), key=lambda trial: trial[0])
        segments = {(own.segment, own.own) for own in taken}
        left = [own for own in left if (own.segment, own.own) not in segments]
        confidence = (score / (1 + CONTAINED) + _support(taken)) / 2 / (total + DOUBT)
        found.append(Rendering(taken, round(scale * len(taken)), confidence))
    rest = defaultdict(list)
    for own in left:
        rest[own.families].append(own)
    for taken in rest.values():
        confidence = sum(own.weight for own in taken) / (total + DOUBT) / (1 + CONTAINED)
        found.append(Rendering(taken, round(scale * len(taken)), confidence))
    return sorted(found, key=lambda own: -own.confidence)


def _support(occurrences: list[Occurrence]) -> float:
    return sum(own.share for own in occurrences)


def _trials(seen: Sequence[Occurrence]) -> Iterator[tuple[float, list[Occurrence]]]:
    """The likeliest translations, each with the occurrences in which it stands where links lead."""
    votes: defaultdict[Families, float] = defaultdict(float)
    # A neighbour that is nearly always there belongs to the translation, linked or not.
    widened = WIDENED * (1 - 1 / (len(seen) + 2))
    for own in seen:
        votes[own.families] += own.weight
        for wider in _widened(own.target, own.facing):
            votes[tuple(own.target.families[wider.start : wider.stop])] += widened * own.weight
    for families in sorted(votes, key=votes.__getitem__, reverse=True)[:_TRIED]:
        taken = [found for own in seen if (found := _moved_to(own, families))]
        yield votes[families] + CONTAINED * _support(taken), taken


def _widened(target: Sentence, facing: range) -> Iterator[range]:
    """By a word that has no link of its own, and any stop word before that."""
    for step, edge in ((-1, facing.start), (1, facing.stop - 1)):
        for at in (edge + step, edge + 2 * step):
            if target.gaps[at + (step < 0)] == BREAK:
                break
            if not target.is_stop[at]:
                if target.partners[at] < 0:
                    yield range(min(at, facing.start), max(at + 1, facing.stop))
                break


def _moved_to(own: Occurrence, families: Families) -> Occurrence | None:
    if own.families == families:
        return own
    target, size = own.target, len(families)
    for start in range(max(own.facing.start - size + 1, 0), own.facing.stop):
        is_whole = BREAK not in target.gaps[start + 1 : start + size]
        if is_whole and tuple(target.families[start : start + size]) == families:
            facing = range(start, start + size)
            # A part of a translation that is linked as a whole is not that translation.
            if own.weight < 1 or (start <= own.facing.start and facing.stop >= own.facing.stop):
                return own._replace(facing=facing, share=1 if size < len(own.facing) else own.share)
    return None
