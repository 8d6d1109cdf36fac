import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from isogloss.aligners.joint.spelling import likeness, long_stem, short_stem, spellings_of
from isogloss.aligners.word_pairs import ShardPairs

# `a` and `A` share a bit of a word's marks.
words = st.text("aAbж", min_size=1, max_size=32)


def alike(first, second):
    pairs = ShardPairs(np.zeros(1, np.int32), np.array([0, 1]), np.zeros(1, np.int32))
    return likeness(pairs, spellings_of([first]), spellings_of([second]))[0]


@functools.cache
def common_subsequence(a, b):
    if not (a and b):
        return 0
    if a[0] == b[0]:
        return 1 + common_subsequence(a[1:], b[1:])
    return max(common_subsequence(a[1:], b), common_subsequence(a, b[1:]))


@given(words, words, words)
def test_likeness_follows_the_longest_common_subsequence(middle, before, after):
    first, second = (before[:3] + middle)[:32], (middle[::2] + after)[:32]
    for pair in (first, second), (first, middle):
        share = common_subsequence(*pair) / max(map(len, pair))
        assert alike(*pair) == pytest.approx(max(2 * share - 1, 0))


def test_accents_are_ignored():
    assert alike("generale", "générale") == 1


def test_han_words_give_single_characters_as_stems():
    assert (short_stem("科学家"), long_stem("科学家")) == ("科", "家")
    assert (short_stem("science"), long_stem("science")) == ("sci", "scien")
