"""Products of small float32 matrices, a tile of LANES columns at a time.

Unlike with BLAS, a column's result does not depend on which other columns are multiplied with it.
"""

import numpy as np

from isogloss.aligners.lanes import LANES, Vector, filled, if_above, load, load_one, store, total
from isogloss.core.arrays import Floats, tiled_zeros
from isogloss.core.jit import leaf_kernel

DEPTH = 4
"""Separate sums, so that no multiply-add waits for the one before it."""


@leaf_kernel
def dot(left: Floats, row: int, right: Floats, right_row: int, start: int, stop: int) -> float:
    """Multiply two rows, over the tiles from `start` to `stop`."""
    products = filled(0.0)
    for tile in range(start, stop, LANES):
        products += load(left, row, tile) * load(right, right_row, tile)
    return total(products)


@leaf_kernel
def row_product(left: Floats, row: int, right: Floats, start: int, stop: int, tile: int) -> Vector:
    """Give a tile of `left[row, start:stop] @ right[start:stop]`, in whole steps of DEPTH."""
    first = second = third = fourth = filled(0.0)
    for i in range(start, stop, DEPTH):
        first += load_one(left, row, i) * load(right, i, tile)
        second += load_one(left, row, i + 1) * load(right, i + 1, tile)
        third += load_one(left, row, i + 2) * load(right, i + 2, tile)
        fourth += load_one(left, row, i + 3) * load(right, i + 3, tile)
    return (first + second) + (third + fourth)


@leaf_kernel
def block_product(
    left: Floats, column: int, right: Floats, stop: int, tile: int
) -> tuple[Vector, Vector, Vector, Vector]:
    """Give a tile of `left[:stop, column : column + DEPTH].T @ right[:stop]`."""
    first = second = third = fourth = filled(0.0)
    for i in range(stop):
        vector = load(right, i, tile)
        first += load_one(left, i, column) * vector
        second += load_one(left, i, column + 1) * vector
        third += load_one(left, i, column + 2) * vector
        fourth += load_one(left, i, column + 3) * vector
    return first, second, third, fourth


def perceptron(layers: list[Floats], inputs: Floats) -> Floats:
    """Pass each column through layers whose first rows are biases, with ReLUs between them."""
    count = inputs.shape[1]
    values = tiled_zeros(*inputs.shape)
    values[:, :count] = inputs
    for layer in layers:
        units = layer.shape[1]
        padded = tiled_zeros(len(layer), units)
        padded[:, :units] = layer
        below, values = values, tiled_zeros(units + DEPTH, count)
        _apply_layer(padded, below, units, -np.inf if layer is layers[-1] else 0.0, values)
    return values[:units, :count]


@leaf_kernel
def _apply_layer(layer: Floats, inputs: Floats, units: int, least: float, outputs: Floats) -> None:
    weights = layer[1:]
    for tile in range(0, inputs.shape[1], LANES):
        for start in range(0, units, DEPTH):
            unit = start
            for sums in block_product(weights, start, inputs, len(weights), tile):
                store(outputs, unit, tile, if_above(sums + load_one(layer, 0, unit), least, least))
                unit += 1
