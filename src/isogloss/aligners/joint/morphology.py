"""All that is known of both vocabularies before any word is linked: stems, letters and sounds."""

import copy
from collections.abc import Sequence
from itertools import repeat
from typing import Self

import numpy as np
from scipy import sparse

from isogloss.aligners.joint.spelling import (
    Letters,
    in_latin_letters,
    likeness,
    long_stem,
    rare_count,
    script_name,
    short_stem,
    sounds_of,
    spellings_of,
)
from isogloss.aligners.word_pairs import ShardPairs
from isogloss.core.arrays import Floats, Ints, starts_of
from isogloss.corpus.vocabulary import Vocabulary, numbered, numbering

WORD, SHORT, LONG = range(3)
"""The kinds of group that a word is in: itself, its short stem's and its long stem's."""
_STEM_OF = {SHORT: short_stem, LONG: long_stem}


class Grouping:
    """One language's groups in one series: words, short stems, long stems, and one for all new."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        stems = {kind: numbering() for kind in _STEM_OF}
        by_kind = [np.arange(len(vocabulary))] + [
            numbered(stems[kind], list(map(stem_of, vocabulary.keys)))
            for kind, stem_of in _STEM_OF.items()
        ]
        self._vocabulary, self._stems = vocabulary, {kind: dict(stems[kind]) for kind in stems}
        self._starts = starts_of([len(vocabulary), *map(len, self._stems.values())])
        self.groups: Ints = (np.column_stack(by_kind) + self._starts[:-1]).astype(np.uint32)
        """By word and kind."""
        tokens = vocabulary.counts.repeat(len(by_kind))
        self.counts = np.bincount(self.groups.ravel(), tokens, self._starts[-1] + 1)
        rarity = (self.counts > 0) * vocabulary.counts.sum() / self.counts.clip(1)
        self.rarity = rarity.astype(np.float32)
        """One over each group's share of the tokens; 0 for a group that training never saw."""
        self.rare_count = rare_count(vocabulary)

    def groups_of(self, keys: Sequence[str]) -> Ints:
        """Find the groups of any words, by word and kind."""
        by_kind = [self._vocabulary.rows_of(keys)] + [
            np.fromiter(map(self._stems[kind].get, map(stem_of, keys), repeat(-1)), np.int32)
            for kind, stem_of in _STEM_OF.items()
        ]
        found = np.column_stack(by_kind)
        return np.where(found < 0, self._starts[-1], found + self._starts[:-1]).astype(np.uint32)

    def stems(self, kind: int) -> sparse.csr_array:
        """Give a square matrix of the groups, with a 1 in each word's row at its stem."""
        words, size = len(self.groups), len(self.rarity)
        starts = np.arange(size + 1, dtype=np.int32).clip(max=words)
        arrays = np.ones(words, np.float32), self.groups[:, kind].astype(np.int32), starts
        return sparse.csr_array(arrays, shape=(size, size))

    def members(self, kind: int) -> sparse.csr_array:
        """Give a matrix with a row for each stem of one kind, and a 1 at each of its words."""
        return self.stems(kind).T.tocsr()[slice(*self._starts[kind : kind + 2]), : len(self.groups)]


class Morphology:
    """Spelling takes time, so it covers only the words that are `used`, if those are given.

    Aligners of format 1 were trained without `transliterates`, and keep the links that they gave.
    """

    def __init__(
        self,
        vocabularies: Sequence[Vocabulary],
        used: Sequence[Ints] | None = None,
        *,
        transliterates: bool = True,
    ) -> None:
        self.vocabularies, self.transliterates = vocabularies, transliterates
        self._has_sounds = transliterates and len(set(map(script_name, vocabularies))) > 1
        self.groupings = list(map(Grouping, vocabularies))
        self.groups = [grouping.groups for grouping in self.groupings]
        """By side, then as the words are numbered in the text, and by kind."""
        self._letters = []
        for side, words in enumerate(vocabularies):
            numbers = np.arange(len(words)) if used is None else np.unique(used[side])
            keys = [words.keys[number] for number in numbers.tolist()]
            spelt = self._spell(side, keys, numbers)
            self._letters.append([letters.placed(numbers, len(words)) for letters in spelt])

    def for_words(self, keys: Sequence[Sequence[str]]) -> Self:
        """Describe a text's own words instead, which training need not have seen."""
        other = copy.copy(self)
        other.groups = list(map(Grouping.groups_of, self.groupings, keys))
        other._letters = [
            self._spell(side, keys[side], groups[:, WORD])
            for side, groups in enumerate(other.groups)
        ]
        return other

    def likenesses(self, pairs: ShardPairs) -> list[Floats]:
        """Score each pair's spellings and, if there are two scripts, its sounds."""
        return [likeness(pairs, *letters) for letters in zip(*self._letters, strict=True)]

    def _spell(self, side: int, keys: Sequence[str], numbers: Ints) -> list[Letters]:
        grouping = self.groupings[side]
        are_rare = (grouping.counts[numbers] <= grouping.rare_count).tolist()
        written = spellings_of(
            map(in_latin_letters, keys, are_rare) if self.transliterates else keys
        )
        return [written, sounds_of(keys, are_rare)] if self._has_sounds else [written]
