"""Subtitles may be shifted, or made for another frame rate."""

import numpy as np

from isogloss.core.arrays import Floats

_SPEEDS = 1, 25 / 23.976, 23.976 / 25, 24 / 23.976, 23.976 / 24
_LONGEST_SHIFT, _STEP, _SAMPLE = 120, 0.5, 500


def on_one_clock(first: Floats, second: Floats) -> Floats:
    """A document's times, moved to where most of its starts meet those of the `first`."""
    if not (np.isfinite(first).all() and np.isfinite(second).all()):
        return second
    starts, trials = first[:: len(first) // _SAMPLE + 1, :1], []
    for speed in _SPEEDS:
        shifts = (starts - speed * second[:, 0]).ravel()
        shifts = np.sort(shifts[abs(shifts) < _LONGEST_SHIFT])
        near = np.searchsorted(shifts, shifts + _STEP) - np.searchsorted(shifts, shifts - _STEP)
        # Of equally good shifts, the least.
        merits = near - abs(shifts) / (2 * _LONGEST_SHIFT)
        trials += [(merits[at], speed * second + shifts[at]) for at in np.argsort(merits)[-1:]]
    return max(trials, key=lambda trial: trial[0], default=(0, second))[1]
