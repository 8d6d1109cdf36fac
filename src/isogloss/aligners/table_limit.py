"""Keeps a table of word pairs within a limit on its size."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel
from isogloss.core.messages import log, option
from isogloss.core.sizes import shown_size
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.run import Run

DEFAULT_MEMORY = 4_000_000_000

# grade = _GRADE_OF_ONE + _GRADES_PER_DOUBLING × log2(worth), kept within one byte.
_GRADES = 256
_GRADES_PER_DOUBLING = 6
_GRADE_OF_ONE = 190


class TableLimit:
    """Drops the pairs that are worth least: their value over the count of their rarer word."""

    def __init__(self, vocabularies: Sequence[Vocabulary], run: Run, bytes_per_pair: int) -> None:
        self._memory = run.memory or DEFAULT_MEMORY
        self._pairs = self._memory // bytes_per_pair
        self._counts = [np.maximum(words.counts, 1).astype(np.float32) for words in vocabularies]
        self._has_cut = False

    def enforce(self, table: csr_array) -> csr_array:
        if table.nnz <= self._pairs:
            return table
        grades, sizes = _grade_pairs(table.indptr, table.indices, table.data, *self._counts)
        least = np.count_nonzero(np.cumsum(sizes[::-1]) > self._pairs)
        table.data *= grades >= least
        table.eliminate_zeros()
        if not self._has_cut:
            log.warning(
                "pruned the translation table to at most %s word pairs, to fit %s: it lacks the "
                "pairs that meet least often for their words' counts",
                f"{self._pairs:,}",
                option("memory", shown_size(self._memory)),
            )
        self._has_cut = True
        return table


@kernel
def _grade_pairs(
    starts: Ints, seconds: Ints, values: Floats, first_counts: Floats, second_counts: Floats
) -> tuple[Ints, Ints]:
    """Grade each pair's worth on a logarithmic scale, and count the pairs of each grade."""
    grades, sizes = np.empty(len(values), np.uint8), np.zeros(_GRADES, np.int64)
    for first in range(len(starts) - 1):
        for slot in range(starts[first], starts[first + 1]):
            worth = values[slot] / min(first_counts[first], second_counts[seconds[slot]])
            grade = _GRADE_OF_ONE + _GRADES_PER_DOUBLING * math.log2(worth)
            grades[slot] = int(min(max(grade, 0), _GRADES - 1))
            sizes[grades[slot]] += 1
    return grades, sizes
