"""klementiev and chandar, on made-up languages whose word n translates as word n."""

import numpy as np
import pytest

import isogloss
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.methods.chandar import ABSENT_WORDS, merged, sampled_bags
from isogloss.methods.klementiev import ngrams
from tests.toy import accuracy, toy_pairs

pytestmark = pytest.mark.slow

OPTIONS = {
    "klementiev": {"aligner": "fast-align", "epochs": 5},
    "chandar": {"merge_pairs": 1, "epochs": 5},
}


def train(corpus, method, **options):
    return isogloss.train(corpus, method=method, pretokenized=True, **OPTIONS[method] | options)


@pytest.mark.parametrize("method", OPTIONS)
def test_languages_meet_even_through_a_pivot(method):
    space = train({"en,de": toy_pairs(), "sv,en": toy_pairs(seed=1, marks="se")}, method)
    assert space.dim == 40
    assert accuracy(space, "en", "de") > 0.9
    assert accuracy(space, "en", "sv", marks="es") > 0.9
    # klementiev shares a step with direct partners only.
    assert accuracy(space, "de", "sv", marks="ds") > (0.3 if method == "klementiev" else 0.9)


@pytest.mark.parametrize("method", OPTIONS)
def test_vectors_depend_on_the_seed_and_not_on_the_threads(method):
    corpus = {"en,de": toy_pairs(100)}
    one, two, reseeded = (
        train(corpus, method, threads=threads, seed=seed).fingerprint
        for threads, seed in [(1, 1), (2, 1), (1, 2)]
    )
    assert one == two != reseeded


@pytest.mark.parametrize("method", OPTIONS)
def test_one_pair_among_skipped_lines_is_enough(method):
    space = train({"en,de": [("", "x"), ("a a b", "x x y"), ("b", "")]}, method, min_count=2)
    assert space["en"].words == ["a"]
    assert np.isfinite(space["de"].vectors).all()


def test_without_links_klementiev_leaves_the_languages_apart(write):
    links = write("none.links", "0-0\n" + "\n" * 1499)
    space = train({"en,de": toy_pairs()}, "klementiev", aligner=None, links=links)
    assert accuracy(space, "en", "de") < 0.3


def test_contexts_stop_at_the_start_of_the_sentence():
    text = Sentences(np.array([0, 1, 9, 2, 0], np.int32), np.array([0, 3, 3, 5]))
    contexts, targets = ngrams(text, np.arange(5), window=2, size=3)
    rare, start = 3, 4
    assert targets.tolist() == [0, 1, rare, 2, 0]
    assert contexts.tolist() == [[start, start], [start, 0], [0, 1], [start, start], [start, 2]]


def test_merging_passes_over_skipped_lines():
    side = Sentences(np.arange(5), np.array([0, 0, 1, 1, 3, 4, 4, 5]))
    text = merged(Bitext(("en", "de"), side, side), 3)
    assert [text.second.sentence(n).tolist() for n in range(len(text))] == [[0, 1, 2, 3], [4]]


def test_sampled_words_weigh_as_much_as_the_whole_vocabulary():
    size, random = 3 * ABSENT_WORDS, np.random.default_rng(0)
    side = Sentences(np.array([4, 4, 700, size, 9]), np.array([0, 4, 5]))
    totals, draws = np.zeros(size), 900
    for _ in range(draws):
        bags = sampled_bags(side, np.array([1, 0]), size, random)
        totals[bags.words] += bags.weights
    assert [bags.words[row == 1].tolist() for row in bags.present] == [[9], [4, 700]]
    assert len(bags.words) <= ABSENT_WORDS + 3
    np.testing.assert_allclose(totals / draws, 1, atol=0.15)
