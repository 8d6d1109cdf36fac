import numpy as np
import pytest

from isogloss.aligners.jumps import END, START, Grids, Jumps, _transitions, best_paths, expect_paths
from isogloss.aligners.trellis import forward_backward, viterbi

REACH = 2


@pytest.mark.parametrize("transposed", [False, True])
def test_a_shard_is_its_pairs_under_the_jump_table(transposed):
    random, steps, n = np.random.default_rng(0), 5, 7
    emissions, null = random.random((steps, n), np.float32), random.random(steps, np.float32)
    weights = random.random((3 + 2, 2 * REACH + 1), np.float32)
    classes = random.integers(3, size=n, dtype=np.int32)

    rows = np.column_stack([np.tile(np.append(classes, START), (n, 1)).T, np.full(n + 1, END)])
    distances = np.arange(n + 1) - np.append(np.arange(n), -1)[:, None]
    columns = REACH + distances.clip(-REACH, REACH)
    transitions = weights[rows, columns]
    for row, shared in zip(transitions[:, :n], columns[:, :n], strict=True):
        row /= np.bincount(shared)[shared]
        row[:] = 0.7 * (0.9 * row / row.sum() + 0.1 / n)
    linked, unlinked, moved, log_weight = forward_backward(emissions, null * 0.3, transitions, 0)
    counts = np.zeros(weights.shape)
    np.add.at(counts, (rows, columns), moved)

    grids = Grids(*(np.array([0, 0, size]) for size in (steps, n, steps * n)), transposed)
    order = "F" if transposed else "C"
    model = grids, emissions.ravel(order), null, classes, Jumps(weights, 0.3, 0.1, True)
    expected = linked.ravel(order), unlinked, counts, [0, log_weight]
    for found, wanted in zip(expect_paths(*model), expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-5)
    assert best_paths(*model).tolist() == viterbi(emissions, null * 0.3, transitions).tolist()


@pytest.mark.parametrize("reach", [1, 12])
def test_a_long_pair_gets_the_same_answers_from_the_band_of_its_moves(reach):
    random, steps, n = np.random.default_rng(0), 40, 230
    jumps = Jumps(random.random((5, 2 * reach + 1), np.float32), 0.3, 0.1, True)
    model = random.random((steps, n), np.float32) ** 8, random.random(steps, np.float32)
    transitions = _transitions(random.integers(3, size=n).astype(np.int32), jumps)
    dense, banded = (forward_backward(*model, transitions, band) for band in (0, reach))
    assert not np.array_equal(dense[2], banded[2])
    distances = np.clip(np.arange(n) - np.append(np.arange(n), -1)[:, None], -reach, reach)
    for part in (0, 1, 3):
        np.testing.assert_allclose(banded[part], dense[part], rtol=1e-3, atol=1e-7)
    for distance in range(-reach, reach + 1):
        sums = [(got[2][:, :n] * (distances == distance)).sum(axis=1) for got in (banded, dense)]
        np.testing.assert_allclose(*sums, rtol=1e-3, atol=1e-7)
