"""Finds the concepts that weigh most in each word's row of the index."""

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel
from isogloss.methods.inverted.index import InvertedIndex
from isogloss.methods.inverted.settings import CONCEPTS_PER_WORD
from isogloss.methods.inverted.stored import array_names
from isogloss.store.parts import Arrays


def strongest_concepts(index: InvertedIndex) -> Arrays:
    arrays = Arrays()
    for lang, rows in index.languages():
        arrays.update(zip(array_names(lang), _largest_cells(rows), strict=True))
    return arrays


def _largest_cells(rows: csr_array) -> tuple[Ints, Floats]:
    shape = rows.shape[0], CONCEPTS_PER_WORD
    columns, scores = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
    _rank_cells(rows.indptr, rows.indices, rows.data, columns, scores)
    return columns, scores


@kernel
def _rank_cells(starts: Ints, cells: Ints, weights: Floats, columns: Ints, scores: Floats) -> None:
    """Fill each row with its largest weights, as shares of the row's length."""
    for row in range(len(columns)):
        best, best_columns, squares = scores[row], columns[row], 0.0
        for cell in range(starts[row], starts[row + 1]):
            weight, place = weights[cell], len(best) - 1
            squares += weight * weight
            if weight <= best[place]:
                continue
            while place and weight > best[place - 1]:
                best[place], best_columns[place] = best[place - 1], best_columns[place - 1]
                place -= 1
            best[place], best_columns[place] = weight, cells[cell]
        for place in range(len(best)):
            best[place] /= squares**0.5
