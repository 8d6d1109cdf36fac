"""A made-up language with Zulu's prefixes and endings, which no lemmatiser knows."""

import csv
import random
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
import pytest
from scipy.sparse import csr_array

import isogloss
from isogloss.core.arrays import unit_rows
from isogloss.lexicon.evidence import Evidence, Terms
from isogloss.methods.tandem import pull_to_families
from isogloss.text.families import learn_lemmas
from isogloss.text.stems import shared_stem
from tests.toy import as_tsv

NOUNS = {
    "water": "manzi",
    "book": "ncwadi",
    "house": "ndlu",
    "school": "sikole",
    "road": "ndlela",
    "money": "mali",
    "tree": "sihlahla",
    "city": "dolobha",
    "child": "ngane",
    "door": "mnyango",
    "river": "mfula",
    "Timothy": "thimothewu",
    # It is spelt like the word for `school` with an ending.
    "debt": "sikoleti",
}
AFFIXES = {"the": "a{}", "with": "nga{}", "in": "e{}ni", "of": "kwa{}", "and": "na{}"}
UNSEEN, SEEN_ONCE = "kwamanzi", "namanzi"


def make_pairs(count):
    draw, pairs = random.Random(1), [("and water the book", f"{SEEN_ONCE} ancwadi")]
    while len(pairs) < count:
        phrases = [
            (draw.choices(list(AFFIXES), [4, 1, 1, 1, 1])[0], noun)
            for noun in draw.sample(list(NOUNS), 3)
        ]
        words = [AFFIXES[word].format(NOUNS[noun]) for word, noun in phrases]
        if not {UNSEEN, SEEN_ONCE} & set(words):
            pairs.append((" ".join(map(" ".join, phrases)), " ".join(words)))
    return pairs


PAIRS = make_pairs(300)
WATER = sum("water" in english for english, _ in PAIRS)
OPTIONS = {"langs": "en,zu", "dim": 24, "epochs": 5, "sentences": False, "threads": 1}


@pytest.fixture(scope="module")
def zulu(tmp_path_factory):
    isogloss.train(PAIRS, output=(folder := tmp_path_factory.mktemp("zulu") / "model"), **OPTIONS)
    return folder


def test_a_shared_stem_is_a_longest_common_substring():
    draw = random.Random(1)
    for _ in range(300):
        one, other = ("".join(draw.choices("abc", k=draw.randrange(9))) for _ in range(2))
        stem = shared_stem(one, other)
        assert stem in one and stem in other
        assert len(stem) == SequenceMatcher(None, one, other).find_longest_match().size


def test_a_family_needs_both_spelling_and_translation():
    keys = ["imali", "amanzi", "ngamanzi", "emanzini", "kwamali", "ububanzi", "ixoxo", "12", "123"]
    meanings = [0, 1, 1, 1, 0, 2, 1, 3, 3]
    lemmas = learn_lemmas(keys, [20] * len(keys), [{meaning: 20} for meaning in meanings])
    assert lemmas == ["imali", *["amanzi"] * 3, "imali", *keys[5:]]


def test_words_stay_alone_if_no_look_alikes_are_translated_alike():
    keys = ["thường", "nhường", "khoảng", "khoản", "trước", "nước"]
    assert learn_lemmas(keys, [1] * 6, []) != keys
    assert learn_lemmas(keys, [1] * 6, [{row: 1} for row in range(6)]) == keys


def test_the_dictionary_has_one_entry_for_each_family(zulu):
    entries = isogloss.dictionary(zulu, source="zu", phrases=False)
    assert {term: found[0].word for term, found in entries.items()} == {
        f"a{stem}": noun for noun, stem in NOUNS.items()
    }
    best = entries["ngamanzi"][0]
    assert best.forms[0] == "amanzi" and set(best.forms[1:]) == {"ngamanzi", "emanzini"}
    assert best.source_count == WATER
    answers = isogloss.dictionary(zulu, source="en", terms=["water"], phrases=False)["water"]
    assert [found.word for found in answers if "manzi" in found.word] == ["amanzi"]
    with pytest.raises(KeyError):
        entries["ixoxo"]


def test_a_rare_form_takes_most_from_its_family():
    terms = replace(Terms.of_words(np.array([30, 9, 1])), lemmas=np.array([0, 1, 0]))
    pair = Evidence(("zu", "en"), (terms, Terms.of_words(np.ones(3))), csr_array((3, 3)), [])
    sides = {"zu": np.eye(3, dtype=np.float32), "en": np.eye(3, dtype=np.float32)}
    pull_to_families(sides, [pair])
    assert sides["zu"] == pytest.approx(unit_rows(np.array([[30.0, 0, 1], [0, 1, 0], [3, 0, 1]])))
    assert (sides["en"] == np.eye(3)).all()


def test_the_files_of_a_dictionary_show_the_forms(cli, zulu, tmp_path):
    command = "dictionary", zulu, "--from", "zu", "-k", 1, "--no-phrases"
    assert {line.count("\t") for line in cli(*command).stdout.splitlines()} == {2}
    assert "\tamanzi, " in cli(*command, "--counts").stdout
    cli(*command, "-o", tmp_path / "zu.csv")
    with (tmp_path / "zu.csv").open(encoding="utf-8-sig") as file:
        forms = {row["zu"]: row["forms in zu"] for row in csv.DictReader(file)}
    assert "emanzini" in forms["amanzi"]


def test_a_rare_form_is_known_and_an_unseen_one_finds_its_family(zulu):
    space = isogloss.load(zulu)
    lemma, rare, unseen = (
        space.translate(word, source="zu", examples=True)[0]
        for word in ("amanzi", SEEN_ONCE, UNSEEN)
    )
    assert rare == lemma and "water" in lemma.examples[0][1]
    assert (unseen.word, unseen.guessed, unseen.forms) == ("water", True, lemma.forms)
    assert 0.3 * lemma.confidence < unseen.confidence < lemma.confidence
    with pytest.raises(isogloss.IsoglossError, match="is not among"):
        space.translate(UNSEEN, source="zu", guess=False)


def test_a_guess_from_chance_spelling_has_a_low_confidence(zulu):
    best = isogloss.load(zulu).translate("imothoka", source="zu")[0]
    assert (best.word, best.guessed) == ("Timothy", True)
    assert best.confidence < 0.05


def test_a_concordance_and_a_glossary_count_the_forms_together(zulu):
    for form in "emanzini", UNSEEN:
        assert len(isogloss.concordance(zulu, form, source="zu")) == WATER
    (entry,) = (entry for entry in isogloss.glossary(zulu) if entry.term == "water")
    assert [term.text for term in entry.targets] == ["amanzi"]


def test_any_form_of_a_term_passes_the_check_of_a_short_job(write):
    job = [
        ("Wash with water.", "Geza ngamanzi."),
        ("It is in the water.", "Kusemanzini."),
        ("Bring water.", "Letha ubisi olubanzi."),
    ]
    glossary = write("glossary.tsv", as_tsv([("en", "zu"), ("water", "amanzi")]))
    findings = isogloss.check(job, langs="en,zu", glossary=glossary, only="missing")
    assert [finding.source for finding in findings] == ["Bring water."]


def test_a_model_without_its_text_keeps_its_families_through_an_update():
    space = isogloss.train(PAIRS[:150], examples=False, **OPTIONS)
    larger = isogloss.train([*PAIRS[150:], *[("of water", UNSEEN)] * 3], update=space)
    best = larger.translate(UNSEEN, source="zu")[0]
    assert (best.word, best.guessed, best.forms[0]) == ("water", False, "amanzi")
