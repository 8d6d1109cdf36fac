"""The model and its training. Both directions share one table of link counts."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from isogloss.aligners.diagonal import weigh_by_diagonal
from isogloss.aligners.iterations import iterated
from isogloss.aligners.joint.agreement import agreed_counts, best_picks
from isogloss.aligners.joint.associations import Associations, Morphology
from isogloss.aligners.joint.groups import LIKELY, UNLIKELY, Grid, grouped_links
from isogloss.aligners.joint.habits import habits_of, leanings
from isogloss.aligners.joint.priors import contextual
from isogloss.aligners.jumps import START, Jumps, Posteriors, expect_paths, grids_of
from isogloss.aligners.links import Links, picked_links
from isogloss.aligners.settings import GROUPS, POSSIBLE, AlignerSettings
from isogloss.aligners.shards import Shards
from isogloss.aligners.symmetrise import symmetrise
from isogloss.aligners.table_limit import TableLimit
from isogloss.aligners.translation_table import FORWARD, REVERSE, TranslationTable
from isogloss.aligners.word_pairs import ShardPairs, distinct_pairs, pairs_of
from isogloss.core.arrays import Array, Floats, Ints
from isogloss.core.summation import Summation
from isogloss.corpus.encoded import Bitext
from isogloss.corpus.vocabulary import Vocabularies
from isogloss.run import Run

DIAGONAL_PASSES, MARKOV_PASSES = 2, 3
TENSION = 0.7
NULL_PROBABILITY = 0.02
"""Low, because disagreement between the directions already leaves words unlinked."""
REACH = 12
JUMP_WORDS = 400
"""Each of this many commonest words has its own distribution of jumps; the rest share one."""
JUMP_PRIOR = 20.0
"""The jumps that the distribution of all words is worth beside a word's own."""
UNIFORM_SHARE = 0.02
LEAST_COUNT = 0.002
"""A word pair that a whole shard links less often than this is left out of the table."""
THRESHOLD = 0.5
TRUST_BESIDE_AN_ENCODER = 0.4
"""The ratios count to this power where an encoder gives priors."""

# With its stems a pair takes up to 64 bytes, and pairs may have half the memory.
_MEMORY_PER_PAIR = 128
_LEANINGS = "first_leaning", "second_leaning"
_JUMPS_SHAPE = 2, JUMP_WORDS + 3, 2 * REACH + 1


class Counts(NamedTuple):
    links: sparse.csr_array
    """By first word and second word."""
    jumps: Floats
    """By direction, then as `Jumps.weights`."""


class _Expectation(NamedTuple):
    starts: Ints
    entries: Ints
    pairs: ShardPairs
    ratios: list[Floats]
    """By cell."""
    directions: list[Posteriors]


class Joint:
    def __init__(
        self, counts: Counts, morphology: Morphology, leaning: Sequence[Floats] = ()
    ) -> None:
        self._counts, self._vocabularies, self._leaning = counts, morphology.vocabularies, leaning
        self._associations = Associations(counts.links, morphology)
        self._jumps = list(map(smoothed_jumps, counts.jumps))

    @functools.cached_property
    def table(self) -> TranslationTable:
        table = TranslationTable.filled(pairs_of(self._counts.links), 0)
        table.pairs[:-1] = self._counts.links.data[:, None]
        table.estimate()
        return table

    def arrays(self) -> dict[str, Array]:
        leaning = dict(zip(_LEANINGS, self._leaning, strict=False))
        return {"links": self._counts.links.data, "jumps": self._counts.jumps, **leaning}

    @functools.cached_property
    def _habits(self) -> list[Floats]:
        links = (self._counts.links.sum(axis=own) for own in (1, 0))
        return list(map(habits_of, self._vocabularies, links, self._leaning or [np.zeros(0)] * 2))

    def grid(self, shard: Bitext, similarities: Floats | None = None) -> Grid:
        """An encoder's `similarities`, by cell, are priors of the links as well as evidence."""
        priors = None if similarities is None else contextual(shard, similarities)
        found = self.expect(shard, markov=True, priors=priors and priors.odds)
        planes = (
            *(own.cells for own in found.directions),
            *found.ratios,
            *(priors.planes if priors else ()),
        )
        habits = self._habits[0][shard.first.tokens], self._habits[1][shard.second.tokens]
        return Grid(shard.first.starts, shard.second.starts, found.starts, planes, *habits)

    def link(self, shard: Bitext, direction: str, similarities: Floats | None = None) -> Links:
        grid = self.grid(shard, similarities)
        if direction in (GROUPS, POSSIBLE):
            return grouped_links(grid, LIKELY if direction == GROUPS else UNLIKELY)
        return symmetrise(*picks(shard, grid.cell_starts, grid.planes), direction)

    def align(self, shard: Bitext) -> tuple[Links, Links]:
        found = self.expect(shard, markov=True)
        return picks(shard, found.starts, [own.cells for own in found.directions])

    def expect(self, shard: Bitext, *, markov: bool, priors: Floats | None = None) -> _Expectation:
        """Posteriors under the jump tables or, if not `markov`, under a weak diagonal prior."""
        starts, entries, pairs = distinct_pairs(shard, self._counts.links.shape[1])
        directions, by_cell = [], [own.take(entries) for own in self._associations.ratios(pairs)]
        for grids, ratios, jumps, picked in zip(
            grids_of(shard, starts),
            by_cell,
            self._jumps,
            (shard.first, shard.second),
            strict=True,
        ):
            # Null gives each word as often as chance does, which is a ratio of 1.
            cells = ratios if priors is None else ratios**TRUST_BESIDE_AN_ENCODER * priors
            null = np.ones(grids.picking_starts[-1], np.float32)
            if markov:
                classes = np.minimum(picked.tokens, JUMP_WORDS)
                directions.append(expect_paths(grids, cells, null, classes, jumps))
            else:
                weigh_by_diagonal(grids, cells, null, NULL_PROBABILITY, TENSION)
                directions.append(Posteriors(cells, null, np.zeros(jumps.weights.shape), null[:0]))
        return _Expectation(starts, entries, pairs, by_cell, directions)


def picks(shard: Bitext, cell_starts: Ints, posteriors: Sequence[Floats]) -> tuple[Links, Links]:
    """Both directions pick by the same scores, so they differ only where links share a word."""
    scores = (posteriors[FORWARD] + posteriors[REVERSE]) / 2
    forward, reverse = (
        picked_links(
            grids.picking_starts, *best_picks(grids, scores, THRESHOLD), by_second=grids.transposed
        )
        for grids in grids_of(shard, cell_starts)
    )
    return forward, reverse


def smoothed_jumps(counts: Floats) -> Jumps:
    # Until there are counts, short steps forward are the likeliest.
    weights = counts + 0.01 * np.exp(-np.abs(np.arange(-REACH, REACH + 1) - 1) / 2) + 0.0002
    pooled = weights[:START].sum(axis=0)
    weights[:START] += JUMP_PRIOR * pooled / pooled.sum()
    weights /= weights.sum(axis=1, keepdims=True)
    return Jumps(weights.astype(np.float32), NULL_PROBABILITY, UNIFORM_SHARE, True)


def train(
    shards: Shards,
    vocabularies: Vocabularies,
    settings: AlignerSettings,
    run: Run,
    earlier: sparse.csr_array | None = None,
) -> Joint:
    """`earlier` holds the links that other text has given these words."""
    morphology, sizes = Morphology(vocabularies), (len(vocabularies[0]), len(vocabularies[1]))
    nothing = sparse.csr_array(sizes, dtype=np.float32)
    start = Counts(nothing if earlier is None else earlier, np.zeros(_JUMPS_SHAPE))
    given = _Given(morphology, TableLimit(vocabularies, run, _MEMORY_PER_PAIR), earlier)
    passes = DIAGONAL_PASSES + MARKOV_PASSES
    counts = iterated("Aligning", _Pass, passes, lambda: start, shards, run, given)
    leaning = run.executor.apply(leanings, run.executor.hand_out(shards), vocabularies)
    return Joint(counts, morphology, leaning)


class _Given(NamedTuple):
    morphology: Morphology
    limit: TableLimit
    earlier: sparse.csr_array | None


class _Pass(Summation[Counts]):
    def __init__(self, shards: Shards, counts: Counts, number: int, given: _Given) -> None:
        self._shards, self._given, self._sizes = shards, given, counts.links.shape
        self._model, self._markov = Joint(counts, given.morphology), number >= DIAGONAL_PASSES

    def term(self, number: int) -> Counts:
        _, entries, pairs, _, (forward, reverse) = self._model.expect(
            self._shards[number], markov=self._markov
        )
        agreed = agreed_counts(entries, forward.cells, reverse.cells, len(pairs.seconds))
        kept = np.flatnonzero(agreed >= LEAST_COUNT)
        firsts = np.repeat(pairs.firsts, np.diff(np.searchsorted(kept, pairs.starts)))
        # Going by way of columns sorts the rows in linear time.
        links = sparse.csc_array((agreed[kept], (firsts, pairs.seconds[kept])), shape=self._sizes)
        return Counts(links.tocsr(), np.stack([forward.jumps, reverse.jumps], dtype=float))

    def merged(self, first: Counts, second: Counts) -> Counts:
        links = self._given.limit.enforce(first.links + second.links)
        return Counts(links, first.jumps + second.jumps)

    def result(self, total: Counts) -> Counts:
        links, earlier = self._given.limit.enforce(total.links), self._given.earlier
        return Counts(links if earlier is None else links + earlier, total.jumps)


def restore(table: TranslationTable, arrays: dict[str, Array], vocabularies: Vocabularies) -> Joint:
    if arrays["jumps"].shape != _JUMPS_SHAPE or any(
        (arrays[own] < 0).any() for own in Counts._fields
    ):
        raise ValueError("its counts are negative or of the wrong shape")
    starts, seconds, second_words = table.words
    cells = arrays["links"].astype(np.float32), seconds, starts
    links = sparse.csr_array(cells, shape=(len(starts) - 1, second_words))
    leaning = [
        arrays[name].ravel()[:size]
        for name, size in zip(_LEANINGS, links.shape, strict=True)
        if name in arrays
    ]
    return Joint(Counts(links, arrays["jumps"]), Morphology(vocabularies), leaning)
