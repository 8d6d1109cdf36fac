"""How much likelier a word is given another than by chance, from link counts of words and stems."""

import copy
from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy import sparse

from isogloss.aligners.joint.morphology import LONG, SHORT, WORD, Morphology
from isogloss.aligners.word_pairs import ShardPairs
from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import float32, leaf_kernel, uint64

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

_RARITY, _SCALE = range(2)


class Associations:
    def __init__(self, links: sparse.csr_array, morphology: Morphology) -> None:
        first, second = morphology.groupings
        links = sparse.csr_array(
            (links.data, links.indices, links.indptr), (links.shape[0], len(second.rarity))
        )
        stems = (first.members(kind) @ (links @ second.stems(kind)) for kind in (SHORT, LONG))
        unseen = sparse.csr_array((1, links.shape[1]), dtype=np.float32)
        # It has a row for each first group, and a column for each second one.
        table = sparse.vstack([links, *stems, unseen], format="csr", dtype=np.float32)
        self._totals = table.sum(axis=1), table.sum(axis=0)
        table.data *= table.data / (table.data + DISCOUNT)
        self._table = table.indptr.astype(np.int64), table.indices.astype(np.uint32), table.data
        self._describe_words(morphology)

    def for_words(self, morphology: Morphology) -> Self:
        """Give the same associations for the words of a `Morphology.for_words`."""
        other = copy.copy(self)
        other._describe_words(morphology)
        return other

    def _describe_words(self, morphology: Morphology) -> None:
        self._groups, self._factors = morphology.groups, []
        priors = np.array([WORD_PRIOR, STEM_PRIOR, STEM_PRIOR], np.float32)
        sides = zip(morphology.groupings, morphology.groups, self._totals, strict=True)
        for grouping, groups, totals in sides:
            factors = grouping.rarity[groups], 1 / (totals[groups] + priors)
            self._factors.append(np.stack(factors, axis=1))

    def ratios(self, pairs: ShardPairs, likenesses: Sequence[Floats]) -> Floats:
        """Give two columns: p(second | first) / p(second), and p(first | second) / p(first).

        `likenesses` are what the morphology gives for these pairs.
        """
        spellings, *sounds = likenesses
        alike = np.maximum(spellings, BY_SOUND * sounds[0]) if sounds else spellings
        first, second = self._groups
        # Words that share a stem are visited together, so its row is spread out only once.
        order = np.lexsort(first[pairs.firsts].T[[LONG, SHORT]])
        counts = np.zeros(len(self._totals[1]), np.float32)
        ratios = np.empty((len(pairs.seconds), 2), np.float32)
        _find_ratios(
            order, *pairs, first, second, *self._factors, *self._table, alike, counts, ratios
        )
        return ratios


def by_cell(ratios: Floats, entries: Ints) -> Floats:
    """Give a row for each direction, with the ratio of each cell's entry."""
    cells = np.empty((2, len(entries)), np.float32)
    _take_ratios(ratios, entries, cells)
    return cells


@leaf_kernel
def _take_ratios(ratios: Floats, entries: Ints, cells: Floats) -> None:
    for cell in range(len(entries)):
        entry = entries[cell]
        cells[0, cell], cells[1, cell] = ratios[entry, 0], ratios[entry, 1]


@leaf_kernel
def _find_ratios(
    order: Ints,
    firsts: Ints,
    starts: Ints,
    seconds: Ints,
    first_groups: Ints,
    second_groups: Ints,
    first_factors: Floats,
    second_factors: Floats,
    table_starts: Ints,
    table_columns: Ints,
    table_counts: Floats,
    alike: Floats,
    counts: Floats,
    ratios: Floats,
) -> None:
    """Fill `ratios`. `counts` holds the table's rows of one first word and of its stems."""
    previous = -1
    for row in order:
        first = firsts[row]
        for kind in range(3):
            new = first_groups[first, kind]
            old = first_groups[previous, kind] if previous >= 0 else len(table_starts) - 2
            if new != old:
                for slot in range(table_starts[old], table_starts[old + 1]):
                    counts[table_columns[uint64(slot)]] = 0
                for slot in range(table_starts[new], table_starts[new + 1]):
                    counts[table_columns[uint64(slot)]] = table_counts[uint64(slot)]
        previous, of_first = first, _factors_of(first_factors, np.uint32(first))
        for entry in range(uint64(starts[row]), uint64(starts[row + 1])):
            second = np.uint32(seconds[entry])
            of_second = _factors_of(second_factors, second)
            links = (
                counts[second_groups[second, WORD]],
                counts[second_groups[second, SHORT]],
                counts[second_groups[second, LONG]],
            )
            boost = float32(1) + float32(LOOK_ALIKE_FACTOR) * alike[entry] * alike[entry]
            ratios[entry, 0] = boost * _ratio(links, of_second[_RARITY], of_first[_SCALE])
            ratios[entry, 1] = boost * _ratio(links, of_first[_RARITY], of_second[_SCALE])


ByKind = tuple[float, float, float]


@leaf_kernel
def _factors_of(factors: Floats, word: np.uint32) -> tuple[ByKind, ByKind]:
    return (
        (factors[word, _RARITY, WORD], factors[word, _RARITY, SHORT], factors[word, _RARITY, LONG]),
        (factors[word, _SCALE, WORD], factors[word, _SCALE, SHORT], factors[word, _SCALE, LONG]),
    )


@leaf_kernel
def _ratio(links: ByKind, rarity: ByKind, scale: ByKind) -> float:
    """Smooth the stems' ratios towards chance, and the word's towards theirs.

    `rarity` is the predicted word's, and `scale` is 1 / (links + prior) of the given word.
    """
    short = (links[SHORT] * rarity[SHORT] + float32(STEM_PRIOR)) * scale[SHORT]
    long = (links[LONG] * rarity[LONG] + float32(STEM_PRIOR)) * scale[LONG]
    stems = (short + long) * float32(0.5)
    word = (links[WORD] * rarity[WORD] + float32(WORD_PRIOR) * stems) * scale[WORD]
    # Stems keep half of the weight, however common the words are.
    return (word + stems) * float32(0.5)
