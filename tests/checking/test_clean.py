import math
from collections import Counter

import pytest

import isogloss
from benchmarks.spoiling import spoilt
from isogloss.formats.files import InputFile
from isogloss.mining.surface import unmatched_numbers

GOOD = "I have three dogs and a cat.", "Jag har tre hundar och en katt."


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("Where did you buy this old car?", "Hon dricker alltid kaffe på morgonen.", "misaligned"),
        (
            "I wanted to go home early, but my friend asked me to stay for dinner.",
            "Jag ville gå",
            "cut short",
        ),
        ("Where did you buy this car?", "Where did you buy this car?", "untranslated"),
        ("Where did you buy this car?", " ", "untranslated"),
        (
            "Where did you buy this car?",
            "Où est-ce que tu as acheté cette voiture ?",
            "wrong language",
        ),
        ("I have 25 books.", "Jag har 52 böcker.", "numbers differ"),
        ("I have %d books.", "Jag har %s böcker.", "placeholders differ"),
        ("I have <b>many</b> books.", "Jag har många böcker.", "tags differ"),
        ("I have many books.", "Jag har mÃ¥nga bÃ¶cker.", "broken encoding"),
        (GOOD[0], f" {GOOD[1]}", "a repeat of 1"),
    ],
)
def test_each_fault_is_rejected_under_its_own_name(swedish, first, second, reason):
    good, bad = isogloss.clean([GOOD, (first, second)], model=swedish[0])
    assert (good.is_kept, good.reasons) == (True, ())
    assert (bad.is_kept, bad.reasons[0], bad.first) == (False, reason, first)
    assert bad.chance < 0.5 < good.chance


@pytest.mark.parametrize(
    "pair",
    [
        ("I have %1$s books and %2$s dogs.", "Jag har %2$s hundar och %1$s böcker."),
        ('I have <a href="en.html">many</a> books.', 'Jag har <a href="sv.html">många</a> böcker.'),
        ("Boston", "Boston"),
        ("%s", "%s"),
        ("I have 3 dogs.", "Jag har tre hundar."),
    ],
)
def test_what_translators_rightly_change_or_keep_is_no_fault(swedish, pair):
    assert isogloss.clean([GOOD, pair], model=swedish[0])[1].is_kept


@pytest.mark.parametrize(
    ("first", "second", "unmatched"),
    [
        ("1,234.5 kg", "1 234,5 kg", (0, 0)),
        ("on 03/12/2015", "am 3.12.2015", (0, 0)),
        ("at 7 pm", "um 19:00 Uhr", (0, 0)),
        ("3 million in the 1990s", "90年代的300万", (0, 0)),
        ("page 42", "صفحة ٤٢", (0, 0)),
        ("10 mg", "100 mg", (1, 1)),
        ("in 2015 and 2016", "2015", (1, 0)),
    ],
)
def test_numbers_are_compared_by_their_value(first, second, unmatched):
    assert unmatched_numbers(first, second) == unmatched


def test_a_second_translation_is_named_but_kept_and_a_fault_can_be_allowed(swedish):
    pairs = [GOOD, (GOOD[0], "Jag äger tre hundar och en katt."), GOOD]
    _, rival, _ = isogloss.clean(pairs, model=swedish[0])
    assert (rival.is_kept, rival.reasons) == (True, ("a conflict with 1",))
    pairs.append(("I have 25 books.", "Jag har 52 böcker."))
    verdicts = isogloss.clean(pairs, model=swedish[0], allow="repeat,conflict, numbers")
    assert [(own.is_kept, own.reasons) for own in verdicts] == [(True, ())] * 4
    with pytest.raises(isogloss.IsoglossError, match="repeat"):
        isogloss.clean(pairs, model=swedish[0], allow="repeats")


def test_a_corpus_is_cleaned_by_what_it_teaches_itself(data):
    lines = InputFile(data / "parallel/en-fr/multi30k.tsv.xz").lines()
    pairs, faults = zip(
        *spoilt([tuple(own.split("\t")) for own in lines][:2000], "sv"), strict=True
    )
    verdicts, counts = isogloss.clean(pairs, langs="en,fr"), Counter(faults)
    kept = Counter(fault for fault, own in zip(faults, verdicts, strict=True) if own.is_kept)
    assert len(isogloss.align(verdicts)) == kept.total()
    assert kept.pop("") > 0.97 * counts[""]
    assert kept.total() < 0.1 * (len(pairs) - counts[""])
    assert all(count < 0.4 * counts[fault] for fault, count in kept.items())


def test_scores_have_a_line_for_every_input_line(swedish, cli):
    text = "en\tsv\n" + "\t".join(GOOD) + "\n\nHello\t\n"
    result = cli("clean", "-", "--model", swedish[0], "--scores", stdin=text)
    chances, reasons = zip(*(line.split("\t") for line in result.stdout.splitlines()), strict=True)
    assert reasons == ("title or header", "", "blank", "untranslated")
    assert math.isnan(float(chances[0]))
    assert float(chances[1]) > 0.9
    assert "kept 2, rejected 2" in result.stderr
    assert (
        cli("clean", "-", "--model", swedish[0], stdin=text).stdout
        == text[: text.index("\n\n") + 1]
    )
