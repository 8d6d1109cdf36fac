"""A memory checked against a glossary, or against itself."""

import pytest
from translate.storage import tmx

import isogloss
from isogloss import Glossary, GlossaryEntry, Term
from tests.terminology.memory import MEMORY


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
