"""Klementiev's interaction matrix: how a word's step is shared with the words linked to it."""

import numpy as np
from scipy import sparse

from isogloss.aligners.links import Links
from isogloss.core.arrays import Floats, Ints, owners_of
from isogloss.core.jit import kernel
from isogloss.corpus.encoded import Bitext

_SHARD_TOKENS = 2_000_000


def link_counts(bitext: Bitext, links: Links, sizes: tuple[int, int]) -> sparse.csr_array:
    """Count the links of each two words, for the `sizes` commonest words of each side."""
    counts = sparse.csr_array(sizes, dtype=np.float64)
    for span in bitext.spans(_SHARD_TOKENS):
        text, shard_links = bitext.part(span), links.part(span)
        pairs = owners_of(shard_links.starts)
        firsts = text.first.tokens[text.first.starts[pairs] + shard_links.first]
        seconds = text.second.tokens[text.second.starts[pairs] + shard_links.second]
        kept = (firsts < sizes[0]) & (seconds < sizes[1])
        counts += sparse.csr_array((np.ones(kept.sum()), (firsts[kept], seconds[kept])), sizes)
    return counts


def interaction_matrix(counts: sparse.csr_array) -> sparse.csr_array:
    """Make the matrix whose row w divides w's step among w and its linked words.

    It approximates the inverse of I + L, where L is the Laplacian of the symmetric counts.
    """
    weights = counts + sparse.diags_array(counts.max(axis=1).toarray().ravel() + 1)
    return (sparse.diags_array(1 / weights.sum(axis=1)) @ weights).tocsr().astype(np.float32)


def add_shared(vectors: Floats, interaction: sparse.csr_array, rows: Ints, steps: Floats) -> None:
    _add_shared(vectors, interaction.indptr, interaction.indices, interaction.data, rows, steps)


@kernel
def _add_shared(
    vectors: Floats, starts: Ints, partners: Ints, parts: Floats, rows: Ints, steps: Floats
) -> None:
    for place in range(len(rows)):
        step = steps[place]
        for entry in range(starts[rows[place]], starts[rows[place] + 1]):
            vector, part = vectors[partners[entry]], parts[entry]
            for column in range(len(vector)):
                vector[column] += part * step[column]
