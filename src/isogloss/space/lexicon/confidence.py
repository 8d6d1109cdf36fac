"""The chance that a dictionary lists a candidate translation: a logistic model of its evidence.

`python -m benchmarks calibration` fits the coefficients, on French and Swedish.
"""

from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints, ranks_within

COEFFICIENTS = {
    "links": (-2.938, 2.12, 0.353, -0.319, 2.429, 1.094, -0.88, 2.498, -1.38, -0.438, -0.435),
    "vectors": (-1.519, 2.44, 2.168, -1.616),
    "guessed": (-4.999, 4.633, 0.241, -0.53),
}
"""By what is known of the query, one for each column of `features`."""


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
        occurrences = np.maximum(counts, 1)
        columns += [
            np.minimum(weights, 1),
            np.log1p(weights),
            np.sqrt(weights / np.maximum(_best_of_query(weights, queries), 1e-9)),
            *np.sqrt(np.minimum(weights / occurrences, 1)),
            *np.log(occurrences),
        ]
    return np.column_stack(columns)


def confidences(candidates: Candidates, known_by: str) -> Floats:
    return 1 / (1 + np.exp(-features(candidates) @ COEFFICIENTS[known_by]))
