from collections import Counter

import numpy as np
import pytest

from isogloss.core.executor import ThreadExecutor
from isogloss.core.simd import host_width, lanes_of
from isogloss.corpus.encoded import Bitext
from isogloss.methods import interleave, mono
from isogloss.methods.settings import SkipGramSettings, TandemSettings
from isogloss.methods.skipgram import noise
from isogloss.methods.skipgram.cbow import cbow_update
from isogloss.methods.skipgram.changes import OVERSHOOT, Changes, Selection, merge
from isogloss.methods.skipgram.rounds import RowOwner
from isogloss.methods.skipgram.sampling import Sampler
from isogloss.methods.skipgram.schedule import Schedule, part_count
from isogloss.methods.skipgram.shard_passes import MassCount, Objective, TrainingShard
from isogloss.methods.skipgram.trainer import skip_gram_update
from isogloss.methods.skipgram.update import Step, Tables
from tests.toy import sentences, vocabulary

WORDS = 100


def random_text(pairs, words=WORDS):
    tokens = np.random.default_rng(0).integers(words, size=(2, pairs, 5))
    return Bitext(("en", "zh"), *(sentences(*side) for side in tokens))


def learner_of(text, method, update=skip_gram_update, words=WORDS, in_rounds=True, draw_tokens=1):
    names = list(map(str, range(words)))
    sampler = Sampler({lang: vocabulary(lang, names) for lang in text.langs}, 0)
    step = Step(lanes_of(host_width()), 2, 5, 0.05)
    objective = Objective(sampler, method.contexts, update, step, 16, draw_tokens, in_rounds)
    shard = TrainingShard(text, None, (1, 1, 1), 0.05)
    return ThreadExecutor(1).sum(MassCount, [shard], None, objective), shard


@pytest.mark.parametrize(
    ("method", "update", "draws"),
    [(interleave, skip_gram_update, 6), (interleave, skip_gram_update, 2), (mono, cbow_update, 6)],
)
def test_a_round_of_one_shard_is_training_in_place(method, update, draws, monkeypatch):
    monkeypatch.setattr(noise, "_FEWEST_DRAWS_IN_AN_EPOCH", draws)
    learner, shard = learner_of(random_text(6), method, update, draw_tokens=224)
    assert learner.draw_batches(shard)[0].negatives.draws.max() + 1 == draws
    start = np.random.default_rng(0).normal(0, 0.3, (2, 2 * WORDS, 16)).astype(np.float32)
    in_place, apart = start.copy(), start.copy()

    learner.update(learner.draw_batches(shard), Tables(*in_place), shard.rate)
    with ThreadExecutor(1).team(RowOwner, Tables(*apart), learner) as team:
        team.step([shard])
        team.collect()

    assert np.abs(in_place - start).max() > 0.01
    np.testing.assert_allclose(apart, in_place, atol=2e-6)


@pytest.mark.parametrize(
    ("settings", "pairs", "draws"),
    [
        (SkipGramSettings, 1000, 1000),
        (SkipGramSettings, 48_000, 15_000),
        (TandemSettings, 48_000, 2143),
    ],
)
def test_only_the_default_method_shares_a_draw_for_long(settings, pairs, draws):
    most = settings.most_tokens_for_a_draw
    learner, shard = learner_of(random_text(pairs), interleave, draw_tokens=most)
    assert learner.draw_batches(shard)[0].negatives.draws.max() + 1 == draws


def test_pooled_negatives_are_fewer_but_have_the_same_chances():
    def negatives(in_rounds):
        learner, shard = learner_of(random_text(1200), interleave, words=9000, in_rounds=in_rounds)
        return learner.draw_batches(shard)[0].negatives.contexts.rows

    pooled, free = negatives(True), negatives(False)
    assert len(np.unique(pooled)) < len(np.unique(free)) / 5
    shares = [np.histogram(drawn, 6, (0, 18_000))[0] / drawn.size for drawn in (pooled, free)]
    np.testing.assert_allclose(*shares, atol=0.02)


@pytest.mark.parametrize(
    ("deltas", "expected"),
    [([[3, 4]], [3, 4]), ([[2, 0], [0, 1]], [2, 1]), ([[1, 0], [-1, 0]], [0, 0])],
)
def test_changes_that_do_not_repeat_each_other_are_summed(deltas, expected):
    assert merged(changes_of(deltas)) == expected


def test_changes_that_repeat_each_other_are_damped():
    assert merged(changes_of([[2, 1]] * 8)) == pytest.approx([2 * OVERSHOOT, OVERSHOOT])


def test_changes_add_up_to_the_same_bits_however_they_are_shared_out():
    deltas = np.random.default_rng(0).normal(0, 0.1, (30, 2))
    collected = Changes(3, 2)
    for share in (deltas[20:][::-1], deltas[:7], deltas[7:20]):
        collected.add(changes_of(share).sums())
    assert merged(collected) == merged(changes_of(deltas))


def changes_of(deltas):
    changes, table, row = Changes(3, 2), np.ones((3, 2), np.float32), np.array([1])
    for delta in deltas:
        changes.record(row, table[row] + np.float32(delta), Selection(table, row))
    return changes


def merged(changes):
    table = np.ones((3, 2), np.float32)
    merge(table, changes.sums())
    assert (table[[0, 2]] == 1).all()
    return (table[1] - 1).tolist()


@pytest.mark.parametrize(
    ("tokens", "parts"), [(10_000, 8), (50_000_000, 8), (500_000_000, 64), (50_000_000_000, 1024)]
)
def test_the_number_of_parts_follows_the_corpus(tokens, parts):
    assert part_count(tokens) == parts


def test_an_epoch_visits_each_shard_once_and_a_shard_stays_in_its_part():
    schedule = Schedule([random_text(9000)], SkipGramSettings(deterministic=True, parts=4))
    first, second = (list(schedule.rounds(epoch)) for epoch in (0, 4))
    places = [
        Counter((shard.span.start, shard.part) for group in rounds for shard in group)
        for rounds in (first, second)
    ]
    assert places[0] == places[1] and len(places[0]) == places[0].total() == len(schedule)
    assert len(first[0]) == 1
    assert [shard.part for shard in second[0]] == [0, 1, 2, 3]
    assert list(schedule.rounds(4, skipped=8)) == second[2:]
