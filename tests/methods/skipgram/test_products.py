import numba
import numpy as np
import pytest
from scipy.special import expit

from isogloss.core import simd
from isogloss.core.arrays import aligned_zeros
from isogloss.methods.skipgram import operands
from isogloss.methods.skipgram.gradient import sigmoid
from isogloss.methods.skipgram.operands import FLOATS, PAIRS, gather_across, gather_along
from isogloss.methods.skipgram.products import multiply
from isogloss.methods.skipgram.rows import workspace

pytestmark = pytest.mark.slow


@simd.routine
def _product(emit, left, right, numbers, packed_left, packed_right, out):
    one, terms = emit.number(1), right.shape[0]
    gather_along(emit, left, numbers[: out.shape[0]], one, packed_left)
    gather_across(emit, right, numbers[:terms], one, packed_right)
    multiply(emit, packed_left, packed_right, terms, one, out, left, numbers[:1])


@numba.njit
def product(lanes, left, right, numbers, packed_left, packed_right, out):
    _product(lanes, left, right, numbers, packed_left, packed_right, out)


def whole_numbers(rows, columns, random):
    matrix = workspace(rows, columns)[:rows]
    matrix[:, :columns] = random.integers(-500, 500, (rows, columns))
    return matrix


@pytest.mark.parametrize("kind", [FLOATS, PAIRS])
@pytest.mark.parametrize("width", simd.WIDTHS)
def test_products_match_numpy_at_every_edge_of_a_tile(width, kind):
    random, lanes = np.random.default_rng(width), simd.lanes_of(width)
    for rows in range(1, 16):
        for columns in range(width, 10 * width, width):
            terms = int(random.integers(1, 40))
            left, right = whole_numbers(rows, terms, random), whole_numbers(terms, columns, random)
            packed = [workspace(*matrix.shape, kind) for matrix in (left, right)]
            guarded = np.full((rows + 2, columns), 7, "f")

            product(lanes, left, right, np.arange(40), *packed, guarded[:rows])

            assert (guarded[:rows] == left[:, :terms].astype(int) @ right[:, :columns]).all()
            assert (guarded[rows + rows % 2 :] == 7).all()


def test_numbers_too_large_for_16_bits_are_clipped():
    left, right = workspace(2, 1)[:2], workspace(1, 8)[:1]
    left[:, 0], right[0] = (1e6, -1e6), 1
    packed = [workspace(*matrix.shape, PAIRS) for matrix in (left, right)]
    out = np.zeros((2, 8), "f")
    product(simd.lanes_of(8), left, right, np.arange(2), *packed, out)
    assert out[:, 0].tolist() == [32767, -32768]


def test_sigmoid_is_close_everywhere():
    @simd.routine
    def in_place(emit, values):
        with emit.loop(0, values.shape[0], emit.width) as at:
            emit.store(sigmoid(emit, emit.load(values.address(at))), values.address(at))

    scores = np.linspace(-40, 40, 800, dtype=np.float32)
    found = scores.copy()
    numba.njit(lambda lanes, values: in_place(lanes, values))(simd.lanes_of(8), found)
    np.testing.assert_allclose(found, expit(scores), atol=1e-5)


@pytest.mark.parametrize(
    ("features", "width"),
    [("+avx2,+avx512f,+fma", 16), ("+avx2,-avx512f,+fma", 8), ("+neon", 4), ("", 4)],
)
def test_width_follows_the_cpu(monkeypatch, features, width):
    monkeypatch.setattr(simd.config, "CPU_FEATURES", features)
    assert simd.host_width() == width


def test_tables_start_on_a_cache_line():
    assert {aligned_zeros(rows, 16).ctypes.data % 64 for rows in range(1, 30)} == {0}


@pytest.mark.parametrize(
    ("features", "dim", "kind"),
    [
        ("+avx2", 300, PAIRS),
        ("+avx2,+avx512f,+avx512bw", 300, PAIRS),
        ("+avx2,+avx512f", 300, FLOATS),
        ("+neon", 300, FLOATS),
        ("+avx2", 2, FLOATS),
        ("+avx2", 5000, FLOATS),
    ],
)
def test_integers_are_used_only_where_they_are_faster_and_fit(monkeypatch, features, dim, kind):
    monkeypatch.setattr(simd.config, "CPU_FEATURES", features)
    assert operands.host_operands(dim) == kind
