"""What kind of word each is, as far as its counts tell: a mark, a small word, a long compound."""

import numpy as np

from isogloss.aligners.shards import Shards
from isogloss.core.arrays import Floats, Ints
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.vocabulary import Vocabularies, Vocabulary

LEANING = 2
"""The column of `habits_of` that changes its sign when a text is read backwards."""
_SAMPLED_SHARDS, _HALF_SURE = 100, 2


def _are_marks(words: Vocabulary) -> Ints:
    return np.array([not any(map(str.isalnum, key)) for key in words.keys], bool)


def _edges(side: Sentences, are_marks: Ints) -> Ints:
    """How often each word comes first in its clause, and how often last."""
    is_break = np.zeros(len(side.tokens) + 1, bool)
    is_break[side.starts] = True
    marks = np.flatnonzero(are_marks[side.tokens])
    is_break[marks] = is_break[marks + 1] = True
    ends = is_break[:-1], is_break[1:]
    return np.array([np.bincount(side.tokens[own], minlength=len(are_marks)) for own in ends])


def leanings(shards: Shards, vocabularies: Vocabularies) -> list[Floats]:
    """From 1 for a word that leans on the next, as `the` does, to -1 for one like `'s`."""
    are_marks = list(map(_are_marks, vocabularies))
    edges = [np.zeros((2, len(own)), np.int64) for own in vocabularies]
    for number in range(0, len(shards), len(shards) // _SAMPLED_SHARDS + 1):
        shard = shards[number]
        for side, marks, total in zip((shard.first, shard.second), are_marks, edges, strict=True):
            total += _edges(side, marks)
    return [
        ((first - last) / (first + last + _HALF_SURE)).astype(np.float32) for first, last in edges
    ]


def habits_of(words: Vocabulary, links: Floats, leaning: Floats) -> Floats:
    """A row for each word, from the links that it has had."""
    shares = words.counts / max(words.counts.sum(), 1)
    letters = np.fromiter(map(len, words.keys), float, len(words))
    columns = (
        np.log10(1 + 1e4 * shares) - 1,
        (links + 0.5) / (words.counts + 1),
        np.pad(leaning, (0, len(words) - len(leaning))),
        np.log(letters / max(letters @ shares, 1)).clip(-1.5, 1.5),
        _are_marks(words),
    )
    return np.column_stack(columns).astype(np.float32)
