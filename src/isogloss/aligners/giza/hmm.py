"""The HMM of GIZA++ (Och and Ney 2003): jumps depend on the class of the word linked last."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from isogloss.aligners.giza import ibm1
from isogloss.aligners.giza.two_way import (
    Expected,
    TwoWay,
    View,
    probabilities_of,
    smoothed,
    split_arrays,
    stored_table,
    train_by_em,
)
from isogloss.aligners.giza.word_classes import CLASSES, induce_classes
from isogloss.aligners.jumps import START, Grids, Jumps, best_paths, expect_paths
from isogloss.aligners.settings import AlignerSettings
from isogloss.aligners.shards import Shards
from isogloss.aligners.translation_table import TranslationTable
from isogloss.core.arrays import Array, Floats, Ints
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.vocabulary import Vocabularies
from isogloss.run import Run

ITERATIONS = 5
NULL_PROBABILITY = 0.2
UNIFORM_SHARE = 0.2
REACH = 100

_JUMPS_SHAPE = CLASSES + 2, 2 * REACH + 1
_POOLED_DRAWS = 50.0
"""The jumps that the distribution of all classes is worth beside a single class's."""


@dataclass(frozen=True)
class Hmm:
    classes: Ints
    """By source word."""
    jumps: Floats

    @classmethod
    def restore(cls, arrays: dict[str, Array], words: int) -> Self:
        """Read a stored model. Words that training never saw join the largest class."""
        classes = arrays["classes"].astype(np.int32)
        if classes.ndim != 1 or not np.isin(classes, range(CLASSES)).all():
            raise ValueError(f"classes is not a list of numbers below {CLASSES}")
        largest = np.bincount(classes, minlength=1).argmax()
        padded = np.pad(classes, (0, words - len(classes)), constant_values=largest)
        return cls(padded, stored_table(arrays, "jumps", _JUMPS_SHAPE))

    def expect(self, view: View) -> Expected:
        cells, null, jumps, _ = expect_paths(*self._arguments(view))
        return Expected(cells, null, (jumps,))

    def estimated(self, tables: list[Floats]) -> Self:
        (counts,) = tables
        pooled = smoothed(counts[:START].sum(0), 1.0, 1e-3)
        return replace(self, jumps=smoothed(counts, pooled, _POOLED_DRAWS))

    def best_path(self, view: View) -> Ints:
        return best_paths(*self._arguments(view))

    def decode(self, view: View) -> tuple[Ints, Floats]:
        picks = self.best_path(view)
        return picks, probabilities_of(picks, view.grids, self.expect(view).cells)

    def arrays(self) -> dict[str, Array]:
        return {"classes": self.classes, "jumps": self.jumps}

    def _arguments(self, view: View) -> tuple[Grids, Floats, Floats, Ints, Jumps]:
        jumps = Jumps(self.jumps, NULL_PROBABILITY, UNIFORM_SHARE, models_end=False)
        return view.grids, view.cells, view.null, self.classes[view.source], jumps


def train(
    shards: Shards, vocabularies: Vocabularies, settings: AlignerSettings, run: Run
) -> TwoWay[Hmm]:
    def start() -> TwoWay[Hmm]:
        sides = zip(
            (shards.bitext.first, shards.bitext.second), map(len, vocabularies), strict=True
        )
        with run.stage("Word classes"):
            classes = list(run.executor.map(_classes_of, sides))
        models = [Hmm(by_word, np.ones(_JUMPS_SHAPE, np.float32)) for by_word in classes]
        return TwoWay(ibm1.train(shards, vocabularies, settings, run).table, models)

    return train_by_em(start, ITERATIONS, "HMM", shards, run)


def restore(
    table: TranslationTable, arrays: dict[str, Array], vocabularies: Vocabularies
) -> TwoWay[Hmm]:
    stored = zip(split_arrays(arrays), map(len, vocabularies), strict=True)
    return TwoWay(table, [Hmm.restore(part, words) for part, words in stored])


def _classes_of(side_and_words: tuple[Sentences, int]) -> Ints:
    return induce_classes(*side_and_words)
