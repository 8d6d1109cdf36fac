from itertools import pairwise, product

import numpy as np
import pytest

from isogloss.aligners import trellis as hmm

SIZES = [(1, 1), (1, 4), (5, 1), (4, 3), (3, 15), (3, 16), (2, 37)]
NO_BAND = 1024


def random_model(steps, positions):
    random = np.random.default_rng(steps * 100 + positions)
    shapes = (steps, positions), steps, (positions + 1, positions + 1)
    return [(random.random(shape) ** 3 + 1e-3).astype(np.float32) for shape in shapes]


def trellis_of(emissions, null, transitions):
    """The last row of `transitions` is the start, and the last column is the end."""
    (steps, n), moves = emissions.shape, np.roll(transitions, 1, axis=(0, 1))
    trellis = hmm.empty_trellis(steps + 3, n + 20)
    for array in trellis:
        array[:] = 7
    trellis.arrivals[:steps, 1 : n + 1], trellis.stays[:steps] = emissions, null
    trellis.transitions[: n + 1, : n + 1], trellis.transposed[: n + 1, : n + 1] = moves, moves.T
    trellis.rows[hmm.ENDS, : n + 1] = moves[:, 0]
    trellis.rows[hmm.IS_POSITION] = 0
    trellis.rows[hmm.IS_POSITION, 1 : n + 1] = 1
    return trellis


def forward_backward(emissions, null, transitions):
    trellis, (steps, n) = trellis_of(emissions, null, transitions), emissions.shape
    arguments = trellis, steps, n, NO_BAND
    log_weight = hmm.forward(*arguments) + hmm.backward(*arguments)
    hmm.expect_moves(*arguments)
    moves = np.column_stack(
        [trellis.rows[hmm.ENDS, : n + 1], trellis.transitions[: n + 1, 1 : n + 1]]
    )
    counts = np.roll(moves, -1, axis=(0, 1))
    return trellis.linked[:steps, 1 : n + 1], trellis.stays[:steps], counts, log_weight


def every_path(emissions, null, transitions):
    steps, edge = emissions.shape
    for picks in product(range(-1, edge), repeat=steps):
        visited = [edge, *(i for i in picks if i >= 0), edge]
        taken = list(pairwise(visited))
        factors = [emissions[j, i] if i >= 0 else null[j] for j, i in enumerate(picks)]
        yield picks, taken, np.prod(factors + [transitions[move] for move in taken], dtype=float)


@pytest.mark.parametrize("size", SIZES)
def test_posteriors_match_enumeration(size):
    model = random_model(*size)
    picked, moved, total = np.zeros((size[0], size[1] + 1)), np.zeros(model[2].shape), 0
    for picks, taken, weight in every_path(*model):
        picked[range(size[0]), picks] += weight
        np.add.at(moved, tuple(zip(*taken, strict=True)), weight)
        total += weight
    linked, unlinked, counts, log_weight = forward_backward(*model)
    np.testing.assert_allclose(np.column_stack([linked, unlinked]), picked / total, atol=1e-5)
    np.testing.assert_allclose(counts, moved / total, atol=1e-5)
    assert log_weight == pytest.approx(np.log(total), abs=1e-4)


@pytest.mark.parametrize("size", SIZES)
def test_viterbi_finds_the_heaviest_path(size):
    model = random_model(*size)
    model[2][:, -1] = 1
    heaviest = max(every_path(*model), key=lambda path: path[2])[0]
    assert tuple(hmm.viterbi(trellis_of(*model), *size) - 1) == heaviest


def test_a_long_pair_of_tiny_weights_does_not_underflow():
    emissions, null, transitions = random_model(400, 300)
    linked, unlinked, _, log_weight = forward_backward(emissions * 1e-25, null * 1e-25, transitions)
    np.testing.assert_allclose(linked.sum(axis=1) + unlinked, 1, atol=1e-3)
    assert np.isfinite(log_weight)
