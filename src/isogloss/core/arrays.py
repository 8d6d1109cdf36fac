"""Array types, and small operations on flat arrays that hold a series of runs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

FLOATS_IN_A_LINE = 16
"""Of the CPU's cache."""


def aligned_zeros(rows: int, columns: int) -> Floats:
    """Make a matrix that starts on a cache line, so that no vector straddles two."""
    spare = np.zeros(rows * columns + FLOATS_IN_A_LINE, np.float32)
    start = -spare.ctypes.data // spare.itemsize % FLOATS_IN_A_LINE
    return spare[start : start + rows * columns].reshape(rows, columns)


def tiled_zeros(rows: int, columns: int) -> Floats:
    """Make a matrix of at least this size, whose rows each start on a cache line."""
    # With an odd number of lines in a row, a column is spread over all of the cache's sets.
    lines = -(-columns // FLOATS_IN_A_LINE) | 1
    return aligned_zeros(rows, lines * FLOATS_IN_A_LINE)


def arrays_under(prefix: str, arrays: dict[str, Array]) -> dict[str, Array]:
    """Pick the arrays whose names begin with `prefix`, and take it off."""
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}


def starts_of(lengths: ArrayLike) -> Ints:
    """Return where each of a series of runs begins, followed by their total length."""
    lengths = np.asarray(lengths)
    starts = np.zeros(lengths.size + 1, np.int64)
    lengths.cumsum(dtype=np.int64, out=starts[1:])
    return starts


def owners_of(starts: Ints) -> Ints:
    """Return, for each element of a series of runs, the number of its run."""
    return np.arange(len(starts) - 1).repeat(starts[1:] - starts[:-1])


def runs_at(starts: Ints, numbers: Ints) -> tuple[Ints, Ints]:
    """Return the indices of the elements of some runs, and where each run begins among those."""
    old = starts[numbers]
    lengths = starts[numbers + 1] - old
    new = starts_of(lengths)
    return np.arange(new[-1]) + (old - new[:-1]).repeat(lengths), new


def unit_rows(matrix: Floats, out: Floats | None = None) -> Floats:
    """Scale each row to length 1; a zero row stays zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))[:, None]
    return np.divide(matrix, np.where(lengths > 0, lengths, 1), out=out)


def filled_rows(matrix: Floats) -> Bools:
    """Mark the rows that are not all zeros."""
    return np.asarray(matrix.any(axis=1))


def ranks_within(groups: Ints, costs: Array) -> Ints:
    """Rank the elements of each group, from 0 for the lowest cost. Ties keep their order."""
    order = np.lexsort((costs, groups))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks


def even_spans(costs: Ints | Sequence[int], limit: float) -> list[slice]:
    """Cut a sequence into consecutive spans, each closed once its cost reaches `limit`."""
    totals = starts_of(costs)
    spans, start = [], 0
    while start < len(costs):
        stop = min(int(np.searchsorted(totals, totals[start] + max(int(limit), 1))), len(costs))
        spans.append(slice(start, stop))
        start = stop
    return spans
