"""Learns which units translate which from the beads so far, and scores beads by their words."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints, owners_of
from isogloss.pairing.lattice import Band, Beads
from isogloss.pairing.ratios import (
    DISCOUNT,
    Rows,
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


class _Groups(NamedTuple):
    """A side's tokens, put together where they have the same unit and the same bead."""

    of_token: Ints
    units: Ints
    occurrences: Floats
    """A group's tokens, each counted by the chance of its bead."""

    @classmethod
    def of(cls, side: Units, cuts: Ints, chances: Floats) -> "_Groups":
        (tokens, starts), order = side.sentences, side.tokens_by_unit
        units, beads = tokens[order], owners_of(starts[cuts])[order]
        is_new = (np.diff(units, prepend=-1) != 0) | (np.diff(beads, prepend=-1) != 0)
        groups, of_token = np.cumsum(is_new) - 1, np.empty_like(order)
        of_token[order] = groups
        return cls(of_token, units[is_new], np.bincount(groups, chances[beads]).astype(float))


class WordModel:
    def __init__(self, first: Units, second: Units, hints: csr_array) -> None:
        self.sides, self._hints = (first, second), hints.tocoo()
        rows, columns = (np.array([0, len(side.sentences.starts) - 1]) for side in self.sides)
        groups = self._groups_in(Beads(rows, columns, np.zeros(1)))
        self._update(groups, csr_array(tuple(len(side.units) for side in groups)))

    def learn(self, beads: Beads, passes: int) -> None:
        is_trusted = beads.is_paired & (beads.chances >= _MIN_BEAD_CHANCE)
        beads = beads._replace(chances=beads.chances * is_trusted)
        groups = self._groups_in(beads)
        for _ in range(passes):
            self._update(groups, self._links_between(groups, beads))

    def add_scores(self, band: Band, scores: Floats, weight: float) -> None:
        add_word_scores(self._counts, *self._tokens, band, scores, weight)

    def reliable_links(self) -> csr_array:
        """Return Dice's coefficient of the links that a hint or several beads bear out."""
        starts, columns, links = self._counts.totals
        rows, largest_part = owners_of(starts), np.zeros(len(links))
        np.maximum.at(largest_part, self._slots, self._counts.parts.links)
        dice = 2 * links / (self._occurrences[0][rows] + self._occurrences[1][columns] + 1)
        kept = (links - largest_part > _MIN_SUPPORT) & (dice > _MIN_DICE)
        return csr_array((dice[kept], (rows[kept], columns[kept])), self._hints.shape)

    def _groups_in(self, beads: Beads) -> list[_Groups]:
        sides = zip(self.sides, beads.cuts, strict=True)
        return [_Groups.of(side, cuts, beads.chances) for side, cuts in sides]

    def _links_between(self, groups: list[_Groups], beads: Beads) -> csr_array:
        (first, second), blocks = groups, expected_links(self._counts, *self._tokens, beads)
        a, b, amounts = map(np.concatenate, zip(*blocks, strict=True))
        cells = first.of_token[a], second.of_token[b]
        return csr_array((amounts, cells), (len(first.units), len(second.units)))

    def _update(self, groups: list[_Groups], parts: csr_array) -> None:
        """Sum the hints and the beads' `parts`, which are the links between both sides' groups."""
        hints, (height, width) = self._hints, self._hints.shape
        part_groups = owners_of(parts.indptr), parts.indices
        firsts, seconds = groups[0].units[part_groups[0]], groups[1].units[part_groups[1]]
        cells = np.append(firsts, hints.row).astype(np.int64) * width
        cells, slots = np.unique(cells + np.append(seconds, hints.col), return_inverse=True)
        slot_units = rows, columns = np.divmod(cells, width)
        links = np.bincount(slots, np.append(parts.data, hints.data), len(cells)).astype(float)
        self._slots = slots[: parts.nnz]
        self._counts = UnitLinks(
            Rows(np.searchsorted(rows, np.arange(height + 1)), columns.astype(np.int32), links),
            Rows(parts.indptr.astype(np.int64), seconds, parts.data),
            groups[0].of_token,
            width,
        )
        links = np.maximum(links - DISCOUNT, 0)
        bead_links = np.minimum(links[self._slots], parts.data)
        sides, self._occurrences = [], []
        for side, (of_token, units, in_bead) in enumerate(groups):
            (tokens, starts), size = self.sides[side].sentences, hints.shape[side]
            hinted = np.bincount(hints.coords[side], hints.data, size)
            occurrences = np.add(np.bincount(units, in_bead, size), hinted, dtype=float)
            # Each group is seen as the other beads see it.
            scales = 1 / (occurrences[units] - in_bead + _SMOOTHING)
            linked = np.bincount(slot_units[side], links, size)[units]
            linked = linked - np.bincount(part_groups[side], bead_links, len(units))
            unknown = np.maximum(1 - linked * scales, _MIN_UNKNOWN)
            by_group = 1 / self.sides[side].shares[units], scales, unknown
            by_token = (values.astype(np.float32)[of_token] for values in by_group)
            sides.append(SideTokens(tokens, starts, *by_token))
            self._occurrences.append(occurrences)
        self._tokens = sides[0], sides[1]
