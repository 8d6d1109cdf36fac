"""What kind of word each is, as far as counts tell: punctuation, a function word, a compound."""

from collections.abc import Sequence

import numpy as np

from isogloss.aligners.shards import Shards, without_long_pairs
from isogloss.core.arrays import Bools, Floats, Ints
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.corpus.vocabulary import Vocabularies, Vocabulary

WORD_FEATURES = 5
ATTACHMENT_COLUMN = 2
"""The one feature that changes its sign when a text is read backwards."""

_SAMPLED_SHARDS = 100
_ATTACHMENT_SMOOTHING = 2
"""attachment = (times first in a clause - times last) / (their sum + this)"""


def _are_punctuation(keys: Sequence[str]) -> Bools:
    return np.array([not (key.isalnum() or any(map(str.isalnum, key))) for key in keys], bool)


def _count_clause_edges(side: Sentences, are_punctuation: Bools) -> Ints:
    """Count how often each word comes first in its clause, and how often last."""
    is_break = np.zeros(len(side.tokens) + 1, bool)
    is_break[side.starts] = True
    marks = np.flatnonzero(are_punctuation[side.tokens])
    is_break[marks] = is_break[marks + 1] = True
    opening, closing = side.tokens[is_break[:-1]], side.tokens[is_break[1:]]
    size = len(are_punctuation)
    return np.array([np.bincount(opening, minlength=size), np.bincount(closing, minlength=size)])


def sample_shards(shards: Shards) -> list[Bitext]:
    step = len(shards) // _SAMPLED_SHARDS + 1
    return [shards.parts[number] for number in range(0, len(shards), step)]


def measure_attachments(sample: list[Bitext], vocabularies: Vocabularies) -> list[Floats]:
    """Score each word from 1, if it attaches to the next as `the` does, to -1 for one like `'s`."""
    punctuation = [_are_punctuation(vocabulary.keys) for vocabulary in vocabularies]
    edges = [np.zeros((2, len(vocabulary)), np.int64) for vocabulary in vocabularies]
    for shard in map(without_long_pairs, sample):
        for side, marks, total in zip((shard.first, shard.second), punctuation, edges, strict=True):
            total += _count_clause_edges(side, marks)
    return [
        ((first - last) / (first + last + _ATTACHMENT_SMOOTHING)).astype(np.float32)
        for first, last in edges
    ]


class WordFeatures:
    """One language's features. `links` counts each word's links."""

    def __init__(self, vocabulary: Vocabulary, links: Floats, attachment: Floats) -> None:
        # A last row, with no tokens, links or attachment, serves every new word.
        counts, linked, attached = (
            np.pad(values, (0, len(vocabulary) + 1 - len(values))).astype(float)
            for values in (vocabulary.counts, links, attachment)
        )
        frequency, fertility = counts / max(counts.sum(), 1), (linked + 0.5) / (counts + 1)
        self._counted = np.column_stack([np.log10(1 + 1e4 * frequency) - 1, fertility, attached])
        self._usual_length = max(float(_lengths(vocabulary.keys) @ frequency[:-1]), 1)

    def of(self, keys: Sequence[str], numbers: Ints) -> Floats:
        """Give a row for each word. A number past the vocabulary's end is a new word's."""
        columns = (
            self._counted.take(numbers, axis=0, mode="clip"),
            np.log(_lengths(keys) / self._usual_length).clip(-1.5, 1.5),
            _are_punctuation(keys),
        )
        return np.column_stack(columns).astype(np.float32)


def _lengths(keys: Sequence[str]) -> Floats:
    return np.fromiter(map(len, keys), float, len(keys))
