"""Word classes that make a class bigram model likeliest, found by the exchange algorithm."""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel
from isogloss.core.mapped import release_pages
from isogloss.corpus.encoded import Sentences

CLASSES = 50

_SWEEPS = 8
_SHARD_TOKENS = 1_000_000
_TABULATED_COUNTS = 1 << 16


class _Neighbours(NamedTuple):
    """Word w stands next to `words[starts[w]:starts[w + 1]]`, `counts` times each."""

    starts: Ints
    words: Ints
    counts: Ints


def count_bigrams(side: Sentences, words: int) -> sparse.csr_array:
    """Count how often each word follows each other. Word `words` is the edge of a sentence."""
    bigrams = sparse.csr_array((words + 1, words + 1), dtype=np.int64)
    for span in side.spans(_SHARD_TOKENS):
        part = side.part(span)
        text = np.insert(part.tokens, np.unique(part.starts), words)
        ones = np.ones(len(text) - 1, np.int64)
        bigrams += sparse.csr_array((ones, (text[:-1], text[1:])), shape=bigrams.shape)
        release_pages()
    return bigrams


def induce_classes(side: Sentences, words: int, classes: int = CLASSES) -> Ints:
    """Find the class of each word. Words are numbered commonest first."""
    bigrams = count_bigrams(side, words)
    # The commonest words each found a class; the edge of a sentence keeps one to itself.
    class_of = np.append(np.minimum(np.arange(words), classes - 1), classes)
    cells = bigrams.tocoo()
    class_bigrams = np.zeros((classes + 1, classes + 1), np.int64)
    np.add.at(class_bigrams, (class_of[cells.row], class_of[cells.col]), cells.data)
    after, before = (
        _Neighbours(table.indptr.astype(np.int64), table.indices.astype(np.int32), table.data)
        for table in (bigrams, bigrams.T.tocsr())
    )
    counts = np.arange(_TABULATED_COUNTS, dtype=np.float64)
    tabulated = counts * np.log(np.maximum(counts, 1))
    for _ in range(_SWEEPS):
        if not _exchange(class_of, class_bigrams, class_bigrams.sum(1), after, before, tabulated):
            break
    return class_of[:words].astype(np.int32)


@kernel
def _exchange(
    class_of: Ints,
    bigrams: Ints,
    sizes: Ints,
    after: _Neighbours,
    before: _Neighbours,
    tabulated: Floats,
) -> int:
    """Move each word to the class where the text is likeliest; return how many moved."""
    classes, moved = len(sizes) - 1, 0
    following, preceding = np.empty_like(sizes), np.empty_like(sizes)
    gains = np.empty(classes)

    def growth(count: int, added: int) -> float:
        """The rise in count × ln(count), of which the log-likelihood is a signed sum."""
        total = count + added
        if total < len(tabulated):
            return tabulated[total] - tabulated[count]
        return total * math.log(total) - count * math.log(max(count, 1))

    for word in range(len(class_of) - 1):
        repeats, size = _count_neighbours(word, after, class_of, following)
        _count_neighbours(word, before, class_of, preceding)
        best = class_of[word]
        _shift(bigrams, best, following, preceding, repeats, -1)
        sizes[best] -= size
        for new in range(classes):
            count, out, into = bigrams[new, new], following[new], preceding[new]
            # The loop below takes the class's bigrams with itself as two separate cells.
            within = growth(count, out + into + repeats) - growth(count, out) - growth(count, into)
            gains[new] = within - 2 * growth(sizes[new], size)
        for other in range(classes + 1):
            if following[other]:
                for new in range(classes):
                    gains[new] += growth(bigrams[new, other], following[other])
            if preceding[other]:
                for new in range(classes):
                    gains[new] += growth(bigrams[other, new], preceding[other])
        for new in range(classes):
            if gains[new] > gains[best] + 1e-6:
                best = new
        _shift(bigrams, best, following, preceding, repeats, 1)
        sizes[best] += size
        moved += best != class_of[word]
        class_of[word] = best
    return moved


@kernel
def _count_neighbours(
    word: int, neighbours: _Neighbours, class_of: Ints, by_class: Ints
) -> tuple[int, int]:
    """Count the other words next to `word`; return how often it meets itself, and its count."""
    by_class[:] = 0
    repeats = size = 0
    for entry in range(neighbours.starts[word], neighbours.starts[word + 1]):
        other, count = neighbours.words[entry], neighbours.counts[entry]
        size += count
        if other == word:
            repeats = count
        else:
            by_class[class_of[other]] += count
    return repeats, size


@kernel
def _shift(
    bigrams: Ints, word_class: int, following: Ints, preceding: Ints, repeats: int, sign: int
) -> None:
    """Add a word's bigrams to a class, or take them out of it."""
    for other in range(len(bigrams)):
        bigrams[word_class, other] += sign * following[other]
        bigrams[other, word_class] += sign * preceding[other]
    bigrams[word_class, word_class] += sign * repeats
