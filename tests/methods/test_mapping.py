import numpy as np
import pytest
from scipy.stats import ortho_group

from isogloss import IsoglossError
from isogloss.methods.mapping import cca, least_squares, procrustes

PAIRS = np.column_stack([np.arange(80)] * 2)


@pytest.fixture
def spaces():
    random = np.random.default_rng(0)
    first = random.normal(size=(100, 5))
    return first, first @ random.normal(size=(5, 5)) + random.normal(size=(100, 5))


def numerical_gradient(loss, shape):
    steps = 1e-4 * np.eye(np.prod(shape)).reshape(-1, *shape)
    return np.array([loss(step) - loss(-step) for step in steps]) / 2e-4


def test_least_squares_has_no_gradient_left(spaces):
    mapped, second = least_squares(*spaces, PAIRS)

    def gradient_at(vectors):
        def loss(change):
            return np.sum((vectors + spaces[0] @ change - second)[:80] ** 2)

        return np.abs(numerical_gradient(loss, (5, 5))).max()

    assert gradient_at(mapped) < 1e-5 * gradient_at(spaces[0])


def test_procrustes_has_no_gradient_left_among_rotations(spaces):
    mapped, second = procrustes(*spaces, PAIRS)

    def gradient_at(vectors):
        def loss(change):
            return np.sum((vectors + vectors @ (change - change.T) - second)[:80] ** 2)

        return np.abs(numerical_gradient(loss, (5, 5))).max()

    assert gradient_at(mapped) < 1e-5 * gradient_at(mapped[:, ::-1])
    np.testing.assert_allclose(np.linalg.norm(mapped, axis=1), 1, rtol=1e-5)


def test_procrustes_undoes_a_rotation_for_words_outside_the_dictionary(spaces):
    turned = spaces[0] @ ortho_group.rvs(5, random_state=1)
    np.testing.assert_allclose(*procrustes(spaces[0], turned, PAIRS[:10]), atol=1e-5)


def test_cca_reaches_the_textbook_correlations(spaces):
    unit = [side / np.linalg.norm(side, axis=1, keepdims=True) for side in spaces]
    c = np.cov(np.hstack(unit)[:80].T)
    product = np.linalg.solve(c[:5, :5], c[:5, 5:]) @ np.linalg.solve(c[5:, 5:], c[5:, :5])
    expected = np.sqrt(np.sort(np.linalg.eigvals(product).real)[::-1][:4])
    found = np.corrcoef(np.hstack(cca(*spaces, PAIRS))[:80].T)
    np.testing.assert_allclose(found[:4, 4:], np.diag(expected), atol=1e-5)
    np.testing.assert_allclose(found[:4, :4], np.eye(4), atol=1e-5)


def test_spaces_of_different_dimensions(spaces):
    first, second = spaces[0], spaces[1][:, :3]
    assert [side.shape[1] for side in least_squares(first, second, PAIRS)] == [3, 3]
    assert [side.shape[1] for side in cca(first, second, PAIRS)] == [2, 2]
    with pytest.raises(IsoglossError, match="cannot join 5 dimensions to 3"):
        procrustes(first, second, PAIRS)
