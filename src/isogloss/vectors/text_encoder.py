"""Texts as counts of a model's words."""

from collections.abc import Sequence
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, owners_of, starts_of
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.text.pipeline import split_at_spaces
from isogloss.vectors.embedding import Embedding


class Bags(NamedTuple):
    counts: csr_array
    """A row for each text, a column for each of the model's words."""
    guessed: Floats
    """For each text, the sum of its guessed vectors."""
    tokens: int
    """Known and unknown."""


def count_words(texts: Sequence[str], embedding: Embedding, pretokenized: bool) -> Bags:
    vocabulary = embedding.vocabulary
    split = split_at_spaces if pretokenized else vocabulary.pipeline.tokenize
    tokens, forms = list(map(split, texts)), numbering()
    form_numbers = numbered(forms, list(chain.from_iterable(tokens)))
    # Folding is slow, so it is done once for each written form.
    keys, columns = list(map(vocabulary.pipeline.fold, forms)), numbering()
    rows = np.array([vocabulary.ids.get(key, -1) for key in keys], np.int32)
    rows[rows < 0] = len(vocabulary) + numbered(columns, list(compress(keys, rows < 0)))
    owners = owners_of(starts_of(list(map(len, tokens)))).astype(np.int32)
    entries = np.ones(len(owners), np.float32), (owners, rows[form_numbers])
    counts = csr_array(entries, shape=(len(texts), len(vocabulary) + len(columns)))
    guessed = counts[:, len(vocabulary) :] @ embedding.guess(list(columns))
    return Bags(counts[:, : len(vocabulary)], guessed, len(owners))
