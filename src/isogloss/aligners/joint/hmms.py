"""An HMM for each direction over one table of link counts, and the links on which they agree."""

import copy
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from isogloss.aligners.diagonal import weigh_by_diagonal
from isogloss.aligners.joint.associations import Associations, by_cell
from isogloss.aligners.joint.morphology import WORD, Morphology
from isogloss.aligners.jumps import START, Jumps, Posteriors, expect_paths, grids_of
from isogloss.aligners.links import Links
from isogloss.aligners.translation_table import FORWARD, REVERSE
from isogloss.aligners.word_pairs import ShardPairs, distinct_pairs
from isogloss.core.arrays import Bools, Floats, Ints, owners_of, ranks_within
from isogloss.core.jit import leaf_kernel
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


class Counts(NamedTuple):
    links: sparse.csr_array
    """By first word and second word."""
    jumps: Floats
    """By direction, then as `Jumps.weights`."""


class Expectation(NamedTuple):
    cell_starts: Ints
    entries: Ints
    pairs: ShardPairs
    ratios: Floats
    """By direction and cell."""
    posteriors: list[Posteriors]
    """By direction."""


class JointHmms:
    def __init__(self, counts: Counts, morphology: Morphology) -> None:
        self.counts, self.morphology = counts, morphology
        self._associations = Associations(counts.links, morphology)
        self._jumps = list(map(smooth_jumps, counts.jumps))

    def for_words(self, keys: Sequence[Sequence[str]]) -> Self:
        """Give the same models for linking a text whose tokens are places in each side's `keys`."""
        other = copy.copy(self)
        other.morphology = self.morphology.for_words(keys)
        other._associations = self._associations.for_words(other.morphology)
        return other

    def expect(
        self, shard: Bitext, *, markov: bool, priors: Floats | None = None, count: bool = False
    ) -> Expectation:
        """Find the posteriors under the jump tables or, if not `markov`, a diagonal prior."""
        groups = self.morphology.groups
        starts, entries, pairs = distinct_pairs(shard, len(groups[1]))
        ratios = by_cell(
            self._associations.ratios(pairs, self.morphology.likenesses(pairs)), entries
        )
        sources, posteriors = (shard.first, shard.second), []
        for direction, grids in enumerate(grids_of(shard, starts)):
            cells, jumps = ratios[direction], self._jumps[direction]
            if priors is not None:
                cells = cells**RATIO_EXPONENT * priors
            # Null gives each word as often as chance does, which is a ratio of 1.
            null = np.ones(grids.target_starts[-1], np.float32)
            if markov:
                words = groups[direction][sources[direction].tokens, WORD]
                classes = np.minimum(words, JUMP_WORDS).astype(np.int32)
                posteriors.append(expect_paths(grids, cells, null, classes, jumps, count=count))
            else:
                weigh_by_diagonal(grids, cells, null, NULL_PROBABILITY, TENSION)
                posteriors.append(Posteriors(cells, null, np.zeros(jumps.weights.shape), null[:0]))
        return Expectation(starts, entries, pairs, ratios, posteriors)

    def count(self, shard: Bitext, *, markov: bool) -> Counts:
        """Count the links that both directions expect, and each direction's jumps."""
        _, entries, pairs, _, (forward, reverse) = self.expect(shard, markov=markov, count=True)
        agreed = np.zeros(len(pairs.seconds), np.float32)
        _add_agreed(entries, forward.cells, reverse.cells, agreed)
        kept = np.flatnonzero(agreed >= LEAST_COUNT)
        firsts = np.repeat(pairs.firsts, np.diff(np.searchsorted(kept, pairs.starts)))
        cells = agreed[kept], (firsts, pairs.seconds[kept])
        # Going by way of columns sorts the rows in linear time.
        links = sparse.csc_array(cells, shape=self.counts.links.shape).tocsr()
        return Counts(links, np.stack([forward.jumps, reverse.jumps], dtype=float))


def decode(shard: Bitext, cell_starts: Ints, posteriors: Sequence[Floats]) -> tuple[Links, Links]:
    """Pick both directions' links by their mean posterior. They differ only in shared words."""
    sums = posteriors[FORWARD] + posteriors[REVERSE]
    cells = np.flatnonzero(sums > 2 * LINK_THRESHOLD)
    starts = np.searchsorted(cells, cell_starts)
    pairs = owners_of(starts)
    first, second = np.divmod(cells - cell_starts[pairs], shard.second.lengths()[pairs])
    likely = Links(starts, first.astype(np.int32), second.astype(np.int32), sums[cells] / 2)
    forward, reverse = (
        likely.kept(_are_best(side.starts[pairs] + positions, likely.probabilities))
        for side, positions in ((shard.second, second), (shard.first, first))
    )
    return forward, reverse


def _are_best(tokens: Ints, scores: Floats) -> Bools:
    """Mark the link with the highest score of each token, or the first of several."""
    are_best = np.bincount(tokens)[tokens] == 1
    rivals = np.flatnonzero(~are_best)
    are_best[rivals] = ranks_within(tokens[rivals], -scores[rivals]) == 0
    return are_best


def smooth_jumps(counts: Floats) -> Jumps:
    """Estimate each word's jumps, backing off to those of all words."""
    # Until there are counts, short steps forward are the likeliest.
    weights = counts + 0.01 * np.exp(-np.abs(np.arange(-REACH, REACH + 1) - 1) / 2) + 0.0002
    pooled = weights[:START].sum(axis=0)
    weights[:START] += JUMP_PRIOR * pooled / pooled.sum()
    weights /= weights.sum(axis=1, keepdims=True)
    return Jumps(weights.astype(np.float32), NULL_PROBABILITY, UNIFORM_SHARE, models_end=True)


@leaf_kernel
def _add_agreed(entries: Ints, forward: Floats, reverse: Floats, counts: Floats) -> None:
    """Count how often both directions are expected to link each entry (Liang et al. 2006)."""
    for cell in range(len(entries)):
        counts[entries[cell]] += forward[cell] * reverse[cell]
