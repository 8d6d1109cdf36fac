"""The report of `check`: what it reads, its plain faults, and its outputs."""

import json
import re
import sys

import pytest

import isogloss
from isogloss import IsoglossError

PLAIN = "untranslated,language,repeated,numbers,placeholders,tags,encoding,conflict"
SOUND = [
    ("The pump starts when the tank is full.", "Die Pumpe startet, wenn der Tank voll ist."),
    ("Close the valve before you open the lid.", "Schließen Sie das Ventil vor dem Öffnen."),
    ("The warranty lasts for 24 months.", "Die Garantie gilt für 24 Monate."),
]
HEADER = 'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"\n\n'


def check(*corpus, langs="en,de", only=PLAIN, **options):
    return isogloss.check(*corpus, langs=langs, only=only, threads=1, **options)


def marked(findings):
    return [(found.problem, found.term, found.found) for found in findings]


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Wait 30 seconds.", "Warten Sie 80 Sekunden.", ("numbers", "30", "80")),
        ("From 2021 to 2022.", "Von 2021 bis 2021.", ("numbers", "2022", "2021 … 2021")),
        ("Saved %d files", "Dateien gespeichert", ("placeholders", "%d", "")),
        ("Press <b>Stop</b>.", "Drücken Sie Stopp</b>.", ("tags", "<b>", "")),
        ("Open the door.", "Die TÃ¼r Ã¶ffnen.", ("encoding", "", "Die TÃ¼r Ã¶ffnen.")),
        ("Check the seals.", "", ("untranslated", "Check the seals.", "")),
        ("Wipe the filter.", "Wipe the filter.", ("untranslated", *["Wipe the filter."] * 2)),
        (
            "Switch it off. Then pull the plug out of the socket.",
            "Schalten Sie es aus. Then pull the plug out of the socket.",
            ("untranslated", *["Then pull the plug out of the socket"] * 2),
        ),
        (
            "Keep the device away from children.",
            "Gardez toujours cet appareil hors de la portée des enfants.",
            ("language",),
        ),
        (
            "The lamp turns green.",
            "Die Lampe wird grün wird grün wird grün.",
            ("repeated", "", "wird grün wird grün"),
        ),
        (SOUND[0][0], "Die Pumpe läuft an, wenn der Tank voll ist.", ("conflict", "", "läuft an")),
    ],
)
def test_one_fault_gives_one_finding_with_its_words(source, target, expected):
    (found,) = check([*SOUND, (source, target)])
    assert (found.id, found.source, found.target) == ("4", source, target)
    assert marked([found])[0][: len(expected)] == expected
    text, spans = (target, found.target_offsets) if found.found else (source, found.source_offsets)
    assert found.text == " … ".join(text[start:end] for start, end in spans)
    assert 0.5 <= found.confidence < 1


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Bank of America", "Bank of America"),
        ("git add [--all] <path>", "git add [--all] <path>"),
        ("Use --dirty[=<mark>] here", "Hier --dirty[=<Marke>] verwenden"),
        (
            'He sang "All you need is love and a friend".',
            "Er sang „All you need is love and a friend“.",
        ),
        ("No, no, no, not again.", "Nein, nein, nein, nicht schon wieder."),
        ("We met Anna Berg. She is new.", "Wir trafen Anna Berg. Anna Berg ist neu."),
        ("We are open 24/7.", "Wir haben rund um die Uhr geöffnet."),
        ("During COVID-19 we closed.", "Während der Pandemie war geschlossen."),
        (SOUND[0][0], "Die Pumpe startet wenn der Tank voll ist"),
    ],
)
def test_a_sound_translation_has_no_finding(source, target):
    assert not check([*SOUND, (source, target)])


def test_the_delivery_teaches_which_words_are_copied():
    copy = ("pull request status", "pull request status")
    loans = [(f"{verb} the pull request status", f"Pull Request Status {n}") for verb, n in
             (("Show", "zeigen"), ("Hide", "verbergen"), ("Load", "laden"))]  # fmt: skip
    assert marked(check([*SOUND, copy])) == [("untranslated", *copy)]
    assert not check([*SOUND, *loans, copy])


def test_a_year_that_the_text_is_about_may_go_unsaid():
    pair = ("Sales rose during the year.", "Der Umsatz stieg 2019.")
    about = [("The report for 2019", "Der Bericht für 2019"), ("Costs in 2019", "Kosten 2019")]
    assert marked(check([*SOUND, pair])) == [("numbers", "", "2019")]
    assert not check([*about, pair])


def test_a_translation_with_a_fault_is_no_rival():
    wrong = SOUND[2][0], "Die Garantie gilt für 12 Monate."
    assert [(found.id, found.problem) for found in check([wrong, *SOUND])] == [("1", "numbers")]


def test_a_catalogue_names_its_language_and_its_drafts_are_checked(write, cli):
    entries = (
        'msgctxt "menu"\nmsgid "Open the file"\nmsgstr "Datei öffnen"\n\n'
        'msgctxt "hint"\nmsgid "Open the file"\nmsgstr "Öffnen Sie die Datei"\n\n'
        '#, fuzzy\nmsgid "_Keep the last 3 versions"\nmsgstr "Die letzten 5 _behalten"\n\n'
        'msgid "Print this page"\nmsgid_plural "Print all pages"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    )
    catalogue = write("de.po", HEADER + entries)
    lines = cli("check", catalogue, "--only", PLAIN, "--json", status=1).stdout.splitlines()
    keys = "file", "segment", "problem", "text", "target_offsets"
    assert [[json.loads(line)[key] for key in keys] for line in lines] == [
        ["de.po", "13", "numbers", "5", [[12, 13]]],
        ["de.po", "16", "untranslated", "Print this page", []],
    ]
    assert catalogue.read_text("utf-8") == HEADER + entries
    assert len(isogloss.clean(catalogue, threads=1)) == 5


@pytest.mark.parametrize("message", ["menu.file.open", "Ouvrir le fichier dans une fenêtre"])
def test_a_catalogue_whose_source_is_not_english_needs_its_languages(write, message):
    catalogue = write("de.po", f'{HEADER}msgid "{message}"\nmsgstr "Datei öffnen"\n')
    with pytest.raises(IsoglossError, match="two languages"):
        isogloss.check(catalogue)


def test_a_memory_s_lost_tag_is_marked(write):
    unit = (
        '<trans-unit id="u7"><source>Press <x id="1"/> now</source>'
        "<target>Jetzt drücken</target></trans-unit>"
    )
    memory = write(
        "job.xlf",
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file original="a" '
        f'source-language="en" target-language="de"><body>{unit}</body></file></xliff>',
    )
    (found,) = check(memory, langs=None)
    assert (found.id, found.problem, found.text) == ("u7", "tags", "<1/>")


def test_a_lost_placeholder_that_is_a_tag_is_one_finding(write):
    variants = (
        '<tuv xml:lang="en"><seg>Press <ph>{0}</ph> now</seg></tuv>'
        '<tuv xml:lang="de"><seg>Jetzt drücken</seg></tuv>'
    )
    memory = write("job.tmx", f"<tmx><body><tu>{variants}</tu></body></tmx>")
    assert marked(check(memory)) == [("placeholders", "{0}", "")]
    assert marked(check(memory, only="tags")) == [("tags", "{0}", "")]


def test_the_output_s_name_agrees_with_its_format(tmp_path):
    pairs = [("Wait 30 seconds.", "Warten Sie 80 Sekunden.")]
    for name, as_json in (("found.jsonl", False), ("found.json", True)):
        check(pairs, output=tmp_path / name, as_json=as_json)
        assert json.loads((tmp_path / name).read_text("utf-8"))["text"] == "80"
    with pytest.raises(IsoglossError, match=r"end its name with \.jsonl"):
        check(pairs, output=tmp_path / "found.xlsx", as_json=True)


def test_offsets_of_a_term_count_in_the_text_as_it_is_written():
    pair = "Add  a <b>layer</b>", "Eine &amp; <b>Schicht</b>"
    entry = isogloss.GlossaryEntry(
        (isogloss.Term("layer"),), (isogloss.Term("Ebene"), isogloss.Term("Schicht", "deprecated"))
    )
    (found,) = check([pair], only="terms", glossary=[entry])
    assert (found.source_offsets, found.target_offsets) == (((10, 15),), ((14, 21),))


def test_the_options_choose_the_findings(write, cli, tmp_path):
    rows = "Wait 30 seconds\tWarten Sie 80 Sekunden\nHello %s\tHallo\n"
    arguments = "check", write("job.tsv", rows), "--langs", "en,de", "--only", PLAIN

    def problems(*flags, status=1):
        lines = cli(*arguments, *flags, status=status).stdout.splitlines()
        return [line.split("\t")[2] for line in lines]

    assert problems() == ["numbers", "placeholders"]
    assert problems("--allow", "numbers") == problems("--min-confidence", 0.85) == ["placeholders"]
    assert problems("--only", "tags", status=0) == []
    assert problems("-o", tmp_path / "found.tsv") == []
    header, first, _ = (tmp_path / "found.tsv").read_text("utf-8").splitlines()
    assert header == "id\tfile\tproblem\tterm\texpected\tfound\tsource\ttarget\tconfidence\tplace"
    assert first.split("\t")[:6] == ["1", "job.tsv", "numbers", "30", "", "80"]
    with pytest.raises(IsoglossError, match="numbers"):
        check(SOUND, only="nubmers")
    with pytest.raises(IsoglossError, match="no problem"):
        check(SOUND, only="tags", allow="tags")


def test_what_cannot_be_checked_is_said():
    findings = check([("A dog", "Xy"), ("a " * 11_000, "b")], langs="en,shp", only="language,tags")
    assert [re.match(r"not checked for (\w+)", text)[1] for text in findings.unchecked] == [
        "language",
        "tags",
    ]


@pytest.mark.slow
def test_a_fault_in_folders_has_its_document_and_place(tmp_path):
    english, german = (list(side) for side in zip(*SOUND, strict=True))
    english[0] = english[0].replace("full", "[full](#tank)")
    german[1:] = [f"{german[1]} {german[1]}", german[2].replace("24", "42")]
    for lang, paragraphs in (("en", english), ("de", german)):
        (tmp_path / lang).mkdir()
        (tmp_path / lang / "pump.md").write_text("\n\n".join(paragraphs), "utf-8")
    (tmp_path / "en" / "forgotten.md").write_text("Nobody translated this page.")
    (tmp_path / "en" / "begun.md").write_text("Its translation is an empty file.")
    for name in ("de/begun.md", "en/blank.md", "de/blank.md"):
        (tmp_path / name).touch()
    findings = check(tmp_path / "en", tmp_path / "de", only="", allow="terms")
    assert [(found.file, found.place, found.problem, found.text) for found in findings] == [
        ("pump.md", "paragraph 1", "tags", "full"),
        ("pump.md", "paragraph 2", "repeated", SOUND[1][1].rstrip(".")),
        ("pump.md", "paragraph 3", "numbers", "42"),
        ("begun.md", "whole document", "omitted", ""),
        ("forgotten.md", "whole document", "omitted", ""),
    ]
    assert findings[2].source_place == "pump.md, paragraph 3"


@pytest.mark.slow
def test_a_number_that_went_into_the_next_sentence_is_no_fault():
    english = "The old pump was replaced in week 14. It had failed twice during the night shift."
    german = "Die alte Pumpe wurde dann ersetzt. Sie fiel in Woche 14 zweimal in der Nacht aus."
    sides = [
        [*side, last]
        for side, last in zip(zip(*SOUND, strict=True), (english, german), strict=True)
    ]
    pairs = [(pair.first, pair.second) for pair in isogloss.pair(*sides, langs="en,de")]
    assert len(check(pairs)) == 2
    assert not check(*sides)


@pytest.mark.slow
def test_text_from_python_is_checked_without_writing_a_file(demo_model):
    folder, pairs = demo_model
    model, (english, chinese) = isogloss.load(folder), map(list, zip(*pairs[:9], strict=True))
    english[4], chinese[4] = "He is 30 years old.", "他40岁。"
    options = {"model": model, "glossary": [("old", "老")], "threads": 1}
    # The first call may store compiled code.
    isogloss.check(english, chinese, **options)
    written, is_listening = [], True

    def note_writing(event, arguments):
        is_writing = event == "os.mkdir" or (
            event == "open" and set(arguments[1] or "") & set("wa+")
        )
        if is_listening and is_writing:
            written.append(arguments[0])

    sys.addaudithook(note_writing)
    findings = isogloss.check(english, chinese, **options)
    is_listening = False
    assert not written
    assert {("numbers", "paragraph 5"), ("missing", "paragraph 5")} <= {
        (found.problem, found.place) for found in findings
    }
