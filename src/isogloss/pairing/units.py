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

from isogloss.core.arrays import Floats, Ints, owners_of, starts_of
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.text.chinese import segment_han

_UNSPACED = r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Yi}\p{Line_Break=SA}]&&\p{L}]"
_TOKEN = regex.compile(
    rf"(?:{_UNSPACED}\p{{M}}*)+|\d+|[[\p{{L}}\p{{M}}]--{_UNSPACED}]+|[^\s\p{{C}}]",
    regex.VERSION1,
)
_CHARACTER = regex.compile(r".\p{M}*")
_HAN = regex.compile(r"\p{Han}+")
_IS_UNSPACED = regex.compile(_UNSPACED, regex.VERSION1)
MAX_TOKENS = 250
"""Only the two ends of a longer sentence are looked at."""


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(_IS_UNSPACED.match(word))


def split_words(text: str) -> list[str]:
    """Split into words, numbers and punctuation. A run of a script without spaces is one word."""
    return list(chain.from_iterable(map(_split_piece, text.split())))


@functools.lru_cache(1 << 14)
def _split_piece(piece: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", piece).lower())


@functools.lru_cache(1 << 18)
def romanise(word: str) -> str:
    """Spell a word in lower-case ASCII, and any other token as one ASCII character."""
    if word.isascii() or word[0].isalpha():
        return anyascii(word).lower().replace("'", "") or word
    return anyascii(word).replace("<<", '"').replace(">>", '"')[:1] or word


class UnitKind(NamedTuple):
    letters: int
    """Of a stem."""
    characters: int
    """Of an n-gram, in a script without spaces."""

    def split(self, word: str) -> list[str]:
        if is_unspaced(word):
            if _HAN.fullmatch(word):
                return segment_han(word) if self.characters > 1 else list(word)
            characters = _CHARACTER.findall(word)
            starts = range(max(len(characters) - self.characters + 1, 1))
            return ["".join(characters[start : start + self.characters]) for start in starts]
        return [romanise(word)[: None if word.isdecimal() else self.letters]]


SHORT_UNITS = UnitKind(letters=4, characters=1)
"""They are seen often enough to be learnt."""
LONG_UNITS = UnitKind(letters=6, characters=2)
"""They mostly mean one thing."""
UNIT_KINDS = SHORT_UNITS, LONG_UNITS


@dataclass(frozen=True)
class Units:
    """One language's sentences."""

    kind: UnitKind
    numbers: dict[str, int]
    sentences: Sentences

    @classmethod
    def of(
        cls, sentences: Sequence[list[str]], kind: UnitKind, max_tokens: int | None = MAX_TOKENS
    ) -> "Units":
        numbers, split = numbering(), functools.cache(kind.split)
        lists = [list(chain.from_iterable(map(split, words))) for words in sentences]
        for units in lists:
            if max_tokens and len(units) > max_tokens:
                del units[max_tokens // 2 : -max_tokens // 2]
        tokens = numbered(numbers, list(chain.from_iterable(lists)))
        return cls(kind, dict(numbers), Sentences(tokens, starts_of(list(map(len, lists)))))

    @functools.cached_property
    def shares(self) -> Floats:
        """Each unit's share of all tokens."""
        counts = np.bincount(self.sentences.tokens, minlength=len(self.numbers))
        return (counts / max(counts.sum(), 1)).astype(np.float32)

    @functools.cached_property
    def tokens_by_unit(self) -> Ints:
        """The places of the tokens, unit by unit."""
        return np.argsort(self.sentences.tokens, kind="stable")

    @functools.cached_property
    def incidence(self) -> csr_array:
        """1 where a sentence has a unit."""
        tokens, starts = self.sentences
        shape = len(starts) - 1, len(self.numbers)
        table = csr_array((np.ones(len(tokens), np.float32), (owners_of(starts), tokens)), shape)
        return table.sign()

    def shares_of(self, words: Sequence[str]) -> csr_array:
        """Return a row for each word, which is shared equally among the word's units."""
        lists = [
            [unit for part in split_words(word) for unit in self.kind.split(part)] for word in words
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
