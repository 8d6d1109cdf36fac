"""The vectorised searches of a shard, against plain loops."""

import numpy as np
import pytest

from isogloss.aligners.links import listed_links
from isogloss.corpus.encoded import Bitext
from isogloss.lexicon.gathering.key_table import KeyTable
from isogloss.lexicon.gathering.phrases import (
    MAX_PHRASE_WORDS,
    PACKABLE_WORDS,
    WORD_BITS,
    KnownPhrases,
    LinkedShard,
    Projection,
    Roles,
    phrase_keys,
)
from tests.toy import sentences

WORDS = [0, 1, 2, 3, PACKABLE_WORDS - 1, PACKABLE_WORDS, PACKABLE_WORDS + 1]
ANYWHERE = np.arange(PACKABLE_WORDS + 1) < PACKABLE_WORDS


def random_side(random, pairs=200):
    return sentences(*(random.choice(WORDS, random.integers(8)) for _ in range(pairs)))


def key_of(words):
    return sum(word + 1 << WORD_BITS * place for place, word in enumerate(words))


def all_runs(side):
    """(first token, words) of each run whose words can be packed."""
    for pair, first in enumerate(side.starts[:-1].tolist()):
        words = side.sentence(pair).tolist()
        for size in range(2, MAX_PHRASE_WORDS + 1):
            for start in range(len(words) - size + 1):
                if max(run := words[start : start + size]) < PACKABLE_WORDS:
                    yield first + start, run


@pytest.mark.parametrize("size", [0, 1, 5000])
def test_a_key_table_finds_what_a_dictionary_does(size):
    random = np.random.default_rng(size)
    known = np.unique(random.integers(2**64, size=size, dtype=np.uint64))
    keys = random.permutation(np.concatenate([known, known, known + np.uint64(1), [np.uint64(0)]]))
    places = {key: place for place, key in enumerate(known.tolist())}
    expected = [(at, places[key]) for at, key in enumerate(keys.tolist()) if key in places]
    assert list(zip(*KeyTable(known).find(keys), strict=True)) == expected


def test_possible_phrases_are_the_runs_that_the_roles_allow():
    side, roles = random_side(np.random.default_rng(0)), Roles(*np.tile(ANYWHERE, (3, 1)))
    roles.first[0] = roles.inner[1] = roles.last[2] = False
    runs = [run for _, run in all_runs(side) if run[0] != 0 and 1 not in run and run[-1] != 2]
    assert sorted(phrase_keys(side, roles).tolist()) == sorted(map(key_of, runs))


def test_known_phrases_are_found_wherever_they_occur():
    side = random_side(np.random.default_rng(1))
    keys = sorted({key_of(run) for _, run in all_runs(side)})[::3]
    runs, places = KnownPhrases(np.array(keys, np.uint64)).find(side)
    assert sorted(zip(runs.starts, runs.sizes, places, strict=True)) == sorted(
        (start, len(run), keys.index(key_of(run)))
        for start, run in all_runs(side)
        if key_of(run) in keys
    )


@pytest.mark.parametrize("side", [0, 1])
def test_a_run_is_projected_if_no_link_leaves_it_or_its_translation(side):
    random = np.random.default_rng(2)
    pairs = Bitext(("en", "de"), random_side(random), random_side(random))
    lengths = zip(pairs.first.lengths(), pairs.second.lengths(), strict=True)
    links = [[link for link in np.ndindex(shape) if random.random() < 0.15] for shape in lengths]
    shard = LinkedShard(pairs, listed_links(links), 0)
    source, target = shard.sides[side], shard.sides[1 - side]
    ends = [
        (source.starts[pair] + link[side], target.starts[pair] + link[1 - side])
        for pair, of_pair in enumerate(links)
        for link in of_pair
    ]
    expected = set()
    for start, run in all_runs(source):
        covered = range(start, start + len(run))
        if reached := [end for origin, end in ends if origin in covered]:
            facing = range(min(reached), max(reached) + 1)
            words = target.tokens[facing].tolist()
            is_closed = all(origin in covered for origin, end in ends if end in facing)
            if is_closed and len(words) <= MAX_PHRASE_WORDS and max(words) < PACKABLE_WORDS:
                expected.add((start, len(run), key_of(words)))

    roles = Roles(ANYWHERE, ANYWHERE, ANYWHERE)
    runs, _ = KnownPhrases(np.unique(phrase_keys(source, roles))).find(source)
    which, projected = Projection(shard).project(side, runs, roles)

    assert expected
    assert set(zip(runs.starts[which], runs.sizes[which], projected.keys, strict=True)) == expected
