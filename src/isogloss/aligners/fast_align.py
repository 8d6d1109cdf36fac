"""The model of fast_align (Dyer, Chahuneau and Smith 2013) with its usual flags, `-d -o -v`.

Both directions train in one pass, since finding a word pair costs more than using it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isogloss.aligners.diagonal import fit_tension, weigh_by_diagonal
from isogloss.aligners.iterations import run_iterations
from isogloss.aligners.jumps import grids_of
from isogloss.aligners.links import Links, picked_links
from isogloss.aligners.settings import AlignerSettings
from isogloss.aligners.shards import Shards
from isogloss.aligners.table_counts import ShardCounts, TableCounts, TableIteration
from isogloss.aligners.translation_table import FORWARD, REVERSE, ShardTable, TranslationTable
from isogloss.aligners.word_pairs import Cells, WordPairs, find_word_pairs, locate
from isogloss.core.arrays import Array, Floats, Ints
from isogloss.core.jit import kernel
from isogloss.corpus.encoded import Bitext
from isogloss.corpus.vocabulary import Vocabularies
from isogloss.run import Run

UPDATES = 4
NULL_PROBABILITY = 0.08
DIRICHLET_PRIOR = 0.01
INITIAL_TENSION = 4.0

# Under so sparse a prior, a pair this unlikely in both directions never recovers.
_PRUNED_BELOW = 1e-11


class _Posteriors(NamedTuple):
    cells: Cells
    linked: Floats
    """By cell and direction."""
    unlinked: tuple[Floats, Floats]
    """By direction and target token, as are the next two."""
    picks: tuple[Ints, Ints]
    pick_probabilities: tuple[Floats, Floats]
    distances: tuple[float, float]


@dataclass(frozen=True)
class FastAlign:
    table: TranslationTable
    tensions: tuple[float, float]

    def arrays(self) -> dict[str, Array]:
        return {"tensions": np.array(self.tensions)}

    def align(self, shard: Bitext) -> tuple[Links, Links]:
        found = self.posteriors(shard)
        forward, reverse = zip(found.picks, found.pick_probabilities, strict=True)
        return (
            picked_links(shard.second.starts, *forward, by_second=True),
            picked_links(shard.first.starts, *reverse, by_second=False),
        )

    def posteriors(self, shard: Bitext) -> _Posteriors:
        cells = locate(shard, self.table.words)
        table = self.table.for_shard(shard, cells)
        linked = table.pairs.take(cells.entries, axis=0)
        unlinked = table.second_null, table.first_null
        found = [
            weigh_by_diagonal(grids, weights, null, NULL_PROBABILITY, tension)
            for grids, weights, null, tension in zip(
                grids_of(shard, cells.starts), linked.T, unlinked, self.tensions, strict=True
            )
        ]
        return _Posteriors(cells, linked, unlinked, *zip(*found, strict=True))


class _State(NamedTuple):
    model: FastAlign
    partners: tuple[Ints, Ints]
    """Those of each word before any pair was pruned."""


class _FastAlignIteration(TableIteration):
    def __init__(
        self, shards: Shards, state: _State, number: int, lengths: tuple[Ints, Ints]
    ) -> None:
        """`lengths` holds each two lengths that a pair has, and how many pairs have them."""
        self._shards, self._number, self._lengths = shards, number, lengths
        self._model, self._partners = state

    @property
    def words(self) -> WordPairs:
        return self._model.table.words

    def term(self, number: int) -> ShardCounts:
        found = self._model.posteriors(shard := self._shards[number])
        pairs = _sum_by_entry(found.linked, found.cells.entries, len(found.cells.slots))
        counts = ShardTable(pairs, *found.unlinked[::-1])
        return ShardCounts(shard, found.cells.slots, counts, [np.array(found.distances)])

    def result(self, total: TableCounts) -> _State:
        counts, (distances,) = total.finished(self.words)
        forward, reverse = self._model.tensions
        (first_sizes, second_sizes), pairs = self._lengths
        if self._number and len(pairs):
            forward = fit_tension(forward, distances[FORWARD], first_sizes, second_sizes, pairs)
            reverse = fit_tension(reverse, distances[REVERSE], second_sizes, first_sizes, pairs)
        counts.estimate(DIRICHLET_PRIOR, self._partners, variational=True)
        model = FastAlign(counts.pruned(_PRUNED_BELOW, consume=True), (forward, reverse))
        return _State(model, self._partners)


def train(
    shards: Shards, vocabularies: Vocabularies, settings: AlignerSettings, run: Run
) -> FastAlign:
    def start() -> _State:
        words = find_word_pairs(shards, vocabularies, run)
        model = FastAlign(TranslationTable.uniform(words), (INITIAL_TENSION, INITIAL_TENSION))
        return _State(model, words.partner_counts())

    sizes = shards.sizes()[1:-1, 1:-1]
    lengths = np.argwhere(sizes).T.copy() + 1, sizes[sizes > 0]
    return run_iterations(
        "Aligning", _FastAlignIteration, UPDATES, start, shards, run, lengths
    ).model


def restore(
    table: TranslationTable, arrays: dict[str, Array], vocabularies: Vocabularies
) -> FastAlign:
    forward, reverse = arrays["tensions"].tolist()
    return FastAlign(table, (forward, reverse))


@kernel
def _sum_by_entry(linked: Floats, entries: Ints, size: int) -> Floats:
    counts = np.zeros((size, 2), np.float32)
    for cell, entry in enumerate(entries):
        counts[entry, FORWARD] += linked[cell, FORWARD]
        counts[entry, REVERSE] += linked[cell, REVERSE]
    return counts
