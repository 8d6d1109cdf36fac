import math
from collections import Counter

import numpy as np
import pytest

from isogloss import Space
from isogloss.vectors.look_alikes import LookAlikes
from isogloss.vectors.spellings import Spellings, hash_ngrams
from tests.toy import embedding

WORDS = ["river", "rivers", "driver", "banana", "bananas", "x"]


def grams(key):
    marked = f"<{key}>"
    return [marked[at : at + size] for size in (3, 4, 5) for at in range(len(marked) - size + 1)]


def plain_similarity(first, second):
    frequencies = Counter(gram for word in WORDS for gram in grams(word))

    def rarity(gram):
        return 1 + math.log((len(WORDS) + 1) / (frequencies[gram] + 1))

    shared = sum(
        rarity(one) ** 2 for one in grams(first) for other in grams(second) if one == other
    )
    return shared / math.prod(math.hypot(*map(rarity, grams(key))) for key in (first, second))


def test_equal_ngrams_have_equal_hashes_and_others_differ():
    keys = ["banana", "an", "电脑x", "nana"]
    expected = [
        (number, marked[at : at + size])
        for size in range(1, 6)
        for number, marked in enumerate(f"<{key}>" for key in keys)
        for at in range(len(marked) - size + 1)
        if size >= 3 or set(marked[at : at + size]) & set("电脑")
    ]
    owners, hashes = hash_ngrams(keys)
    assert owners.tolist() == [number for number, _ in expected]
    grams = [gram for _, gram in expected]
    assert len(set(zip(grams, hashes, strict=True))) == len(set(grams)) == len(set(hashes))


def test_similarities_equal_a_plain_version():
    asked = ["riverbank", "banana", "zzz", "x"]
    expected = [[plain_similarity(key, word) for word in WORDS] for key in asked]
    np.testing.assert_allclose(Spellings(WORDS).similarities(asked).toarray(), expected, rtol=1e-5)


def test_a_family_is_the_weighted_mean_of_those_spelt_alike():
    vectors = dict(zip(WORDS, 3 * np.eye(len(WORDS)), strict=True))
    weights = np.array([[plain_similarity(key, word) for word in WORDS] for key in WORDS])
    weights = np.where(weights >= 0.15, weights**4, 0)
    np.fill_diagonal(weights, 0.2)
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    alike = LookAlikes(embedding("en", vectors))
    for rows in ([4, 0, 4], [5, 0, 1, 2]):
        np.testing.assert_allclose(alike.vectors(np.array(rows)), weights[rows], atol=1e-6)


@pytest.mark.parametrize(("rank", "best"), [("cosine", "Tal"), ("combined", "Ufer")])
def test_a_words_other_forms_settle_a_close_call(rank, best):
    english = embedding("en", {"riverbank": [1, 0], "riverbanks": [1, 1.02]})
    german = embedding("de", {"Ufer": [1, 0], "Tal": [0, 1]})
    assert Space([english, german]).translate("riverbanks", rank=rank)[0].word == best
