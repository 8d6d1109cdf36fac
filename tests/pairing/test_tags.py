"""Inline tags in the memories, and the sentences that marks and scripts make hard to split."""

import docx
import pytest
from lxml import etree
from translate.storage import xliff

from isogloss import pair
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources
from isogloss.formats.units import as_string, tags_in
from tests.schemas import tmx_schema, xliff_schema

pytestmark = pytest.mark.slow

PAGE = [
    (
        'Click <b>Save</b> or <img src="disk.png"> to keep the file.',
        'Klicken Sie auf <img src="disk.png"> oder <b>Speichern</b>, um die Datei zu behalten.',
    ),
    (
        'An example is in <a href="en.html#a">../example.txt</a>.',
        'Ein Beispiel steht in <a href="de.html#a">../example.txt</a>.',
    ),
    (
        "Put <code>/./</code> before <code>Up. Down</code> in 3 cases.",
        "Vor <code>Up. Down</code> gehört in <i>genau</i> 3 Fällen <code>/./</code>.",
    ),
    (
        'It holds 10<sup>6</sup> files.<sup><a href="#note">5</a></sup>',
        'Es fasst 10<sup>6</sup> Dateien.<sup><a href="#note">5</a></sup>',
    ),
    ("Trains still <u>use</u> it.", "Züge <u>nutzen</u> es noch."),
]


@pytest.fixture
def paired(files):
    def pair_pages(english, german, **options):
        paths = files({"en.html": [f"<p>{english}</p>"], "de.html": [f"<p>{german}</p>"]})
        return pair(*paths, langs="en,de", **options)

    return pair_pages


@pytest.fixture
def page(paired):
    return paired(*map(" ".join, zip(*PAGE, strict=True)))


@pytest.fixture
def letter(tmp_path):
    """A DOCX file's marks have no markup to carry over."""
    runs = {
        "en": ("Never ", "open it. Wait 5", " min."),
        "de": ("Nie ", "öffnen. Warte 5", " Minuten."),
    }
    for lang, (before, bold, after) in runs.items():
        paragraph = (document := docx.Document()).add_paragraph(before)
        paragraph.add_run(bold).bold = True
        paragraph.add_run(after)
        document.save(tmp_path / f"{lang}.docx")
    return pair(tmp_path / "en.docx", tmp_path / "de.docx", langs="en,de")


def saved(pairs, path):
    pairs.save(path)
    return etree.parse(path)


def markup(pairs):
    return [tuple(map(as_string, row.tagged or (row.first, row.second))) for row in pairs]


@pytest.mark.parametrize(("ending", "names"), [("tmx", ["seg"]), ("xlf", ["source", "target"])])
def test_a_memory_holds_the_pages_markup(page, tmp_path, ending, names):
    segments = saved(page, tmp_path / f"memory.{ending}").iter(*(f"{{*}}{name}" for name in names))
    assert ["".join(segment.itertext()) for segment in segments] == [
        side for sides in PAGE for side in sides
    ]


def test_partners_share_an_id_wherever_they_stand(page, tmp_path):
    segments = [
        [(tag.tag, tag.get("x")) for tag in segment if tag.tag != "ept"]
        for segment in saved(page, tmp_path / "memory.tmx").iter("seg")
    ]
    assert segments[:6] == [
        [("bpt", "1"), ("ph", "2")],
        [("ph", "2"), ("bpt", "1")],
        [("bpt", "3")],
        [("bpt", "3")],
        [("bpt", "4"), ("bpt", "5")],
        [("bpt", "5"), ("bpt", "6"), ("bpt", "4")],
    ]


def test_links_are_matched_by_where_they_lead(paired):
    (row,) = paired(
        'See <a href="en#x">pumps</a> and <a href="en#y">lids</a>.',
        'Siehe <a href="de#y">Deckel</a> und <a href="de#x">Pumpen</a>.',
    )
    assert [tag.id for tag in tags_in(row.tagged[1])] == ["2", "2", "1", "1"]


def test_a_tag_over_two_sentences_is_closed_and_opened_again(paired, letter):
    found = paired("<b>Open the lid. Wait 5 s.</b>", "<b>Öffne den Deckel. Warte 5 s.</b>")
    assert markup(found) == [
        ("<b>Open the lid.</b>", "<b>Öffne den Deckel.</b>"),
        ("<b>Wait 5 s.</b>", "<b>Warte 5 s.</b>"),
    ]
    assert [first for first, _ in markup(letter)] == ["Never <1>open it.</1>", "<2>Wait 5</2> min."]


def test_merged_sentences_keep_their_spaces_and_one_tag(paired):
    sides = "Stop <b>at 5. Wait 7</b> s.", "Bei <b>5 halten und 7</b> s warten."
    assert markup(paired(*sides)) == [sides]


def test_tags_around_a_whole_paragraph_are_not_the_sentences(paired):
    found = paired(*(f'<a id="a"></a><b>{text}</b>' for text in ("The <i>lid</i>", "Der Deckel")))
    assert markup(found) == [("The <i>lid</i>", "Der Deckel")]


def test_tables_are_plain(page, tmp_path):
    page.save(tmp_path / "pairs.tsv")
    rows = (tmp_path / "pairs.tsv").read_text("utf-8").splitlines()[1:]
    assert [row.split("\t")[0] for row in rows[1:]] == [
        "An example is in ../example.txt.",
        "Put /./ before Up. Down in 3 cases.",
        "It holds 10⁶ files.",
        "Trains still use it.",
    ]


def test_tags_can_be_left_out(paired, tmp_path):
    memory = saved(paired(*PAGE[3], tags=False), tmp_path / "memory.tmx")
    assert [seg.text for seg in memory.iter("seg")] == [
        "It holds 10⁶ files.",
        "Es fasst 10⁶ Dateien.",
    ]


def test_tmx_is_valid(page, letter, tmp_path):
    for pairs in page, letter:
        tmx_schema().assertValid(saved(pairs, tmp_path / "memory.tmx"))


def test_xliff_is_valid(page, letter, tmp_path):
    for pairs in page, letter:
        xliff_schema().assertValid(saved(pairs, tmp_path / "memory.xlf"))


def test_only_doubtful_units_are_fuzzy(files, demo_pairs, tmp_path):
    english, chinese = zip(*demo_pairs[:130], strict=True)
    paths = files({"en.txt": english[:100], "zh.txt": chinese[:70] + chinese[100:]})
    found = pair(*paths, langs="en,zh", presplit=True, output=tmp_path / "memory.xlf")
    fuzzy = [
        unit.isfuzzy() for unit in xliff.xlifffile.parsefile(str(tmp_path / "memory.xlf")).units
    ]
    assert fuzzy == [row.is_doubtful for row in found]
    assert set(fuzzy) == {False, True}


@pytest.mark.parametrize(
    "note", ["<sup>5</sup>", "<sup>[5]</sup>", "⁵", "[5]", "5", "<sup>b</sup>"]
)
def test_a_note_stays_with_its_sentence(paired, note):
    rows = [
        (f"The bridge is made of steel.{note}", f"Die Brücke besteht aus Stahl.{note}"),
        ("Trains still use it.", "Züge nutzen sie noch."),
    ]
    assert markup(paired(*map(" ".join, zip(*rows, strict=True)))) == rows


def test_a_sentence_may_begin_with_code_and_end_with_a_link(paired):
    rows = [
        ('Read <a href="a">this. Or that.</a>', 'Lies <a href="a">dies. Oder das.</a>'),
        ("Then press <kbd>Q</kbd>.", "Drücke dann <kbd>Q</kbd>."),
        ("<code>apt</code> ends at 5.", "<code>apt</code> endet um 5."),
    ]
    assert markup(paired(*map(" ".join, zip(*rows, strict=True)))) == rows


def test_thai():
    rows = [
        ("The pump has 2 filters.", "ปั๊มมีตัวกรอง 2 ตัว"),
        ("Open the lid slowly and wait for the green lamp.", "เปิดฝาอย่างช้า ๆ และรอไฟสีเขียว"),
        ("Do not touch the hot pipe.", "อย่าสัมผัสท่อที่ร้อน"),
    ]
    english, thai = ([" ".join(side)] for side in zip(*rows, strict=True))
    assert markup(pair(english, thai, langs="en,th")) == rows


@pytest.mark.parametrize("ending", ["tmx", "xliff"])
def test_an_exponent_keeps_its_value_when_the_memory_is_read(cli, write, tmp_path, ending):
    english = write("en.html", "<p>It has 10<sup>6</sup> cells.</p>")
    german = write("de.html", "<p>Es hat 10<sup>6</sup> Zellen.</p>")
    cli("pair", english, german, "--langs", "en,de", "-o", memory := tmp_path / f"a.{ending}")
    (source,) = open_sources(memory, "en,de", CorpusSettings())
    assert [row[:2] for row in source.rows] == [("It has 10⁶ cells.", "Es hat 10⁶ Zellen.")]
