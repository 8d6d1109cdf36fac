"""fast_align's prior: position i of n is picked by j of m as exp(-tension × |i/n - j/m|)."""

import math

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel

_STEPS, _STEP_SIZE = 8, 20.0
_LOWEST_TENSION, _HIGHEST_TENSION = 0.1, 14.0


@kernel
def fill_prior(prior: Floats, tension: float) -> None:
    """The unnormalised prior of every cell, with one exponential for each side."""
    rows, columns = prior.shape
    rising, falling = np.empty(columns), np.empty(columns)
    step, power = math.exp(tension / columns), 1.0
    for j in range(columns):
        power *= step
        rising[j], falling[j] = power, 1 / power
    step, power = math.exp(tension / rows), 1.0
    for i in range(rows):
        power *= step
        inverse = 1 / power
        for j in range(columns):
            prior[i, j] = min(rising[j] * inverse, falling[j] * power)


@kernel
def expected_distance(picked: int, picking: int, tension: float) -> float:
    """The prior's mean distance from the diagonal, summed over the `picking` tokens."""
    # The positions on either side of the diagonal form geometric series.
    mass, moment = np.zeros(picked + 1), np.zeros(picked + 1)
    ratio, power = math.exp(-tension / picked), 1.0
    for terms in range(picked):
        mass[terms + 1] = mass[terms] + power
        moment[terms + 1] = moment[terms] + power * terms / picked
        power *= ratio
    total = 0.0
    for j in range(1, picking + 1):
        below = j * picked // picking
        gap = j / picking - below / picked
        normaliser = distance = 0.0
        for terms, nearest in ((below, gap), (picked - below, 1 / picked - gap)):
            scale = math.exp(-tension * nearest)
            normaliser += scale * mass[terms]
            distance += scale * (nearest * mass[terms] + moment[terms])
        total += distance / normaliser
    return total


@kernel
def fit_tension(tension: float, distance: float, picked: Ints, picking: Ints, pairs: Ints) -> float:
    """Step toward the tension that expects `distance`, given how many pairs have each size."""
    tokens = (picking * pairs).sum()
    for _ in range(_STEPS):
        expected = 0.0
        for size in range(len(pairs)):
            expected += pairs[size] * expected_distance(picked[size], picking[size], tension)
        tension += _STEP_SIZE * (expected - distance) / tokens
        tension = min(max(tension, _LOWEST_TENSION), _HIGHEST_TENSION)
    return tension
