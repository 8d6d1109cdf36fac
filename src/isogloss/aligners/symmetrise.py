"""Combines the links of the two directions, as fast_align's atools does."""

import numpy as np

from isogloss.aligners.links import Links
from isogloss.core.arrays import Bools, Ints, owners_of, starts_of
from isogloss.core.jit import kernel

# No link has three free ends, so grow-diag adds nothing in the final sweep.
_FREE_ENDS_IN_FINAL_SWEEP = {"grow-diag": 3, "grow-diag-final": 1, "grow-diag-final-and": 2}


def symmetrise(forward: Links, reverse: Links, direction: str) -> Links:
    """Combine the links. Each gets the mean of both directions' probabilities, or half of one."""
    if direction in ("forward", "reverse"):
        return forward if direction == "forward" else reverse
    union, in_forward, in_reverse = _union(forward, reverse)
    if direction == "union":
        return union
    kept = in_forward & in_reverse
    if direction != "intersect":
        _grow(union, in_forward, in_reverse, _FREE_ENDS_IN_FINAL_SWEEP[direction], kept)
    return union.kept(kept)


def _union(forward: Links, reverse: Links) -> tuple[Links, Bools, Bools]:
    pairs = np.concatenate([owners_of(forward.starts), owners_of(reverse.starts)])
    first = np.concatenate([forward.first, reverse.first])
    second = np.concatenate([forward.second, reverse.second])
    probabilities = np.concatenate([forward.probabilities, reverse.probabilities])
    shape = (forward.pair_count, first.max(initial=0) + 1, second.max(initial=0) + 1)
    codes = np.ravel_multi_index((pairs, first, second), shape)
    _, chosen, place = np.unique(codes, return_index=True, return_inverse=True)
    starts = starts_of(np.bincount(pairs[chosen], minlength=forward.pair_count))
    mean = (np.bincount(place, probabilities) / 2).astype(np.float32)
    in_forward, in_reverse = np.zeros((2, len(chosen)), bool)
    in_forward[place[: len(forward.first)]] = in_reverse[place[len(forward.first) :]] = True
    return Links(starts, first[chosen], second[chosen], mean), in_forward, in_reverse


@kernel
def _grow(union: Links, in_forward: Bools, in_reverse: Bools, final_ends: int, kept: Bools) -> None:
    for pair in range(len(union.starts) - 1):
        span = slice(union.starts[pair], union.starts[pair + 1])
        if span.stop > span.start:
            first, second = union.first[span], union.second[span]
            _grow_pair(first, second, in_forward[span], in_reverse[span], final_ends, kept[span])


@kernel
def _grow_pair(
    first: Ints, second: Ints, in_forward: Bools, in_reverse: Bools, final_ends: int, kept: Bools
) -> None:
    first_free, second_free = np.ones(first.max() + 1, np.int8), np.ones(second.max() + 1, np.int8)
    for link in range(len(kept)):
        if kept[link]:
            first_free[first[link]] = second_free[second[link]] = 0

    growing = True
    while growing:
        growing = False
        for link in range(len(kept)):
            free_ends = first_free[first[link]] + second_free[second[link]]
            if free_ends and _touches_kept(first, second, kept, link):
                kept[link] = growing = True
                first_free[first[link]] = second_free[second[link]] = 0

    for candidates in (in_forward, in_reverse):
        for link in range(len(kept)):
            free_ends = first_free[first[link]] + second_free[second[link]]
            if candidates[link] and free_ends >= final_ends:
                kept[link] = True
                first_free[first[link]] = second_free[second[link]] = 0


@kernel
def _touches_kept(first: Ints, second: Ints, kept: Bools, link: int) -> bool:
    for step in (-1, 1):
        other = link + step
        while 0 <= other < len(kept) and abs(first[other] - first[link]) <= 1:
            if kept[other] and abs(second[other] - second[link]) <= 1:
                return True
            other += step
    return False
