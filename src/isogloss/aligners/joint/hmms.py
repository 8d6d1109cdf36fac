"""An HMM for each direction over one table of link counts, and the links on which they agree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from isogloss.aligners.diagonal import weigh_by_diagonal
from isogloss.aligners.joint.associations import Associations, Morphology
from isogloss.aligners.jumps import START, Grids, Jumps, Posteriors, expect_paths, grids_of
from isogloss.aligners.links import Links, picked_links
from isogloss.aligners.translation_table import FORWARD, REVERSE
from isogloss.aligners.word_pairs import ShardPairs, distinct_pairs
from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel
from isogloss.corpus.encoded import Bitext

TENSION = 0.7
"""Of the diagonal prior, which is weak so that it suits languages of any word order."""
NULL_PROBABILITY = 0.02
"""Low, because disagreement between the directions already leaves words unlinked."""
REACH = 12
JUMP_WORDS = 400
"""Each of this many commonest words has its own distribution of jumps; the rest share one."""
JUMP_PRIOR = 20.0
"""The jumps that the distribution of all words is worth beside a single word's."""
JUMPS_SHAPE = 2, JUMP_WORDS + 3, 2 * REACH + 1
UNIFORM_SHARE = 0.02
LEAST_COUNT = 0.002
"""A word pair that a whole shard links less often than this is left out of the table."""
LINK_THRESHOLD = 0.5
RATIO_EXPONENT = 0.4
"""Where an encoder gives priors, emission = ratio ** this × prior."""

_NEGLIGIBLE_POSTERIOR = np.float32(1e-6)


class Counts(NamedTuple):
    links: sparse.csr_array
    """By first word and second word."""
    jumps: Floats
    """By direction, then as `Jumps.weights`."""


class Expectation(NamedTuple):
    cell_starts: Ints
    entries: Ints
    pairs: ShardPairs
    ratios: list[Floats]
    """By direction and cell."""
    posteriors: list[Posteriors]
    """By direction."""


class JointHmms:
    def __init__(self, counts: Counts, morphology: Morphology) -> None:
        self.counts, self.morphology = counts, morphology
        self._associations = Associations(counts.links, morphology)
        self._jumps = list(map(smooth_jumps, counts.jumps))

    def expect(self, shard: Bitext, *, markov: bool, priors: Floats | None = None) -> Expectation:
        """Find the posteriors under the jump tables or, if not `markov`, a diagonal prior."""
        starts, entries, pairs = distinct_pairs(shard, self.counts.links.shape[1])
        by_cell = [by_entry.take(entries) for by_entry in self._associations.ratios(pairs)]
        sources, posteriors = (shard.first, shard.second), []
        for direction, grids in enumerate(grids_of(shard, starts)):
            ratios, jumps = by_cell[direction], self._jumps[direction]
            cells = ratios if priors is None else ratios**RATIO_EXPONENT * priors
            # Null gives each word as often as chance does, which is a ratio of 1.
            null = np.ones(grids.target_starts[-1], np.float32)
            if markov:
                classes = np.minimum(sources[direction].tokens, JUMP_WORDS)
                posteriors.append(expect_paths(grids, cells, null, classes, jumps))
            else:
                weigh_by_diagonal(grids, cells, null, NULL_PROBABILITY, TENSION)
                posteriors.append(Posteriors(cells, null, np.zeros(jumps.weights.shape), null[:0]))
        return Expectation(starts, entries, pairs, by_cell, posteriors)

    def count(self, shard: Bitext, *, markov: bool) -> Counts:
        """Count the links that both directions expect, and each direction's jumps."""
        _, entries, pairs, _, (forward, reverse) = self.expect(shard, markov=markov)
        agreed = _agreed_counts(entries, forward.cells, reverse.cells, len(pairs.seconds))
        kept = np.flatnonzero(agreed >= LEAST_COUNT)
        firsts = np.repeat(pairs.firsts, np.diff(np.searchsorted(kept, pairs.starts)))
        cells = agreed[kept], (firsts, pairs.seconds[kept])
        # Going by way of columns sorts the rows in linear time.
        links = sparse.csc_array(cells, shape=self.counts.links.shape).tocsr()
        return Counts(links, np.stack([forward.jumps, reverse.jumps], dtype=float))


def decode(shard: Bitext, cell_starts: Ints, posteriors: Sequence[Floats]) -> tuple[Links, Links]:
    """Pick both directions' links by their mean posterior. They differ only in shared words."""
    scores = (posteriors[FORWARD] + posteriors[REVERSE]) / 2
    forward, reverse = (
        picked_links(grids.target_starts, *_best_picks(grids, scores), by_second=grids.transposed)
        for grids in grids_of(shard, cell_starts)
    )
    return forward, reverse


def smooth_jumps(counts: Floats) -> Jumps:
    """Estimate each word's jumps, backing off to those of all words."""
    # Until there are counts, short steps forward are the likeliest.
    weights = counts + 0.01 * np.exp(-np.abs(np.arange(-REACH, REACH + 1) - 1) / 2) + 0.0002
    pooled = weights[:START].sum(axis=0)
    weights[:START] += JUMP_PRIOR * pooled / pooled.sum()
    weights /= weights.sum(axis=1, keepdims=True)
    return Jumps(weights.astype(np.float32), NULL_PROBABILITY, UNIFORM_SHARE, models_end=True)


@kernel
def _agreed_counts(entries: Ints, forward: Floats, reverse: Floats, size: int) -> Floats:
    """For each entry, how often both directions are expected to link it (Liang et al. 2006)."""
    counts = np.zeros(size, np.float32)
    for cell, entry in enumerate(entries):
        if min(forward[cell], reverse[cell]) > _NEGLIGIBLE_POSTERIOR:
            counts[entry] += forward[cell] * reverse[cell]
    return counts


@kernel
def _best_picks(grids: Grids, scores: Floats) -> tuple[Ints, Floats]:
    """Each target token's best source position and its score, or -1 if none is good enough."""
    tokens = grids.target_starts[-1]
    picks, best = np.full(tokens, -1, np.int32), np.full(tokens, LINK_THRESHOLD, np.float32)
    for pair in range(len(grids.cell_starts) - 1):
        m = grids.target_starts[pair + 1] - grids.target_starts[pair]
        n = grids.source_starts[pair + 1] - grids.source_starts[pair]
        step, stride = (1, m) if grids.transposed else (n, 1)
        for j in range(m):
            token, start = grids.target_starts[pair] + j, grids.cell_starts[pair] + j * step
            for i in range(n):
                score = scores[np.uint64(start + i * stride)]
                if score > best[token]:
                    picks[token], best[token] = i, score
    return picks, best
