"""How well link counts from other text explain a pair: the aligner as a judge of translations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.aligners.joint.associations import Associations, by_cell
from isogloss.aligners.joint.hmms import REACH, smooth_jumps
from isogloss.aligners.joint.morphology import Morphology
from isogloss.aligners.jumps import Posteriors, expect_paths, grids_of
from isogloss.aligners.word_pairs import ShardPairs, distinct_pairs
from isogloss.core.arrays import Floats
from isogloss.corpus.encoded import Bitext

UNEXPLAINED = 0.35
"""The share of a good translation's words that have no known partner."""
OUT_OF_ORDER = 0.3
"""The share of its words whose partner may be anywhere."""
SPELT_ALIKE = 2000
"""How much likelier a new word is beside one that is spelt the same."""
SOUND_ALIKE = 200
"""How much likelier it is beside one that sounds the same."""
HALF_KNOWN = 2.0
"""A word with so many links is as likely as not to have a translation that was never seen."""


class Support(NamedTuple):
    """How well one side of a shard is explained by the other."""

    log_odds: Floats
    """By pair, against the same words drawn by chance."""
    linked: Floats
    """By token, the chance that it has a partner."""
    known: Floats
    """By token, from 0 to 1, how well its translations are known."""


class Judge:
    def __init__(self, links: csr_array, morphology: Morphology) -> None:
        self._associations, self._width = Associations(links, morphology), links.shape[1]
        self._morphology = morphology
        totals = links.sum(axis=1), links.sum(axis=0)
        self._known = [(total / (total + HALF_KNOWN)).astype(np.float32) for total in totals]
        self._jumps = smooth_jumps(np.zeros((3, 2 * REACH + 1)))._replace(
            null_probability=UNEXPLAINED, uniform_share=OUT_OF_ORDER, models_end=False
        )

    def support(self, shard: Bitext) -> Sequence[Support]:
        """Measure the support of the first side, and of the second."""
        sides = zip((shard.first, shard.second), self.expect(shard), self._known, strict=True)
        return [
            Support(paths.log_likelihoods, 1 - paths.null, known[side.tokens])
            for side, (_, paths), known in sides
        ]

    def expect(self, shard: Bitext) -> list[tuple[Floats, Posteriors]]:
        """Give the cells' ratios and posteriors for the first side's picks, and the second's."""
        starts, entries, pairs = distinct_pairs(shard, self._width)
        sides, found = (shard.first, shard.second), []
        likenesses = self._morphology.likenesses(pairs)
        by_entry = self._associations.ratios(pairs, likenesses)
        self._reward_names(pairs, likenesses, by_entry)
        grids, ratios = grids_of(shard, starts), by_cell(by_entry, entries)
        for target, source in ((0, 1), (1, 0)):
            known = self._known[target][sides[target].tokens]
            null = 1 + (1 - known) * np.float32(1 / UNEXPLAINED - 1)
            cells, classes = ratios[source], np.zeros(len(sides[source].tokens), np.int32)
            paths = expect_paths(grids[source], cells, null, classes, self._jumps, count=False)
            found.append((cells, paths))
        return found

    def _reward_names(self, pairs: ShardPairs, likenesses: list[Floats], ratios: Floats) -> None:
        """Reward little-known words that look or sound alike, which they seldom do by chance."""
        for alike, most in zip(likenesses, (SPELT_ALIKE, SOUND_ALIKE), strict=False):
            some = np.flatnonzero(alike > 0)
            firsts = pairs.firsts[np.searchsorted(pairs.starts, some, "right") - 1]
            known = np.minimum(self._known[0][firsts], self._known[1][pairs.seconds[some]])
            ratios[some] += ((1 - known) * (most ** alike[some] - 1))[:, None]
