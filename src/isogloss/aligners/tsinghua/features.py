"""The 16 features of a set of links, and how one more link changes them."""

from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Array, Floats
from isogloss.core.jit import kernel, leaf_kernel

INITIAL_WEIGHTS = {
    "translation": 1.0,
    "links": 1.0,
    "diagonal distance": -1.0,
    "crossings": -1.0,
    "monotone neighbours": 1.0,
    "swapped neighbours": -1.0,
    "first linked words": 1.0,
    "second linked words": 1.0,
    "first maximum fertility": 1.0,
    "second maximum fertility": 1.0,
    "first sibling distance": -1.0,
    "second sibling distance": -1.0,
    "one-to-one": 1.0,
    "one-to-many": 1.0,
    "many-to-one": -1.0,
    "many-to-many": -1.0,
}
FEATURES = len(INITIAL_WEIGHTS)
TRANSLATION, LINKS, DISTANCE, CROSSINGS, MONOTONE, SWAPPED = range(6)
# Each of these three is followed by its twin for the second sentence.
LINKED_WORDS = 6
MAX_FERTILITY = 8
SIBLING_DISTANCE = 10
# A link's kind lies 1 further on if its first word has other links, and 2 if its second has.
ONE_TO_ONE = 12
MANY_TO_MANY = 15

WORD = np.dtype(
    [("fertility", "i4"), ("lowest", "i4"), ("highest", "i4"), ("null", "f4")], align=True
)
"""How many partners a word has, the outermost two, and ln t(word | null)."""

CANDIDATE = np.dtype(
    [
        ("first", "i4"),
        ("second", "i4"),
        ("translation", "f4"),
        ("distance", "f4"),
        ("crossings", "i4"),
        ("monotone", "i1"),
        ("swapped", "i1"),
        ("linked", "?"),
        ("closed", "?"),
    ],
    align=True,
)
"""A possible link, and how many links of the set it crosses or neighbours.

It is closed once it is linked, or known to break a constraint.
"""


class LinkSet(NamedTuple):
    """Words are numbered through the first sentence and on through the second."""

    candidates: Array
    words: Array
    features: Floats


@kernel
def empty_set(translation: Floats, null: Floats, likely_only: bool) -> LinkSet:
    """The start of a search, given ln t(f | e) + ln t(e | f) by cell and ln t(w | null) by word.

    With `likely_only`, a link is a candidate only if it beats leaving both its words to null.
    """
    rows, columns = translation.shape
    words, features = np.zeros(rows + columns, WORD), np.zeros(FEATURES)
    for number in range(len(words)):
        words[number].null = null[number]
        features[TRANSLATION] += null[number]
    candidates, size = np.zeros(rows * columns, CANDIDATE), 0
    for i in range(rows):
        for j in range(columns):
            if not likely_only or translation[i, j] > null[i] + null[rows + j]:
                link = candidates[size]
                link.first, link.second, link.translation = i, rows + j, translation[i, j]
                link.distance = abs((i + 1) / rows - (j + 1) / columns)
                size += 1
    return LinkSet(candidates[:size], words, features)


@leaf_kernel
def feature_changes(links: LinkSet, changes: Floats) -> None:
    """Fill a row for each open candidate with what adding it would add to the features."""
    candidates, words, features = links
    for number in range(len(candidates)):
        link = candidates[number]
        if link.closed:
            continue
        for feature in range(FEATURES):
            changes[number, feature] = 0
        changes[number, TRANSLATION] = link.translation
        changes[number, LINKS] = 1
        changes[number, DISTANCE] = link.distance
        changes[number, CROSSINGS] = link.crossings
        changes[number, MONOTONE] = link.monotone
        changes[number, SWAPPED] = link.swapped
        kind = ONE_TO_ONE
        for side in range(2):
            word = words[link.second if side else link.first]
            partner = link.first if side else link.second
            changes[number, MAX_FERTILITY + side] = word.fertility == features[MAX_FERTILITY + side]
            if word.fertility == 0:
                changes[number, TRANSLATION] -= word.null
                changes[number, LINKED_WORDS + side] = 1
                continue
            widening = max(word.lowest - partner, partner - word.highest, 0)
            changes[number, SIBLING_DISTANCE + side] = widening - 1
            kind += 1 << side
            if word.fertility == 1:
                # The word's only link so far changes its kind too.
                old_kind = ONE_TO_ONE + (2 >> side) * (words[word.lowest].fertility > 1)
                changes[number, old_kind] -= 1
                changes[number, old_kind + (1 << side)] += 1
        changes[number, kind] += 1


@kernel
def linked_words(words: Array, first: int, second: int) -> Array:
    """A copy of `words` with two of them linked."""
    words = words.copy()
    for number, partner in ((first, second), (second, first)):
        word = words[number]
        word.lowest = min(word.lowest, partner) if word.fertility else partner
        word.highest = max(word.highest, partner)
        word.fertility += 1
    return words


@kernel
def extended(links: LinkSet, number: int, features: Floats) -> LinkSet:
    """The set with one candidate added, which gives it `features`."""
    candidates = links.candidates.copy()
    added = candidates[number]
    added.linked = added.closed = True
    for other in range(len(candidates)):
        link = candidates[other]
        slope = (link.first - added.first) * (link.second - added.second)
        link.crossings += slope < 0
        link.monotone += slope == 1
        link.swapped += slope == -1
    return LinkSet(candidates, linked_words(links.words, added.first, added.second), features)
