"""Sparse matrices times tables of vectors. SciPy's own loops use no wide registers."""

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import leaf_kernel

_CACHED_ROWS = 512
"""The gradients of so many rows stay in the CPU's cache until they are used."""


def product(weights: csr_array, table: Floats) -> Floats:
    rows = np.arange(weights.shape[0])
    result = np.zeros((len(rows), table.shape[1]), np.float32)
    starts, columns, values = _arrays_of(weights)
    _add_sums(result, rows, starts, columns, values, np.ascontiguousarray(table, np.float32))
    return result


def descend(
    weights: csr_array, gradients: Floats, table: Floats, rates: Floats, squares: Floats
) -> None:
    """Take a step of AdaGrad for each row with a gradient in `weights @ gradients`."""
    starts, columns, values = _arrays_of(weights)
    moving = np.flatnonzero(np.diff(starts))
    # Without the empty rows, the others still end where the next begins.
    starts, places = np.append(starts[moving], starts[-1]), np.arange(_CACHED_ROWS + 1)
    for first in range(0, len(moving), _CACHED_ROWS):
        rows = moving[first : first + _CACHED_ROWS]
        sums = np.zeros((len(rows), table.shape[1]), np.float32)
        _add_sums(sums, places[: len(rows)], starts[first:], columns, values, gradients)
        squares[rows] += np.einsum("ij,ij->i", sums, sums)
        _add_sums(table, rows, places, places, -rates[rows] / np.sqrt(squares[rows]), sums)


def _arrays_of(weights: csr_array) -> tuple[Ints, Ints, Floats]:
    """Give the kernel one type for each, so that it is compiled once."""
    starts, columns = (array.astype(np.int64) for array in (weights.indptr, weights.indices))
    return starts, columns, weights.data.astype(np.float32, copy=False)


@leaf_kernel
def _add_sums(
    result: Floats, rows: Ints, starts: Ints, columns: Ints, values: Floats, table: Floats
) -> None:
    """Add each row of a sparse matrix, times the table, to the result's row that `rows` names."""
    for number in range(len(rows)):
        row, entry, stop = rows[number], starts[number], starts[number + 1]
        # Reading four rows of the table at once hides most of the wait for memory.
        while entry + 4 <= stop:
            a, b, c, d = columns[entry], columns[entry + 1], columns[entry + 2], columns[entry + 3]
            p, q, r, s = values[entry], values[entry + 1], values[entry + 2], values[entry + 3]
            for at in range(table.shape[1]):
                result[row, at] += (
                    p * table[a, at] + q * table[b, at] + r * table[c, at] + s * table[d, at]
                )
            entry += 4
        while entry < stop:
            column, value = columns[entry], values[entry]
            for at in range(table.shape[1]):
                result[row, at] += value * table[column, at]
            entry += 1
