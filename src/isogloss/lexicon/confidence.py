"""The chance that a dictionary lists a candidate translation: a logistic model of its evidence."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints, ranks_within
from isogloss.core.weights import load_weights, weighted_sum
from isogloss.vectors.spellings import LEAST_SIMILARITY

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
"""It has a model for each value of `Candidates.basis`."""
_UNTRANSLATED_ODDS = 0.2
"""Set by hand: an ASCII word in a language of another script was mostly left untranslated."""
_LEAST_SHARE = 1e-3
"""Bounds the logarithm of a link weight's share."""


class LinkCounts(NamedTuple):
    weights: Floats
    """The summed probability of each pair's links."""
    source_counts: Ints
    target_counts: Ints


class Candidates(NamedTuple):
    """Target terms for some queries, with an element for each pair of query and term."""

    queries: Ints
    columns: Ints
    """The number of the target term."""
    entries: Ints
    """The pair's entry in the model's evidence, or NO_ROW."""
    cosines: Floats
    look_alike_cosines: Floats | None = None
    """A guessed query has none."""
    links: LinkCounts | None = None
    likenesses: Floats | None = None
    """How like a known word a guessed query is spelt."""

    @property
    def basis(self) -> str:
        """The best evidence that there is: links, known vectors or guessed ones."""
        if self.links:
            return "links"
        return "guessed" if self.look_alike_cosines is None else "vectors"


def confidences(candidates: Candidates, look_untranslated: Bools) -> Floats:
    """Estimate the chance that a dictionary lists each pair."""
    logits = weighted_sum(load_weights(WEIGHTS_FILE)[candidates.basis], measure(candidates))
    return 1 / (1 + np.exp(-logits) / np.where(look_untranslated, _UNTRANSLATED_ODDS, 1))


def measure(candidates: Candidates) -> dict[str, Floats]:
    """Compute the features of each pair."""
    queries, cosines = candidates.queries, candidates.cosines.astype(float)
    features = {
        "cosine": cosines,
        "cosine_less_best": cosines - _best_of_query(cosines, queries),
        "log_cosine_rank": np.log1p(ranks_within(queries, -cosines)),
    }
    if candidates.look_alike_cosines is not None:
        features["look_alike_cosine"] = candidates.look_alike_cosines
    if candidates.likenesses is not None:
        features["log_likeness"] = np.log(np.maximum(candidates.likenesses, LEAST_SIMILARITY))
    if candidates.links:
        features |= _measure_links(candidates.links, queries)
    return features


def _measure_links(links: LinkCounts, queries: Ints) -> dict[str, Floats]:
    weights, is_linked = links.weights, links.weights > 0
    source_counts, target_counts = np.maximum((links.source_counts, links.target_counts), 1)
    share_of_best = weights / np.maximum(_best_of_query(weights, queries), 1e-9)
    return {
        "links_up_to_one": np.minimum(weights, 1),
        "log_links": np.log1p(weights),
        "root_share_of_best": np.sqrt(share_of_best),
        "log_share_of_best": is_linked * np.log(np.maximum(share_of_best, _LEAST_SHARE)),
        "log_link_rank": is_linked * np.log1p(ranks_within(queries, -weights)),
        "count_misfit": np.abs(np.log(source_counts / target_counts)),
        "root_share_of_source": np.sqrt(np.minimum(weights / source_counts, 1)),
        "root_share_of_target": np.sqrt(np.minimum(weights / target_counts, 1)),
        "log_source_count": np.log(source_counts),
        "log_target_count": np.log(target_counts),
    }


def _best_of_query(values: Floats, queries: Ints) -> Floats:
    """Give each pair the highest value among the pairs of its query."""
    best = np.full(queries.max(initial=0) + 1, -np.inf)
    np.maximum.at(best, queries, values)
    return best[queries]
