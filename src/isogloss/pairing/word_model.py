"""Learns which units translate which from the beads so far, and scores beads by their words."""

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints, owners_of
from isogloss.core.jit import kernel
from isogloss.pairing.lattice import Band, Beads
from isogloss.pairing.ratios import (
    DISCOUNT,
    SideTokens,
    UnitLinks,
    add_word_scores,
    expected_links,
)
from isogloss.pairing.units import Units

_SMOOTHING = 1.0
"""Added to the occurrences of each unit."""
_MIN_BEAD_CHANCE = 0.3
"""Nothing is learnt from a less likely bead."""
_MIN_UNKNOWN = 0.05
"""Any token may have a translation that has not been seen."""
_MIN_SUPPORT = 0.25
"""What a reliable link must count for without the bead that gave it most."""
_MIN_DICE = 0.1


class WordModel:
    def __init__(self, first: Units, second: Units, hints: csr_array) -> None:
        self.sides, self._hints = (first, second), hints.tocoo()
        rows, columns = (np.array([0, len(side.sentences.starts) - 1]) for side in self.sides)
        no_links = np.empty(0, np.int32)
        whole = Beads(rows, columns, np.zeros(1))
        self._update(whole, no_links, no_links, no_links, np.empty(0, np.float32))

    def learn(self, beads: Beads, passes: int) -> None:
        is_trusted = beads.is_paired & (beads.chances >= _MIN_BEAD_CHANCE)
        beads = beads._replace(chances=beads.chances * is_trusted)
        for _ in range(passes):
            self._update(beads, *expected_links(self._counts, *self._tokens, beads))

    def add_scores(self, band: Band, scores: Floats, weight: float) -> None:
        add_word_scores(self._counts, *self._tokens, band, scores, weight)

    def reliable_links(self) -> csr_array:
        """Return Dice's coefficient of the links that a hint or several beads bear out."""
        counts = self._counts
        rows, columns = owners_of(counts.starts), counts.second_units
        largest_part = np.zeros(len(counts.links), np.float32)
        np.maximum.at(largest_part, counts.bead_slots, counts.bead_links)
        dice = 2 * counts.links / (self._occurrences[0][rows] + self._occurrences[1][columns] + 1)
        kept = (counts.links - largest_part > _MIN_SUPPORT) & (dice > _MIN_DICE)
        return csr_array((dice[kept], (rows[kept], columns[kept])), self._hints.shape)

    def _update(
        self, beads: Beads, link_beads: Ints, first_units: Ints, second_units: Ints, amounts: Floats
    ) -> None:
        """Sum the links of the beads and the hints, and keep each bead's part of the sums."""
        hints, (height, width) = self._hints, self._hints.shape
        cells = np.append(first_units, hints.row).astype(np.int64) * width
        cells, slots = np.unique(cells + np.append(second_units, hints.col), return_inverse=True)
        rows, columns = np.divmod(cells, width)
        shape = len(beads.chances), len(cells)
        by_bead = csr_array((amounts, (link_beads, slots[: len(amounts)])), shape)
        self._counts = UnitLinks(
            starts=np.searchsorted(rows, np.arange(height + 1)),
            second_units=columns.astype(np.int32),
            links=np.bincount(slots, np.append(amounts, hints.data), len(cells)).astype(float),
            bead_of=owners_of(beads.first),
            bead_starts=by_bead.indptr.astype(np.int64),
            bead_slots=by_bead.indices.astype(np.int64),
            bead_links=by_bead.data,
        )
        first, second = self._weigh_tokens(beads, 0, rows), self._weigh_tokens(beads, 1, columns)
        self._tokens, self._occurrences = (first[0], second[0]), (first[1], second[1])

    def _weigh_tokens(self, beads: Beads, side: int, slot_units: Ints) -> tuple[SideTokens, Floats]:
        """Return a side's tokens as the other beads see them, and each unit's occurrences."""
        units, counts = self.sides[side], self._counts
        (tokens, sentence_starts), size = units.sentences, len(units.numbers)
        bounds = sentence_starts[beads.cuts[side]]
        weights = beads.chances[owners_of(bounds)]
        hinted = np.bincount(self._hints.coords[side], self._hints.data, size)
        occurrences = np.add(np.bincount(tokens, weights, size), hinted, dtype=float)
        occurrences_in_bead = _sum_in_bead(tokens, bounds, tokens, bounds, weights, size)
        scales = 1 / (occurrences[tokens] - occurrences_in_bead + _SMOOTHING)

        links = np.maximum(counts.links - DISCOUNT, 0)
        bead_units = slot_units[counts.bead_slots].astype(np.int32)
        bead_links = np.minimum(links[counts.bead_slots], counts.bead_links)
        in_bead = _sum_in_bead(tokens, bounds, bead_units, counts.bead_starts, bead_links, size)
        explained = (np.bincount(slot_units, links, size)[tokens] - in_bead) * scales
        unknown = np.append(0, np.cumsum(np.maximum(1 - explained, _MIN_UNKNOWN)))
        return SideTokens(tokens, sentence_starts, 1 / units.shares, scales, unknown), occurrences


@kernel
def _sum_in_bead(
    tokens: Ints, starts: Ints, units: Ints, unit_starts: Ints, amounts: Floats, size: int
) -> Floats:
    """For each token, sum the `amounts` that its bead has for its unit."""
    by_token, by_unit = np.empty(len(tokens)), np.zeros(size)
    for bead in range(len(starts) - 1):
        for entry in range(unit_starts[bead], unit_starts[bead + 1]):
            by_unit[units[entry]] += amounts[entry]
        for token in range(starts[bead], starts[bead + 1]):
            by_token[token] = by_unit[tokens[token]]
        for entry in range(unit_starts[bead], unit_starts[bead + 1]):
            by_unit[units[entry]] = 0
    return by_token
