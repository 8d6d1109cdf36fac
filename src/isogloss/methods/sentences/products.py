"""Sparse matrices times tables of vectors. SciPy's own loops use no wide registers."""

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel

Rows = tuple[Ints, Ints, Floats]


def csr_parts(weights: csr_array) -> Rows:
    return weights.indptr.astype(np.int64), weights.indices.astype(np.int32), weights.data


def product(weights: csr_array, table: Floats) -> Floats:
    return _product(csr_parts(weights), table)


@kernel
def _add_row(weights: Rows, row: int, table: Floats, total: Floats) -> None:
    starts, columns, values = weights
    for entry in range(starts[row], starts[row + 1]):
        vector, value = table[columns[entry]], values[entry]
        for at in range(len(total)):
            total[at] += value * vector[at]


@kernel
def _product(weights: Rows, table: Floats) -> Floats:
    result = np.zeros((len(weights[0]) - 1, table.shape[1]), np.float32)
    for row in range(len(result)):
        _add_row(weights, row, table, result[row])
    return result


@kernel
def descend(
    weights: Rows, gradients: Floats, table: Floats, rates: Floats, squares: Floats
) -> None:
    """Take a step of AdaGrad for each row with a gradient in `weights @ gradients`."""
    gradient = np.empty(table.shape[1], np.float32)
    for row in range(len(table)):
        if weights[0][row] == weights[0][row + 1] or not rates[row]:
            continue
        gradient[:] = 0
        _add_row(weights, row, gradients, gradient)
        square = np.float32(0)
        for at in range(len(gradient)):
            square += gradient[at] * gradient[at]
        squares[row] += square
        step, vector = rates[row] / np.sqrt(squares[row]), table[row]
        for at in range(len(gradient)):
            vector[at] -= step * gradient[at]
