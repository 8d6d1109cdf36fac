"""The features of a pair that both mining and cleaning weigh."""

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints
from isogloss.mining.judging import AlignerScores
from isogloss.mining.surface import Surface

Features = dict[str, Floats]
"""A value for each pair, by the feature's name."""

# These are added to every text's length, so that a short text gives little evidence.
_PRIOR_WORDS = 3
_PRIOR_BYTES = 10
_PRIOR_PAIRS = 2
"""So many pairs of equal sizes are taken into the usual ratio."""
_MOST_ODDS = 15
_MOST_COUNTED = 2
"""More unmatched numbers or names than this say no more."""


def pair_features(
    scores: AlignerScores, lengths: Ints, surfaces: Floats, are_likely: Bools
) -> Features:
    """Combine the aligner's scores with both sides' numbers of words and their `Surface`s.

    The pairs that `are_likely` to be translations show the usual ratio of the sides' sizes.
    """
    words = lengths + _PRIOR_WORDS
    surface = dict(zip(Surface._fields, surfaces.T, strict=True))
    first_bytes, second_bytes = surface["first_bytes"], surface["second_bytes"]
    ratios = np.log((second_bytes + _PRIOR_BYTES) / (first_bytes + _PRIOR_BYTES))
    usual_ratio = np.median(np.append(ratios[are_likely], np.zeros(_PRIOR_PAIRS)))
    counts = ("rival_numbers", "lone_numbers", "rival_names")
    return {
        "odds_per_word": (scores.log_odds / words).mean(axis=1),
        "odds": (scores.log_odds / np.sqrt(words)).mean(axis=1).clip(-_MOST_ODDS, _MOST_ODDS),
        "loose_end": (scores.loose_end / words).max(axis=1),
        "loose_words": (scores.loose_words / words).max(axis=1),
        "length": np.log(words.sum(axis=1)),
        "length_misfit": np.abs(ratios - usual_ratio),
        "other_marks": surface["other_marks"],
        "other_stop": surface["other_stop"],
        **{name: surface[name].clip(0, _MOST_COUNTED) for name in counts},
    }
