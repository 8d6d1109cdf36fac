"""Products of a large sparse matrix with dense ones, ordered to stay within the cache.

Row by row, each cell would fetch a random dense row from memory. Here a band of rows is walked
column by column instead, so one dense side streams past while the other fits in the cache.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel, uint64
from isogloss.core.progress import Stage
from isogloss.run import Run

# A band's rows of one panel take half a megabyte, which stays in the cache.
_BAND_ROWS = 4096
_PANEL_COLUMNS = 32


class _Band(NamedTuple):
    span: slice
    rows: Ints
    """Counted from the start of the span."""
    columns: Ints
    values: Floats


class BandedMatrix:
    def __init__(self, matrix: csr_array, run: Run) -> None:
        self.shape: tuple[int, int] = matrix.shape
        spans = (slice(at, at + _BAND_ROWS) for at in range(0, self.shape[0], _BAND_ROWS))
        self._bands = list(run.executor.local.map(_band, spans, matrix))

    def times(self, panel: Floats) -> Floats:
        result = np.zeros((self.shape[0], panel.shape[1]), np.float32)
        for span, rows, columns, values in self._bands:
            _add_products(result[span], rows, values, panel, columns)
        return result

    def transpose_times(self, panel: Floats) -> Floats:
        result = np.zeros((self.shape[1], panel.shape[1]), np.float32)
        for span, rows, columns, values in self._bands:
            _add_products(result, columns, values, panel[span], rows)
        return result

    def column_gram_times(self, panel: Floats) -> Floats:
        return self.transpose_times(self.times(panel))

    def row_gram_times(self, panel: Floats) -> Floats:
        return self.times(self.transpose_times(panel))


def by_panels(
    multiply: Callable[[Floats], Floats], dense: Floats, run: Run, stage: Stage | None = None
) -> Floats:
    """Multiply by panels of columns, which need no merging, so threads never reorder a sum."""
    spans = [slice(at, at + _PANEL_COLUMNS) for at in range(0, dense.shape[1], _PANEL_COLUMNS)]
    panels = (dense[:, span].copy() for span in spans)
    result = np.empty((0, 0), np.float32)
    for span, panel in zip(spans, run.executor.map(multiply, panels), strict=True):
        if not span.start:
            result = np.empty((len(panel), dense.shape[1]), np.float32)
        result[:, span] = panel
        if stage:
            stage.advance(panel.shape[1])
    return result


def _band(span: slice, matrix: csr_array) -> _Band:
    cells = matrix[span].tocsc().tocoo()
    return _Band(span, cells.row.astype(np.uint16), cells.col.astype(np.uint32), cells.data)


@kernel
def _add_products(
    sums: Floats, targets: Ints, values: Floats, dense: Floats, sources: Ints
) -> None:
    for cell in range(len(values)):
        target, value, source = uint64(targets[cell]), values[cell], uint64(sources[cell])
        for column in range(dense.shape[1]):
            sums[target, column] += value * dense[source, column]
