"""Glossaries as files, and a reviewer's edits in them."""

import csv
from dataclasses import replace

import openpyxl
import pytest
from translate.storage import tbx

import isogloss
from isogloss import Glossary, GlossaryEntry, IsoglossError, Term
from tests.terminology.memory import MEMORY, by_term, count_of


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
    assert [(own.id, own.problem, own.expected) for own in found] == [
        ("1", "forbidden", "Folie"),
        ("3", "missing", "Folie"),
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
