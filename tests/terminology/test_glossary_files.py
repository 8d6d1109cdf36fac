"""Glossaries as files: what each format holds, and the statuses in them."""

from dataclasses import replace

import openpyxl
import pandas as pd
import pytest
from translate.storage import tbx

import isogloss
from isogloss import Glossary, GlossaryEntry, IsoglossError, Term
from isogloss.formats.glossary_entries import meaning_of_status
from tests.terminology.memory import by_term

PAIRS = [("A slide", "Ein Dia"), ("Slides", "Folien"), ("A slide", "Ein Bild")]
REVIEWED = """en,de,status,forbidden,Definition,fr,Owner,note
slide,Folie,approved,Dia,A page of a talk,diapositive,Sales,Ask & see
line,Leine,Rejected (wrong sense),,,,,
table,Tabelle,,,,,,
chart,Karte,forbidden,,,,,
"""


def load(path, langs="en,de"):
    return Glossary.load(path, langs=langs)


def termbase(*german, concept=""):
    """Make TBX with one concept, whose German terms have these contents."""
    groups = "".join(f"<tig>{content}</tig>" for content in german)
    return (
        f'<martif type="TBX" xml:lang="en"><text><body><termEntry>{concept}'
        '<langSet xml:lang="en-US"><tig><term>slide</term></tig></langSet>'
        f'<langSet xml:lang="de-DE">{groups}</langSet></termEntry></body></text></martif>'
    )


@pytest.mark.parametrize("name", ["g.xlsx", "g.csv", "g.tsv", "g.tbx", "g.tbx:tbx-basic"])
def test_files_hold_all_of_an_entry(extracted, tmp_path, name):
    name, _, form = name.partition(":")
    terms = Term("=1+1"), Term("one <b>", "admitted"), Term("old", "deprecated")
    extra = {"definition": "Two", "fr": "deux", "deprecated in fr": "un", "Due": "May: 3"}
    added = GlossaryEntry(terms, terms, status="approved", note="Ask & see", id="c7", extra=extra)
    Glossary([*extracted, added], "en,de").save(tmp_path / name, format=form or None)

    def comparable(entry):
        """Tables keep one count, and no file keeps a rival's forms."""
        sources = tuple(replace(term, count=0) for term in entry.sources)
        targets = (replace(t, variants=()) if t.status == "rival" else t for t in entry.targets)
        return replace(entry, sources=sources, targets=tuple(targets))

    assert list(map(comparable, load(tmp_path / name))) == list(
        map(comparable, [*extracted, added])
    )


def test_indonesian_does_not_collide_with_the_id(tmp_path):
    entries = [GlossaryEntry((Term("slide"),), (Term("salindia"),), id="c7")]
    Glossary(entries, "en,id").save(tmp_path / "g.csv")
    assert load(tmp_path / "g.csv", "en,id") == entries


def test_translate_toolkit_reads_and_writes_the_tbx(extracted, tmp_path, write):
    extracted.save(tmp_path / "g.tbx")
    units = tbx.tbxfile.parsefile(str(tmp_path / "g.tbx")).units
    assert [(unit.source, unit.target) for unit in units] == [
        (entry.term, entry.translation) for entry in extracted
    ]
    assert "preferred" not in (tmp_path / "g.tbx").read_text("utf-8")
    theirs = tbx.tbxfile(sourcelanguage="en-US", targetlanguage="de-DE")
    theirs.addsourceunit("slide").settarget("Folie", "de-DE")
    assert by_term(load(write("t.tbx", bytes(theirs)), "de,en"))["Folie"].translation == "slide"


FORBIDDING_TABLES = [
    "My terms\r\nEnglish;Deutsch;Forbidden;Owner\r\nslide;Folie;Dia;me\r\n",
    "en,de,status\nslide,Folie,preferred\nslide,Dia,deprecated\n",
    "en,de,Term status\nslide,Folie,\nslide,Dia,Do not use!\nslide,Bild,Rejected.\n",
    "en,de,status,status\nslide,Folie,,\nslide,Dia,forbidden,approved\n",
    "Term [en],Term [de],Status [de]\nslide,Folie,\nslide,Dia,Not allowed\n",
    "en,de,en_status,de_status\nslide,Folie,,\nslide,Dia,approved,forbidden\n",
    "en,de,Review status\nslide,Folie,\nslide,Dia,forbidden\n",
    "de,en,German forbidden\nFolie,slide,Dia\n",
    "en,de,forbidden,forbidden\nslide,Folie,Dia,Lichtbild\n",
    "en,de,forbidden,avoid (de)\nslide,Folie,Lichtbild,Dia\n",
    "en,de,forbidden\nslide,Folie,FALSE\nslide,Dia,TRUE\n",
    "en,forbidden,de,forbidden,de,forbidden,fr,forbidden\nslide,no,Folie,no,Dia,yes,diapo,yes\n",
]
FORBIDDING_MARKUP = [
    '<termNote type="administrativeStatus">supersededTerm-admn-sts</termNote>',
    '<termNote type="forbidden">true</termNote><termNote type="status">Approved</termNote>',
    '<termNote type="usageStatus">deprecated</termNote>',
    '<descripGrp><descrip type="Status">Forbidden</descrip></descripGrp>',
    '<m:administrativeStatus xmlns:m="urn:m">deprecatedTerm-admn-sts</m:administrativeStatus>',
    '<termNote type="normativeAuthorization">not recommended</termNote>',
]
ALLOWED = '<term>Folie</term><termNote type="forbidden">false</termNote>'


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", table) for table in FORBIDDING_TABLES]
    + [("a.tbx", termbase(f"<term>Dia</term>{mark}", ALLOWED)) for mark in FORBIDDING_MARKUP],
)
def test_a_forbidden_term_is_forbidden_in_every_format(write, tmp_path, name, content):
    paths = [write(name, content), tmp_path / "b.tbx", tmp_path / "b.xlsx"]
    for output in paths[1:]:
        load(paths[0]).save(output)
    for path in paths:
        found = isogloss.check(PAIRS, langs="en,de", only="terms", glossary=path)
        assert [(finding.id, finding.problem, finding.expected) for finding in found] == [
            ("1", "forbidden", "Folie"),
            ("3", "missing", "Folie"),
        ]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (" Approved. ", "preferred"),
        ("REJECTED - see row 4", "rejected"),
        ("not approved", ""),
        ("approved?", ""),
        ("notRecommended", "deprecated"),
        ("admittedTerm-admn-sts", "admitted"),
    ],
)
def test_statuses_as_people_type_them(text, meaning):
    assert meaning_of_status(text) == meaning


def test_a_status_stays_with_its_language_when_a_glossary_is_read_backwards(write, tmp_path):
    for name in ("g.xlsx", "g.tbx"):
        load(write("a.csv", REVIEWED)).save(tmp_path / name)
        chart = by_term(load(tmp_path / name, "de,en"))["Karte"]
        assert (chart.sources[0].status, chart.targets[0].status) == ("deprecated", "preferred")


def test_omegat_s_glossary_and_a_term_with_no_translation(cli, write):
    lines = (
        "# Glossary in tab-separated format -*- coding: utf-8 -*-",
        "lid",
        "slide\tFolie\tA page",
    )
    path, memory = write("g.txt", "\r\n".join(lines)), write("m.tsv", "A slide\tEin Bild\n")
    assert by_term(load(path))["slide"].note == "A page"
    result = cli("check", memory, "--langs", "en,de", "--glossary", path, status=1)
    assert "for want of a term or a translation: 1" in result.stderr


@pytest.mark.parametrize("header", [[], ["English", "German"]])
def test_a_glossary_on_a_later_sheet(tmp_path, header):
    book = openpyxl.Workbook()
    book.active.append(["How to use this list"])
    sheet = book.create_sheet("Terms")
    sheet.append(header), sheet.append(["slide", "Folie"])
    book.create_sheet("Do not translate").append(["Acme"])
    book.create_sheet("Offered").append(["To the client in May"])
    book.save(tmp_path / "g.xlsx")
    assert [(e.term, e.translation) for e in load(tmp_path / "g.xlsx")] == [("slide", "Folie")]


def test_a_printed_glossary_keeps_its_columns(cli, model, write):
    first, *rows = cli("glossary", model).stdout.splitlines()
    cells = first.split("\t")
    cells[4] = "rejected"
    entries = load(write("g.tsv", "\n".join(["\t".join(cells), *rows])))
    assert [entry.is_rejected for entry in entries[:2]] == [True, False]


@pytest.mark.parametrize(
    "glossary",
    [
        {"slide": "Folie"},
        {"slide": ["Folie"]},
        [("slide", "Folie")],
        [GlossaryEntry((Term("slide"),), (Term("Folie"),))],
        Glossary([GlossaryEntry((Term("slide"),), (Term("Folie"),))], "en,de"),
        pd.DataFrame({"de": ["Folie", "Dia"], "en": "slide", "status": [None, "rejected"]}),
    ],
)
def test_the_entries_may_be_given_directly(glossary):
    found = isogloss.check(PAIRS, langs="en,de", only="terms", glossary=glossary)
    assert [finding.id for finding in found] == ["1", "3"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("g.csv", "en,fr\nslide,diapositive\n", "line 1: the header does not name both en and de"),
        ("g.csv", "Title\nFrench,es\na,b\n", "line 2: the header does not name both en and de"),
        ("g.txt", "slide,Folie\n", "line 1: expected a term and its translation"),
        ("g.tbx", termbase("<term>a</term>").replace("de-DE", "fr"), "not in both en and de"),
        ("g.tbx", "<tmx/>", "begins with <tmx>"),
    ],
)
def test_a_file_that_is_no_glossary_of_these_languages(write, name, content, cause):
    with pytest.raises(IsoglossError, match=cause):
        load(write(name, content))


def test_a_glossary_in_another_encoding(cli, write):
    arguments = write("m.tsv", "A size\tEine Größe\n"), "--langs", "en,de", "--glossary"
    path = write("g.csv", "size;Größe\r\n".encode("cp1252"))
    assert "--glossary-encoding" in cli("check", *arguments, path, status=2).stderr
    assert cli("check", *arguments, path, "--glossary-encoding", "cp1252").stdout == ""


@pytest.mark.parametrize("ending", ["xlsx", "csv", "tsv", "tbx"])
def test_a_dictionary_takes_the_same_endings(cli, model, write, tmp_path, ending):
    terms, path = write("terms.txt", "slide\n"), tmp_path / f"d.{ending}"
    cli("dictionary", model, "--terms", terms, "-k", 1, "--examples", "-o", path)
    assert [(entry.term, entry.translation) for entry in load(path)] == [("slide", "Folie")]


def test_an_example_in_quotes_keeps_them_in_tsv(tmp_path):
    entries = [GlossaryEntry((Term("slide"),), (Term("Folie"),), example=('"A "slide""', '""'))]
    Glossary(entries, "en,de").save(tmp_path / "g.tsv")
    assert load(tmp_path / "g.tsv") == entries


def test_a_table_with_as_many_columns_as_a_sheet_can_have(write):
    header = ["en", "de", *["Owner"] * 8000, *(f"field {number}" for number in range(8000))]
    (entry,) = load(write("g.csv", ",".join(header) + "\nslide,Folie" + ",me" * 16000))
    assert len(entry.extra) == 16000


@pytest.mark.parametrize(
    "table",
    ["de,en,status\nDia,slide,forbidden\n", "German,English,Forbidden\nFolie,slide,Dia\n"],
)
def test_a_verdict_that_could_be_of_either_language_is_refused(write, table):
    with pytest.raises(IsoglossError, match=r"line 1: .* call it '\w+ in en' or '\w+ in de'"):
        load(write("g.csv", table))
    assert load(write("g.csv", table), "de,en")[0].targets[-1].status == "deprecated"


def test_a_verdict_on_the_whole_entry_holds_in_either_order(write):
    table = "de,en,status,forbidden,status in de\nZeile,line,rejected,no,\nDia,slide,,,forbidden\n"
    line, slide = load(write("g.csv", table))
    assert (line.is_rejected, slide.targets[0].status) == (True, "deprecated")


def test_saving_keeps_the_form_of_a_table_with_no_header(write):
    text = "# Glossary in tab-separated format\nslide\tFolie\tA page\n"
    glossary = load(path := write("g.tsv", text))
    glossary.insert(0, GlossaryEntry((Term("lid"),), (Term("Deckel"),)))
    glossary.save(path)
    assert path.read_text() == text + "lid\tDeckel\n"


def test_a_glossary_that_was_loaded_backwards_is_not_rebuilt(extracted, tmp_path):
    extracted.save(path := tmp_path / "g.csv")
    with pytest.raises(IsoglossError, match="load it as en,de"):
        load(path, "de,en").save(path)


FOREIGN_TERM = (
    '<termGrp xmlns:x="urn:x" x:by="Ann"><term id="t1">Folie</term>'
    '<termNote type="grammaticalGender">feminine</termNote></termGrp><!-- seen -->'
)


@pytest.mark.parametrize(
    "changes",
    [
        {"status": "approved"},
        {"note": "Ask sales"},
        {"note": ""},
        {"targets": (Term("Seite"),)},
        {"targets": (Term("Dia"), Term("Folie", "deprecated"))},
        {"example": ("A slide.", "Eine Folie.")},
        {"extra": {"grammaticalGender in de": "neuter", "fr": "diapo", "Owner": "Sales"}},
    ],
)
def test_changing_an_entry_keeps_its_foreign_xml(write, changes):
    text = termbase(FOREIGN_TERM, concept="<?tool x?><note>Old</note>").replace("tig>", "ntig>")
    glossary = load(path := write("g.tbx", text))
    glossary[0] = replace(glossary[0], **changes)
    glossary.save(path)
    assert load(path) == glossary
    for markup in ("<?tool x?>", 'x:by="Ann"', '<term id="t1">', "<!-- seen -->"):
        assert markup in path.read_text()


def test_a_change_that_the_foreign_xml_would_overrule_is_refused(write):
    text = termbase('<term>Dia</term><termNote type="forbidden">true</termNote>')
    glossary = load(path := write("g.tbx", text))
    glossary[0] = replace(glossary[0], status="", targets=(Term("Dia"),))
    with pytest.raises(IsoglossError, match="cannot change the entry 'slide'"):
        glossary.save(path)
    assert path.read_text() == text


def test_a_dictionary_with_no_entry_is_not_written_as_tbx(model, tmp_path):
    with pytest.raises(IsoglossError, match="a TBX file needs one"):
        isogloss.dictionary(model, terms=["slide"], inconsistent=True, output=tmp_path / "d.tbx")
    assert not (tmp_path / "d.tbx").exists()
