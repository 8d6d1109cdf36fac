"""The model of fast_align (Dyer, Chahuneau and Smith 2013) with its usual flags, `-d -o -v`.

Both directions train in one pass, since finding a word pair costs more than using it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isogloss.aligners.diagonal import fit_tension, weigh_by_diagonal
from isogloss.aligners.jumps import grids_of
from isogloss.aligners.links import Links, picked_links
from isogloss.aligners.settings import AlignerSettings
from isogloss.aligners.shards import Shards
from isogloss.aligners.translation_table import FORWARD, REVERSE, ShardTable, TranslationTable
from isogloss.aligners.word_pairs import Cells, add_counts, find_word_pairs, locate
from isogloss.core.arrays import Array, Floats, Ints
from isogloss.core.run import Run
from isogloss.corpus.encoded import Bitext
from isogloss.corpus.vocabulary import Vocabularies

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
    """By direction and picking token, as are the next two."""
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


def train(
    shards: Shards, vocabularies: Vocabularies, settings: AlignerSettings, run: Run
) -> FastAlign:
    words = find_word_pairs(shards, vocabularies, run)
    partners = words.partner_counts()
    model = FastAlign(TranslationTable.uniform(words), (INITIAL_TENSION, INITIAL_TENSION))
    del words
    sizes = shards.sizes()[1:-1, 1:-1]
    (first_sizes, second_sizes), pairs = np.argwhere(sizes).T.copy() + 1, sizes[sizes > 0]

    with run.stage("Aligning", UPDATES * len(shards)) as stage:
        for update in range(UPDATES):
            counts, distances = TranslationTable.filled(model.table.words, 0), np.zeros(2)
            expected = run.executor.map(_expect_shard, shards, model)
            for shard, (slots, shard_counts, shard_distances) in zip(shards, expected, strict=True):
                counts.add(shard, slots, shard_counts)
                distances += shard_distances
                stage.advance()
            forward, reverse = model.tensions
            if update and len(pairs):
                forward = fit_tension(forward, distances[FORWARD], first_sizes, second_sizes, pairs)
                reverse = fit_tension(reverse, distances[REVERSE], second_sizes, first_sizes, pairs)
            # The old table goes first, so that no more than two are ever held.
            del model
            counts.estimate(DIRICHLET_PRIOR, partners, variational=True)
            model = FastAlign(counts.pruned(_PRUNED_BELOW, consume=True), (forward, reverse))
            del counts
    return model


def restore(
    table: TranslationTable, arrays: dict[str, Array], vocabularies: Vocabularies
) -> FastAlign:
    forward, reverse = arrays["tensions"].tolist()
    return FastAlign(table, (forward, reverse))


def _expect_shard(shard: Bitext, model: FastAlign) -> tuple[Ints, ShardTable, tuple[float, float]]:
    found = model.posteriors(shard)
    counts = np.zeros((len(found.cells.slots), 2), np.float32)
    add_counts(counts, found.cells.entries, found.linked)
    return found.cells.slots, ShardTable(counts, *found.unlinked[::-1]), found.distances
