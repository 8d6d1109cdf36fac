"""The `tsinghua` aligner: weights learnt by telling real sentence pairs from shuffled ones."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from isogloss.aligners.giza import fertility
from isogloss.aligners.links import Links, picked_links
from isogloss.aligners.settings import AlignerSettings
from isogloss.aligners.shards import Shards
from isogloss.aligners.translation_table import TranslationTable
from isogloss.aligners.tsinghua.features import FEATURES, INITIAL_WEIGHTS, TRANSLATION, empty_set
from isogloss.aligners.tsinghua.search import search
from isogloss.aligners.word_pairs import locate
from isogloss.core.arrays import Array, Floats, Ints
from isogloss.core.jit import int64, kernel
from isogloss.corpus.encoded import Bitext
from isogloss.corpus.vocabulary import Vocabularies
from isogloss.run import Run

TRAINING_PAIRS = 10
LONGEST_TRAINING_SIDE = 100
TRAINING_BEAM = 5
TOP_SETS = 10
"""An expectation is taken over this many of the best sets of links."""
EPOCHS = 100
SMALL_STEP = 0.01
SMALL_STEPS_TO_STOP = 3
"""Training ends after so many steps in a row that are shorter than SMALL_STEP."""

Scores = tuple[Floats, Floats]
"""A pair's ln t(f | e) + ln t(e | f) by cell, and ln t(word | null) through both sentences."""


@dataclass(frozen=True)
class Tsinghua:
    table: TranslationTable
    weights: Floats

    def arrays(self) -> dict[str, Array]:
        return {"weights": self.weights}

    def align(self, shard: Bitext) -> tuple[Links, Links]:
        """Give two sets of links whose union is the alignment, since the model has no direction."""
        first, second = shard.first.starts, shard.second.starts
        by_first, by_second = _decode(first, second, *_log_scores(shard, self.table), self.weights)
        return (
            picked_links(second, by_second, np.ones(len(by_second)), by_second=True),
            picked_links(first, by_first, np.ones(len(by_first)), by_second=False),
        )


def train(
    shards: Shards, vocabularies: Vocabularies, settings: AlignerSettings, run: Run
) -> Tsinghua:
    table = fertility.train(shards, vocabularies, settings, run).table
    random = np.random.default_rng(settings.seed)
    first_block = slice(0, len(next(shards.bitext.first.length_blocks())))
    real = sample_pairs(run.executor.fetch(shards.bitext.part(first_block)), table, random)
    return Tsinghua(table, learn_weights([(pair, shuffled(pair, random)) for pair in real], run))


def restore(
    table: TranslationTable, arrays: dict[str, Array], vocabularies: Vocabularies
) -> Tsinghua:
    weights = np.array(arrays["weights"], np.float64)
    if weights.shape != (FEATURES,) or not np.isfinite(weights).all():
        raise ValueError(f"weights is not a list of {FEATURES} numbers")
    return Tsinghua(table, weights)


def sample_pairs(
    bitext: Bitext, table: TranslationTable, random: np.random.Generator
) -> list[Scores]:
    lengths = np.stack(next(bitext.length_blocks()))
    usable = np.flatnonzero(lengths.all(0) & (lengths.max(0) <= LONGEST_TRAINING_SIDE))
    sample = []
    for pair in random.choice(usable, min(TRAINING_PAIRS, len(usable)), replace=False):
        cells, first_null, second_null = _log_scores(bitext.part(slice(pair, pair + 1)), table)
        sample.append((cells.reshape(lengths[:, pair]), np.concatenate([first_null, second_null])))
    return sample


def shuffled(pair: Scores, random: np.random.Generator) -> Scores:
    """Give the scores of the same pair with the words of each sentence in a random order."""
    translation, null = pair
    rows, columns = map(random.permutation, translation.shape)
    return translation[np.ix_(rows, columns)], null[np.concatenate([rows, len(rows) + columns])]


def expected_features(pair: Scores, weights: Floats) -> Floats:
    """Find the features' expectation over the best sets of links that a search comes across."""
    _, top = search(empty_set(*pair, False), len(pair[0]), weights, TRAINING_BEAM, TOP_SETS, False)
    return softmax(top.scores) @ top.features


def learn_weights(contrasts: list[tuple[Scores, Scores]], run: Run) -> Floats:
    weights, small_steps = np.array(list(INITIAL_WEIGHTS.values())), 0
    with run.stage("Feature weights", EPOCHS * len(contrasts)) as stage:
        for number, contrast in enumerate(contrasts * EPOCHS):
            real, noisy = (expected_features(pair, weights) for pair in contrast)
            step = (real - noisy) / (number + 1)
            weights += step
            # Below zero, no search would add a link again, and no later step could undo that.
            weights[TRANSLATION] = max(weights[TRANSLATION], INITIAL_WEIGHTS["translation"])
            small_steps = small_steps + 1 if np.linalg.norm(step) < SMALL_STEP else 0
            if small_steps == SMALL_STEPS_TO_STOP:
                break
            stage.advance()
    return weights / np.abs(weights).sum()


def _log_scores(shard: Bitext, table: TranslationTable) -> tuple[Floats, Floats, Floats]:
    cells = locate(shard, table.words)
    pairs, first_null, second_null = map(np.log, table.for_shard(shard, cells))
    return (pairs[:, 0] + pairs[:, 1])[cells.entries], first_null, second_null


@kernel
def _decode(
    first_starts: Ints,
    second_starts: Ints,
    cells: Floats,
    first_null: Floats,
    second_null: Floats,
    weights: Floats,
) -> tuple[Ints, Ints]:
    """Give each token of either side the partner that translates it best, or -1 for none."""
    by_first, by_second = np.full(len(first_null), -1), np.full(len(second_null), -1)
    # Numba would compile the search a second time for literal arguments.
    cell, one, yes = 0, int64(1), bool(1)
    for pair in range(len(first_starts) - 1):
        top, left = first_starts[pair], second_starts[pair]
        rows, columns = first_starts[pair + 1] - top, second_starts[pair + 1] - left
        translation = cells[cell : cell + rows * columns].reshape(rows, columns)
        cell += rows * columns
        null = np.concatenate((first_null[top : top + rows], second_null[left : left + columns]))
        best, _ = search(empty_set(translation, null, yes), rows, weights, one, one, yes)
        for link in best.candidates:
            if link.linked:
                i, j = link.first, link.second - rows
                if by_first[top + i] < 0 or link.translation > translation[i, by_first[top + i]]:
                    by_first[top + i] = j
                if (
                    by_second[left + j] < 0
                    or link.translation > translation[by_second[left + j], j]
                ):
                    by_second[left + j] = i
    return by_first, by_second
