"""Adagrad over the rows of a matrix, of which one batch touches only a few."""

from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel

# Keeps the first step finite where a gradient is zero.
_INITIAL_SQUARES = 1e-8


class Gradient(NamedTuple):
    """`values[n]` belongs to row `rows[n]`. The values of a repeated row add up."""

    rows: Ints
    values: Floats


def whole(values: Floats) -> Gradient:
    """Make a gradient for every row of its matrix."""
    return Gradient(np.arange(len(values)), values)


class Adagrad:
    def __init__(self, weights: Floats, rate: float) -> None:
        self._weights, self._rate = weights, rate
        self._squares = np.full_like(weights, _INITIAL_SQUARES)
        self._slots = np.full(len(weights), -1)

    def steps(self, gradient: Gradient) -> tuple[Ints, Floats]:
        """Give the distinct rows and how far each should move. The weights stay as they are."""
        rows, sums = _sum_repeats(gradient.rows, gradient.values, self._slots)
        _scale_to_steps(rows, sums, self._squares, np.float32(self._rate))
        return rows, sums

    def descend(self, gradient: Gradient) -> None:
        rows, steps = self.steps(gradient)
        _add_rows(self._weights, rows, steps)


@kernel
def _sum_repeats(rows: Ints, values: Floats, slots: Ints) -> tuple[Ints, Floats]:
    """Add up the values of each row. `slots` is scratch space, which is -1 before and after."""
    distinct, count = np.empty_like(rows), 0
    for row in rows:
        if slots[row] < 0:
            slots[row], distinct[count] = count, row
            count += 1
    sums = np.zeros((count, values.shape[1]), values.dtype)
    for place in range(len(rows)):
        total, value = sums[slots[rows[place]]], values[place]
        for column in range(len(total)):
            total[column] += value[column]
    for row in rows:
        slots[row] = -1
    return distinct[:count], sums


@kernel
def _scale_to_steps(rows: Ints, gradients: Floats, squares: Floats, rate: np.float32) -> None:
    for place in range(len(rows)):
        gradient, seen = gradients[place], squares[rows[place]]
        for column in range(len(gradient)):
            seen[column] += gradient[column] * gradient[column]
            gradient[column] *= -rate / np.sqrt(seen[column])


@kernel
def _add_rows(weights: Floats, rows: Ints, steps: Floats) -> None:
    for place in range(len(rows)):
        row, step = weights[rows[place]], steps[place]
        for column in range(len(row)):
            row[column] += step[column]
