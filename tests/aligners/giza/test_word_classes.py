import math
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest

from isogloss.aligners.giza import word_classes
from isogloss.aligners.giza.word_classes import induce_classes
from isogloss.core.arrays import starts_of
from isogloss.corpus.encoded import Sentences

pytestmark = pytest.mark.slow


def side_of(sentences):
    return Sentences(
        np.concatenate(sentences).astype(np.int32), starts_of(list(map(len, sentences)))
    )


def log_likelihood(sentences, classes):
    """Of the class bigram model, less a term that the classes do not change."""
    texts = [["edge", *classes[sentence], "edge"] for sentence in sentences if len(sentence)]
    bigrams = Counter(bigram for text in texts for bigram in pairwise(text))
    sizes = Counter(name for text in texts for name in text[1:])
    return sum(n * math.log(n / sizes[a] / sizes[b]) for (a, b), n in bigrams.items())


def test_no_single_move_makes_the_text_likelier(monkeypatch):
    monkeypatch.setattr(word_classes, "_TABULATED_COUNTS", 20)
    monkeypatch.setattr(word_classes, "_SHARD_TOKENS", 50)
    random = np.random.default_rng(0)
    sentences = [random.zipf(1.4, random.integers(9)) % 15 for _ in range(80)]
    classes = induce_classes(side_of(sentences), 15, classes=4)
    reached = log_likelihood(sentences, classes)
    for word, other in product(range(15), range(4)):
        moved = classes.copy()
        moved[word] = other
        assert log_likelihood(sentences, moved) <= reached + 1e-6


def test_words_that_fill_the_same_slot_share_a_class():
    random = np.random.default_rng(0)
    slots = random.permutation(18).reshape(3, 6)
    sentences = [[random.choice(words) for words in slots] for _ in range(300)]
    classes = induce_classes(side_of(sentences), 18, classes=3)
    assert sorted(tuple(set(classes[words])) for words in slots) == [(0,), (1,), (2,)]
