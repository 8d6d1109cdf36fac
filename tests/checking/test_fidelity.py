"""The checks that rest on word links: omitted, added and negation."""

import json
import random
import re
from itertools import combinations, product

import numpy as np
import pytest

import isogloss
from isogloss.checking.delivery import Delivery, Segment
from isogloss.checking.fidelity import background, finder
from isogloss.checking.fidelity.acronyms import acronym_features
from isogloss.checking.fidelity.words import Words
from isogloss.pairing.results import SentencePair

LINKED = "omitted,added,negation"
NOUNS = dict(
    re.findall(
        r"(\w+):(\w+)",
        "pump:Pumpe valve:Klappe door:Tür lamp:Leuchte screw:Schraube chain:Kette spring:Feder "
        "plate:Scheibe nozzle:Düse shaft:Welle clamp:Zwinge roller:Walze brake:Bremse key:Taste "
        "coil:Spule seal:Dichtung hood:Haube rail:Schiene nut:Mutter pipe:Leitung",
    )
)
STATES = {
    "is hot": "ist heiß",
    "is not hot": "ist nicht heiß",
    "is open": "ist offen",
    "is not open": "ist nicht offen",
    "is wet": "ist nass",
    "is not wet": "ist nicht nass",
    "is clean": "ist sauber",
    "is visible": "ist sichtbar",
    "is invisible": "ist unsichtbar",
    "is present": "ist vorhanden",
    "is missing": "fehlt",
    "is loose": "ist locker",
    "is empty": "ist leer",
    "is cold": "ist kalt",
}
SOURCE = "The pump is hot, the valve behind the door is empty, and the chain is loose."
TARGET = "Die Pumpe ist heiß, die Klappe hinter der Tür ist leer, und die Kette ist locker."
CLAUSES = "the valve behind the door is empty", "die Klappe hinter der Tür ist leer"


def manual(size=300):
    """Make sound pairs of two or three clauses."""
    draw = random.Random(1)

    def clause():
        (noun, other), state = draw.sample(list(NOUNS), 2), draw.choice(list(STATES))
        if draw.randrange(3):
            return f"the {noun} {state}", f"die {NOUNS[noun]} {STATES[state]}"
        german = f"die {NOUNS[noun]} hinter der {NOUNS[other]} {STATES[state]}"
        return f"the {noun} behind the {other} {state}", german

    def sentence():
        sides = zip(*(clause() for _ in range(draw.randint(1, 3))), strict=True)
        texts = map(str.join, (", and ", ", und "), sides)
        return tuple(f"{text[0].upper()}{text[1:]}." for text in texts)

    return [sentence() for _ in range(size)]


def check(pairs, langs="en,de", only=LINKED, **options):
    return isogloss.check(pairs, langs=langs, only=only, threads=1, **options)


def marked(findings):
    return [(int(found.id), found.problem, found.text) for found in findings]


def without(text, clause):
    return text.replace(f"{clause}, ", "")


@pytest.fixture(scope="module")
def model():
    return isogloss.train(manual(600), langs="en,de", dim=16, epochs=2, threads=1)


def test_a_delivery_teaches_enough_to_find_and_mark_its_own_faults():
    faulty = [
        (SOURCE, without(TARGET, CLAUSES[1])),
        (without(SOURCE, CLAUSES[0]), TARGET),
        ("The lamp is not hot.", "Die Leuchte ist heiß."),
        ("The lamp is wet.", "Die Leuchte ist nicht nass."),
    ]
    findings = check([*faulty, *manual()])
    assert [found[:2] for found in marked(findings)] == [
        (1, "omitted"),
        (2, "added"),
        (3, "negation"),
        (4, "negation"),
    ]
    assert "valve behind the door is empty" in findings[0].text
    assert "Klappe hinter der Tür ist leer" in findings[1].text
    assert all(len(found.text) < len(CLAUSES[0]) + 10 for found in findings)
    assert [found.text for found in findings[2:]] == ["not", "nicht"]
    assert not findings.unchecked


def test_an_affix_or_a_verb_may_translate_a_negation():
    sound = [
        ("The lamp is not visible.", "Die Leuchte ist unsichtbar."),
        ("The brake is invisible.", "Die Bremse ist nicht sichtbar."),
        ("The screw is not present.", "Die Schraube fehlt."),
    ]
    lost = "The nut is not invisible.", "Die Mutter ist unsichtbar."
    assert marked(check([lost, *sound, *manual()], only="negation")) == [(1, "negation", "not")]


def test_a_lost_negation_is_found_beside_one_that_is_kept():
    source = "The lamp is not hot, and the door is not wet."
    target = "Die Leuchte ist nicht heiß, und die Tür ist nass."
    (found,) = check([(source, target), *manual()], only="negation")
    ((start, _),) = found.source_offsets
    assert source[start:] == "not wet."


def test_the_negators_of_an_unlisted_language_are_learnt():
    pairs = [("The lamp is not hot.", "Die Leuchte ist heiß."), *manual()]
    renamed = [(source, target.replace("nicht", "zork")) for source, target in pairs]
    assert marked(check(renamed, "en,gsw")) == [(1, "negation", "not")]

    findings = check(renamed, "sco,gsw")
    assert not findings
    assert ["negation was not checked" in message for message in findings.unchecked] == [True]


def test_a_third_language_of_the_model_teaches_negators():
    english, german = zip(*manual(), strict=True)
    others = [text.replace("not", "nae") for text in english]
    corpora = {
        "en,sco": list(zip(english, others, strict=True)),
        "sco,gsw": list(zip(others, german, strict=True)),
    }
    space = isogloss.train(corpora, dim=16, epochs=1, threads=1)
    pairs = [("The lamp is nae hot.", "Die Leuchte ist heiß.")]
    assert marked(check(pairs, "sco,gsw", model=space)) == [(1, "negation", "nae")]


@pytest.mark.parametrize("order", [1, -1])
def test_a_model_checks_a_single_pair_in_either_direction(model, order):
    langs, (source, target) = ("en", "de")[::order], (SOURCE, TARGET)[::order]
    assert not check([(source, target)], langs, model=model)
    (found,) = check([(source, without(target, CLAUSES[::order][1]))], langs, model=model)
    assert found.problem == "omitted"


def test_unknown_words_are_no_evidence(model):
    target = TARGET.replace("die Kette", "Quorz blinkert zwölft Murgel wispern die Kette")
    assert not check([(SOURCE, target)], model=model)


def test_too_little_text_is_said_to_be_so():
    findings = check([(SOURCE, TARGET), ("Close the lid.", "Schließen Sie den Deckel.")])
    assert not findings
    (message,) = findings.unchecked
    assert "could not be checked" in message


def test_a_translation_without_a_source_is_added():
    assert marked(check([("", TARGET), (SOURCE, "")])) == [(1, "added", TARGET.rstrip("."))]


def test_unknown_words_without_a_translation_are_no_cause_for_a_warning(model):
    unbegun = [(f"Nobody has yet translated paragraph {number}.", "") for number in range(20)]
    assert not check([(SOURCE, TARGET), *unbegun], model=model).unchecked


def test_a_segment_past_the_limit_is_said_to_be_unchecked(model):
    findings = check([(SOURCE, TARGET), (SOURCE * 80, TARGET * 70)], model=model)
    assert not findings
    assert ["over 1,024 words" in message for message in findings.unchecked] == [True]


def test_every_segment_has_a_graded_confidence(model):
    findings = check(manual(20), model=model, min_confidence=0)
    graded = [found for found in findings if found.problem != "negation"]
    expected = product(range(1, 21), ("added", "omitted"))
    assert sorted(found[:2] for found in marked(graded)) == list(expected)
    assert len({found.confidence for found in graded}) > 30


def test_offsets_count_the_markup_too(model):
    target = TARGET.replace("Pumpe", "<b>Pumpe</b>")
    source = without(SOURCE, CLAUSES[0]).replace("pump", "<b>pump</b>")
    (found,) = check([(source, target)], model=model)
    ((start, end),) = found.target_offsets
    assert "Klappe hinter der Tür" in target[start:end] == found.text


def likely_faults(pairs, space, run, *, are_paired):
    def segment(pair):
        paired = SentencePair(*pair, 1, ("a", "b"), ("", ""), ((0,), (0,)))
        return Segment(*pair, "b", "", pair=paired if are_paired else None)

    faults = finder.find(Delivery(("en", "de"), list(map(segment, pairs)), run, space=space))
    return sorted((found.segment, found.problem) for found in faults if found.fault.chance > 0.5)


def test_a_wrong_boundary_between_paired_sentences_is_no_fault(model, run):
    pairs = [
        (f"The lamp is wet, and {CLAUSES[0]}.", "Die Leuchte ist nass."),
        ("The brake is cold.", f"Und {CLAUSES[1]}, die Bremse ist kalt."),
        (SOURCE, TARGET),
        ("The coil behind the hood is clean.", ""),
    ]
    assert likely_faults(pairs, model, run, are_paired=True) == [(3, "omitted")]
    assert likely_faults(pairs, model, run, are_paired=False) == [(0, "omitted"), (1, "added")]


def test_words_that_recur_opposite_an_acronym_spell_it_out(run):
    pairs = [("The ECB meets", "Europäische Zentralbank tagt"), ("ECB", "Europäische Zentralbank")]
    pairs += [("The PDF opens", "Die PDF öffnet sich"), *manual(30)]
    segments = [Segment(*pair, "", "") for pair in pairs]
    words = Words.of(Delivery(("en", "de"), segments, run))
    features, tokens = acronym_features(words), np.concatenate(words.written)
    assert set(tokens[features["abbreviates"] > 0]) == {"ECB"}
    assert set(tokens[features["spells_out"] > 0]) == {"Europäische", "Zentralbank"}


def test_the_best_run_is_that_of_a_full_search():
    for scores in np.random.default_rng(1).normal(-0.3, 1, (50, 7)):
        runs = (slice(*edges) for edges in combinations(range(8), 2))
        assert finder.best_run(scores) == max(runs, key=lambda run: scores[run].sum())


def test_a_model_of_vectors_alone_serves_too(model):
    imported = isogloss.Space([model[lang] for lang in model])
    pairs = [(SOURCE, without(TARGET, CLAUSES[1])), *manual(60)]
    assert [found[:2] for found in marked(check(pairs, model=imported))] == [(1, "omitted")]


@pytest.mark.slow
def test_the_command_finds_real_sentences_that_a_line_lacks(demo_model, cli, tmp_path):
    path, unseen = demo_model
    rows = []
    for row, (one, other) in enumerate(zip(unseen[::2], unseen[1::2], strict=True)):
        source = one[0] if row % 10 == 1 else f"{one[0]} {other[0]}"
        rows.append((source, one[1] if row % 10 == 0 else one[1] + other[1]))
    (file := tmp_path / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in rows), "utf-8")
    result = cli("check", file, "--langs", "en,zh", "--model", path, "--json", status=1)
    findings = list(map(json.loads, result.stdout.splitlines()))
    for problem, remainder in (("omitted", 1), ("added", 2)):
        lines = [int(found["segment"]) for found in findings if found["problem"] == problem]
        right = sum(line % 10 == remainder for line in lines)
        assert right >= 20
        assert len(lines) - right <= 6


@pytest.mark.slow
@pytest.mark.parametrize("count", [1, 30])
def test_pooling_the_words_that_a_delivery_lacks_changes_nothing(demo_model, monkeypatch, count):
    space, unseen = isogloss.load(demo_model[0]), demo_model[1]
    pairs = [pair for pair in unseen if "n't" in pair[0]][:count]
    pooled = check(pairs, "en,zh", model=space, min_confidence=0)
    monkeypatch.setattr(background, "JUMP_WORDS", 10**9)
    whole = check(pairs, "en,zh", model=space, min_confidence=0)
    assert marked(pooled) == marked(whole)
    assert {found.problem for found in whole} == set(LINKED.split(","))
    chances = ([found.confidence for found in findings] for findings in (pooled, whole))
    np.testing.assert_allclose(*chances, atol=1e-4)
