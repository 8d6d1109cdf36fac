"""The weights of `inverted-weighted`. Each language is weighted without a look at the others."""

import numpy as np
from scipy.sparse import csr_array

from isogloss.methods.inverted.index import InvertedIndex

# A cell's weight is its count ** _COUNT_POWER. It is then divided by its document's total
# ** _DOCUMENT_POWER, and by the length of its word's row ** _WORD_POWER. They were chosen on French
# and Swedish word translation. Folding into a stored model needs them to stay as they are.
_COUNT_POWER = 0.4
_DOCUMENT_POWER = 0.35
_WORD_POWER = 0.25


def weigh(index: InvertedIndex) -> None:
    """Replace the counts by weights."""
    for _, rows in index.languages():
        rows.data **= _COUNT_POWER
        _even_out_documents(rows)
        _even_out_words(rows)


def _even_out_documents(rows: csr_array) -> None:
    """Scale long documents down, since one language's may be far longer than another's."""
    sizes = rows.sum(axis=0)
    scales = np.where(sizes > 0, sizes, 1) ** -_DOCUMENT_POWER
    rows.data *= scales[rows.indices]


def _even_out_words(rows: csr_array) -> None:
    """Keep common words from taking all the dimensions. No row is empty."""
    lengths = np.sqrt(np.add.reduceat(np.square(rows.data), rows.indptr[:-1]))
    rows.data *= np.repeat(lengths**-_WORD_POWER, np.diff(rows.indptr))
