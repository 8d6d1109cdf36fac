"""What a bead's form says: its shape, its lengths, how its sentences end, and its timing."""

import math
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import regex

from isogloss.core.arrays import Bools, Floats, Ints, owners_of, starts_of
from isogloss.core.jit import kernel
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.pairing.clocks import on_one_clock
from isogloss.pairing.lattice import GAPS, PAIRED, SHAPES, Band, Beads, node_at
from isogloss.pairing.sentences import Sentence
from isogloss.pairing.units import romanised

SHAPE_PRIOR, ROLE_PRIOR, ENDING_PRIOR, MOVE_PRIOR = 100.0, 20.0, 10.0, 20.0
"""How many beads the usual values count for, against those of the documents."""
_MERGE, _GAP, _GAP_GOES_ON, _LONG_GAP_GOES_ON = 0.15, 0.015, 0.4, 0.95
_SURPLUS = 1.15
_FREEDOM, _WORST_MISFIT = 5.0, 9.0
"""Lengths differ by Student's t. Sentences are not merged where they differ by more than this."""
_ENDING = regex.compile(
    r"([^\w\s\p{Pf}\p{Pi}\p{Pe}\"']?)[\s\p{Pe}]*([\p{Pf}\p{Pi}\"'」』]?)[\s\p{Pe}]*$"
)
_OPENING = regex.compile(r"\s*(?:([\p{Pi}\p{Pf}\"'„「『—–-])|(\p{Ll}))?")


class Outline(NamedTuple):
    """One side's sentences."""

    lengths: Floats
    """Their running sum."""
    endings: Ints
    """The kind of break after each."""
    runs: Ints
    """A bead's sentences must have the same number here."""
    documents: Ints
    times: Floats
    """When each begins and ends; NaN where it has no time."""


def _break_after(text: str, following: str, block: str) -> str:
    end, opening = _ENDING.search(text[-12:]), _OPENING.match(following)
    assert end and opening
    mark = romanised(end[1]) if end[1] else ""
    return f"{mark if mark in '.?!:;,' else '*'}|{bool(end[2])}|{opening.lastindex}|{block}"


def outlines_of(*sides: Sequence[Sequence[Sentence]]) -> tuple[Outline, Outline]:
    kinds, outlines = numbering(), []
    for documents in sides:
        sentences = list(chain(*documents))
        texts = [own.text for own in sentences]
        endings = map(_break_after, texts, [*texts[1:], ""], (own.block for own in sentences))
        owners = owners_of(starts_of(list(map(len, documents))))
        outline = Outline(
            starts_of([max(len(text) - text.count(" "), 1) for text in texts]).astype(float),
            numbered(kinds, list(endings)),
            starts_of([own.is_last for own in sentences])[:-1] + owners,
            owners,
            np.array([own.times for own in sentences], float),
        )
        outlines.append(outline)
    first, second = outlines
    bounds = (pairwise(starts_of(list(map(len, side)))) for side in sides)
    for (top, bottom), (left, right) in zip(*bounds, strict=True):
        second.times[left:right] = on_one_clock(first.times[top:bottom], second.times[left:right])
    return first, second


class FormWeights(NamedTuple):
    shapes: Floats
    ratio: float
    variance: float
    spreads: Floats
    """For each side, the shape and scale of the gamma distribution of its sentences' lengths."""
    joined: Floats
    """By side and ending, for a sentence that its bead goes on from."""
    closing: Floats
    """By both sides' endings, for the end of a bead."""
    left_out: Floats
    clock_spread: float
    """How many seconds apart a bead's sides usually begin."""


class FormModel:
    def __init__(self, first: Outline, second: Outline, *, surplus: int | None = None) -> None:
        """`surplus` is the side, if any, that is taken to have long stretches with no partner."""
        self.sides, ratio = (first, second), second.lengths[-1] / first.lengths[-1]
        gaps = np.array([[_GAP_GOES_ON, 0.02], [0.02, _GAP_GOES_ON], [_GAP, _GAP]])
        if surplus is not None:
            gaps[surplus, surplus], counts = (
                _LONG_GAP_GOES_ON,
                len(first.endings) / len(second.endings),
            )
            ratio *= min(counts, 1 / _SURPLUS) if surplus else max(counts, _SURPLUS)
        self._kinds = int(max(first.endings.max(), second.endings.max())) + 1
        sizes = SHAPES[GAPS:]
        self._usual_shapes = _MERGE ** (sizes.sum(axis=1) - 2.0)
        self._usual_shapes /= self._usual_shapes.sum()
        self._usual_moves = np.column_stack([gaps, 1 - gaps.sum(axis=1)])
        self.moves = np.log(self._usual_moves)
        spreads = [_gamma(np.diff(side.lengths)) for side in self.sides]
        by_ending = np.zeros((2, self._kinds))
        typical = np.diff(first.lengths).mean() * ratio**0.5
        self.weights = FormWeights(
            np.log(self._usual_shapes),
            ratio,
            0.04 * typical,
            np.array(spreads),
            by_ending,
            0.5 * np.eye(self._kinds),
            by_ending,
            1.0,
        )

    def scores(self, band: Band, shapes: int, is_wanted: Bools | None = None) -> Floats:
        """Log weights by node and shape, for the first so many shapes. Gaps are always wanted."""
        scores = np.zeros((band.starts[-1], shapes), np.float32)
        if is_wanted is not None:
            scores[:, GAPS:][~is_wanted[:, GAPS:]] = -np.inf
        _fill_scores(*self.sides, self.weights, band, scores)
        return scores

    def learn(self, beads: Beads) -> None:
        shapes = beads.shapes
        counts = (
            np.bincount(shapes, minlength=len(SHAPES))[GAPS:] + SHAPE_PRIOR * self._usual_shapes
        )
        kinds, moves = np.minimum(shapes, PAIRED), MOVE_PRIOR * self._usual_moves
        np.add.at(moves, (kinds[:-1], kinds[1:]), 1)
        self.moves = np.log(moves / moves.sum(axis=1, keepdims=True))
        self.weights = self.weights._replace(
            shapes=np.log(counts / counts.sum()),
            **self._endings(beads),
            **self._lengths(beads),
            clock_spread=self._spread(beads),
        )

    def _lengths(self, beads: Beads) -> dict[str, Any]:
        old, chances = self.weights, beads.chances * beads.is_paired
        first, second = (
            np.diff(side.lengths[cuts]) for side, cuts in zip(self.sides, beads[:2], strict=True)
        )
        typical = 3 * np.diff(self.sides[0].lengths).mean()
        ratio = (chances @ second + typical * old.ratio) / (chances @ first + typical)
        first, second = first * ratio**0.5, second / ratio**0.5
        squares = (first - second) ** 2 / ((first + second) / 2)
        robust = chances * (_FREEDOM + 1) / (_FREEDOM + squares / old.variance)
        return {
            "ratio": ratio,
            "variance": (robust @ squares + 10 * old.variance) / (chances.sum() + 10),
        }

    def _endings(self, beads: Beads) -> dict[str, Any]:
        joined, left_out, closing, lasts = [], [], [], []
        for side, cuts in zip(self.sides, beads[:2], strict=True):
            bead = owners_of(cuts)
            is_last = np.diff(bead, append=-1) != 0
            roles = np.where(beads.is_paired[bead], is_last, 2)
            counts = np.zeros((self._kinds, 3))
            np.add.at(counts, (side.endings, roles), 1)
            usual = (counts.sum(axis=0) + 1) / (len(bead) + 3)
            odds = np.log(
                (counts + ROLE_PRIOR * usual)
                / (counts.sum(axis=1, keepdims=True) + ROLE_PRIOR)
                / usual
            )
            joined.append(odds[:, 0])
            closing.append(odds[:, 1])
            left_out.append(odds[:, 2])
            lasts.append(side.endings[cuts[1:][beads.is_paired] - 1])
        together = np.zeros((self._kinds,) * 2)
        np.add.at(together, tuple(lasts), beads.chances[beads.is_paired])
        expected = np.outer(together.sum(axis=1), together.sum(axis=0)) / max(together.sum(), 1)
        agreement = np.log(
            (together + ENDING_PRIOR * (1 + 0.6 * np.eye(self._kinds))) / (expected + ENDING_PRIOR)
        )
        return {
            "joined": np.array(joined),
            "left_out": np.array(left_out),
            "closing": agreement + closing[0][:, None] + closing[1],
        }

    def _spread(self, beads: Beads) -> float:
        first, second = (
            side.times[cuts[:-1][beads.is_paired], 0]
            for side, cuts in zip(self.sides, beads[:2], strict=True)
        )
        apart = abs(first - second)[np.isfinite(first + second)]
        return 0.3 + 1.5 * float(np.median(apart)) if len(apart) else self.weights.clock_spread


def _gamma(lengths: Floats) -> tuple[float, float]:
    """As if there were a few more sentences, of the usual spread."""
    mean = lengths.mean()
    variance = (lengths.var() * len(lengths) + 5 * mean**2 / 2) / (len(lengths) + 5)
    shape = max(mean**2 / variance, 1.0)
    return shape, mean / shape


@kernel
def _by_chance(lengths: Floats, shape: float, scale: float) -> Floats:
    """The log density of the length of each run of sentences, by its start and size."""
    found = np.zeros((len(lengths), SHAPES.max() + 1))
    for size in range(1, found.shape[1]):
        constant = math.lgamma(size * shape) + math.log(scale)
        for at in range(len(lengths) - size):
            length = (lengths[at + size] - lengths[at]) / scale
            # A very long sentence is rare, but not as rare as the distribution says.
            found[at, size] = max((size * shape - 1) * math.log(length) - length - constant, -12.0)
    return found


@kernel
def _off_the_clock(early: float, late: float, spread: float) -> float:
    """The log ratio of a bead that begins and ends so many seconds from where it should."""
    if not abs(early + late) < np.inf:
        return 0.0
    misfit = (1 + (early / spread) ** 2) * (1 + (late / spread) ** 2)
    return 2 * math.log(1 + 4 / spread) - math.log(misfit)


@kernel
def _fill_scores(
    first: Outline, second: Outline, weights: FormWeights, band: Band, scores: Floats
) -> None:
    first_chance = _by_chance(first.lengths, weights.spreads[0, 0], weights.spreads[0, 1])
    second_chance = _by_chance(second.lengths, weights.spreads[1, 0], weights.spreads[1, 1])
    root, power = math.sqrt(weights.ratio), (_FREEDOM + 1) / 2
    constant = math.lgamma(power) - math.lgamma(_FREEDOM / 2) - math.log(_FREEDOM * math.pi) / 2
    for i in range(len(band.low)):
        for j in range(band.low[i], band.high[i]):
            node = node_at(band, i, j)
            for shape in range(scores.shape[1]):
                is_wanted, scores[node, shape] = scores[node, shape] == 0, -np.inf
                m, n = SHAPES[shape, 0], SHAPES[shape, 1]
                if not is_wanted or node_at(band, i + m, j + n) < 0:
                    continue
                if shape < GAPS:
                    ending = second.endings[j] if n else first.endings[i]
                    scores[node, shape] = weights.left_out[shape, ending]
                    continue
                last, other_last = i + m - 1, j + n - 1
                if (
                    first.documents[i] != second.documents[j]
                    or first.runs[i] != first.runs[last]
                    or second.runs[j] != second.runs[other_last]
                ):
                    continue
                one = (first.lengths[i + m] - first.lengths[i]) * root
                other = (second.lengths[j + n] - second.lengths[j]) / root
                variance = weights.variance * (one + other) / 2
                misfit = power * math.log(1 + (one - other) ** 2 / variance / _FREEDOM)
                if shape > GAPS and misfit > _WORST_MISFIT:
                    continue
                score = constant - math.log(variance) / 2 - misfit + weights.shapes[shape - GAPS]
                score -= (first_chance[i, m] + second_chance[j, n]) / 2
                score += weights.closing[first.endings[last], second.endings[other_last]]
                for own in range(i, last):
                    score += weights.joined[0, first.endings[own]]
                for own in range(j, other_last):
                    score += weights.joined[1, second.endings[own]]
                early = second.times[j, 0] - first.times[i, 0]
                late = second.times[other_last, 1] - first.times[last, 1]
                scores[node, shape] = score + _off_the_clock(early, late, weights.clock_spread)
