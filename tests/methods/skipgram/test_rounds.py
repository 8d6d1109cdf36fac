import numpy as np
import pytest

from isogloss.core.executor import ThreadExecutor
from isogloss.core.simd import host_width, lanes_of
from isogloss.methods import interleave, mono
from isogloss.methods.skipgram.cbow import cbow_update
from isogloss.methods.skipgram.rounds import OVERSHOOT, Copies, Rounds, assignment_of
from isogloss.methods.skipgram.sampling import Sampler
from isogloss.methods.skipgram.trainer import skip_gram_update
from isogloss.methods.skipgram.update import Step, Tables
from tests.toy import noise_of, sampled, vocabulary


@pytest.mark.parametrize(
    ("method", "update"), [(interleave, skip_gram_update), (mono, cbow_update)]
)
def test_a_round_of_one_shard_is_training_in_place(method, update):
    random, words = np.random.default_rng(0), [str(number) for number in range(100)]
    sampler = Sampler({lang: vocabulary(lang, words) for lang in ("en", "zh")}, 0)
    texts, *_ = method.contexts(sampled([[5, 9, 5], [40]], [[130, 101], [199, 101]]))
    lessons = [noise_of(texts, sampler, 2, 16).lesson(texts, random)]
    step = Step(lanes_of(host_width()), 2, 5, 0.05)
    start = random.normal(0, 0.3, (2, 200, 16)).astype(np.float32)
    in_place, apart = start.copy(), start.copy()

    update(lessons, Tables(*in_place), step)
    rounds = Rounds(Tables(*apart), update, ThreadExecutor(1))
    rounds.train([assignment_of(lessons, step, 200)])

    assert np.abs(in_place - start).max() > 0.01
    np.testing.assert_allclose(apart, in_place, atol=1e-6)


@pytest.mark.parametrize(
    ("deltas", "merged"),
    [([[3, 4]], [3, 4]), ([[2, 0], [0, 1]], [2, 1]), ([[1, 0], [-1, 0]], [0, 0])],
)
def test_changes_that_do_not_repeat_each_other_are_summed(deltas, merged):
    assert merge(deltas) == merged


def test_changes_that_repeat_each_other_are_damped():
    assert merge([[2, 1]] * 8) == pytest.approx([2 * OVERSHOOT, OVERSHOOT])


def merge(deltas):
    table = np.ones((3, 2), np.float32)
    copies = Copies(table)
    copies.lay_out([1] * len(deltas))
    for shard, delta in enumerate(deltas):
        copies.fill(shard, np.array([1]), 1)[:] += delta
    copies.merge(0)
    assert (table[[0, 2]] == 1).all()
    return (table[1] - 1).tolist()
