"""The chance that a dictionary lists a candidate translation: a logistic model of its evidence.

`python -m benchmarks calibration` fits the coefficients, on French and Swedish.
"""

from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints, ranks_within

COEFFICIENTS = {
    "links": (
        -3.088, 1.853, 1.308, -0.203,
        2.577, 0.724, -1.043, -0.073, -0.357, -0.19, 2.749, -0.817, -0.238, -0.317,
    ),
    "vectors": (-1.519, 2.44, 2.168, -1.616),
    "guessed": (-5.208, 4.845, 0.246, -0.491),
}  # fmt: skip
"""By what is known of the query, one for each column of `features`."""
FOREIGN_ODDS = 0.2
"""ASCII in a language of another script was mostly left untranslated. This one is not fitted."""


class Candidates(NamedTuple):
    """Target terms for some queries, a row for each pair."""

    queries: Ints
    cosines: Floats
    weights: Floats | None = None
    """The summed probability of the pair's links."""
    counts: tuple[Ints, Ints] | None = None
    """The occurrences of the query, and of the target."""


def _best_of_query(values: Floats, queries: Ints) -> Floats:
    best = np.full(queries.max(initial=0) + 1, -np.inf)
    np.maximum.at(best, queries, values)
    return best[queries]


def features(candidates: Candidates) -> Floats:
    queries, cosines, weights, counts = candidates
    columns = [
        np.ones(len(queries)),
        cosines,
        cosines - _best_of_query(cosines, queries),
        np.log1p(ranks_within(queries, -cosines)),
    ]
    if weights is not None and counts is not None:
        occurrences, is_linked = np.maximum(counts, 1), weights > 0
        share_of_best = weights / np.maximum(_best_of_query(weights, queries), 1e-9)
        columns += [
            np.minimum(weights, 1),
            np.log1p(weights),
            np.sqrt(share_of_best),
            is_linked * np.log(np.maximum(share_of_best, 1e-3)),
            is_linked * np.log1p(ranks_within(queries, -weights)),
            np.abs(np.log(occurrences[0] / occurrences[1])),
            *np.sqrt(np.minimum(weights / occurrences, 1)),
            *np.log(occurrences),
        ]
    return np.column_stack(columns)


def confidences(candidates: Candidates, known_by: str, is_foreign: Bools) -> Floats:
    odds_against = np.exp(-features(candidates) @ COEFFICIENTS[known_by])
    return 1 / (1 + odds_against / np.where(is_foreign, FOREIGN_ODDS, 1))
