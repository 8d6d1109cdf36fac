"""Weighs each character n-gram by how rare it is, and by how often a translation has it too."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from isogloss.vectors.sentence_vectors import SpellingOverlap, WordNgrams

# weight = UNSEEN_WEIGHT × its IDF as a share of the highest × √(copy rate / PRIOR_COPY_RATE)
UNSEEN_WEIGHT = 1.5
PRIOR_COPY_RATE = 0.3
"""An n-gram's copy rate is smoothed by one more sentence, whose translation has it so often."""
_PAIRS_AT_ONCE = 2000

CountedPairs = tuple[tuple[str, str], Sequence[csr_array]]
"""Two languages, and for each its sentences by word."""


def learn_overlap(
    keys: Sequence[str], langs: Iterable[str], texts: Iterable[CountedPairs], columns: int
) -> SpellingOverlap:
    """Count the n-grams of some texts, whose words in all languages are `keys`."""
    words = WordNgrams.in_ascii(keys)
    hashes = np.unique(words.hashes)
    spellings, pairs = words.weights(hashes), 0
    seen = {lang: np.zeros(len(hashes) + 1) for lang in langs}
    copied = {lang: np.zeros(len(hashes) + 1) for lang in seen}
    for pair, sides in _in_blocks(texts):
        first, second = ((side @ spellings).sign() for side in sides)
        in_both = (first * second).sum(axis=0)
        pairs += first.shape[0]
        for lang, side in zip(pair, (first, second), strict=True):
            seen[lang][:-1] += side.sum(axis=0)
            copied[lang][:-1] += in_both
    idf = 1 - np.log1p(np.max(list(seen.values()), axis=0)) / np.log(pairs + 2)
    weights = {}
    for lang in seen:
        relative_rates = (copied[lang] / PRIOR_COPY_RATE + 1) / (seen[lang] + 1)
        weights[lang] = (UNSEEN_WEIGHT * idf * np.sqrt(relative_rates)).astype(np.float32)
    return SpellingOverlap(columns, hashes, weights)


def _in_blocks(texts: Iterable[CountedPairs]) -> Iterator[CountedPairs]:
    for pair, sides in texts:
        for start in range(0, sides[0].shape[0], _PAIRS_AT_ONCE):
            yield pair, [side[start : start + _PAIRS_AT_ONCE] for side in sides]
