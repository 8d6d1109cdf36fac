"""Sentences as the units whose translations are learnt: stems, characters and punctuation."""

import functools
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import regex
from anyascii import anyascii
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, owners_of, starts_of
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.text.chinese import segment_han

_UNSPACED = r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Yi}\p{Line_Break=SA}]&&\p{L}]"
_TOKEN = regex.compile(
    rf"(?P<run>(?:{_UNSPACED}\p{{M}}*)+)|\d+|[[\p{{L}}\p{{M}}]--{_UNSPACED}]+|[^\s\p{{C}}]",
    regex.VERSION1,
)
_CHARACTER = regex.compile(r".\p{M}*")
_HAN = regex.compile(r"\p{Han}+")
_IS_UNSPACED = regex.compile(_UNSPACED, regex.VERSION1)
LONGEST_SENTENCE = 250
"""In tokens. Only the two ends of a longer one are looked at."""


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(_IS_UNSPACED.match(word))


def words_of(text: str) -> list[str]:
    """With numbers and punctuation. A run of a script without spaces is one word."""
    return [token[0] for token in _TOKEN.finditer(unicodedata.normalize("NFKC", text).lower())]


@functools.lru_cache(1 << 18)
def romanised(word: str) -> str:
    if word.isascii() or word[0].isalpha():
        return anyascii(word).lower().replace("'", "") or word
    return anyascii(word).replace("<<", '"').replace(">>", '"')[:1] or word


class UnitKind(NamedTuple):
    letters: int
    """Of a stem."""
    characters: int
    """Of an n-gram, in a script without spaces."""

    def units(self, word: str) -> list[str]:
        if is_unspaced(word):
            characters = _CHARACTER.findall(word)
            if self.characters > 1 and _HAN.fullmatch(word):
                return segment_han(word)
            places = range(max(len(characters) - self.characters + 1, 1))
            return ["".join(characters[at : at + self.characters]) for at in places]
        return [romanised(word)[: None if word.isdecimal() else self.letters]]


KINDS = UnitKind(letters=4, characters=1), UnitKind(letters=6, characters=2)
"""Short units are seen often enough to be learnt, and long ones mean one thing."""


@dataclass(frozen=True)
class Units:
    """One language's sentences."""

    kind: UnitKind
    numbers: dict[str, int]
    sentences: Sentences

    @classmethod
    def of(
        cls, sentences: Sequence[list[str]], kind: UnitKind, longest: int | None = LONGEST_SENTENCE
    ) -> "Units":
        numbers, split = numbering(), functools.cache(kind.units)
        lists = [[unit for word in words for unit in split(word)] for words in sentences]
        if longest:
            half = longest // 2
            lists = [own if len(own) <= longest else own[:half] + own[-half:] for own in lists]
        tokens = numbered(numbers, list(chain.from_iterable(lists)))
        return cls(kind, dict(numbers), Sentences(tokens, starts_of(list(map(len, lists)))))

    @functools.cached_property
    def shares(self) -> Floats:
        return (
            np.bincount(self.sentences.tokens, minlength=len(self.numbers))
            / max(len(self.sentences.tokens), 1)
        ).astype(np.float32)

    @functools.cached_property
    def incidence(self) -> csr_array:
        """1 where a sentence has a unit."""
        tokens, starts = self.sentences
        shape = len(starts) - 1, len(self.numbers)
        table = csr_array((np.ones(len(tokens), np.float32), (owners_of(starts), tokens)), shape)
        return table.sign()

    def of_words(self, words: Sequence[str]) -> csr_array:
        """For each of some other words, its share in each of these units."""
        lists = [
            [unit for own in words_of(word) for unit in self.kind.units(own)] for word in words
        ]
        cells = [
            (1 / len(units), row, self.numbers[unit])
            for row, units in enumerate(lists)
            for unit in units
            if unit in self.numbers
        ]
        shares, rows, columns = np.array(cells).reshape(-1, 3).T
        return csr_array(
            (shares, (rows.astype(int), columns.astype(int))), (len(words), len(self.numbers))
        )
