"""How well link counts from other text explain a pair: the aligner as a judge of translations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.aligners.joint.associations import Associations, Morphology
from isogloss.aligners.joint.model import REACH, smoothed_jumps
from isogloss.aligners.joint.spelling import likeness
from isogloss.aligners.jumps import expect_paths, grids_of
from isogloss.aligners.word_pairs import ShardPairs, distinct_pairs
from isogloss.core.arrays import Floats
from isogloss.corpus.encoded import Bitext

UNEXPLAINED, ANYWHERE = 0.35, 0.3
"""The share of a good translation's words that have no known partner, or are out of order."""
SPELT_ALIKE, SOUND_ALIKE = 2000, 200
"""How much likelier a new word is beside its double."""
HALF_KNOWN = 2.0
"""A word with so many links is as likely as not to have a translation that was never seen."""


class Support(NamedTuple):
    """Of one side of a shard, given the other."""

    log_odds: Floats
    """By pair, against the same words drawn by chance."""
    linked: Floats
    """By token, the chance that it has a partner."""
    known: Floats
    """By token, from 0 to 1, how well its translations are known."""


class Judge:
    def __init__(self, links: csr_array, morphology: Morphology) -> None:
        self._associations, self._width = Associations(links, morphology), links.shape[1]
        self._letters = morphology.spellings, morphology.sounds
        totals = (links.sum(axis=own) for own in (1, 0))
        self._known = [(own / (own + HALF_KNOWN)).astype(np.float32) for own in totals]
        self._jumps = smoothed_jumps(np.zeros((3, 2 * REACH + 1)))._replace(
            null_probability=UNEXPLAINED, uniform_share=ANYWHERE, models_end=False
        )

    def support(self, shard: Bitext) -> Sequence[Support]:
        """Of the first side, and of the second."""
        starts, entries, pairs = distinct_pairs(shard, self._width)
        sides, found = (shard.first, shard.second), []
        grids, ratios = grids_of(shard, starts), self._associations.ratios(pairs)
        ratios += self._as_names(pairs)
        for own, other in ((0, 1), (1, 0)):
            known = self._known[own][sides[own].tokens]
            null = 1 + (1 - known) * np.float32(1 / UNEXPLAINED - 1)
            cells, classes = ratios[other].take(entries), np.zeros_like(sides[other].tokens)
            paths = expect_paths(grids[other], cells, null, classes, self._jumps)
            found.append(Support(paths.log_likelihoods, 1 - paths.null, known))
        return found

    def _as_names(self, pairs: ShardPairs) -> Floats:
        """Two little-known words seldom look or sound alike by chance."""
        firsts = np.repeat(pairs.firsts, np.diff(pairs.starts))
        novelty = np.maximum(1 - self._known[0][firsts], 1 - self._known[1][pairs.seconds])
        ratios = np.zeros(len(firsts), np.float32)
        for letters, most in zip(self._letters, (SPELT_ALIKE, SOUND_ALIKE), strict=True):
            alike = likeness(pairs, *letters) if letters else ratios[:0]
            some = np.flatnonzero(alike)
            ratios[some] += novelty[some] * (most ** alike[some] - 1)
        return ratios
