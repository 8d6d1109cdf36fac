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


def ridge_rows(
    sides: Sequence[sparse.csr_array], spellings: sparse.csr_array, vectors: Floats
) -> tuple[Floats, Floats]:
    """Fit rows for the words and the n-grams, which give sentences the length that `vectors` do.

    `sides` count the words of sentences and of their translations, and `spellings` weigh each
    word's n-grams.
    """
    sides = [side[:: side.shape[0] // MOST_PAIRS + 1] for side in sides]
    counts = sparse.vstack(sides, "csr")
    sums = product(counts, vectors)
    pairs = unit_rows(np.add(*np.split(unit_rows(sums), 2)))
    pairs -= pairs.mean(axis=0)
    targets = pairs @ whitening(second_moments(pairs), WHITENING)

    # A word's own feature stands for those of its n-grams that are too rare to have a row.
    remainder = np.sqrt((1 - norm(spellings, axis=1) ** 2).clip(0))
    features = sparse.hstack([sparse.diags_array(remainder), spellings], "csr", np.float32)
    frequencies = (counts @ features).sign().sum(axis=0)
    idf = np.log((len(pairs) + 1) / (frequencies.clip(0, len(pairs)) + 1)).astype(np.float32)
    weighted = features @ sparse.diags_array(idf)
    scales = 1 / norm(counts @ weighted, axis=1).clip(1e-6)
    sentences = sparse.diags_array(scales) @ counts
    table = idf[:, None] * solve_ridge(sentences, weighted, np.vstack([targets, targets]))

    words = product(features, table)
    scale = np.linalg.norm(sums) / (np.linalg.norm(product(counts, words)) + 1e-6)
    return scale * words, scale * table[len(words) :]


def solve_ridge(left: sparse.csr_array, right: sparse.csr_array, targets: Floats) -> Floats:
    """Regress the targets on `left @ right`, by conjugate gradients on the dual problem."""
    left_transposed, right_transposed = left.T.tocsr(), right.T.tocsr()

    def weights_of(dual: Floats) -> Floats:
        return product(right_transposed, product(left_transposed, dual.reshape(targets.shape)))

    def apply_kernel(dual: Floats) -> Floats:
        return product(left, product(right, weights_of(dual))).ravel() + PENALTY * dual

    kernel = LinearOperator((targets.size,) * 2, apply_kernel, dtype=np.float32)
    dual, _ = cg(kernel, targets.ravel(), maxiter=_ITERATIONS)
    return weights_of(dual)
