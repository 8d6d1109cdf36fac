"""Finds a text's common phrases, such as `thank you`, which stop words keep from being terms."""

import numpy as np

from isogloss.core.arrays import starts_of
from isogloss.lexicon.occurrences.citation import usual_spelling
from isogloss.lexicon.occurrences.linked_text import BREAK, IndexedSide, TokenRuns

_MAX_WORDS = 4
_MIN_COUNT = 4
_ALONE_WEIGHT = 10
"""Of a use between two breaks, as `good night` has."""
_MAX_TOKENS_READ = 2_000_000
_SPELLING_SAMPLE = 5


def common_phrases(side: IndexedSide, limit: int) -> list[str]:
    """List the n-grams with the highest weight × log(count / expected count), as they are written.

    The expected count supposes that the last word is independent of those before it. The weight
    is the count / (n - 1)², since long n-grams are mostly fragments, with more for standing alone.
    """
    words = side.arrays.words[:_MAX_TOKENS_READ].astype(np.int64)
    word_counts = np.bincount(words)
    continues = np.append(side.gaps(slice(len(words))) != BREAK, False)
    # Each round adds a word to the n-grams that were common enough in the round before.
    starts, ngrams, counts = np.arange(len(words)), words, word_counts
    candidates: list[tuple[float, TokenRuns]] = []
    for size in range(2, _MAX_WORDS + 1):
        kept = (counts[ngrams] >= _MIN_COUNT) & continues[starts + size - 1]
        starts, prefix_counts = starts[kept], counts
        keys = ngrams[kept] * len(word_counts) + words[starts + size - 1]
        distinct, ngrams, counts = np.unique(keys, return_inverse=True, return_counts=True)
        prefixes, last_words = np.divmod(distinct, len(word_counts))
        expected = prefix_counts[prefixes] * word_counts[last_words] / len(words)
        alone = np.bincount(ngrams, ~continues[starts] & ~continues[starts + size], len(counts))
        weights = counts / (size - 1) ** 2 + _ALONE_WEIGHT * alone
        scores = np.where(counts >= _MIN_COUNT, weights * np.log(counts / expected), 0)
        by_ngram, edges = starts[np.argsort(ngrams, kind="stable")], starts_of(counts)
        for ngram in np.argsort(-scores, kind="stable")[: min(limit, np.sum(scores > 0))]:
            occurrences = by_ngram[edges[ngram] : edges[ngram + 1]]
            candidates.append((scores[ngram], TokenRuns(occurrences, occurrences + size)))
    candidates.sort(key=lambda candidate: -candidate[0])
    samples = (runs.sample(_SPELLING_SAMPLE) for _, runs in candidates[:limit])
    return [usual_spelling(side, list(side.mentions(sample))) for sample in samples]
