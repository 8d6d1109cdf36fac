"""What a word's letters tell: the stems that it shares with others, and its look-alikes."""

import statistics
import unicodedata
from typing import NamedTuple

import numpy as np
import regex
from anyascii import anyascii

from isogloss.aligners.word_pairs import ShardPairs
from isogloss.core.arrays import Bools, Floats, Ints, starts_of
from isogloss.core.jit import kernel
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
_HAN = regex.compile(r"\p{Han}")
_MARKS = regex.compile(r"\p{Mn}")


def short_stem(key: str) -> str:
    """Give the first letters, or the first Han character, which means as much as a stem."""
    return key[0] if _HAN.match(key) else key[:SHORT_STEM]


def long_stem(key: str) -> str:
    return key[-1] if _HAN.match(key[-1]) else key[:LONG_STEM]


class Letters(NamedTuple):
    """Word n, without its accents, is `letters[starts[n]:starts[n + 1]]`."""

    letters: Ints
    starts: Ints
    marks: Ints
    """A bit for each of a word's letters, by which most unlike words are told at once."""


def _are_rare(vocabulary: Vocabulary) -> Bools:
    return vocabulary.counts <= max(RARE_SHARE * vocabulary.counts.sum(), _ALWAYS_RARE)


def script_name(vocabulary: Vocabulary) -> str:
    """Name the commonest words' script, such as LATIN. A corpus need not name its languages."""
    names = (unicodedata.name(key[0], "?") for key in vocabulary.keys[:100] if key[0].isalpha())
    return statistics.mode([*(name.split()[0] for name in names), ""])


def in_latin_letters(vocabulary: Vocabulary) -> list[str]:
    """Transliterate all but common Han words, whose readings are like other words by chance."""
    return [
        key if key.isascii() or (_HAN.match(key) and not is_rare) else anyascii(key).lower() or key
        for key, is_rare in zip(vocabulary.keys, _are_rare(vocabulary), strict=True)
    ]


def spellings_of(keys: list[str]) -> Letters:
    plain = [
        (_MARKS.sub("", unicodedata.normalize("NFD", key)) or key)[:_COMPARED_LETTERS]
        for key in keys
    ]
    letters = np.fromiter(map(ord, "".join(plain)), np.int32)
    starts = starts_of(list(map(len, plain)))
    # ASCII has half of the bits to itself, so that two scripts never look alike.
    bits = np.uint64(1) << (letters % 32 + 32 * (letters > 127)).astype(np.uint64)
    return Letters(letters, starts, np.bitwise_or.reduceat(bits, starts[:-1]))


def sounds_of(vocabulary: Vocabulary) -> Letters:
    """Spell by sound the words that may be names, and are long enough to be told by it."""
    words = zip(vocabulary.keys, _are_rare(vocabulary), strict=True)
    letters = spellings_of([(is_rare and sound_of(key)) or " " for key, is_rare in words])
    return letters._replace(marks=letters.marks * (np.diff(letters.starts) >= _FEWEST_SOUNDS))


@kernel
def likeness(pairs: ShardPairs, first: Letters, second: Letters) -> Floats:
    """Score each pair from 0 to 1, by its longest common subsequence over its longer word."""
    alike = np.zeros(len(pairs.seconds), np.float32)
    for row, word in enumerate(pairs.firsts):
        start, size = first.starts[word], first.starts[word + 1] - first.starts[word]
        for entry in range(pairs.starts[row], pairs.starts[row + 1]):
            other = np.uint32(pairs.seconds[entry])
            if not first.marks[word] & second.marks[other]:
                continue
            other_size = second.starts[other + 1] - second.starts[other]
            longer = max(size, other_size)
            if min(size, other_size) <= UNRELATED * longer:
                continue
            # Allison and Dix's method: a row of the usual table is held as the bits of a number.
            steps = 0
            for place in range(second.starts[other], second.starts[other + 1]):
                letter, matches = second.letters[np.uint64(place)], 0
                if first.marks[word] >> np.uint64(letter % 32 + 32 * (letter > 127)) & np.uint64(1):
                    for at in range(size):
                        matches |= (first.letters[np.uint64(start + at)] == letter) << at
                    matches |= steps
                    steps = matches & ~(matches - (steps << 1 | 1))
            common = 0
            while steps:
                steps &= steps - 1
                common += 1
            alike[entry] = max(common / longer - UNRELATED, 0) / (1 - UNRELATED)
    return alike
