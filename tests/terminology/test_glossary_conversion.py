"""`convert` on glossaries, and telling a glossary from a corpus."""

import openpyxl
import pytest
from lxml import etree

from isogloss.formats.files import InputFile
from isogloss.formats.glossary_tables import is_glossary
from tests.terminology.memory import by_term
from tests.terminology.test_glossary_files import REVIEWED, load, termbase


def test_tbx_has_the_statuses_that_the_reviewer_gave(cli, write, tmp_path):
    result = cli("convert", write("g.csv", REVIEWED), "-o", tmp_path / "g.tbx")
    assert "rejected entries: 1" in result.stderr
    root = etree.parse(tmp_path / "g.tbx")
    groups = root.xpath("//langSet[@xml:lang='de']/tig")
    assert {group.findtext("term"): group.findtext("termNote") for group in groups} == {
        "Folie": "preferredTerm-admn-sts",
        "Dia": "deprecatedTerm-admn-sts",
        "Tabelle": None,
        "Karte": "deprecatedTerm-admn-sts",
    }
    assert "approved" not in etree.tostring(root).decode()
    assert root.xpath("//termEntry/descrip[@type='definition']/text()") == ["A page of a talk"]
    assert root.xpath("//langSet[@xml:lang='fr']//term/text()") == ["diapositive"]


@pytest.mark.parametrize("ending", ["xlsx", "csv", "tsv", "tbx"])
def test_convert_takes_only_what_was_approved_or_forbidden(cli, write, tmp_path, ending):
    cli("convert", write("a.csv", REVIEWED), "-o", (path := tmp_path / f"g.{ending}"), "--approved")
    assert list(by_term(load(path))) == ["slide", "chart"]


def test_a_termbase_s_fields_become_columns_and_the_rest_is_named(cli, write, tmp_path):
    noun = '<term id="a">Folie</term><termNote type="partOfSpeech">noun</termNote>'
    source = write("g.tbx", termbase(noun, concept="<!-- old --><descrip>A page</descrip>"))
    result = cli("convert", source, "-o", tmp_path / "g.xlsx")
    assert "XML attributes: 1" in result.stderr
    assert "XML comments: 1" in result.stderr
    header, row = openpyxl.load_workbook(tmp_path / "g.xlsx").active.values
    assert {name: value for name, value in zip(header, row, strict=True) if value} == {
        "en-US": "slide",
        "de-DE": "Folie",
        "definition": "A page",
        "partOfSpeech in de-DE": "noun",
    }
    assert "is a glossary" in cli("convert", source, "-o", tmp_path / "g.tmx", status=2).stderr


@pytest.mark.parametrize("ending", ["xlsx", "csv", "tsv", "tbx"])
def test_a_glossary_is_not_taken_for_a_corpus(cli, extracted, tmp_path, ending):
    extracted.save(path := tmp_path / f"g.{ending}")
    result = cli("glossary", path, "--langs", "en,de", "-o", tmp_path / "t.tbx", status=2)
    assert "convert" in result.stderr


@pytest.mark.parametrize(
    "text",
    ["en,de\nslide,Folie\n", "en,de,id,status,note,confidence\na,b,,,,\n", "Forbidden,Verboten\n"],
)
def test_a_corpus_is_not_taken_for_a_glossary(write, text):
    assert not is_glossary(InputFile(write("m.csv", text)))
