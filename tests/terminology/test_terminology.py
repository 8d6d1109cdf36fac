"""Lookups, glossaries, checks and concordances, on a memory whose terms are known."""

import csv
import random
import re
from dataclasses import replace

import openpyxl
import pytest
from translate.storage import tbx, tmx

import isogloss
from isogloss import Glossary, GlossaryEntry, IsoglossError, Term
from isogloss.text.pipeline import TextPipeline
from isogloss.text.word_forms import forms_of
from tests.toy import as_tsv

# The singular and the plural in both languages.
NOUNS = [
    ("table heading", "table headings", "Tabellenüberschrift", "Tabellenüberschriften"),
    ("trend line", "trend lines", "Trendlinie", "Trendlinien"),
    ("table", "tables", "Tabelle", "Tabellen"),
    ("line", "lines", "Linie", "Linien"),
    ("heading", "headings", "Überschrift", "Überschriften"),
    ("slide", "slides", "Folie", "Folien"),
    ("footnote", "footnotes", "Fußnote", "Fußnoten"),
    ("pivot chart", "pivot charts", "Pivot-Grafik", "Pivot-Grafiken"),
    ("toolbar", "toolbars", "Symbolleiste", "Symbolleisten"),
    ("toolbar", "toolbars", "Symbolleiste", "Symbolleisten"),
    ("toolbar", "toolbars", "Werkzeugreihe", "Werkzeugreihen"),
    ("PumpWriter", "PumpWriter", "PumpWriter", "PumpWriter"),
]
VERBS = {"Delete": "Lösche", "Open": "Öffne", "Copy": "Kopiere", "Move": "Verschiebe"}
PLACES = {"in": "in", "before": "vor", "with": "mit", "under": "unter"}


def sentences(count, seed=0, nouns=NOUNS):
    chance = random.Random(seed)
    for _ in range(count):
        verb, place = (chance.choice(list(own.items())) for own in (VERBS, PLACES))
        first, second = chance.sample(nouns, 2)
        number = chance.random() < 0.4
        yield (
            f"{verb[0]} the {first[number]} {place[0]} the {second[0]}.",
            f"{verb[1]} die {first[2 + number]} {place[1]} der {second[2]}.",
        )


MEMORY = [
    *sentences(700),
    ("Open the slide sorter.", "Öffne die Foliensortierung."),
    ("Delete the slide sorter.", "Lösche die Foliensortierung."),
    ("Copy the slide, sorter and line.", "Kopiere die Folie, Sortierung und Linie."),
]


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    (path := tmp_path_factory.mktemp("terms") / "memory.tsv").write_text(as_tsv(MEMORY), "utf-8")
    return path


@pytest.fixture(scope="module")
def model(memory):
    isogloss.train(
        memory,
        langs="en,de",
        dim=24,
        epochs=3,
        min_count=4,
        threads=1,
        output=(path := memory.with_name("model")),
    )
    return path


@pytest.fixture(scope="module")
def extracted(model):
    return isogloss.glossary(model)


def count_of(pattern, side=0):
    return sum(len(re.findall(rf"\b{pattern}\b", pair[side])) for pair in MEMORY)


def by_term(glossary):
    return {entry.term: entry for entry in glossary}


@pytest.mark.parametrize(
    ("term", "translation"),
    [
        ("Table Heading", "Tabellenüberschrift"),
        ("trend lines", "Trendlinien"),
        ("pivot chart", "Pivot-Grafik"),
        ("slide sorter", "Foliensortierung"),
    ],
)
def test_any_phrase_is_looked_up_with_its_true_count(model, term, translation):
    best = isogloss.load(model).translate(term, source="en", examples=True)[0]
    assert (best.word, best.guessed) == (translation, False)
    assert best.source_count == best.links == count_of(term.lower())
    assert term.lower() in best.examples[0][0]
    assert isogloss.dictionary(model, terms=[term])[term][0].word == translation


def test_a_rare_word_may_translate_as_a_phrase(model):
    assert isogloss.load(model).translate("Foliensortierung", source="de")[0].word == "slide sorter"


def test_without_examples_no_sentence_is_kept(memory, tmp_path):
    isogloss.train(memory, langs="en,de", dim=8, epochs=1, examples=False, output=tmp_path / "m")
    assert not [
        path
        for path in (tmp_path / "m").iterdir()
        if b"Open the slide sorter" in path.read_bytes() or "index" in path.name
    ]
    with pytest.raises(IsoglossError, match="give the corpus itself"):
        isogloss.glossary(tmp_path / "m")


def test_terms_in_their_dictionary_form(extracted):
    entries = by_term(extracted)
    assert {term: entries[term].translation for term in entries} == {
        own[0]: own[2] for own in NOUNS[:9]
    } | {"slide sorter": "Foliensortierung"}
    heading = entries["table heading"]
    assert heading.sources == (
        Term("table heading", "preferred", count_of("table headings?"), ("table headings",)),
    )
    assert [(own.text, own.variants) for own in heading.targets] == [
        ("Tabellenüberschrift", ("Tabellenüberschriften",))
    ]
    assert [(own.text, own.status) for own in entries["toolbar"].targets[1:]] == [
        ("Werkzeugreihe", "rival")
    ]
    assert [own.term for own in extracted.names] == ["PumpWriter"]


def test_a_corpus_gives_the_same_glossary_and_either_direction(cli, memory, model, extracted):
    printed = cli("glossary", memory, "--langs", "en,de").stdout
    assert [line.split("\t")[:2] for line in printed.splitlines()] == [
        [own.term, own.translation] for own in extracted
    ]
    assert by_term(isogloss.glossary(model, source="de"))["Trendlinie"].translation == "trend line"


def test_a_form_that_the_text_lacks_is_made_by_analogy():
    known = {
        "pivot table": ("Сводная таблица", "сводной таблицы"),
        "title page": ("Титульная страница", "титульной страницы"),
        "outer border": ("Наружная граница", "наружной границы"),
    }
    pairs = [
        ("Size of the base unit.", "Размер основной единицы."),
        ("Name of the base unit.", "Имя основной единицы."),
    ]
    for english, (plain, governed) in known.items():
        pairs += [
            (english, plain),
            (f"Size of the {english}.", f"Размер {governed}."),
            (f"Name of the {english}.", f"Имя {governed}."),
        ]
    space = isogloss.train(pairs * 3, langs="en,ru", dim=8, epochs=1)
    assert space.translate("base unit", source="en")[0].word == "основная единица"


def test_the_corpus_shows_the_endings_of_a_language_that_no_library_has():
    stems = ["wasi", "runa", "allqu", "misi", "llaqta", "mayu"]
    words = [stem + ending for ending in ("", "kuna", "pi", "man") for stem in stems]
    assert forms_of(TextPipeline.for_language("qu"), words).lemmas == stems * 4


@pytest.mark.parametrize("name", ["g.xlsx", "g.csv", "g.tsv", "g.tbx", "g.tbx:tbx-basic"])
def test_files_hold_all_of_an_entry(extracted, tmp_path, name):
    name, _, form = name.partition(":")
    terms = Term("=1+1"), Term("one <b>", "admitted"), Term("old", "deprecated")
    own = GlossaryEntry(terms, terms, status="approved", note="Ask & see", id="c7")
    Glossary([*extracted, own], "en,de").save(tmp_path / name, format=form or None)
    loaded = Glossary.load(tmp_path / name, langs="en,de")

    def comparable(entry):
        """Tables keep one count, and no file keeps a rival's forms."""
        sources = tuple(replace(term, count=0) for term in entry.sources)
        targets = tuple(
            replace(term, variants=term.variants * (term.status != "rival"))
            for term in entry.targets
        )
        return replace(entry, sources=sources, targets=targets)

    assert list(map(comparable, loaded)) == list(map(comparable, [*extracted, own]))


def test_translate_toolkit_reads_and_writes_the_tbx(extracted, tmp_path, write):
    extracted.save(tmp_path / "g.tbx")
    units = tbx.tbxfile.parsefile(str(tmp_path / "g.tbx")).units
    assert [(own.source, own.target) for own in units] == [
        (own.term, own.translation) for own in extracted
    ]
    theirs = tbx.tbxfile(sourcelanguage="en-US", targetlanguage="de-DE")
    theirs.addsourceunit("slide").settarget("Folie", "de-DE")
    assert (
        by_term(Glossary.load(write("t.tbx", bytes(theirs)), langs="de,en"))["Folie"].translation
        == "slide"
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "My terms\r\nEnglish;Deutsch;Forbidden;Owner\r\nslide;Folie;Dia;me\r\n"),
        ("a.csv", "en,de,status\nslide,Folie,preferred\nslide,Dia,deprecated\n"),
        (
            "a.tbx",
            '<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:m="http://www.tbxinfo.net/ns/min"><text><body>'
            '<conceptEntry><langSec xml:lang="en"><termSec><term>slide</term></termSec></langSec>'
            '<langSec xml:lang="de"><termSec><term>Dia</term><m:administrativeStatus>'
            "deprecatedTerm-admn-sts</m:administrativeStatus></termSec><termSec><term>Folie</term>"
            "</termSec></langSec></conceptEntry></body></text></tbx>",
        ),
    ],
    ids=["columns", "rows", "tags"],
)
def test_glossaries_as_others_write_them(write, name, content):
    pairs = [("A slide", "Ein Dia"), ("Slides", "Folien"), ("A slide", "Ein Bild")]
    found = isogloss.check(pairs, langs="en,de", glossary=write(name, content))
    assert [(own.id, own.problem, own.expected, own.found) for own in found] == [
        ("1", "forbidden", "Folie", "Dia"),
        ("3", "missing", "Folie", ""),
    ]


def test_edits_in_a_sheet_survive(model, tmp_path):
    isogloss.glossary(model, output=(path := tmp_path / "g.xlsx"))
    sheet = (book := openpyxl.load_workbook(path)).active
    rows = {row[0].value: row[0].row for row in sheet.iter_rows()}
    sheet.cell(rows["slide"], 2, "Dia")
    sheet.cell(rows["line"], 1, "straight line")
    sheet.cell(1, 30, "Owner"), sheet.cell(rows["table"], 30, "Sales")
    sheet.append(["lid", "Deckel"])
    sheet.delete_rows(rows["footnote"])
    book.create_sheet("Plan")["A1"] = "By May"
    book.save(path)
    for _ in range(2):
        entries = by_term(isogloss.glossary(model, output=path))
        assert set(list(entries)[:4]) == {"slide", "straight line", "table", "lid"}
        assert (entries["slide"].translation, entries["table"].extra) == ("Dia", {"Owner": "Sales"})
        assert {"line", "footnote", "heading"} & entries.keys() == {"heading"}
    assert openpyxl.load_workbook(path)["Plan"]["A1"].value == "By May"


@pytest.mark.parametrize("name", ["g.csv", "g.tbx"])
def test_only_untouched_entries_are_renewed(model, tmp_path, name):
    isogloss.glossary(MEMORY[:300], langs="en,de", output=(path := tmp_path / name))
    path.write_text(path.read_text("utf-8").replace("Trendlinie", "Trendgerade"), "utf-8")
    entries = by_term(isogloss.glossary(model, output=path))
    assert entries["trend line"].translation == "Trendgerade"
    assert entries["footnote"].targets[0].count == count_of("Fußnoten?", 1)


def test_another_program_s_glossary_is_not_replaced(cli, model, write, tmp_path):
    path = write("theirs.csv", "slide,Dia\n")
    assert "--reviewed" in cli("glossary", model, "-o", path, status=2).stderr
    cli("glossary", model, "--reviewed", path, "-o", tmp_path / "new.csv")
    with (tmp_path / "new.csv").open(encoding="utf-8-sig") as file:
        assert [row["de"] for row in csv.DictReader(file) if row["en"] == "slide"] == ["Dia"]
    assert path.read_text() == "slide,Dia\n"
    assert (
        "from de to en"
        in cli("glossary", model, "--from", "de", "-o", tmp_path / "new.csv", status=2).stderr
    )


def test_a_rejected_entry_and_a_header_of_other_languages(write):
    pairs, path = [("A slide", "Ein Bild")], write("g.csv", "en,de,status\nslide,Dia,Rejected.\n")
    assert isogloss.check(pairs, langs="en,de", glossary=path) == []
    with pytest.raises(IsoglossError, match="does not name both en and fr"):
        isogloss.check(pairs, langs="en,fr", glossary=path)


def test_a_glossary_in_another_encoding(cli, write):
    arguments = write("m.tsv", "A size\tEine Größe\n"), "--langs", "en,de", "--glossary"
    path = write("g.csv", "size;Größe\r\n".encode("cp1252"))
    assert "--glossary-encoding" in cli("check", *arguments, path, status=2).stderr
    assert cli("check", *arguments, path, "--glossary-encoding", "cp1252").stdout == ""


@pytest.mark.parametrize(
    ("langs", "term", "source", "target", "is_faithful"),
    [
        ("en,de", ("cell range", "Zellbereich"), "Two cell ranges", "In zwei Zellbereichen", True),
        (
            "en,de",
            ("cell range", "Zellbereich"),
            "Cell range name",
            "Der Quellzellbereichsname",
            True,
        ),
        ("en,de", ("cell range", "Zellbereich"), "A cell range", "Ein Zell-Bereich", True),
        ("en,de", ("cell range", "Zellbereich"), "A cell range", "Ein Bereich der Zelle", False),
        ("en,de", ("cell range", "Zellbereich"), "A cell, range or row", "Anderes", True),
        ("en,de", ("field type", "Feldtyp"), "The field type", "Das Feld", False),
        ("en,ru", ("blank cell", "пустая ячейка"), "No blank cells", "Нет пустых ячеек", True),
        ("en,fr", ("page style", "style de page"), "Page styles", "Styles des pages", True),
        ("de,en", ("leere Zelle", "blank cell"), "In leeren Zellen", "In empty cells", False),
        ("en,ja", ("cell range", "セル範囲"), "The cell range", "そのセル 範囲です", True),
        ("zh,en", ("数据库", "database"), "打开数据库文件", "Open the file", False),
    ],
)
def test_check_allows_for_inflection_and_compounds(langs, term, source, target, is_faithful):
    glossary = Glossary([GlossaryEntry((Term(term[0]),), (Term(term[1]),))], langs)
    assert (not isogloss.check([(source, target)], glossary=glossary)) == is_faithful


def test_check_names_the_file_and_id_and_sets_the_status(cli, write):
    store = tmx.tmxfile()
    store.addtranslation("A trend line", "en", "Eine Trendkurve", "de")
    store.addtranslation("A line", "en", "Eine Kurve", "de")
    store.units[1].xmlelement.set("tuid", "unit-b")
    files = write("a.tsv", "en\tde\n\nA line\tEin Strich\n"), write("b.tmx", bytes(store))
    arguments = (
        "--langs",
        "en,de",
        "--glossary",
        write("g.tsv", "line\tLinie\ntrend line\tTrendkurve\n"),
    )
    rows = cli("check", *files, *arguments, status=1).stdout.splitlines()
    assert [row.split("\t")[:4] for row in rows] == [
        ["3", "a.tsv", "missing", "line"],
        ["unit-b", "b.tmx", "missing", "line"],
    ]
    assert cli("check", write("c.tsv", "Lines\tLinien\n"), *arguments).stdout == ""


def test_without_a_glossary_only_real_rivals_count(memory):
    found = isogloss.check(memory, langs="en,de")
    assert {(own.term, own.expected, own.found) for own in found} == {
        ("toolbar", "Symbolleiste", "Werkzeugreihe")
    }
    lines = {str(line) for line, pair in enumerate(MEMORY, 1) if "Werkzeugreihe" in pair[1]}
    assert {own.id for own in found} <= lines
    assert len(found) > 0.9 * len(lines)


def test_concordance(cli, memory, model):
    lines = isogloss.concordance(model, "toolbar")
    assert len(lines) == count_of("toolbars?")
    assert list(dict.fromkeys(own.translation for own in lines))[:2] == [
        "Symbolleiste",
        "Werkzeugreihe",
    ]
    for own in lines:
        assert (own.source, own.target) == MEMORY[int(own.id) - 1]
        assert own.source[slice(*own.source_span)].startswith("toolbar")
        assert own.target[slice(*own.target_span)].startswith(own.translation)
    marked = "Öffne die [[Foliensortierung]].\tOpen the [[slide sorter]]."
    printed = cli("concordance", memory, "foliensortierung", "--langs", "en,de").stdout.splitlines()
    assert printed[0] == "slide sorter\t701\tmemory.tsv\t" + marked
    assert "does not occur" in cli("concordance", model, "zebra", status=2).stderr


def test_text_with_decomposed_accents_is_marked_in_the_right_place():
    pairs = [(f"A {own} cafe\u0301 here", f"Ein {own}\u00ad Cafe\u0301 hier") for own in "abcdef"]
    line = isogloss.concordance(pairs, "café", langs="en,de", source="en")[0]
    assert line.marked() == ("A a [[café]] here", "Ein a [[Café]] hier")


BATCH = [
    *sentences(90, 1, [*NOUNS[2:7], ("valve", "valves", "Klappe", "Klappen")]),
    *[("Move the slide sorter.", "Verschiebe die Foliensortierung.")] * 2,
]


def test_update_agrees_with_training_on_everything(cli, model, write, tmp_path):
    cli("train", write("batch.tsv", as_tsv(BATCH)), "--update", model, "-o", tmp_path / "new")
    updated = isogloss.load(tmp_path / "new")
    whole = isogloss.train(MEMORY + BATCH, langs="en,de", dim=24, epochs=3, min_count=4, threads=1)
    for lang in whole:
        assert dict(zip(updated[lang].keys, updated[lang].counts, strict=True)) == dict(
            zip(whole[lang].keys, whole[lang].counts, strict=True)
        )
    for term, rank in (
        ("valve", "cosine"),
        ("valve", None),
        ("footnote", None),
        ("sorter", None),
        ("slide sorter", None),
    ):
        ours, theirs = (
            own.translate(term, source="en", rank=rank, examples=True)[0]
            for own in (updated, whole)
        )
        assert (ours.word, ours.source_count) == (theirs.word, theirs.source_count)
        assert all(term in source and ours.word in target for source, target in ours.examples)
    assert isogloss.concordance(updated, "valve")[0].file == "batch.tsv"
    with pytest.raises(IsoglossError, match="already"):
        isogloss.train(BATCH, update=updated)


def test_update_without_the_old_text_and_with_a_third_language():
    french = [(english, english.upper().replace("E", "É")) for english, _ in MEMORY[:200]]
    space = isogloss.train(
        {"en,de": MEMORY, "en,fr": french}, dim=24, epochs=3, examples=False, threads=1
    )
    updated = isogloss.train([pair[::-1] for pair in BATCH], langs="de,en", update=space)
    assert updated.translate("valve", source="en", target="de")[0].word == "Klappe"
    assert updated.translate("slide", source="en", target="fr")[0].word == "SLIDÉ"
    assert not [name for name in updated.parts if name.startswith(("examples", "index"))]
    with pytest.raises(IsoglossError, match="one of the model's pairs"):
        isogloss.train(BATCH, langs="de,fr", update=space)
