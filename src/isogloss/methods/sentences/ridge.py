"""A second estimate of each row, by ridge regression from sentences to their pairs' vectors.

It trusts neither the links nor the word vectors, so with little text it errs in other places.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg, norm

from isogloss.core.arrays import Floats, unit_rows
from isogloss.methods.sentences.products import product
from isogloss.vectors.whitening import second_moments, whitening

PENALTY = 1.0
"""Beside sentences whose features have unit length."""
WHITENING = 0.75
"""Of the targets, from 0 to 1. It keeps rare subjects apart."""
MOST_PAIRS = 20_000
"""Of more, an even sample is used, which bounds the memory."""
_ITERATIONS = 15
_COLUMNS_AT_ONCE = 32
"""The solver holds about eight copies of its targets."""


def ridge_rows(
    sides: Sequence[sparse.csr_array], spellings: sparse.csr_array, vectors: Floats
) -> tuple[Floats, Floats]:
    """Fit rows for the words and the n-grams, which give sentences the length that `vectors` do.

    `sides` count the words of sentences and of their translations, and `spellings` weigh each
    word's n-grams.
    """
    sides = [side[:: side.shape[0] // MOST_PAIRS + 1] for side in sides]
    counts = sparse.vstack(sides, "csr")
    targets = _pair_vectors(product(counts, vectors))

    # A word's own feature stands for those of its n-grams that are too rare to have a row.
    remainder = np.sqrt((1 - norm(spellings, axis=1) ** 2).clip(0))
    features = sparse.hstack([sparse.diags_array(remainder), spellings], "csr", np.float32)
    frequencies = (counts @ features).sign().sum(axis=0)
    idf = np.log((len(targets) + 1) / (frequencies.clip(0, len(targets)) + 1)).astype(np.float32)
    weighted = features @ sparse.diags_array(idf)
    scales = 1 / norm(counts @ weighted, axis=1).clip(1e-6)
    sentences = sparse.diags_array(scales) @ counts
    table = solve_ridge(sentences, weighted, np.vstack([targets, targets]))
    table *= idf[:, None]

    words = product(features, table)
    wanted, found = (np.linalg.norm(product(counts, rows)) for rows in (vectors, words))
    scale = wanted / (found + 1e-6)
    return scale * words, scale * table[len(words) :]


def _pair_vectors(sums: Floats) -> Floats:
    """Join the vectors of some sentences with those of their translations, which follow them."""
    pairs = unit_rows(np.add(*np.split(unit_rows(sums), 2)))
    pairs -= pairs.mean(axis=0)
    return pairs @ whitening(second_moments(pairs), WHITENING)


def solve_ridge(left: sparse.csr_array, right: sparse.csr_array, targets: Floats) -> Floats:
    """Regress the targets on `left @ right`, by conjugate gradients on the dual problem."""
    left_transposed, right_transposed = left.T.tocsr(), right.T.tocsr()

    def weights_of(dual: Floats) -> Floats:
        return product(right_transposed, product(left_transposed, dual.reshape(len(targets), -1)))

    def apply_kernel(dual: Floats) -> Floats:
        return product(left, product(right, weights_of(dual))).ravel() + PENALTY * dual

    weights = np.empty((right.shape[1], targets.shape[1]), np.float32)
    for start in range(0, targets.shape[1], _COLUMNS_AT_ONCE):
        columns = slice(start, start + _COLUMNS_AT_ONCE)
        flat = targets[:, columns].ravel()
        kernel = LinearOperator((len(flat),) * 2, apply_kernel, dtype=np.float32)
        weights[:, columns] = weights_of(cg(kernel, flat, maxiter=_ITERATIONS)[0])
    return weights
