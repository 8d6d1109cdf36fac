import numpy as np
import pytest

from isogloss.methods import bilbowa, mono
from isogloss.methods.skipgram.blocks import positives_of
from tests.toy import sampled


@pytest.mark.parametrize("rate", [0.01, 1.0])
def test_each_token_moves_along_the_gap_between_the_means(rate):
    first, second = [[0, 1, 0], [2], []], [[3, 4], [4], [5]]
    pairs = sampled(first, second)
    sides = [positives_of(texts) for texts in mono.contexts(pairs)]
    table = pairs.random.normal(size=(6, 5)).astype(np.float32)
    expected = table.copy()
    for left, right in zip(first[:2], second[:2], strict=True):
        step = np.clip(rate * (expected[left].mean(0) - expected[right].mean(0)), -0.1, 0.1)
        np.subtract.at(expected, left, step)
        np.add.at(expected, right, step)

    bilbowa.draw_together(table, *sides, rate)

    np.testing.assert_allclose(table, expected, atol=1e-6)
