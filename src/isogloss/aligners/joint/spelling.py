"""What a word's letters tell: the stems that it shares with others, and its look-alikes."""

import functools
import statistics
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import regex
from anyascii import anyascii

from isogloss.aligners.word_pairs import ShardPairs
from isogloss.core.arrays import Floats, Ints, starts_of
from isogloss.core.jit import leaf_kernel, uint64
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.text.sounds import RARE_SHARE, sound_of

SHORT_STEM = 3
LONG_STEM = 5
UNRELATED = 0.5
"""Words that share no more than this part of their letters are not alike at all."""

_COMPARED_LETTERS = 32
"""`likeness` holds a row of its table in the bits of one number."""
_FEWEST_SOUNDS = 3
_ALWAYS_RARE = 5
"""A word with this count is rare however small the corpus is."""
_MARKS = regex.compile(r"\p{Mn}")
_is_han = functools.cache(regex.compile(r"\p{Han}").match)


def short_stem(key: str) -> str:
    """Give the first letters, or the first Han character, which means as much as a stem."""
    return key[0] if _is_han(key[0]) else key[:SHORT_STEM]


def long_stem(key: str) -> str:
    return key[-1] if _is_han(key[-1]) else key[:LONG_STEM]


class Letters(NamedTuple):
    """Word n, without its accents, is `letters[starts[n]:starts[n + 1]]`."""

    letters: Ints
    starts: Ints
    marks: Ints
    """A bit for each of a word's letters, by which most unlike words are told at once."""

    def placed(self, numbers: Ints, size: int) -> "Letters":
        """Give the words these rising numbers among `size`. The others are like no word."""
        lengths, marks = np.zeros(size, np.int64), np.zeros(size, np.uint64)
        lengths[numbers], marks[numbers] = np.diff(self.starts), self.marks
        return Letters(self.letters, starts_of(lengths), marks)


def rare_count(vocabulary: Vocabulary) -> float:
    """Give the count up to which a word is rare, so that it may be a name."""
    return max(RARE_SHARE * vocabulary.counts.sum(), _ALWAYS_RARE)


def script_name(vocabulary: Vocabulary) -> str:
    """Name the commonest words' script, such as LATIN. A corpus need not name its languages."""
    names = (unicodedata.name(key[0], "?") for key in vocabulary.keys[:100] if key[0].isalpha())
    return statistics.mode([*(name.split()[0] for name in names), ""])


def in_latin_letters(key: str, is_rare: bool) -> str:
    """Transliterate all but common Han words, whose readings are like other words by chance."""
    is_kept = key.isascii() or (_is_han(key[0]) and not is_rare)
    return key if is_kept else anyascii(key).lower() or key


def _without_accents(key: str) -> str:
    return key if key.isascii() else _MARKS.sub("", unicodedata.normalize("NFD", key)) or key


def spellings_of(keys: Iterable[str]) -> Letters:
    plain = [_without_accents(key)[:_COMPARED_LETTERS] for key in keys]
    letters = np.fromiter(map(ord, "".join(plain)), np.uint32)
    starts = starts_of(list(map(len, plain)))
    # ASCII has half of the bits to itself, so that two scripts never look alike.
    bits = np.uint64(1) << (letters % 32 + 32 * (letters > 127)).astype(np.uint64)
    return Letters(letters, starts, np.bitwise_or.reduceat(bits, starts[:-1]))


def sounds_of(keys: Sequence[str], are_rare: Sequence[bool]) -> Letters:
    """Spell by sound the words that may be names, and are long enough to be told by it."""
    words = zip(keys, are_rare, strict=True)
    letters = spellings_of((is_rare and sound_of(key)) or " " for key, is_rare in words)
    return letters._replace(marks=letters.marks * (np.diff(letters.starts) >= _FEWEST_SOUNDS))


def likeness(pairs: ShardPairs, first: Letters, second: Letters) -> Floats:
    """Score each pair from 0 to 1, by its longest common subsequence over its longer word."""
    alike = np.zeros(len(pairs.seconds), np.float32)
    places = np.zeros(max(side.letters.max(initial=0) for side in (first, second)) + 1, np.int64)
    _compare_words(pairs, first, second, places, alike)
    return alike


@leaf_kernel
def _count_bits(bits: np.uint64) -> int:
    # LLVM makes one instruction of this loop.
    count = 0
    while bits:
        bits &= bits - uint64(1)
        count += 1
    return count


@leaf_kernel
def _compare_words(
    pairs: ShardPairs, first: Letters, second: Letters, places: Ints, alike: Floats
) -> None:
    """Fill `alike`. By letter, `places` gets a bit for each place that it has in the first word."""
    firsts, starts, seconds = pairs
    for row in range(len(firsts)):
        start, marks = first.starts[firsts[row]], first.marks[firsts[row]]
        size = first.starts[firsts[row] + 1] - start
        if not marks:
            continue
        for at in range(size):
            places[first.letters[start + at]] |= 1 << at
        for entry in range(starts[row], starts[row + 1]):
            other = np.uint32(seconds[uint64(entry)])
            other_start, other_marks = second.starts[other], second.marks[other]
            other_size = second.starts[other + uint64(1)] - other_start
            longer = size if size > other_size else other_size
            # A letter that only one of the words has is in no common subsequence.
            kept = size - _count_bits(marks & ~other_marks)
            other_kept = other_size - _count_bits(other_marks & ~marks)
            most = kept if kept < other_kept else other_kept
            if most * (other_marks != 0) <= UNRELATED * longer:
                continue
            # Allison and Dix's method: a row of the usual table is held as the bits of a number.
            steps = 0
            for at in range(other_size):
                matches = places[second.letters[uint64(other_start + at)]] | steps
                steps = matches & ~(matches - (steps << 1 | 1))
            share = _count_bits(uint64(steps)) / longer
            if share > UNRELATED:
                alike[entry] = (share - UNRELATED) / (1 - UNRELATED)
        for at in range(size):
            places[first.letters[start + at]] = 0
