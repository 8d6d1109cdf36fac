"""`convert` on memories. What it writes is read by translate-toolkit, openpyxl and msgfmt."""

import gettext
import shutil
import subprocess

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from translate.storage import factory

import isogloss
from isogloss import IsoglossError
from isogloss.pairing.pair_files import write_pairs
from tests.corpus.test_formats import pairs
from tests.installed import need

FORMATS = "tmx", "xlf", "po", "xlsx", "csv", "tsv"
XLIFF = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="app.html" source-language="en-GB" target-language="de-DE" datatype="html"><body>
<trans-unit id="save" resname="menu.save" maxwidth="20">
<source>Save <g id="4" ctype="bold">all</g> files<x id="9" ctype="lb"/></source>
<target state="final"><g id="4" ctype="bold">Alle</g> Dateien sichern<x id="9" ctype="lb"/></target>
<note from="developer">In the menu</note></trans-unit>
<trans-unit id="open"><source><bpt id="1">&lt;i></bpt>Open<ept id="1">&lt;/i></ept></source>
<target state="needs-review-l10n"><bpt id="1">&lt;i></bpt>Auf<ept id="1">&lt;/i></ept></target>
<alt-trans><target>Öffnen</target></alt-trans></trans-unit>
<trans-unit id="quit"><source>Quit</source></trans-unit>
<trans-unit id="name" translate="no"><source>Acme</source></trans-unit>
</body></file></xliff>"""
CATALOGUE = r"""msgid ""
msgstr ""
"Language: ru\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2;\n"

# Checked twice
# this year
#. A verb
#: menu.c:12
msgctxt "menu"
msgid "Open"
msgstr "Открыть"

msgctxt "door"
msgid "Open"
msgstr "Открыта"

#, c-format
msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d файл"
msgstr[1] "%d файла"
msgstr[2] "%d файлов"

#, fuzzy
msgid "Close"
msgstr "Закрыто"

#~ msgid "Old"
#~ msgstr "Старый"
"""


@pytest.fixture
def convert(tmp_path):
    """Converts a file through each of the formats in turn, and returns the last file."""

    def through(file, *endings, **options):
        for step, ending in enumerate(endings):
            isogloss.convert(file, file := tmp_path / f"step-{step}.{ending}", **options)
        return file

    return through


def units_of(path):
    return [unit for unit in factory.getobject(str(path)).units if not unit.isheader()]


def workbook(path, *rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


def compile_catalogue(path):
    need("gettext", shutil.which("msgfmt"))
    subprocess.run(["msgfmt", "-c", "-o", path.with_suffix(".mo"), path], check=True)
    with path.with_suffix(".mo").open("rb") as file:
        return gettext.GNUTranslations(file)


@pytest.mark.parametrize("ending", ["tmx", "xlf", "po"])
def test_a_corrected_spreadsheet_becomes_a_memory(cli, tmp_path, ending):
    rows = ["id", "German ", "en", "Comment"], [7, "Hund", "a < b", "Ask"], [8, "Maus", "mouse"]
    cli(
        "convert",
        workbook(tmp_path / "a.xlsx", *rows),
        "--langs",
        "en,de",
        "-o",
        tmp_path / f"a.{ending}",
    )
    first, second = units_of(tmp_path / f"a.{ending}")
    assert (first.source, first.target, second.target) == ("a < b", "Hund", "Maus")
    assert "Ask" in first.getnotes()
    assert first.getid().endswith("7") or "id: 7" in first.getnotes()
    assert not first.isfuzzy()


def test_the_workbook_of_pair_keeps_its_documents_and_places(tmp_path):
    def pair(first, second, numbers):
        places = "page 1", "page 2"
        return isogloss.SentencePair(first, second, 0.9, ("a.pdf", "b.pdf"), places, numbers)

    rows = [
        pair("Dog", "Hund", ((0,), (0,))),
        pair("Cat", "", ((1,), ())),
        pair("", "Ja", ((), (1,))),
    ]
    write_pairs(rows, ("en", "de"), tmp_path / "a.xlsx")
    done = isogloss.convert(tmp_path / "a.xlsx", tmp_path / "a.tmx")
    assert {"units without a translation: 1", "units without a source: 1"} <= set(done.lost)
    (unit,) = etree.parse(tmp_path / "a.tmx").iter("tu")
    assert [prop.text for prop in unit.findall("tuv")[1].iter("prop")] == ["b.pdf", "page 2"]
    assert float(unit.findtext("prop[@type='x-confidence']")) == 0.9


@pytest.mark.parametrize("ending", ["tmx", "xlsx", "csv", "tsv"])
def test_xliff_comes_back_with_its_tags_ids_notes_and_states(convert, write, ending):
    def sides(root):
        found = root.xpath(
            "(//*[local-name() = 'source' or local-name() = 'target'])[position() < 5]"
        )
        return [etree.tostring(side, method="c14n") for side in found]

    root = etree.parse(convert(write("a.xlf", XLIFF), ending, "xlf"))
    assert sides(root) == sides(etree.fromstring(XLIFF))
    assert root.find("{*}file").attrib["original"] == "app.html"
    assert root.find("{*}file").attrib["target-language"] == "de-DE"
    unit = root.find(".//{*}trans-unit")
    assert [unit.get(name) for name in ("id", "resname", "maxwidth")] == ["save", "menu.save", "20"]
    assert unit.findtext("{*}note") == "In the menu"


def test_tags_become_those_of_tmx(convert, write):
    segment = etree.parse(convert(write("a.xlf", XLIFF), "tmx")).findall(".//seg")[1]
    assert etree.tostring(segment, with_tail=False) == (
        b'<seg><bpt i="4" x="4" type="bold"/>Alle<ept i="4"/> Dateien sichern'
        b'<ph x="9" type="lb"/></seg>'
    )


@pytest.mark.parametrize("ending", ["tmx", "xlf", "xlsx", "csv"])
def test_a_catalogue_comes_back_as_the_program_needs_it(convert, write, ending):
    path = convert(write("a.po", CATALOGUE), ending, "po")
    program = compile_catalogue(path)
    assert [program.pgettext(context, "Open") for context in ("menu", "door")] == [
        "Открыть",
        "Открыта",
    ]
    assert [program.ngettext("%d file", "%d files", n) % n for n in (21, 3, 5)] == [
        "21 файл",
        "3 файла",
        "5 файлов",
    ]
    assert program.gettext("Close") == "Close"
    first, _, plural, draft = units_of(path)
    assert first.getlocations() == ["menu.c:12"]
    assert "Checked twice" in first.getnotes("translator") and "A verb" in first.getnotes()
    assert plural.hastypecomment("c-format") and draft.target == "Закрыто"


@pytest.mark.parametrize("ending", ["tmx", "xlf", "po"])
def test_a_draft_stays_one_or_is_left_out(convert, write, ending):
    path = convert(write("a.xlf", XLIFF), ending)
    assert len(pairs(path)) == 1 < len(units_of(path))
    assert len(units_of(convert(write("a.xlf", XLIFF), ending, approved=True))) == 1


def test_only_rows_that_a_reviewer_passed_are_approved(convert, tmp_path):
    rows = [[state or "none", "x", state] for state in ("Approved", "ok", "", "rejected", "ask")]
    path = workbook(tmp_path / "a.xlsx", ["en", "de", "Status"], *rows)
    assert [unit.source for unit in units_of(convert(path, "tmx", approved=True))] == [
        "Approved",
        "ok",
    ]
    assert "rejected" not in [unit.source for unit in units_of(convert(path, "tmx"))]


@pytest.mark.parametrize(
    ("name", "ending", "phrases"),
    [
        ("a.xlf", "tmx", ["<alt-trans> elements: 1", "not to be translated: 1", "of notes: 1"]),
        ("a.xlf", "po", ["inline tags, which became text: 5"]),
        ("a.po", "tsv", ["line breaks or tabs: 1"]),
        ("a.po", "xlf", ["obsolete entries: 1"]),
    ],
)
def test_what_is_not_carried_over_is_said(cli, write, tmp_path, name, ending, phrases):
    path = write(name, XLIFF if name == "a.xlf" else CATALOGUE)
    said = cli("convert", path, "-o", tmp_path / f"b.{ending}").stderr
    assert all(phrase in said for phrase in phrases)


def test_spaces_that_an_editor_left_at_line_ends_change_nothing(convert, write):
    plain = convert(write("a.xlf", XLIFF), "po").read_text("utf-8")
    tables = [
        convert(write("a.po", text), "csv").read_bytes()
        for text in (plain, plain.replace("\n", " \r\n"))
    ]
    assert tables[0] == tables[1]


def test_within_its_format_a_file_is_copied(convert, write):
    assert convert(write("a.sdlxliff", XLIFF), "xlf").read_text("utf-8") == XLIFF
    approved = convert(write("a.po", CATALOGUE), "po", approved=True).read_text("utf-8")
    assert approved == CATALOGUE.replace('\n#, fuzzy\nmsgid "Close"\nmsgstr "Закрыто"\n', "")


def test_the_source_is_the_first_of_langs_or_else_that_of_the_file(convert, write):
    variants = "".join(f'<tuv xml:lang="{lang}"><seg>{lang}</seg></tuv>' for lang in ("de", "en"))
    path = write("a.tmx", f'<tmx><header srclang="en"/><body><tu>{variants}</tu></body></tmx>')
    assert convert(path, "tsv").read_text("utf-8") == "en\tde\nen\tde\n"
    assert convert(path, "tsv", langs="DE,EN").read_text("utf-8") == "de\ten\nde\ten\n"


def test_our_own_header_is_no_loss_unless_it_was_added_to(convert, tmp_path):
    path = convert([("Open", "Öffnen")], "tmx", langs="en,de")
    assert not isogloss.convert(path, tmp_path / "a.xlf").lost
    tree = etree.parse(path)
    etree.SubElement(tree.find("header"), "note")
    tree.write(path)
    assert isogloss.convert(path, tmp_path / "a.xlf").lost == ["<note> elements: 1"]
    tree.find("header").set("creationtool", "OmegaT")
    tree.write(path)
    assert isogloss.convert(path, tmp_path / "a.xlf").lost == ["<header> elements: 1"]


def test_msgfmt_takes_repeated_sources_and_stray_line_breaks(convert):
    rows = [("Open", "Öffnen"), ("Open", "Offen"), ("Done\n", "Fertig"), ('"a"\\', "„a“\t")]
    path = convert(rows, "po", langs="en,de")
    assert compile_catalogue(path).gettext("Open") == "Öffnen"
    assert [(unit.source, unit.target) for unit in units_of(path)] == rows


def test_a_glossary_is_no_corpus_and_a_memory_no_glossary(cli, write, tmp_path):
    path = write("a.csv", "en,de,forbidden\ndog,Hund,Köter\n")
    refusal = cli("glossary", path, "--langs", "en,de", "-o", tmp_path / "a.tbx", status=2)
    assert "isogloss convert" in refusal.stderr
    cli("convert", path, "-o", tmp_path / "a.tbx", "--format", "tbx-basic")
    assert len(etree.parse(tmp_path / "a.tbx").findall(".//{*}termSec")) == 3
    said = cli("convert", write("a.xlf", XLIFF), "-o", tmp_path / "b.tbx", status=2).stderr
    assert "isogloss glossary" in said


def test_a_data_frame_is_a_memory(convert):
    frame = pd.DataFrame({"en": ["dog"], "fr": ["chien"], "de": ["Hund"]})
    assert pairs(convert(frame, "tmx", langs="en,de")) == [("dog", "Hund")]


texts = st.text("ab é字<>&\"'\\,;=%_x0\t\n", min_size=1, max_size=12).map("a{}.".format)


@pytest.mark.parametrize("ending", FORMATS[:-1])
@settings(max_examples=15, derandomize=True, deadline=None)
@given(rows=st.lists(st.tuples(texts, texts), min_size=1, max_size=4))
def test_no_character_changes(tmp_path_factory, ending, rows):
    folder = tmp_path_factory.getbasetemp()
    isogloss.convert(rows, folder / f"any.{ending}", langs="en,de")
    isogloss.convert(folder / f"any.{ending}", folder / "back.tmx")
    written = [segment.text for segment in etree.parse(folder / "back.tmx").iter("seg")]
    assert written == [text for row in rows for text in row]


@pytest.mark.parametrize(
    ("name", "content", "output", "message"),
    [
        ("a.tsv", "dog\tHund\n", "b.tmx", "name them with"),
        ("a.tsv", "en\tde\tfr\ndog\tHund\tchien\n", "b.tmx", "just two languages"),
        ("a.tsv", "en\tde\ndog\t\n", "b.tmx", "nothing is left"),
        ("a.tsv", "en\tde\tinline tags\na\tb\t[1]\n", "b.tmx", "line 2.*was changed"),
        ("a.tsv", "en\tde\na\tb\n", "b.docx", "end its name with"),
        ("a.tsv", "en\tde\na\tb\n", "a.tsv", "it is the input"),
        ("a.po", 'msgid "a"\nmsgstr "b"\n', "b.tmx", "does not name both languages"),
    ],
)
def test_what_cannot_be_converted_is_refused(write, tmp_path, name, content, output, message):
    with pytest.raises(IsoglossError, match=message):
        isogloss.convert(write(name, content), tmp_path / output)
    assert [path.name for path in tmp_path.iterdir()] == [name]
