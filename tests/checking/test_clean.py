import math
from collections import Counter

import pytest

import isogloss
from benchmarks.spoiling import spoilt

GOOD = "I have three dogs and a cat.", "我有三只狗和一只猫。"
RUSSIAN_PLURALS = "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2"


@pytest.fixture(scope="module")
def judge(demo_model):
    space = isogloss.load(demo_model[0])
    return lambda *pairs, **options: isogloss.clean([GOOD, *pairs], model=space, **options)


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("Where did you buy this old car?", "她每天早上都喝咖啡。", "misaligned"),
        (
            "I wanted to go home early, but my friend asked me to stay for dinner.",
            "我想早点",
            "cut short",
        ),
        ("Where did you buy this car?", "Where did you buy this car?", "untranslated"),
        ("Where did you buy this car?", " ", "untranslated"),
        ("Where did you buy this car?", "Où as-tu acheté cette voiture ?", "wrong language"),
        ("Open the file", "***", "misaligned"),
        ("I have 25 books.", "我有52本书。", "numbers differ"),
        ("I have 25 books.", "我有书。", "numbers differ"),
        ("I have %d books.", "我有%s本书。", "placeholders differ"),
        ("%s: %d", "%d: %s", "placeholders differ"),
        ("I have <b>many</b> books.", "我有很多书。", "tags differ"),
        ("I like this café.", "我喜欢这家cafÃ©。", "broken encoding"),
        (GOOD[0], f" {GOOD[1]}", "a repeat of 1"),
    ],
)
def test_each_fault_is_rejected_under_its_own_name(judge, first, second, reason):
    good, bad = judge((first, second))
    assert (good.is_kept, good.reasons) == (True, ())
    assert (bad.is_kept, bad.reasons[0], bad.first) == (False, reason, first)
    assert bad.chance < 0.5 < good.chance


@pytest.mark.parametrize(
    "pair",
    [
        ("I have %s books and %d dogs.", "我有%2$d只狗和%1$s本书。"),
        ('I have <a href="1.html">many</a> books.', '我有<a href="2.html">很多</a>书。'),
        ("Boston", "Boston"),
        ("%s: %s", "%s：%s"),
        ("The city is 45 miles (72 km) away.", "这个城市有72公里远。"),
        ("I have 3 dogs.", "我有三只狗。"),
        ("The city has 2 million people.", "这个城市有200万人。"),
    ],
)
def test_what_translators_rightly_change_or_keep_is_no_fault(judge, pair):
    assert judge(pair)[1].is_kept


def test_a_second_translation_is_named_but_kept_and_a_fault_can_be_allowed(judge):
    pairs = (GOOD[0], "我养了三只狗和一只猫。"), GOOD
    rival = judge(*pairs)[1]
    assert (rival.is_kept, rival.reasons) == (True, ("a conflict with 1",))
    verdicts = judge(*pairs, ("I have 25 books.", "我有52本书。"), allow="repeat,conflict, numbers")
    assert [(verdict.is_kept, verdict.reasons) for verdict in verdicts] == [(True, ())] * 4
    with pytest.raises(isogloss.IsoglossError, match="repeat"):
        judge(allow="repeats")


@pytest.fixture
def catalogue(write):
    def clean(*entries, langs="en,ru"):
        header = (
            f'msgid "" msgstr "Language: ru\\nPlural-Forms: nplurals=3; plural={RUSSIAN_PLURALS};"'
        )
        text = "\n\n".join([header, *entries]).replace('" msg', '"\nmsg')
        return isogloss.clean(write("a.po", text), langs=langs)

    return clean


def test_short_messages_and_those_with_their_own_context_are_kept(catalogue):
    messages = [("Edit", "Правка"), ("Background", "Фон"), ("_Quit", "Ви_йти"), ("5 ms", "5 ms")]
    entries = [
        f'msgctxt "{context}" msgid "{source}" msgstr "{target}"'
        for source, target in messages
        for context in "ab"
    ]
    assert [(verdict.is_kept, verdict.reasons) for verdict in catalogue(*entries)] == [
        (True, ())
    ] * 8


@pytest.mark.parametrize("langs", ["en,ru", "ru,en"])
@pytest.mark.parametrize(
    ("singular", "first_form", "is_kept"),
    [
        ("%d photo", "%d фото", True),
        ("One photo", "%d фото", True),
        ("One photo", "Одно фото", False),
    ],
)
def test_a_form_that_serves_many_numbers_needs_its_number(
    catalogue, langs, singular, first_form, is_kept
):
    forms = " ".join(
        f'msgstr[{n}] "{form}"' for n, form in enumerate([first_form, "%d фото", "%d фото"])
    )
    verdicts = catalogue(
        f'#, c-format\nmsgid "{singular}" msgid_plural "%d photos" {forms}', langs=langs
    )
    assert [verdict.is_kept for verdict in verdicts] == [is_kept] * 3


def test_a_singular_may_have_its_number_in_words(write):
    entry = 'msgid "%d new book"\nmsgid_plural "%d new books"\n'
    entry += 'msgstr[0] "Ein neues Buch"\nmsgstr[1] "%d neue Bücher"\n'
    header = 'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n != 1;"\n\n'
    assert all(row.is_kept for row in isogloss.clean(write("a.po", header + entry), langs="en,de"))


def test_a_language_is_checked_under_any_code_or_else_the_check_says_so(caplog):
    pairs = [
        ("I want to eat bread today.", "Gusto kong kumain ng tinapay ngayon."),
        ("Where did you buy this old car?", "Wo hast du dieses alte Auto gekauft?"),
    ]
    assert [row.reasons for row in isogloss.clean(pairs, langs="en,fil")] == [
        (),
        ("wrong language",),
    ]
    assert "identifier" not in caplog.text
    isogloss.clean(pairs, langs="en,tlh")
    assert "identifier does not know tlh" in caplog.text


@pytest.mark.slow
def test_a_corpus_is_cleaned_by_what_it_teaches_itself(demo_pairs):
    foreign = ["Das ist ein ganz anderer Satz.", "Je ne sais pas où il est allé hier soir."]
    pairs, faults = zip(*spoilt(demo_pairs[:4000], foreign), strict=True)
    verdicts, counts = isogloss.clean(pairs, langs="en,zh"), Counter(faults)
    kept = Counter(fault for fault, row in zip(faults, verdicts, strict=True) if row.is_kept)
    assert len(verdicts.as_corpus().rows) == kept.total()
    assert kept.pop("") > 0.97 * counts[""]
    assert kept.total() < 0.2 * (len(pairs) - counts[""])
    assert all(count < 0.6 * counts[fault] for fault, count in kept.items())


def test_scores_have_a_line_for_every_input_line(demo_model, cli):
    text = "en\tzh\n" + "\t".join(GOOD) + "\n\nHello\t\n"
    result = cli("clean", "-", "--model", demo_model[0], "--scores", stdin=text)
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    assert [row[1] for row in rows] == ["title or header", "", "blank", "untranslated"]
    assert rows[1][2:] == ["2", *GOOD]
    assert math.isnan(float(rows[0][0]))
    assert float(rows[1][0]) > 0.9
    assert "kept 2, rejected 2" in result.stderr
    kept = cli("clean", "-", "--model", demo_model[0], stdin=text).stdout
    assert kept == text[: text.index("\n\n") + 1]


def test_a_verdict_is_the_same_by_index_and_in_turn_across_files(demo_model, write):
    lines = [f"I have {n} books.\t我有{n + (n % 7 == 0)}本书。\n" for n in range(2, 1302)]
    files = [write("a.tsv", "".join(lines[:700])), write("b.tsv", "".join(lines[700:]))]
    verdicts = isogloss.clean(files, langs="en,zh", model=demo_model[0])
    assert list(verdicts) == verdicts[:]
    assert [verdict.id for verdict in verdicts] == list(map(str, [*range(1, 701), *range(1, 601)]))
    assert [f"{verdict.first}\t{verdict.second}\n" for verdict in verdicts] == lines
    are_wrong = ["numbers differ" in verdict.reasons for verdict in verdicts]
    assert are_wrong == [n % 7 == 0 for n in range(2, 1302)]
