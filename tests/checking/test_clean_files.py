"""Each file is a head, a good unit, a bad one and a tail. A copy must lack just one unit."""

import gzip
import re
from pathlib import Path

import openpyxl
import pytest
from lxml import etree
from translate.storage import tmx

import isogloss
from tests.corpus.test_formats import rows

pytestmark = pytest.mark.slow

EN, SV, WRONG = "I have 25 books.", "Jag har 25 böcker.", "Jag har 52 böcker."
TU = (
    '<tu tuid="{}" changeid="a&amp;b"><prop type="x-job">7</prop>\r\n'
    '<tuv xml:lang="en-GB"><seg>{}</seg>'
    "</tuv><tuv xml:lang='sv'><seg><![CDATA[{}]]>{}</seg></tuv></tu>\r\n  "
)
BREAK = '<ph x="1">&lt;br/></ph>'
UNIT = (
    '<x:unit id="{}">' + "<x:segment><x:source>{}</x:source><x:target>{}</x:target></x:segment>" * 2
)
FILES = {
    "a.tsv": ("\ufeffen\tsv\r\n", f"{EN}\t{SV}\r\n", f'"{EN}\t{WRONG}', ""),
    "a.txt": ("\ufeff", f"{EN} ||| {SV}\n", f"{EN} ||| {WRONG}\n", ""),
    "a.csv": ("id;sv;en\n", f'1;"Jag har\n25 böcker.";{EN}\n', f"2;{WRONG};{EN}\n", ""),
    "a.jsonl": (
        "",
        f'{{"en": "{EN}", "sv": "{SV}", "n": 1.0}}\n',
        f'{{"en": "{EN}", "sv": null}}\n',
        "",
    ),
    "a.tmx": (
        '<?xml version="1.0"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n<tmx><header/><body>\n',
        TU.format("good", EN + BREAK, SV, BREAK),
        TU.format("bad", f"Yes, {EN}{BREAK}", f"Ja, {SV}", ""),
        "<!-- the end --></body></tmx>\n",
    ),
    "a.xlf": (
        '<xliff version="1.2"><file source-language="sv" target-language="en"><body><group>',
        f'<trans-unit id="1"><source><g id="1">{SV}</g></source><target><g id="1">{EN}</g></target>'
        '</trans-unit><trans-unit id="2" translate="no"><source>x</source></trans-unit>',
        f'<trans-unit id="3"><source>{SV}</source></trans-unit><trans-unit id="4"/>',
        "</group></body></file></xliff>",
    ),
    "a.xliff": (
        '<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="sv">'
        "<x:file>",
        UNIT.format(1, EN, SV, "My dog is old.", "Min hund är gammal.") + "</x:unit>",
        UNIT.format(2, "I have a cat.", "Jag har en katt.", EN, WRONG) + "</x:unit>",
        "</x:file></x:xliff>",
    ),
    "a.po": (
        'msgid ""\nmsgstr ""\n"Language: sv\\n"\n',
        f'\n#: a.c:1\nmsgid "{EN}"\nmsgstr ""\n"{SV}"\n\n#, fuzzy\nmsgid "No"\nmsgstr "Ja"\n',
        f'\n#. A note\nmsgctxt "x"\nmsgid "{EN}"\nmsgstr "{WRONG}"\n',
        '\n#~ msgid "Old"\n#~ msgstr "Gammal"\n',
    ),
}


NOTES = {
    "a.tsv": r"\t(reason|isogloss: .+)",
    "a.txt": r" ?\|\|\| ?isogloss: .+",
    "a.csv": r";(reason|isogloss: .+)",
    "a.jsonl": r', "isogloss": "[^"]+"',
    "a.tmx": r"<note>isogloss: [^<]+</note>(?=\r\n<tuv)",
    "a.xlf": r"<note>isogloss: [^<]+</note>(?=</trans-unit>)",
    "a.xliff": r"(?<=\">)<x:notes><x:note>isogloss: [^<]+</x:note></x:notes>",
    "a.po": r"# isogloss: .+\n(?=#\. A note)",
}
"""Where each format has a place for the reason."""


@pytest.fixture(scope="module")
def model():
    return isogloss.train([(EN, SV)] * 9, langs="en,sv", method="shuffle", dim=4, threads=1)


@pytest.fixture
def parted(model, tmp_path):
    """The model knows no Swedish to speak of, so only plain faults count."""

    def clean(corpus, name, **options):
        paths = tmp_path / f"kept-{name}", tmp_path / f"rejected-{name}"
        options |= {"model": model, "allow": "misaligned", "threads": 1}
        isogloss.clean(corpus, output=paths[0], rejected=paths[1], **options)
        return paths

    return clean


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_units_are_copied_as_they_were_written_with_the_reason(parted, write, name, encoding):
    head, good, bad, tail = FILES[name]
    head = head if encoding == "utf-8" else head.lstrip("\ufeff")
    file = write(name, (head + good + bad + tail).encode(encoding))
    kept, rejected = parted(file, name, encoding=encoding)
    assert kept.read_bytes() == (head + good + tail).encode(encoding)
    without_notes, notes = re.subn(NOTES[name], "", rejected.read_bytes().decode(encoding))
    bad = bad.replace('"4"/>', '"4"></trans-unit>')
    assert without_notes.replace("\r", "") == (head + bad + tail).replace("\r", "")
    assert notes
    reread = rows(rejected, langs="en,sv", encoding=encoding)
    assert reread and all(row in rows(file, langs="en,sv", encoding=encoding) for row in reread)


def test_a_unit_of_xliff_2_has_one_list_of_notes(parted, write):
    head, _, bad, tail = FILES["a.xliff"]
    bad = bad.replace(">", "><x:notes><x:note>Ask</x:note></x:notes>", 1)
    _, rejected = parted(write("a.xliff", head + bad + tail), "a.xliff")
    _, again = parted(rejected, "b.xliff")
    (notes,) = etree.parse(again).iter("{*}notes")
    older, added = (note.text for note in notes)
    assert older == "Ask" and "number" in added


def test_no_file_is_replaced_unless_all_are(parted, write, tmp_path, monkeypatch):
    files = write("a.en", f"{EN}\n{EN}\n"), write("a.sv", f"{WRONG}\n{SV}\n")
    old = [write(f"kept-a.{lang}", "old") for lang in ("en", "sv")]
    replace = Path.replace

    def interrupted(draft, target):
        if target == old[1]:
            monkeypatch.undo()
            raise KeyboardInterrupt
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        parted(files, "a")
    assert [file.read_text() for file in old] == ["old", "old"]
    assert not list(tmp_path.glob("rejected*"))


def test_a_memory_keeps_its_declared_encoding_and_opens_elsewhere(parted, write):
    text = "".join(FILES["a.tmx"]).replace('"1.0"', '"1.0" encoding="ISO-8859-1"')
    kept, _ = parted(write("a.tmx.gz", gzip.compress(text.encode("latin-1"))), "a.tmx")
    (unit,) = tmx.tmxfile.parsestring(kept.read_bytes()).units
    assert unit.getid() == "good"
    assert "böcker" in unit.target


def test_an_xliff_2_file_is_never_left_empty(parted, write):
    head, good, _, tail = FILES["a.xliff"]
    _, rejected = parted(write("a.xliff", head + good + tail), "a.xliff")
    assert rejected.read_text() == f'{head}<x:group id="no-units"></x:group>{tail}'


def test_two_files_give_two_files_or_a_table(parted, write):
    files = write("a.en", f"{EN}\n{EN}\n"), write("a.sv", f"{WRONG}\n{SV}\n")
    texts = [stem.with_suffix(f".{lang}") for stem in parted(files, "a") for lang in ("en", "sv")]
    assert [text.read_text("utf-8").strip() for text in texts] == [EN, SV, EN, WRONG]
    assert parted(files, "a.tsv")[0].read_text("utf-8") == f"{EN}\t{SV}\n"


def test_verses_follow_their_ids(parted, write, tmp_path):
    files = write("a.en", f"1\t{EN}\n2\t{EN}\n"), write("a.sv", f"3\tJa\n2\t{SV}\n1\t{WRONG}\n")
    parted(files, "a")
    assert (tmp_path / "kept-a.sv").read_text("utf-8") == f"2\t{SV}\n"
    assert (tmp_path / "rejected-a.sv").read_text("utf-8") == f"3\tJa\n1\t{WRONG}\n"


def test_a_workbook_keeps_its_other_columns_styles_and_sheets(parted, tmp_path):
    book = openpyxl.Workbook()
    for row in (["en", "sv", "note"], [EN, WRONG, 1], [EN, SV, 2]):
        book.active.append(row)
    book.active["C3"].font = openpyxl.styles.Font(bold=True)
    book.create_sheet("About").append(["Notes"])
    book.save(tmp_path / "a.xlsx")
    kept, rejected = map(openpyxl.load_workbook, parted(tmp_path / "a.xlsx", "a.xlsx"))
    assert list(kept.active.values) == [("en", "sv", "note"), (EN, SV, 2)]
    header, row = rejected.active.values
    assert (header[3], row[:3]) == ("reason", (EN, WRONG, 1)) and "number" in row[3]
    assert kept.active["C2"].font.bold
    assert kept["About"]["A1"].value == "Notes"


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        (["-o", "b.csv"], "ends with .tmx"),
        (["--rejected", "a.tmx"], "it is the input"),
        (["-o", "b.tmx", "--rejected", "./b.tmx"], "a file each"),
        (["a.tmx", "-o", "b.tmx"], "one corpus at a time"),
    ],
)
def test_impossible_outputs_are_refused(cli, write, monkeypatch, outputs, message):
    monkeypatch.chdir(write("a.tmx", "".join(FILES["a.tmx"])).parent)
    assert message in cli("clean", "a.tmx", *outputs, "--langs", "en,sv", status=2).stderr
