"""Finds many integers at once among known ones, several times as fast as a binary search."""

import numpy as np

from isogloss.core.arrays import Ints

_EMPTY, _SHARED = -1, -2
_SLOTS_FOR_A_KEY = 4
"""At least. So many make it rare that two keys share one."""
# 2⁶⁴ divided by the golden ratio: the top bits of its multiples are evenly spread.
_SPREADER = np.uint64(0x9E3779B97F4A7C15)


def places_in(known: Ints, keys: Ints) -> Ints:
    """Find each key in the sorted `known`; -1 if it is not there."""
    if not len(known):
        return np.full(len(keys), -1)
    places = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    return np.where(known[places] == keys, places, -1)


class KeyTable:
    """A hash table of sorted, distinct 64-bit `keys`. Those that share a slot are searched for."""

    def __init__(self, keys: Ints) -> None:
        self.keys, self._bits = keys, (_SLOTS_FOR_A_KEY * len(keys) + 1).bit_length()
        slots, numbers = self._slots(keys), np.arange(len(keys), dtype=np.int32)
        self._places = np.full(1 << self._bits, _EMPTY, np.int32)
        self._places[slots] = numbers
        self._places[slots[self._places[slots] != numbers]] = _SHARED

    def find(self, keys: Ints) -> tuple[Ints, Ints]:
        """Tell which of some keys are known, and the place of each of those."""
        places = self._places.take(self._slots(keys))
        which = np.flatnonzero(places != _EMPTY)
        places, keys = places[which].astype(np.int64), keys[which]
        shared = np.flatnonzero(places == _SHARED)
        places[shared] = np.searchsorted(self.keys, keys[shared])
        found = np.flatnonzero(self.keys.take(places, mode="clip") == keys)
        return which[found], places[found]

    def _slots(self, keys: Ints) -> Ints:
        slots = keys.view(np.uint64) * _SPREADER
        slots >>= np.uint64(64 - self._bits)
        return slots.view(np.int64)
