"""What cleaning must remember of each row, and an encoded corpus forgets."""

from array import array
from collections.abc import Iterable, Iterator

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.corpus.pairs import UNTRANSLATED, Origin, Row, Skipped
from isogloss.text.offsets import as_given


class Ledger:
    def __init__(self) -> None:
        self.skipped: dict[int, str] = {}
        """Why each row that holds no pair does not."""
        self.origins: dict[int, Origin] = {}
        """Those that matter to a rule."""
        self.units = array("q")
        """The number of each row's unit within its file."""
        self.have_keys = bytearray()
        self._digests = array("q")
        """Two for each row: 64-bit hashes of its sides' words, which serve this process only."""

    def note(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Pass the rows on, and note each."""
        for row in rows:
            origin, number = getattr(row, "origin", None), len(self.units)
            self.units.append((origin and origin.unit) or number + 1)
            key = (origin and origin.key) or ""
            self.have_keys.append(bool(key))
            if isinstance(row, Skipped):
                self.skipped[number] = row.reason
                self._digests.extend((0, 0))
            else:
                first, second = (tuple(as_given(side).split()) for side in row)
                # Units with different keys are never compared, since a program needs them all.
                self._digests.extend((hash((key, first)), hash(second)))
                if not (first and second):
                    self.skipped[number] = UNTRANSLATED
                if origin and (origin.flags or origin.other_source or origin.tags_differ):
                    self.origins[number] = origin
            yield row

    def originals(self) -> Ints:
        """Find the first row that has the same two texts as each."""
        digests = np.array(self._digests).reshape(-1, 2)
        return self._first_alike(digests, np.arange(len(digests)))

    def best_of_source(self, chances: Floats) -> Ints:
        """Find the likeliest row that has the same first side as each."""
        return self._first_alike(np.array(self._digests)[::2], np.argsort(-chances, kind="stable"))

    def _first_alike(self, digests: Ints, order: Ints) -> Ints:
        """Find the first row in `order` with each row's digests. A skipped row is like no other."""
        firsts, order = np.arange(len(digests)), order[~np.isin(order, list(self.skipped))]
        _, places, groups = np.unique(
            digests[order], return_index=True, return_inverse=True, axis=0
        )
        firsts[order] = order[places[groups.ravel()]]
        return firsts
