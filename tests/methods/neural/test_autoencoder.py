import numpy as np
import pytest
from scipy.special import expit

from isogloss.methods.neural.autoencoder import WordSets, gradients

BAGS, DIM = 5, 3


def plain_loss(tables, code_bias, sides, cross_weight):
    rows = [table[bags.words] for table, bags in zip(tables, sides, strict=True)]
    codes = [expit(sides[side].present @ rows[side][:, :-1] + code_bias) for side in (0, 1)]
    total = 0
    for code in codes:
        for weights, bags in zip(rows, sides, strict=True):
            chances = expit(code @ weights[:, :-1].T + weights[:, -1])
            right = np.where(bags.present, chances, 1 - chances)
            total -= (bags.weights * np.log(right)).sum() / BAGS
    correlations = [np.corrcoef(codes[0][:, unit], codes[1][:, unit])[0, 1] for unit in range(DIM)]
    return total - cross_weight * sum(correlations)


def random_model(random):
    tables = [random.normal(size=(words, DIM + 1)) for words in (8, 6)]
    return tables, random.normal(size=(1, DIM))


def random_bags(random, words, size):
    present = random.integers(2, size=(size, len(words))).astype(float)
    return WordSets(np.array(words), present, random.uniform(1, 3, len(words)))


@pytest.mark.parametrize("cross_weight", [0, 4])
def test_gradients_match_finite_differences(assert_gradient, cross_weight):
    random = np.random.default_rng(0)
    tables, code_bias = random_model(random)
    sides = [random_bags(random, words, BAGS) for words in ([0, 2, 3, 6, 7], [1, 2, 4, 5])]
    by_tables, by_bias = gradients(tables, code_bias, sides, cross_weight)

    for gradient, weights in zip([*by_tables, by_bias], [*tables, code_bias], strict=True):
        assert_gradient(
            gradient, weights, lambda: plain_loss(tables, code_bias, sides, cross_weight)
        )


def test_a_batch_of_one_has_no_correlation_to_raise():
    random = np.random.default_rng(1)
    tables, code_bias = random_model(random)
    sides = [random_bags(random, [0, 1, 2, 3], 1) for _ in tables]
    with_term, without = (gradients(tables, code_bias, sides, weight)[1] for weight in (4, 0))
    np.testing.assert_array_equal(with_term.values, without.values)
