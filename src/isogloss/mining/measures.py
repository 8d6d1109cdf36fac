"""The measures of a pair that both mining and cleaning weigh."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from isogloss.core.arrays import Array, Bools, Floats, Ints
from isogloss.mining.judging import Opinion

Measures = dict[str, Floats]
Weights = Mapping[str, float]
"""Of a logistic model, by measure. `bias` is its intercept."""

_FEW_WORDS, _FEW_BYTES, _PAIRS_FOR_A_RATIO = 3, 10, 2


def length_ratios(sizes: Array, are_likely: Bools) -> Floats:
    """The logarithm of the second side's bytes over the first's, less what is usual."""
    ratios = np.log((sizes[:, 1] + _FEW_BYTES) / (sizes[:, 0] + _FEW_BYTES))
    return ratios - np.median(np.append(ratios[are_likely], np.zeros(_PAIRS_FOR_A_RATIO)))


def measures_of(opinion: Opinion, lengths: Ints, ratios: Floats, surfaces: Floats) -> Measures:
    """`lengths` are both sides' words, and `surfaces` has the fields of a Surface as columns."""
    words = lengths + _FEW_WORDS
    rival_numbers, lone_numbers, other_marks, other_stop, rival_names = surfaces.T
    return {
        "odds_per_word": (opinion.log_odds / words).mean(axis=1),
        "odds": (opinion.log_odds / np.sqrt(words)).mean(axis=1).clip(-15, 15),
        "loose_end": (opinion.loose_end / words).max(axis=1),
        "loose_words": (opinion.loose_words / words).max(axis=1),
        "length": np.log(words.sum(axis=1)),
        "length_misfit": np.abs(ratios),
        "rival_numbers": rival_numbers.clip(0, 2),
        "lone_numbers": lone_numbers.clip(0, 2),
        "other_marks": other_marks,
        "other_stop": other_stop,
        "rival_names": rival_names.clip(0, 2),
    }


def chances(measures: Measures, weights: Weights) -> Floats:
    terms = (weight * measures[name] for name, weight in weights.items() if name != "bias")
    return expit(sum(terms, np.float64(weights["bias"])))
