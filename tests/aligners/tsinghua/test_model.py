import numpy as np
import pytest

from isogloss.aligners.tsinghua import model
from isogloss.aligners.tsinghua.features import CROSSINGS, INITIAL_WEIGHTS, MONOTONE, TRANSLATION

pytestmark = pytest.mark.slow


def translated_in_order(order):
    """Scores of a pair whose word i translates word `order[i]` and no other."""
    translation = np.full((len(order), len(order)), -20, np.float32)
    translation[range(len(order)), order] = -1
    return translation, np.full(2 * len(order), -5, np.float32)


def test_shuffling_keeps_each_words_scores_together():
    null = np.arange(7, dtype=np.float32)
    translation = 10 * null[:3, None] + null[3:]
    noisy, noisy_null = model.shuffled((translation, null), np.random.default_rng(0))
    assert (noisy != translation).any()
    assert (noisy == 10 * noisy_null[:3, None] + noisy_null[3:]).all()


def test_weights_follow_the_word_order_of_the_real_pairs(run):
    def weights_for(order):
        pair, random = translated_in_order(order), np.random.default_rng(0)
        return model.learn_weights([(pair, model.shuffled(pair, random)) for _ in range(3)], run)

    straight, inverted = weights_for(np.arange(6)), weights_for(np.arange(6)[::-1])
    assert straight[CROSSINGS] < 0 < inverted[CROSSINGS]
    assert straight[MONOTONE] > inverted[MONOTONE]
    assert np.isclose(np.abs(straight).sum(), 1)


def test_a_misleading_pair_cannot_turn_the_model_against_translations(run):
    translation, null = better = translated_in_order(np.arange(4))
    assert model.learn_weights([((translation - 5, null), better)], run)[TRANSLATION] > 0


def test_with_nothing_to_tell_apart_the_initial_weights_stand(run):
    pair = translated_in_order(np.arange(4))
    expected = np.array(list(INITIAL_WEIGHTS.values())) / len(INITIAL_WEIGHTS)
    assert np.array_equal(model.learn_weights([(pair, pair)], run), expected)
