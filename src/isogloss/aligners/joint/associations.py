"""How much likelier a word is given another than by chance, from link counts of words and stems."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from isogloss.aligners.joint.spelling import (
    in_latin_letters,
    likeness,
    long_stem,
    script_name,
    short_stem,
    sounds_of,
    spellings_of,
)
from isogloss.aligners.word_pairs import ShardPairs, WordPairs, find_slots, pairs_of
from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel
from isogloss.corpus.vocabulary import Vocabulary, numbered, numbering

DISCOUNT = 0.5
"""count × count / (count + this), so that a pair is little evidence for itself."""
STEM_PRIOR = 3.0
"""The links that chance is worth beside those of a stem."""
WORD_PRIOR = 4.0
"""The links that a word's stems are worth beside those of the word."""
LOOK_ALIKE_FACTOR = 15.0
"""A ratio is multiplied by 1 + this × likeness²."""
BY_SOUND = 0.8
"""Of the likeness of spellings, what that of sounds is worth across two scripts."""


@dataclass(frozen=True)
class Grouping:
    """One language's words, put together by some part of their spelling."""

    group_of: Ints
    rarity: Floats
    """One over each group's share of the tokens; 0 for a group that training never saw."""

    @classmethod
    def of(cls, vocabulary: Vocabulary, name: Callable[[str], str]) -> "Grouping":
        group_of = numbered(numbering(), list(map(name, vocabulary.keys)))
        counts = np.bincount(group_of, vocabulary.counts)
        return cls(group_of, ((counts > 0) * counts.sum() / counts.clip(1)).astype(np.float32))

    def membership(self) -> sparse.csr_array:
        words = len(self.group_of)
        arrays = np.ones(words, np.float32), self.group_of, np.arange(words + 1, dtype=np.int32)
        return sparse.csr_array(arrays, shape=(words, len(self.rarity)))


class Morphology:
    """All that is known of both vocabularies before any word is linked.

    Aligners of format 1 were trained without `transliterates`, and keep the links that they gave.
    """

    def __init__(self, vocabularies: Sequence[Vocabulary], *, transliterates: bool = True) -> None:
        self.words, *self.stems = (
            (Grouping.of(vocabularies[0], name), Grouping.of(vocabularies[1], name))
            for name in (str, short_stem, long_stem)
        )
        self.vocabularies, self.transliterates = vocabularies, transliterates
        self.spellings = [
            spellings_of(in_latin_letters(vocabulary) if transliterates else vocabulary.keys)
            for vocabulary in vocabularies
        ]
        has_two_scripts = transliterates and len(set(map(script_name, vocabularies))) > 1
        self.sounds = list(map(sounds_of, vocabularies)) if has_two_scripts else []


@dataclass(frozen=True)
class _Table:
    first: Grouping
    second: Grouping
    pairs: WordPairs
    counts: Floats
    """Discounted, by slot."""
    first_totals: Floats
    second_totals: Floats

    @classmethod
    def of(cls, links: sparse.csr_array, first: Grouping, second: Grouping) -> "_Table":
        if links.shape != (len(first.rarity), len(second.rarity)):
            # Going by way of columns sorts the rows in linear time.
            links = ((first.membership().T.tocsr() @ links) @ second.membership()).tocsc().tocsr()
        counts = np.append(links.data, np.float32(0))
        counts *= counts / (counts + DISCOUNT)
        return cls(first, second, pairs_of(links), counts, links.sum(axis=1), links.sum(axis=0))

    def smooth(self, pairs: ShardPairs, ratios: Floats, prior: float) -> Floats:
        """Estimate this table's ratios, with `ratios` counting for `prior` links."""
        firsts = self.first.group_of[pairs.firsts]
        seconds = self.second.group_of.take(pairs.seconds)
        groups = ShardPairs(firsts, pairs.starts, seconds)
        rarities = self.first.rarity, self.second.rarity
        scales = 1 / (self.first_totals + prior), 1 / (self.second_totals + prior)
        slots = find_slots(groups, self.pairs)
        return _smooth_ratios(
            groups, slots, self.counts, rarities, scales, ratios, np.float32(prior)
        )


class Associations:
    def __init__(self, links: sparse.csr_array, morphology: Morphology) -> None:
        self._spellings, self._sounds = morphology.spellings, morphology.sounds
        self._words = _Table.of(links, *morphology.words)
        self._stems = [_Table.of(links, *groupings) for groupings in morphology.stems]

    def ratios(self, pairs: ShardPairs) -> Floats:
        """Give two rows: p(second | first) / p(second), and p(first | second) / p(first)."""
        chance = np.ones((2, len(pairs.seconds)), np.float32)
        short, long = (table.smooth(pairs, chance, STEM_PRIOR) for table in self._stems)
        stems = (short + long) / 2
        ratios = self._words.smooth(pairs, stems, WORD_PRIOR)
        # Stems keep half of the weight, however common the words are.
        ratios += stems
        alike = likeness(pairs, *self._spellings)
        if self._sounds:
            np.maximum(alike, BY_SOUND * likeness(pairs, *self._sounds), out=alike)
        ratios *= (1 + LOOK_ALIKE_FACTOR * alike**2) / 2
        return ratios


@kernel
def _smooth_ratios(
    groups: ShardPairs,
    slots: Ints,
    counts: Floats,
    rarities: tuple[Floats, Floats],
    scales: tuple[Floats, Floats],
    ratios: Floats,
    prior: np.float32,
) -> Floats:
    smoothed = np.empty((2, len(slots)), np.float32)
    for row, first in enumerate(groups.firsts):
        rarity, scale = rarities[0][first], scales[0][first]
        for entry in range(np.uint64(groups.starts[row]), np.uint64(groups.starts[row + 1])):
            second, count = np.uint32(groups.seconds[entry]), counts[slots[entry]]
            smoothed[0, entry] = (count * rarities[1][second] + prior * ratios[0, entry]) * scale
            smoothed[1, entry] = (count * rarity + prior * ratios[1, entry]) * scales[1][second]
    return smoothed
