"""Which units translate which, learnt from the beads so far."""

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints, owners_of
from isogloss.core.jit import kernel
from isogloss.pairing.lattice import Band, Beads
from isogloss.pairing.ratios import (
    DISCOUNT,
    LinkCounts,
    Tokens,
    add_word_scores,
    expected_links,
)
from isogloss.pairing.units import Units

_SMOOTHING, _LEAST_CHANCE = 1.0, 0.3


class WordModel:
    def __init__(self, first: Units, second: Units, hints: csr_array) -> None:
        self.sides, self._hints = (first, second), hints.tocoo()
        ones, others = (np.array([0, len(side.sentences.starts) - 1]) for side in self.sides)
        nothing = np.empty(0, np.int32)
        self._count(
            Beads(ones, others, np.zeros(1)), nothing, nothing, nothing, np.empty(0, np.float32)
        )

    def learn(self, beads: Beads, passes: int) -> None:
        beads = beads._replace(
            chances=beads.chances * beads.is_paired * (beads.chances >= _LEAST_CHANCE)
        )
        for _ in range(passes):
            self._count(beads, *expected_links(self._counts, *self._tokens, beads))

    def add_scores(self, band: Band, scores: Floats, weight: float) -> None:
        add_word_scores(self._counts, *self._tokens, band, scores, weight)

    def sure_links(self) -> csr_array:
        """Dice's coefficient of the pairs that are hinted at, or that several beads bear out."""
        counts = self._counts
        firsts, most = owners_of(counts.starts), np.zeros(len(counts.links), np.float32)
        np.maximum.at(most, counts.slots, counts.own)
        dice = (
            2
            * counts.links
            / (self._occurrences[0][firsts] + self._occurrences[1][counts.seconds] + 1)
        )
        kept = (counts.links - most > 0.25) & (dice > 0.1)
        return csr_array((dice[kept], (firsts[kept], counts.seconds[kept])), self._hints.shape)

    def _count(
        self, beads: Beads, owners: Ints, firsts: Ints, seconds: Ints, amounts: Floats
    ) -> None:
        hints, width = self._hints, self._hints.shape[1]
        cells = np.append(
            firsts.astype(np.int64) * width + seconds,
            hints.row.astype(np.int64) * width + hints.col,
        )
        cells, slots = np.unique(cells, return_inverse=True)
        links = np.bincount(slots, np.append(amounts, hints.data), len(cells)).astype(float)
        own = csr_array((amounts, (owners, slots[: len(owners)])), (len(beads.chances), len(cells)))
        units = np.divmod(cells, width)
        starts = np.searchsorted(units[0], np.arange(hints.shape[0] + 1))
        arrays = own.indptr.astype(np.int64), own.indices.astype(np.int64), own.data
        self._counts = LinkCounts(
            starts, units[1].astype(np.int32), links, owners_of(beads.first), *arrays
        )

        kept = np.maximum(links - DISCOUNT, 0)
        lost = np.minimum(kept[own.indices], own.data)
        sides, self._occurrences = [], []
        for side, cuts, unit, hinted in zip(
            self.sides, beads[:2], units, (hints.row, hints.col), strict=True
        ):
            (tokens, sentence_starts), size = side.sentences, len(side.numbers)
            bead = owners_of(sentence_starts[cuts])
            seen = np.bincount(tokens, beads.chances[bead], size) + np.bincount(
                hinted, hints.data, size
            )
            bounds = sentence_starts[cuts]
            own_seen = _within_beads(tokens, bounds, tokens, bounds, beads.chances[bead], size)
            own_links = _within_beads(
                tokens,
                bounds,
                unit[arrays[1]].astype(np.int32),
                arrays[0],
                lost.astype(float),
                size,
            )
            scales = 1 / (seen[tokens] - own_seen + _SMOOTHING)
            unknown = np.maximum(
                1 - (np.bincount(unit, kept, size)[tokens] - own_links) * scales, 0.05
            )
            sides.append(
                Tokens(
                    tokens,
                    sentence_starts,
                    1 / side.shares,
                    scales,
                    np.append(0, np.cumsum(unknown)),
                )
            )
            self._occurrences.append(seen)
        self._tokens: tuple[Tokens, Tokens] = sides[0], sides[1]


@kernel
def _within_beads(
    tokens: Ints, starts: Ints, units: Ints, unit_starts: Ints, amounts: Floats, size: int
) -> Floats:
    """For each token, the sum of its own bead's `amounts` for its unit."""
    found, sums = np.empty(len(tokens)), np.zeros(size)
    for bead in range(len(starts) - 1):
        for at in range(unit_starts[bead], unit_starts[bead + 1]):
            sums[units[at]] += amounts[at]
        for at in range(starts[bead], starts[bead + 1]):
            found[at] = sums[tokens[at]]
        for at in range(unit_starts[bead], unit_starts[bead + 1]):
            sums[units[at]] = 0
    return found
