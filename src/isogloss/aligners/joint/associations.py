"""How much likelier a word is given another than by chance, from link counts of words and stems."""

import copy
from collections.abc import Sequence
from typing import NamedTuple, Self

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

_RARITY, _WEIGHT, _BASE = 0, 3, 6
"""Where a word's factors start. The first two have a column for each kind of group."""


class _Table(NamedTuple):
    """Discounted links, with a sparse row for each first group and a column for each second one."""

    starts: Ints
    columns: Ints
    counts: Floats


class _Words(NamedTuple):
    groups: Ints
    factors: Floats


class Associations:
    def __init__(self, links: sparse.csr_array, morphology: Morphology) -> None:
        first, second = morphology.groupings
        links = sparse.csr_array(
            (links.data, links.indices, links.indptr), (links.shape[0], len(second.rarity))
        )
        stems = (first.members(kind) @ (links @ second.stems(kind)) for kind in (SHORT, LONG))
        unseen = sparse.csr_array((1, links.shape[1]), dtype=np.float32)
        table = sparse.vstack([links, *stems, unseen], format="csr", dtype=np.float32)
        self._totals = table.sum(axis=1), table.sum(axis=0)
        table.data *= table.data / (table.data + DISCOUNT)
        self._table = _Table(
            table.indptr.astype(np.int64), table.indices.astype(np.uint32), table.data
        )
        self._describe_words(morphology)

    def for_words(self, morphology: Morphology) -> Self:
        """Give the same associations for the words of a `Morphology.for_words`."""
        other = copy.copy(self)
        other._describe_words(morphology)
        return other

    def _describe_words(self, morphology: Morphology) -> None:
        sides = zip(morphology.groupings, morphology.groups, self._totals, strict=True)
        self._words = [
            _Words(groups, np.column_stack([grouping.rarity[groups], *_smoothing(totals[groups])]))
            for grouping, groups, totals in sides
        ]

    def ratios(self, pairs: ShardPairs, likenesses: Sequence[Floats]) -> Floats:
        """Give two columns: p(second | first) / p(second), and p(first | second) / p(first).

        `likenesses` are what the morphology gives for these pairs.
        """
        spellings, *sounds = likenesses
        alike = np.maximum(spellings, BY_SOUND * sounds[0]) if sounds else spellings
        first, second = self._words
        # Words that share a stem are visited together, so its row is spread out only once.
        order = np.lexsort(first.groups[pairs.firsts].T[[LONG, SHORT]])
        counts = np.zeros(len(self._totals[1]), np.float32)
        ratios = np.empty((len(pairs.seconds), 2), np.float32)
        _find_ratios(order, pairs, first, second, self._table, alike, counts, ratios)
        return ratios


def _smoothing(links: Floats) -> tuple[Floats, Floats]:
    """From a given word's links by kind, find the weights and base of its ratio with any other.

    ratio = base + the sum over kinds of weight × the two groups' count × the other's rarity. That
    smooths the stems' ratios towards chance, and the word's towards their mean. It then gives that
    mean half of the weight, however common the words are.
    """
    scales = 1 / (links + np.array([WORD_PRIOR, STEM_PRIOR, STEM_PRIOR], np.float32))
    weights = scales / 2
    weights[:, SHORT:] *= (1 + WORD_PRIOR * scales[:, WORD, None]) / 2
    return weights, STEM_PRIOR * (weights[:, SHORT] + weights[:, LONG])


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
    pairs: ShardPairs,
    first_words: _Words,
    second_words: _Words,
    table: _Table,
    alike: Floats,
    counts: Floats,
    ratios: Floats,
) -> None:
    """Fill `ratios`. `counts` holds the table's rows of one first word and of its stems."""
    (first_groups, first_factors), (second_groups, second_factors) = first_words, second_words
    (firsts, starts, seconds), previous, empty_row = pairs, -1, len(table.starts) - 2
    for row in order:
        first = uint64(firsts[row])
        for kind in range(3):
            new = first_groups[first, kind]
            old = first_groups[previous, kind] if previous >= 0 else empty_row
            if new != old:
                for slot in range(table.starts[old], table.starts[old + 1]):
                    counts[table.columns[uint64(slot)]] = 0
                for slot in range(table.starts[new], table.starts[new + 1]):
                    counts[table.columns[uint64(slot)]] = table.counts[uint64(slot)]
        previous = firsts[row]
        for entry in range(uint64(starts[row]), uint64(starts[row + 1])):
            second = np.uint32(seconds[entry])
            forward, reverse = first_factors[first, _BASE], second_factors[second, _BASE]
            for kind in range(3):
                links = counts[second_groups[second, kind]]
                rarity, weight = _RARITY + kind, _WEIGHT + kind
                forward += links * first_factors[first, weight] * second_factors[second, rarity]
                reverse += links * second_factors[second, weight] * first_factors[first, rarity]
            boost = float32(1) + float32(LOOK_ALIKE_FACTOR) * alike[entry] * alike[entry]
            ratios[entry, 0], ratios[entry, 1] = boost * forward, boost * reverse
