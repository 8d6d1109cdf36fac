import numpy as np
import pytest

from isogloss.aligners.jumps import END, START, Grids, Jumps, best_paths, expect_paths
from isogloss.aligners.trellis import viterbi
from isogloss.core.arrays import starts_of
from tests.aligners.test_trellis import forward_backward, trellis_of

# Long pairs come before short ones, which must not see what those left behind.
SIZES = [(5, 7), (40, 230), (0, 0), (3, 48), (70, 31), (9, 32), (1, 1), (20, 47)]


def spelt_out(classes, weights):
    """Give a sentence's transitions, and the place of each in the table of jumps."""
    n, reach = len(classes), weights.shape[1] // 2
    rows = np.column_stack([np.tile(np.append(classes, START), (n, 1)).T, np.full(n + 1, END)])
    distances = np.arange(n + 1) - np.append(np.arange(n), -1)[:, None]
    columns = reach + distances.clip(-reach, reach)
    transitions = weights[rows, columns]
    for row, shared in zip(transitions[:, :n], columns[:, :n], strict=True):
        row /= np.bincount(shared)[shared]
        row[:] = 0.7 * (0.9 * row / row.sum() + 0.1 / n)
    return transitions, (rows, columns)


@pytest.mark.parametrize("reach", [1, 12, 16, 17, 100])
@pytest.mark.parametrize("transposed", [False, True])
def test_a_shard_is_its_pairs_under_the_jump_table(transposed, reach):
    random, order = np.random.default_rng(0), "F" if transposed else "C"
    weights = random.random((3 + 2, 2 * reach + 1), np.float32)
    steps, lengths = np.transpose(SIZES)
    grids = Grids(*map(starts_of, (steps, lengths, steps * lengths)), transposed)
    cells = random.random(steps @ lengths, np.float32) ** 8
    null = random.random(steps.sum(), np.float32)
    classes = random.integers(3, size=lengths.sum(), dtype=np.int32)
    model = grids, cells, null, classes, Jumps(weights, 0.3, 0.1, True)
    found, picks, counts = expect_paths(*model), best_paths(*model), np.zeros(weights.shape)

    for pair in np.flatnonzero(steps):
        target, source, grid = (slice(*starts[pair : pair + 2]) for starts in grids[:3])
        transitions, places = spelt_out(classes[source], weights)
        dense = cells[grid].reshape(SIZES[pair], order=order), null[target] * 0.3, transitions
        linked, unlinked, moved, log_weight = forward_backward(*dense)
        np.add.at(counts, places, moved)
        np.testing.assert_allclose(found.cells[grid], linked.ravel(order), atol=1e-5)
        np.testing.assert_allclose(found.null[target], unlinked, atol=1e-5)
        assert found.log_likelihoods[pair] == pytest.approx(log_weight, abs=1e-4)
        assert (picks[target] + 1 == viterbi(trellis_of(*dense), *SIZES[pair])).all()
    np.testing.assert_allclose(found.jumps, counts, atol=1e-4)
