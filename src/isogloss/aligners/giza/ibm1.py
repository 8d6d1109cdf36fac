"""IBM Model 1: every position, and null, is as likely a pick as any other."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from isogloss.aligners.giza.two_way import Expected, TwoWay, View, grid_of, train_by_em
from isogloss.aligners.settings import AlignerSettings
from isogloss.aligners.shards import Shards
from isogloss.aligners.translation_table import TranslationTable
from isogloss.aligners.word_pairs import find_word_pairs
from isogloss.core.arrays import Array, Floats, Ints
from isogloss.core.jit import kernel
from isogloss.corpus.vocabulary import Vocabularies
from isogloss.run import Run

ITERATIONS = 5


@dataclass(frozen=True)
class Ibm1:
    def expect(self, view: View) -> Expected:
        return Expected(*_posteriors(view), ())

    def estimated(self, tables: list[Floats]) -> Self:
        return self

    def decode(self, view: View) -> tuple[Ints, Floats]:
        return _likeliest(view, *_posteriors(view))

    def arrays(self) -> dict[str, Array]:
        return {}


def train(
    shards: Shards, vocabularies: Vocabularies, settings: AlignerSettings, run: Run
) -> TwoWay[Ibm1]:
    def start() -> TwoWay[Ibm1]:
        words = find_word_pairs(shards, vocabularies, run)
        return TwoWay(TranslationTable.uniform(words), [Ibm1(), Ibm1()])

    return train_by_em(start, ITERATIONS, "IBM Model 1", shards, run, smooth=False)


def restore(
    table: TranslationTable, arrays: dict[str, Array], vocabularies: Vocabularies
) -> TwoWay[Ibm1]:
    return TwoWay(table, [Ibm1(), Ibm1()])


@kernel
def _posteriors(view: View) -> tuple[Floats, Floats]:
    grids = view.grids
    cells, null = np.empty_like(view.cells), np.zeros_like(view.null)
    for pair in range(len(grids.cell_starts) - 1):
        weights, linked = grid_of(grids, pair, view.cells), grid_of(grids, pair, cells)
        for j in range(len(weights) if weights.size else 0):
            token = grids.target_starts[pair] + j
            total = view.null[token]
            for i in range(weights.shape[1]):
                total += weights[j, i]
            scale = np.float32(1) / total
            null[token] = view.null[token] * scale
            for i in range(weights.shape[1]):
                linked[j, i] = weights[j, i] * scale
    return cells, null


@kernel
def _likeliest(view: View, cells: Floats, null: Floats) -> tuple[Ints, Floats]:
    """Give each token's likeliest position. Ties go to null, and then to the first position."""
    picks, best = np.full(len(null), -1, np.int32), null.copy()
    for pair in range(len(view.grids.cell_starts) - 1):
        linked = grid_of(view.grids, pair, cells)
        for j in range(linked.shape[0]):
            token = view.grids.target_starts[pair] + j
            for i in range(linked.shape[1]):
                if linked[j, i] > best[token]:
                    picks[token], best[token] = i, linked[j, i]
    return picks, best
