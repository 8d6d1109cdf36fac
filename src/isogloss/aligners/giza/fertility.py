"""IBM Models 3 and 4 (Brown et al. 1993), the last two stages of the `giza` aligner."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from isogloss.aligners.giza import hmm
from isogloss.aligners.giza.cepts import REACH
from isogloss.aligners.giza.climbing import FERTILITIES, FertilityTables
from isogloss.aligners.giza.neighbourhood import AS_GIVEN, search_and_count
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
from isogloss.aligners.giza.word_classes import CLASSES
from isogloss.aligners.settings import AlignerSettings
from isogloss.aligners.shards import Shards
from isogloss.aligners.translation_table import TranslationTable
from isogloss.core.arrays import Array, Floats, Ints
from isogloss.corpus.vocabulary import Vocabularies
from isogloss.run import Run

# These are the passes that each model scores. One more, on the HMM's paths, comes first: as in
# GIZA++, the first of a model's three iterations counts under the model before it.
MODEL_3_ITERATIONS = 3
MODEL_4_ITERATIONS = 2
LONGEST_ABSOLUTE = 100
"""Model 3 learns positions in sentences up to this length."""
CUTOFF = 0.01
"""Neighbours less likely than this, beside the best alignment, are not counted."""

_LIKE_LENGTH_DRAWS = 64.0
"""The counts that the fertility of words of the same length is worth beside a word's."""
_POOLED_DRAWS = 10.0
"""The counts that the pooled distortion is worth beside one context's."""
_RELATIVE_SHAPE = CLASSES + 2, CLASSES, 2 * REACH + 1
_NO_ABSOLUTE = np.zeros((0, 0, 0), np.float32)


@dataclass(frozen=True)
class FertilityModel:
    number: int
    guide: hmm.Hmm
    """Its best path is where each climb starts."""
    target_classes: Ints
    word_lengths: Ints
    tables: FertilityTables

    def expect(self, view: View) -> Expected:
        return self._climb(view)[1]

    def estimated(self, tables: list[Floats]) -> Self:
        counts = FertilityTables(*tables)
        by_length = np.zeros((self.word_lengths.max(initial=0) + 1, FERTILITIES))
        np.add.at(by_length, self.word_lengths, counts.fertility)
        by_length = smoothed(by_length, smoothed(by_length.sum(0), 1.0, 1e-3), 1.0)
        # Heads, and the tokens after them, each fall back on their side kind.
        pooled = np.empty((len(counts.relative), 1, 2 * REACH + 1))
        for contexts in (slice(-1), slice(-1, None)):
            pooled[contexts] = smoothed(counts.relative[contexts].sum((0, 1)), 1.0, 1e-3)
        longest = len(counts.absolute)
        inside = np.tri(longest)[:, None] / np.arange(1, longest + 1)[:, None, None]
        estimates = FertilityTables(
            smoothed(counts.fertility, by_length[self.word_lengths], _LIKE_LENGTH_DRAWS),
            smoothed(counts.absolute, inside, _POOLED_DRAWS),
            smoothed(counts.relative, pooled, _POOLED_DRAWS),
        )
        return replace(self, tables=estimates)

    def decode(self, view: View) -> tuple[Ints, Floats]:
        picks, expected = self._climb(view)
        return picks, probabilities_of(picks, view.grids, expected.cells)

    def arrays(self) -> dict[str, Array]:
        fertility, _, relative = self.tables
        return self.guide.arrays() | {"fertility": fertility, "relative": relative}

    def _climb(self, view: View) -> tuple[Ints, Expected]:
        picks = self.guide.best_path(view)
        counts = FertilityTables(*map(np.zeros_like, self.tables))
        classes = self.guide.classes, self.target_classes
        cells, null = search_and_count(
            view, picks, *classes, self.tables, self.number, CUTOFF, counts
        )
        return picks, Expected(cells, null, counts)


def train(
    shards: Shards, vocabularies: Vocabularies, settings: AlignerSettings, run: Run
) -> TwoWay[FertilityModel]:
    guides = hmm.train(shards, vocabularies, settings, run)
    return model_4(model_3(guides, vocabularies, shards, run), shards, run)


def model_3(
    guides: TwoWay[hmm.Hmm], vocabularies: Vocabularies, shards: Shards, run: Run
) -> TwoWay[FertilityModel]:
    blank = [_blank_tables(len(vocabulary)) for vocabulary in vocabularies]
    start = TwoWay(guides.table, _models(AS_GIVEN, guides.models, blank, vocabularies))
    # Single paths would leave too few words in the translation table, so the HMM's stays.
    counted = train_by_em(lambda: start, 1, "Fertilities", shards, run).models
    start = TwoWay(guides.table, [replace(model, number=3) for model in counted])
    return train_by_em(lambda: start, MODEL_3_ITERATIONS, "IBM Model 3", shards, run)


def model_4(trained: TwoWay[FertilityModel], shards: Shards, run: Run) -> TwoWay[FertilityModel]:
    models = [
        replace(model, number=4, tables=model.tables._replace(absolute=_NO_ABSOLUTE))
        for model in trained.models
    ]
    return train_by_em(
        lambda: TwoWay(trained.table, models), MODEL_4_ITERATIONS, "IBM Model 4", shards, run
    )


def restore(
    table: TranslationTable, arrays: dict[str, Array], vocabularies: Vocabularies
) -> TwoWay[FertilityModel]:
    tables = []
    for part, vocabulary in zip(split_arrays(arrays), vocabularies, strict=True):
        known = stored_table(part, "fertility", (len(part["classes"]), FERTILITIES))
        relative = stored_table(part, "relative", _RELATIVE_SHAPE)
        # Words that training never saw take the average word's fertility.
        average = smoothed(known.sum(0), 1.0, 1e-9)
        unseen = np.tile(average, (len(vocabulary) - len(known), 1))
        tables.append(FertilityTables(np.concatenate([known, unseen]), _NO_ABSOLUTE, relative))
    guides = hmm.restore(table, arrays, vocabularies).models
    return TwoWay(table, _models(4, guides, tables, vocabularies))


def _models(
    number: int,
    guides: list[hmm.Hmm],
    tables: list[FertilityTables],
    vocabularies: Vocabularies,
) -> list[FertilityModel]:
    lengths = [np.fromiter(map(len, vocabulary.keys), int) for vocabulary in vocabularies]
    return [
        FertilityModel(number, guides[side], guides[1 - side].classes, lengths[side], tables[side])
        for side in range(2)
    ]


def _blank_tables(words: int) -> FertilityTables:
    shapes = (words, FERTILITIES), (LONGEST_ABSOLUTE,) * 3, _RELATIVE_SHAPE
    return FertilityTables(*(np.zeros(shape, np.float32) for shape in shapes))
