"""Scores a bead by its form: its shape, its lengths, how its sentences end, and its timing."""

import math
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, owners_of
from isogloss.core.jit import leaf_kernel
from isogloss.pairing.lattice import GAPS, MAX_SENTENCES, PAIRED, SHAPES, Band, Beads
from isogloss.pairing.outlines import Outline

# What is assumed before anything has been learnt.
_MERGE_ODDS = 0.15
"""Each further sentence makes a bead's shape this much less likely."""
_GAP_BEGINS = 0.015
_GAP_GOES_ON = 0.4
_LONG_GAP_GOES_ON = 0.95
_GAP_CHANGES_SIDE = 0.02
_MIN_SURPLUS = 1.15
"""A side with long gaps is taken to have at least this many times the other's sentences."""
_VARIANCE_PER_CHARACTER = 0.04

# How many beads the assumed values count for, against those of the documents.
_SHAPE_PRIOR = 100.0
_MOVE_PRIOR = 20.0
_ROLE_PRIOR = 20.0
_AGREEMENT_PRIOR = 10.0
_VARIANCE_PRIOR = 10
_RATIO_PRIOR = 3
_GAMMA_PRIOR = 5

_DEGREES_OF_FREEDOM = 5.0
"""The difference between a bead's two lengths follows Student's t."""
_T_EXPONENT = (_DEGREES_OF_FREEDOM + 1) / 2
_T_LOG_NORMALISER = (
    math.lgamma(_T_EXPONENT)
    - math.lgamma(_DEGREES_OF_FREEDOM / 2)
    - math.log(_DEGREES_OF_FREEDOM * math.pi) / 2
)
_MAX_MISFIT = 9.0
"""Sentences are not merged where their lengths cost more than this log probability."""
_MAX_T_SQUARED = _DEGREES_OF_FREEDOM * math.expm1(_MAX_MISFIT / _T_EXPONENT)
_MIN_LOG_DENSITY = -12.0
"""A very long sentence is rare, but not as rare as the gamma distribution says."""
# A sentence's role: its bead goes on, or ends with it, or it has no translation.
_ROLES = _JOINED, _CLOSING, _LEFT_OUT = range(3)


class FormWeights(NamedTuple):
    shapes: Floats
    length_ratio: float
    length_variance: float
    joined: Floats
    """Log odds by side and ending, for a sentence that its bead goes on from."""
    closing: Floats
    """Log odds by both sides' endings, for the end of a bead."""
    left_out: Floats
    """Log odds by side and ending, for a sentence with no translation."""
    time_spread: float
    """How many seconds apart a bead's sides usually begin."""


class FormModel:
    def __init__(self, first: Outline, second: Outline, *, surplus: int | None = None) -> None:
        """`surplus` is the side, if any, that is taken to have long stretches with no partner."""
        self.sides = first, second
        ratio = second.offsets[-1] / first.offsets[-1]
        gaps = np.full((3, GAPS), _GAP_CHANGES_SIDE)
        np.fill_diagonal(gaps, _GAP_GOES_ON)
        gaps[PAIRED] = _GAP_BEGINS
        if surplus is not None:
            gaps[surplus, surplus] = _LONG_GAP_GOES_ON
            excess = len(first.endings) / len(second.endings)
            ratio *= min(excess, 1 / _MIN_SURPLUS) if surplus else max(excess, _MIN_SURPLUS)
        self._prior_moves = np.column_stack([gaps, 1 - gaps.sum(axis=1)])
        self.moves = np.log(self._prior_moves)
        self._prior_shapes = _MERGE_ODDS ** (SHAPES[GAPS:].sum(axis=1) - 2.0)
        self._prior_shapes /= self._prior_shapes.sum()
        self._ending_count = int(max(first.endings.max(), second.endings.max())) + 1
        self._densities = _length_densities(first.offsets), _length_densities(second.offsets)
        mean_length = np.diff(first.offsets).mean() * ratio**0.5
        self.weights = FormWeights(
            shapes=np.log(self._prior_shapes),
            length_ratio=ratio,
            length_variance=_VARIANCE_PER_CHARACTER * mean_length,
            joined=np.zeros((2, self._ending_count)),
            closing=0.5 * np.eye(self._ending_count),
            left_out=np.zeros((2, self._ending_count)),
            time_spread=1.0,
        )

    def score(self, band: Band, shapes: int, is_wanted: Bools | None = None) -> Floats:
        """Return log weights by node, for the first so many shapes. Gaps are always wanted."""
        scores = np.zeros((band.starts[-1], shapes), np.float32)
        if is_wanted is not None:
            scores[:, GAPS:][~is_wanted[:, GAPS:]] = -np.inf
        _fill_scores(*self.sides, *self._densities, self.weights, band, scores)
        return scores

    def learn(self, beads: Beads) -> None:
        shapes = beads.shapes
        kinds, moves = np.minimum(shapes, PAIRED), _MOVE_PRIOR * self._prior_moves
        np.add.at(moves, (kinds[:-1], kinds[1:]), 1)
        self.moves = np.log(moves / moves.sum(axis=1, keepdims=True))
        shape_counts = np.bincount(shapes, minlength=len(SHAPES))[GAPS:]
        shape_counts = shape_counts + _SHAPE_PRIOR * self._prior_shapes
        ratio, variance = self._fit_lengths(beads)
        first, second = (self._fit_roles(beads, side) for side in (0, 1))
        self.weights = self.weights._replace(
            shapes=np.log(shape_counts / shape_counts.sum()),
            length_ratio=ratio,
            length_variance=variance,
            joined=np.array([first[_JOINED], second[_JOINED]]),
            closing=self._fit_agreement(beads) + first[_CLOSING][:, None] + second[_CLOSING],
            left_out=np.array([first[_LEFT_OUT], second[_LEFT_OUT]]),
            time_spread=self._fit_time_spread(beads),
        )

    def _fit_lengths(self, beads: Beads) -> tuple[float, float]:
        """Take one step of EM for the ratio of the two sides' lengths, and for its variance."""
        old, chances = self.weights, beads.chances * beads.is_paired
        first = np.diff(self.sides[0].offsets[beads.first])
        second = np.diff(self.sides[1].offsets[beads.second])
        prior = _RATIO_PRIOR * np.diff(self.sides[0].offsets).mean()
        ratio = (chances @ second + prior * old.length_ratio) / (chances @ first + prior)
        first, second = first * ratio**0.5, second / ratio**0.5
        squares = (first - second) ** 2 / ((first + second) / 2)
        weights = chances * 2 * _T_EXPONENT / (_DEGREES_OF_FREEDOM + squares / old.length_variance)
        total = weights @ squares + _VARIANCE_PRIOR * old.length_variance
        return ratio, total / (chances.sum() + _VARIANCE_PRIOR)

    def _fit_roles(self, beads: Beads, side: int) -> Floats:
        """Return how much likelier each role is after each ending, as a log ratio."""
        bead_of = owners_of(beads.cuts[side])
        roles = np.where(np.diff(bead_of, append=-1), _CLOSING, _JOINED)
        roles[~beads.is_paired[bead_of]] = _LEFT_OUT
        counts = np.zeros((len(_ROLES), self._ending_count))
        np.add.at(counts, (roles, self.sides[side].endings), 1)
        overall = (counts.sum(axis=1, keepdims=True) + 1) / (len(roles) + len(_ROLES))
        by_ending = (counts + _ROLE_PRIOR * overall) / (counts.sum(axis=0) + _ROLE_PRIOR)
        return np.log(by_ending / overall)

    def _fit_agreement(self, beads: Beads) -> Floats:
        """Return the mutual information of the two endings of a bead. Like ones start ahead."""
        first = self.sides[0].endings[beads.first[1:][beads.is_paired] - 1]
        second = self.sides[1].endings[beads.second[1:][beads.is_paired] - 1]
        counts = np.zeros((self._ending_count, self._ending_count))
        np.add.at(counts, (first, second), beads.chances[beads.is_paired])
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
        prior = _AGREEMENT_PRIOR * (1 + 0.6 * np.eye(self._ending_count))
        return np.log((counts + prior) / (expected + _AGREEMENT_PRIOR))

    def _fit_time_spread(self, beads: Beads) -> float:
        first = self.sides[0].times[beads.first[:-1][beads.is_paired], 0]
        second = self.sides[1].times[beads.second[:-1][beads.is_paired], 0]
        apart = abs(first - second)[np.isfinite(first + second)]
        return 0.3 + 1.5 * float(np.median(apart)) if len(apart) else self.weights.time_spread


def _fit_gamma(lengths: Floats) -> tuple[float, float]:
    """Return a shape and a scale by the method of moments, smoothed towards a shape of 2."""
    mean, count = lengths.mean(), len(lengths)
    variance = (lengths.var() * count + _GAMMA_PRIOR * mean**2 / 2) / (count + _GAMMA_PRIOR)
    shape = max(mean**2 / variance, 1.0)
    return shape, mean / shape


def _length_densities(offsets: Floats) -> Floats:
    """Return the log density of the length of each run of sentences, by its start and size."""
    shape, scale = _fit_gamma(np.diff(offsets))
    densities = np.zeros((len(offsets), MAX_SENTENCES + 1))
    for size in range(1, MAX_SENTENCES + 1):
        normaliser = math.lgamma(size * shape) + math.log(scale)
        lengths = (offsets[size:] - offsets[:-size]) / scale
        densities[:-size, size] = (size * shape - 1) * np.log(lengths) - lengths - normaliser
    return np.maximum(densities, _MIN_LOG_DENSITY)


@leaf_kernel
def _score_timing(start_lag: float, end_lag: float, spread: float) -> float:
    """Return the log ratio for a bead whose sides begin and end so many seconds apart."""
    # Reordered sums let the compiler take math.isfinite of a sum for true.
    if not abs(start_lag + end_lag) < np.inf:
        return 0.0
    misfit = (1 + (start_lag / spread) ** 2) * (1 + (end_lag / spread) ** 2)
    return 2 * math.log(1 + 4 / spread) - math.log(misfit)


@leaf_kernel
def _fill_scores(
    first: Outline,
    second: Outline,
    first_densities: Floats,
    second_densities: Floats,
    weights: FormWeights,
    band: Band,
    scores: Floats,
) -> None:
    """Score each bead that holds 0 in `scores`. Those that are impossible get -inf."""
    (low, high, starts), root_ratio = band, math.sqrt(weights.length_ratio)
    for i in range(len(low)):
        for j in range(low[i], high[i]):
            node = starts[i] + j - low[i]
            for shape in range(scores.shape[1]):
                is_wanted = scores[node, shape] == 0
                scores[node, shape] = -np.inf
                m, n = SHAPES[shape, 0], SHAPES[shape, 1]
                if not (is_wanted and i + m < len(low) and low[i + m] <= j + n < high[i + m]):
                    continue
                if shape < GAPS:
                    ending = second.endings[j] if n else first.endings[i]
                    scores[node, shape] = weights.left_out[shape, ending]
                    continue
                last_i, last_j = i + m - 1, j + n - 1
                if (
                    first.documents[i] != second.documents[j]
                    or first.blocks[i] != first.blocks[last_i]
                    or second.blocks[j] != second.blocks[last_j]
                ):
                    continue

                # The lengths as those of translations, against those of unrelated sentences.
                first_length = (first.offsets[i + m] - first.offsets[i]) * root_ratio
                second_length = (second.offsets[j + n] - second.offsets[j]) / root_ratio
                variance = weights.length_variance * (first_length + second_length) / 2
                t_squared = (first_length - second_length) ** 2 / variance
                if m + n > 2 and t_squared > _MAX_T_SQUARED:
                    continue
                misfit = _T_EXPONENT * math.log(1 + t_squared / _DEGREES_OF_FREEDOM)
                score = _T_LOG_NORMALISER - math.log(variance) / 2 - misfit
                score -= (first_densities[i, m] + second_densities[j, n]) / 2

                score += weights.shapes[shape - GAPS]
                score += weights.closing[first.endings[last_i], second.endings[last_j]]
                for sentence in range(i, last_i):
                    score += weights.joined[0, first.endings[sentence]]
                for sentence in range(j, last_j):
                    score += weights.joined[1, second.endings[sentence]]
                start_lag = second.times[j, 0] - first.times[i, 0]
                end_lag = second.times[last_j, 1] - first.times[last_i, 1]
                scores[node, shape] = score + _score_timing(start_lag, end_lag, weights.time_spread)
