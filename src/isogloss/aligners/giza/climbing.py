"""Hill-climbing under IBM Model 3 or 4, by moving one token or swapping two."""

from typing import NamedTuple

import numpy as np

from isogloss.aligners.giza.cepts import NONE, change, distortion, disturbed
from isogloss.core.arrays import Array, Floats
from isogloss.core.jit import int64, leaf_kernel

FERTILITIES = 10
INSERTION = 0.001
"""p1, the chance that a token is followed by one from null. If learnt, it grows far too large."""

# What the models rule out is only made very unlikely, so that a climb can start from anywhere.
_RULED_OUT = 1e-20
_LEAST_RISE = 1.00001
"""A step must gain this much, or rounding could make a climb go round for ever."""

NEIGHBOUR = np.dtype(
    [("token", "i8"), ("cept", "i8"), ("swapped", "i8"), ("ratio", "f8")], align=True
)
"""The arguments of a `change`, and what it multiplies the alignment's probability by."""


class FertilityTables(NamedTuple):
    """One direction's probabilities, or counts, other than those of translation."""

    fertility: Floats
    """By word and number of tokens."""
    absolute: Floats
    """Model 3's distortion, by sentence length less one, cept and token."""
    relative: Floats
    """Model 4's distortion; see `distortion`."""


@leaf_kernel
def _growth(
    cepts: Array, i: int, size: int, length: int, tables: FertilityTables, model: int
) -> float:
    """The factor by which cept i's growing from `size` tokens changes the probability."""
    if i == len(cepts) - 1:
        free = length - 2 * size
        if free < 2:
            return _RULED_OUT
        odds = INSERTION / (1 - INSERTION) ** 2
        return odds * free * (free - 1) / ((length - size) * (size + 1))
    if size + 1 >= FERTILITIES:
        return _RULED_OUT
    word = cepts[i].word
    ratio = np.float64(tables.fertility[word, size + 1]) / tables.fertility[word, size]
    return ratio * (size + 1) if model == 3 else ratio


@leaf_kernel
def _refresh(cepts: Array, tokens: Array, i: int, tables: FertilityTables, model: int) -> None:
    cept, length = cepts[i], len(tokens)
    cept.growth = _growth(cepts, i, cept.fertility, length, tables, model)
    cept.shrinkage = 1 / _growth(cepts, i, max(cept.fertility - 1, 0), length, tables, model)
    if model == 4:
        cept.distortion = distortion(cepts, tokens, i, tables.relative)


@leaf_kernel
def _distortion_ratio(
    cepts: Array, tokens: Array, j: int, i: int, swapped: int, relative: Floats
) -> float:
    old = change(cepts, tokens, j, i, swapped)
    ratio = 1.0
    for cept in disturbed(cepts, old, i):
        if cept != NONE:
            ratio *= distortion(cepts, tokens, cept, relative) / cepts[cept].distortion
    change(cepts, tokens, j, old, swapped)
    return ratio


@leaf_kernel
def _list_neighbours(
    cepts: Array, tokens: Array, j: int, weights: Floats, cutoff: float, neighbours: Array
) -> int:
    """Write token j's moves and swaps, without Model 4's distortion; return how many."""
    current, found = tokens[j].cept, 0
    inverse, shrinkage = tokens[j].inverse, cepts[current].shrinkage
    for i in range(len(cepts)):
        gain = weights[j, i] * inverse
        ratio = gain * cepts[i].growth * shrinkage
        if ratio > cutoff and i != current:
            move = neighbours[found]
            move.token, move.cept, move.swapped, move.ratio = j, i, NONE, ratio
            found += 1
        # A swap is listed by the token that gains more from it, which rules out most cepts.
        if gain * gain > cutoff and i != current:
            other = cepts[i].head
            while other != NONE:
                other_gain = weights[other, current] * tokens[other].inverse
                if gain * other_gain > cutoff and (gain, j) > (other_gain, other):
                    swap = neighbours[found]
                    swap.token, swap.cept, swap.swapped = j, i, other
                    swap.ratio = gain * other_gain
                    found += 1
                other = tokens[other].next
    return found


@leaf_kernel
def climb(
    cepts: Array,
    tokens: Array,
    weights: Floats,
    tables: FertilityTables,
    model: int,
    cutoff: float,
    neighbours: Array,
) -> int:
    """Improve the alignment until no neighbour beats it; write its neighbours and return how many.

    `weights[j, i]` holds the factors that depend on one link alone. Neighbours whose ratio is
    below `cutoff` before Model 4's costly distortion are passed over.
    """
    for i in range(len(cepts)):
        _refresh(cepts, tokens, i, tables, model)
    for j in range(len(tokens)):
        tokens[j].inverse = 1.0 / weights[j, tokens[j].cept]

    # Tokens take turns, until all in a row have found nothing better.
    j = found = settled = int64(0)
    while settled < len(tokens):
        first = found
        found += _list_neighbours(cepts, tokens, j, weights, cutoff, neighbours[first:])
        best, best_ratio = NONE, _LEAST_RISE
        for number in range(first, found):
            step = neighbours[number]
            if model == 4:
                step.ratio *= _distortion_ratio(
                    cepts, tokens, j, step.cept, step.swapped, tables.relative
                )
            if step.ratio > best_ratio:
                best, best_ratio = number, step.ratio
        settled += 1
        if best != NONE:
            step = neighbours[best]
            old = change(cepts, tokens, j, step.cept, step.swapped)
            for i in disturbed(cepts, old, step.cept):
                if i != NONE:
                    _refresh(cepts, tokens, i, tables, model)
            tokens[j].inverse = 1.0 / weights[j, step.cept]
            if step.swapped != NONE:
                tokens[step.swapped].inverse = 1.0 / weights[step.swapped, old]
            found = settled = 0
        j = j + 1 if j + 1 < len(tokens) else 0
    return found
