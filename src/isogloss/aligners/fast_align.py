"""The model of fast_align (Dyer, Chahuneau and Smith 2013) with its usual flags, `-d -o -v`.

Both directions train in one pass, since finding a word pair costs more than using it.
"""

from dataclasses import dataclass

import numpy as np

from isogloss.aligners.aligner import Shards
from isogloss.aligners.diagonal import fill_prior, fit_tension
from isogloss.aligners.lexicon import FORWARD, REVERSE, Lexicon, ShardLexicon
from isogloss.aligners.links import Links, picked_links
from isogloss.aligners.settings import AlignerSettings
from isogloss.aligners.word_pairs import Cells, find_word_pairs, locate
from isogloss.core.arrays import Array, Floats, Ints
from isogloss.core.jit import kernel
from isogloss.core.run import Run
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.corpus.vocabulary import Vocabulary

UPDATES = 4
NULL_PROBABILITY = 0.08
DIRICHLET_PRIOR = 0.01
INITIAL_TENSION = 4.0

_NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class FastAlign:
    lexicon: Lexicon
    tensions: tuple[float, float]

    def arrays(self) -> dict[str, Array]:
        return {"tensions": np.array(self.tensions)}

    def align(self, shard: Bitext) -> tuple[Links, Links]:
        cells = locate(shard, self.lexicon.words)
        lexicon = self.lexicon.for_shard(shard, cells)
        forward, reverse = (
            picked_links(
                picking.starts,
                *_best_picks(shard.first, shard.second, cells, lexicon, direction, tension),
                by_second=direction == FORWARD,
            )
            for direction, picking, tension in zip(
                (FORWARD, REVERSE), (shard.second, shard.first), self.tensions, strict=True
            )
        )
        return forward, reverse


def train(
    shards: Shards, vocabularies: tuple[Vocabulary, Vocabulary], settings: AlignerSettings, run: Run
) -> FastAlign:
    words = find_word_pairs(shards, (len(vocabularies[0]), len(vocabularies[1])), run)
    model = FastAlign(Lexicon.filled(words, 1), (INITIAL_TENSION, INITIAL_TENSION))
    lengths = np.stack([shards.bitext.first.lengths(), shards.bitext.second.lengths()])
    sizes, pairs = np.unique(lengths[:, shards.fits & lengths.all(0)], axis=1, return_counts=True)
    first_sizes, second_sizes = np.ascontiguousarray(sizes)

    with run.stage("Aligning", UPDATES * len(shards)) as stage:
        for update in range(UPDATES):
            counts, distances = Lexicon.filled(words, 0), np.zeros(2)
            expected = run.executor.map(_expect_shard, shards, model)
            for shard, (slots, shard_counts, shard_distances) in zip(shards, expected, strict=True):
                counts.add(shard, slots, shard_counts)
                distances += shard_distances
                stage.advance()
            counts.estimate(DIRICHLET_PRIOR)
            forward, reverse = model.tensions
            if update and len(pairs):
                forward = fit_tension(forward, distances[FORWARD], first_sizes, second_sizes, pairs)
                reverse = fit_tension(reverse, distances[REVERSE], second_sizes, first_sizes, pairs)
            model = FastAlign(counts, (forward, reverse))
    return model


def restore(
    lexicon: Lexicon, arrays: dict[str, Array], vocabularies: tuple[Vocabulary, Vocabulary]
) -> FastAlign:
    forward, reverse = arrays["tensions"].tolist()
    return FastAlign(lexicon, (forward, reverse))


def _expect_shard(shard: Bitext, model: FastAlign) -> tuple[Ints, ShardLexicon, list[float]]:
    cells = locate(shard, model.lexicon.words)
    lexicon = model.lexicon.for_shard(shard, cells)
    counts = ShardLexicon(*map(np.zeros_like, lexicon))
    distances = [
        _count(shard.first, shard.second, cells, lexicon, direction, tension, counts)
        for direction, tension in enumerate(model.tensions)
    ]
    return cells.slots, counts, distances


@kernel
def _pair_view(
    first: Sentences, second: Sentences, cells: Cells, pair: int, direction: int
) -> tuple[Ints, slice]:
    """A pair's cells with a column for each picking token, and where those tokens lie."""
    rows = first.starts[pair + 1] - first.starts[pair]
    entries = cells.entries[cells.starts[pair] : cells.starts[pair + 1]].reshape(rows, -1)
    if direction == FORWARD:
        return entries, slice(second.starts[pair], second.starts[pair + 1])
    return np.ascontiguousarray(entries.T), slice(first.starts[pair], first.starts[pair + 1])


@kernel
def _posteriors(
    entries: Ints, table: Floats, null: Floats, tension: float
) -> tuple[Floats, Floats]:
    """For each column's token, the probability that it picks each row, and that it picks null."""
    rows, columns = entries.shape
    linked = np.empty((rows, columns))
    fill_prior(linked, tension)
    prior_sums, sums = np.zeros(columns), np.zeros(columns)
    for i in range(rows):
        for j in range(columns):
            prior_sums[j] += linked[i, j]
            linked[i, j] *= table[entries[i, j]]
            sums[j] += linked[i, j]
    unlinked = null * prior_sums * (NULL_PROBABILITY / (1 - NULL_PROBABILITY))
    scales = 1 / (sums + unlinked)
    for i in range(rows):
        for j in range(columns):
            linked[i, j] *= scales[j]
    return linked, unlinked * scales


@kernel
def _count(
    first: Sentences,
    second: Sentences,
    cells: Cells,
    lexicon: ShardLexicon,
    direction: int,
    tension: float,
    counts: ShardLexicon,
) -> float:
    """Add one direction's expected counts; return its links' total distance from the diagonal."""
    null = lexicon.second_null if direction == FORWARD else lexicon.first_null
    null_counts = counts.second_null if direction == FORWARD else counts.first_null
    table, pair_counts = lexicon.pairs[:, direction], counts.pairs[:, direction]
    distance = 0.0
    for pair in range(len(cells.starts) - 1):
        if cells.starts[pair] == cells.starts[pair + 1]:
            continue
        entries, tokens = _pair_view(first, second, cells, pair, direction)
        linked, null_counts[tokens] = _posteriors(entries, table, null[tokens], tension)
        rows, columns = entries.shape
        for i in range(rows):
            for j in range(columns):
                posterior = linked[i, j] if linked[i, j] > _NEGLIGIBLE else 0.0
                pair_counts[entries[i, j]] += np.float32(posterior)
                distance += posterior * abs((i + 1) / rows - (j + 1) / columns)
    return distance


@kernel
def _best_picks(
    first: Sentences,
    second: Sentences,
    cells: Cells,
    lexicon: ShardLexicon,
    direction: int,
    tension: float,
) -> tuple[Ints, Floats]:
    null = lexicon.second_null if direction == FORWARD else lexicon.first_null
    picks, probabilities = np.full(len(null), -1, np.int32), np.zeros(len(null), np.float32)
    for pair in range(len(cells.starts) - 1):
        if cells.starts[pair] == cells.starts[pair + 1]:
            continue
        entries, tokens = _pair_view(first, second, cells, pair, direction)
        linked, best = _posteriors(entries, lexicon.pairs[:, direction], null[tokens], tension)
        for i in range(linked.shape[0]):
            for j in range(linked.shape[1]):
                if linked[i, j] > best[j]:
                    best[j], picks[tokens.start + j] = linked[i, j], i
        probabilities[tokens] = best
    return picks, probabilities
