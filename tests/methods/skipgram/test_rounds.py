import numpy as np
import pytest

from isogloss.methods import interleave
from isogloss.methods.skipgram.blocks import batch_of
from isogloss.methods.skipgram.rounds import Changes, Merger, train_apart
from isogloss.methods.skipgram.sampling import Sampler
from isogloss.methods.skipgram.simd import host_width, lanes_of
from isogloss.methods.skipgram.trainer import skip_gram_update
from isogloss.methods.skipgram.update import Step, Tables
from tests.toy import sampled, vocabulary


def test_training_apart_gives_the_changes_of_training_in_place():
    random, words = np.random.default_rng(0), [str(number) for number in range(100)]
    sampler = Sampler({lang: vocabulary(lang, words) for lang in ("en", "zh")}, 0)
    (texts,) = interleave.contexts(sampled([[5, 9, 5], [40]], [[130, 101], [199, 101]]))
    batches, step = [batch_of(texts, sampler, random)], Step(lanes_of(host_width()), 2, 5, 0.05)
    start = random.normal(0, 0.3, (2, 200, 16)).astype(np.float32)
    in_place, apart = start.copy(), start.copy()

    skip_gram_update(batches, Tables(*in_place), step)
    changes, _ = train_apart(batches, Tables(*apart), lambda *own: skip_gram_update(*own, step))

    np.testing.assert_array_equal(apart, start)
    for table, (rows, deltas) in zip(apart, changes, strict=True):
        table[rows] += deltas
    np.testing.assert_allclose(apart, in_place, atol=1e-6)


@pytest.mark.parametrize(
    ("deltas", "merged"),
    [([[3, 4]], [3, 4]), ([[2, 0], [0, 1]], [2, 1]), ([[1, 0], [-1, 0]], [0, 0])],
)
def test_changes_that_do_not_repeat_each_other_are_summed(deltas, merged):
    assert merge(deltas) == merged


def test_changes_that_repeat_each_other_count_once():
    assert merge([[2, 1]] * 8) == [2, 1]


def merge(deltas):
    table = np.zeros((3, 2), np.float32)
    merger = Merger(table)
    for delta in deltas:
        merger.add(Changes(np.array([1]), np.array([delta], np.float32)))
    merger.apply()
    merger.apply()
    assert not table[[0, 2]].any()
    return table[1].tolist()
