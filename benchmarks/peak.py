"""The most floating-point work that one core can do: independent multiply-adds in registers."""

import time

import numba
import numpy as np

from isogloss.core.simd import host_width, lanes_of, routine

CHAINS = 12
"""Independent sums, so that no multiply-add waits for the one before it."""
STEPS = 10_000_000


@routine
def _multiply_adds(emit, values, steps):
    factor = emit.load(values.address(0, 0))
    sums = [emit.accumulator() for _ in range(CHAINS)]
    for chain, variable in enumerate(sums):
        # Different starts keep the compiler from merging the chains.
        emit.accumulate(variable, factor, emit.load(values.address(chain, 0)))
    with emit.loop(0, steps):
        for variable in sums:
            emit.accumulate(variable, factor, factor)
    for chain, variable in enumerate(sums):
        emit.store(emit.builder.load(variable), values.address(chain, 0))


@numba.njit
def _burn(lanes, values, steps):
    _multiply_adds(lanes, values, steps)


def peak_gflops() -> float:
    width, seconds = host_width(), []
    for _ in range(10):
        started = time.perf_counter()
        _burn(lanes_of(width), np.ones((CHAINS, width), np.float32), STEPS)
        seconds.append(time.perf_counter() - started)
    return 2 * width * CHAINS * STEPS / min(seconds) / 1e9
