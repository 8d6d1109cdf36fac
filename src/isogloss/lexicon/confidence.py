"""The chance that a dictionary lists a candidate translation: a logistic model of its evidence.

`python -m benchmarks calibration` fits the coefficients, on French and Swedish.
"""

from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints, ranks_within

COEFFICIENTS = {
    "links": (
        -1.684, -2.275, 2.271, -0.108, 3.603,
        2.005, 1.064, -0.2, -0.171, -0.371, -0.219, 1.22, -0.231, -0.476, -0.385,
    ),
    "vectors": (-3.664, -3.542, 7.086, -1.062, 8.935),
    "guessed": (-5.695, 5.296, 0.469, -0.246),
}  # fmt: skip
"""By what is known of the query, one for each column of `features`."""
FOREIGN_ODDS = 0.2
"""ASCII in a language of another script was mostly left untranslated. This one is not fitted."""


class Candidates(NamedTuple):
    """Target terms for some queries, a row for each pair."""

    queries: Ints
    cosines: Floats
    family_cosines: Floats | None = None
    weights: Floats | None = None
    """The summed probability of the pair's links."""
    counts: tuple[Ints, Ints] | None = None
    """The occurrences of the query, and of the target."""


def _best_of_query(values: Floats, queries: Ints) -> Floats:
    best = np.full(queries.max(initial=0) + 1, -np.inf)
    np.maximum.at(best, queries, values)
    return best[queries]


def features(candidates: Candidates) -> Floats:
    queries, cosines, family_cosines, weights, counts = candidates
    columns = [
        np.ones(len(queries)),
        cosines,
        cosines - _best_of_query(cosines, queries),
        np.log1p(ranks_within(queries, -cosines)),
    ]
    if family_cosines is not None:
        columns.append(family_cosines)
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
