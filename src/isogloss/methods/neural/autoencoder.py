"""The bilingual bag-of-words autoencoder of Chandar et al. (2014), with a correlation term."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.methods.neural.adagrad import Gradient, whole
from isogloss.methods.neural.layers import sigmoid, with_ones

# A unit that is constant over a batch then has a correlation of 0.
_VARIANCE_FLOOR = 1e-8


class WordSets(NamedTuple):
    """One language's side of a batch."""

    words: Ints
    present: Floats
    """1 where a bag (row) holds one of `words` (column), else 0."""
    weights: Floats
    """How many words of the vocabulary each of `words` stands for in the loss."""


def gradients(
    tables: Sequence[Floats], code_bias: Floats, sides: Sequence[WordSets], cross_weight: float
) -> tuple[list[Gradient], Gradient]:
    """Differentiate a batch's loss by the two languages' tables and by the shared bias.

    A table's row is a word's vector, which both encodes and decodes it, and its decoding bias.
    The loss is the mean cross-entropy of both bags as rebuilt from each side's code,
    less `cross_weight` times the summed correlations of the two codes' units.
    """
    size = len(sides[0].present)
    rows = [table.take(bags.words, axis=0) for table, bags in zip(tables, sides, strict=True)]
    sums = [bags.present @ weights[:, :-1] for weights, bags in zip(rows, sides, strict=True)]
    codes = sigmoid(np.vstack(sums) + code_bias)
    features = with_ones(codes)

    by_codes = -cross_weight * _correlation_gradient(codes.reshape(2, size, -1))
    by_rows = []
    for weights, bags in zip(rows, sides, strict=True):
        errors = sigmoid(features @ weights.T)
        errors[:size] -= bags.present
        errors[size:] -= bags.present
        errors *= bags.weights / size
        by_rows.append(errors.T @ features)
        by_codes += errors @ weights[:, :-1]

    by_sums = by_codes * codes * (1 - codes)
    by_tables = []
    for gradient, bags, by_sum in zip(by_rows, sides, np.split(by_sums, 2), strict=True):
        gradient += bags.present.T @ np.pad(by_sum, ((0, 0), (0, 1)))
        by_tables.append(Gradient(bags.words, gradient))
    return by_tables, whole(by_sums.sum(axis=0, keepdims=True))


def _correlation_gradient(codes: Floats) -> Floats:
    """Differentiate the units' summed Pearson correlations between `codes[0]` and `codes[1]`."""
    centred = codes - codes.mean(axis=1, keepdims=True)
    lengths = np.sqrt((centred * centred).sum(axis=1, keepdims=True) + _VARIANCE_FLOOR)
    unit = centred / lengths
    correlations = (unit[0] * unit[1]).sum(axis=0)
    return np.vstack((unit[::-1] - correlations * unit) / lengths)
