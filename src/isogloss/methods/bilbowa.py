"""BilBOWA (Gouws et al. 2015): separate skip-grams, and a loss between a pair's mean vectors."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel
from isogloss.methods import mono
from isogloss.methods.inputs import LinkedCorpus
from isogloss.methods.settings import BilbowaSettings
from isogloss.methods.skipgram.blocks import Positives
from isogloss.methods.skipgram.noise import Batch
from isogloss.methods.skipgram.trainer import skip_gram_update, train_skip_gram
from isogloss.methods.skipgram.update import Step, Tables
from isogloss.run import Run
from isogloss.space.space import Space

MAX_COORDINATE_STEP = 0.1
"""Each coordinate of a cross-lingual step is clipped to this."""


def update(batches: Sequence[Batch], tables: Tables, step: Step, cross_weight: float) -> Floats:
    """Take a skip-gram step in each language, and then the cross-lingual step."""
    tally = skip_gram_update(batches, tables, step)
    first, second = (batch.positives for batch in batches)
    draw_together(tables.inputs, first, second, step.rate * cross_weight)
    return tally


@kernel
def draw_together(inputs: Floats, first: Positives, second: Positives, rate: float) -> None:
    """Move each pair's tokens down the gap between its two means.

    As in the original program, the step is not divided by the sentence's length.
    """
    gap = np.empty(inputs.shape[1], np.float32)
    for pair in range(len(first.starts) - 1):
        left = first.rows[first.starts[pair] : first.starts[pair + 1]]
        right = second.rows[second.starts[pair] : second.starts[pair + 1]]
        if len(left) and len(right):
            gap[:] = 0
            _sum_rows(gap, inputs, left, np.float32(rate / len(left)))
            _sum_rows(gap, inputs, right, np.float32(-rate / len(right)))
            for column in range(len(gap)):
                gap[column] = min(max(gap[column], -MAX_COORDINATE_STEP), MAX_COORDINATE_STEP)
            _move_rows(inputs, left, gap, np.float32(-1))
            _move_rows(inputs, right, gap, np.float32(1))


@kernel
def _sum_rows(total: Floats, table: Floats, rows: Ints, scale: np.float32) -> None:
    for row in rows:
        for column in range(len(total)):
            total[column] += scale * table[row, column]


@kernel
def _move_rows(table: Floats, rows: Ints, step: Floats, sign: np.float32) -> None:
    for row in rows:
        for column in range(len(step)):
            table[row, column] += sign * step[column]


def learn(data: LinkedCorpus, settings: BilbowaSettings, run: Run) -> Space:
    both_losses = partial(update, cross_weight=settings.cross_weight)
    return train_skip_gram(data, settings, run, mono.contexts, both_losses)
