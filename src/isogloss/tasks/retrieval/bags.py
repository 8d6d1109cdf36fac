"""Texts as counts of a model's words."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import owners_of, starts_of
from isogloss.corpus.vocabulary import Vocabulary, numbered, numbering
from isogloss.text.pipeline import split_at_spaces


class Bags(NamedTuple):
    counts: csr_array
    """A row for each text, a column for each of the model's words."""
    tokens: int
    """Known and unknown."""


def count_words(texts: Sequence[str], vocabulary: Vocabulary, pretokenized: bool) -> Bags:
    split = split_at_spaces if pretokenized else vocabulary.pipeline.tokenize
    tokens, forms = list(map(split, texts)), numbering()
    form_numbers = numbered(forms, list(chain.from_iterable(tokens)))
    # Folding is slow, so it is done once for each written form.
    rows = np.array([-1 if row is None else row for row in map(vocabulary.find, forms)], np.int32)
    words, owners = rows[form_numbers], owners_of(starts_of(list(map(len, tokens))))
    known = words >= 0
    entries = np.ones(known.sum(), np.float32), (owners[known].astype(np.int32), words[known])
    return Bags(csr_array(entries, shape=(len(texts), len(vocabulary))), len(words))
