import numpy as np
import pytest

import isogloss
from isogloss import IsoglossError
from isogloss.methods import tandem
from isogloss.methods.settings import TandemSettings
from tests.toy import SCATTERED, accuracy, toy_pairs, vocabulary

PAIRS = toy_pairs(offsets=SCATTERED)
SMALL = {"langs": "en,de", "dim": 24, "threads": 1}


def test_it_is_the_default_and_finds_the_dictionary():
    space = isogloss.train(PAIRS, **SMALL)
    assert (space.origin["method"], accuracy(space)) == ("tandem", 1)


def test_defaults_follow_the_corpus_unless_given():
    small, large = (TandemSettings.adapted(tokens) for tokens in (100_000, 100_000_000))
    assert small["epochs"] > large["epochs"]
    assert small["sample"] > large["sample"]
    assert small["min_count"] < large["min_count"]
    settings = isogloss.train(PAIRS, epochs=1, sample=0, **SMALL).origin["settings"]
    assert (settings["epochs"], settings["sample"]) == (1, 0)
    assert settings["min_count"] == small["min_count"]


def test_whitening_evens_out_the_directions():
    random = np.random.default_rng(0)
    sides = {lang: random.normal(3, [9, 1, 1, 1], (500, 4)).astype(np.float32) for lang in "ab"}

    def spread():
        variances = np.linalg.eigvalsh(np.cov(np.vstack(list(sides.values())).T))
        return variances[-1] / variances[0]

    before = spread()
    tandem.whiten(sides)
    assert spread() < before / 10
    np.testing.assert_allclose(np.linalg.norm(sides["a"], axis=1), 1, atol=1e-5)


def test_whitening_by_masses_centres_a_text_and_not_the_vocabulary():
    words = vocabulary("en", list("abcd"), [5000, 3000, 2, 2])
    masses = tandem.masses_in_sums(words)
    lengths = tandem.HALF_LENGTH_SHARE / (tandem.HALF_LENGTH_SHARE + words.counts / 8004)
    assert masses == pytest.approx(words.counts * lengths**2 / (words.counts @ lengths**2), 1e-4)

    # If only two words have mass, their mean lies between them.
    sides = {"en": np.eye(4, dtype=np.float32)}
    tandem.whiten(sides, {"en": np.float32([0.5, 0.5, 0, 0])})
    assert sides["en"][0] == pytest.approx(-sides["en"][1], abs=1e-5)


def test_an_affix_of_many_words_makes_no_look_alikes(monkeypatch):
    words = vocabulary("en", ["bxness", "cyness", "dzness", "walk", "walks"], [2] * 5)
    assert tandem.find_look_alikes(words).nnz == 3**2 + 2**2
    monkeypatch.setattr(tandem, "MOST_WORDS_OF_NGRAM", 2)
    assert tandem.find_look_alikes(words).nnz == 3 + 2**2


def test_a_rare_form_is_drawn_to_its_family_more_than_a_common_one():
    words = vocabulary("en", ["walking", "river", "walkings"], [1000, 50, 2])
    sides = {"en": np.eye(3, dtype=np.float32)}
    tandem.pull_to_look_alikes(sides, {"en": words}, {"en": tandem.find_look_alikes(words)}, 0.7)
    common, unrelated, rare = sides["en"]
    assert rare[0] > common[2] > 0
    assert unrelated.tolist() == [0, 1, 0]


def test_a_third_language_is_reached_through_the_shared_one():
    french = toy_pairs(seed=1, marks="fe", offsets=SCATTERED)
    space = isogloss.train({"en,de": PAIRS, "fr,en": french}, dim=24, threads=1)
    assert accuracy(space, "de", "fr", marks="df") == 1
    best, *_ = space.translate("d7", source="de", target="fr")
    assert (best.word, best.links) == ("f7", 0)
    assert best.confidence > 0.5


@pytest.mark.parametrize("method", ["tandem", "biskip", "bilbowa", "shuffle"])
def test_monolingual_text_adds_words(method):
    lines = [f"{english} novel" for english, _ in PAIRS[:50]]
    space = isogloss.train(PAIRS, mono={"en": lines}, method=method, epochs=1, **SMALL)
    assert space["en"].counts[space["en"].index("novel")] == 50
    assert space.origin["corpus"]["pairs"] == len(PAIRS)


def test_a_users_dictionary_adds_entries(write):
    space = isogloss.train(PAIRS, dictionary=write("de-en.txt", "Zebu\tox\n"), **SMALL)
    assert space.translate("ox", source="en")[0].word == "Zebu"


def test_extra_text_must_be_in_a_language_of_the_corpus():
    with pytest.raises(IsoglossError, match="the parallel text has no fr"):
        isogloss.train(PAIRS, mono={"fr": ["un"]}, **SMALL)
