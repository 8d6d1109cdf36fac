"""The review page in a browser. What it saves must pass the schemas, and is read by `convert`."""

import csv
import random
import re

import pytest
from lxml import etree

import isogloss
from isogloss.formats.files import InputFile
from isogloss.formats.memories import memory_format
from isogloss.formats.units import InlineTag, Losses, Note, Unit
from isogloss.review.page import write_review
from isogloss.review.rows import Doubt, ReviewRow
from tests.formats.test_convert import CATALOGUE, XLIFF
from tests.schemas import tmx_schema, xliff_schema

on_desktop = pytest.mark.parametrize("visit", ["desktop"], indirect=True)

TMX = """<tmx version="1.4"><header srclang="en"/><body>
<tu tuid="a&quot;1" creationid="kim" usagecount="3"><note>Old &amp; good</note>
<prop type="x-__proto__">kept</prop><prop type="x-translation-state">Draft</prop>
<tuv xml:lang="en" changeid="lee"><prop type="x-context">before</prop>
<seg> <it pos="end" x="7">&lt;/u></it>A<bpt i="1" type="my kind"/>b<bpt i="2"/>c<ept i="1"/>
d&#13;<ept i="2"/><ph type="image">&lt;img></ph></seg></tuv>
<tuv xml:lang="de"><seg>]]&gt;<ph type="image">&lt;img></ph></seg></tuv></tu></body></tmx>"""
BOLD = InlineTag("open", "1", "<b>", "bold"), InlineTag("close", "1", "</b>", "bold")


def bold(before, words, after):
    return [before, BOLD[0], words, BOLD[1], after]


def row(source, target, *doubts, **details):
    sides = ([side] if isinstance(side, str) else side for side in (source, target))
    doubts = [Doubt(doubt) if isinstance(doubt, str) else doubt for doubt in doubts]
    return ReviewRow(Unit(*sides, **details), "a.txt", doubts)


class Reviewer:
    def __init__(self, page, folder):
        self.page, self.folder = page, folder
        self.wait()

    def wait(self):
        self.page.wait_for_selector(".side")

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def edit(self, text):
        self.press("e")
        self.page.locator("#text").fill(text)
        self.press("Enter")

    def text(self, selector):
        return self.page.locator(selector).text_content()

    def rows(self):
        texts = self.page.locator(".side > p").all_text_contents()
        return list(zip(texts[::2], texts[1::2], strict=True))

    def save(self, ending):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="TMX" if ending == "tmx" else "XLIFF").click()
        download.value.save_as(path := self.folder / download.value.suggested_filename)
        (tmx_schema if ending == "tmx" else xliff_schema)().assertValid(etree.parse(path))
        return path

    def saved(self, ending, *columns):
        isogloss.convert(self.save(ending), output=(table := self.folder / "saved.csv"))
        with table.open(encoding="utf-8-sig", newline="") as file:
            columns = columns or ("en", "de")
            rows = [[cells[name] for name in columns] for cells in csv.DictReader(file)]
        # An apostrophe keeps a number text in a spreadsheet.
        return [tuple(cell.removeprefix("'") for cell in cells) for cells in rows]


@pytest.fixture
def review(visit, tmp_path):
    def open_rows(*rows, langs=("en", "de"), **options):
        write_review(rows, langs, tmp_path / "review.html", **options)
        return Reviewer(visit(tmp_path / "review.html"), tmp_path)

    return open_rows


@pytest.mark.parametrize("visit", ["phone"], indirect=True)
def test_pairs_are_mended_with_the_buttons(cli, write, visit, tmp_path):
    english = "<p>The pump has 2 filters.<p>Open the lid at 5.<p>Wait for the <b>green</b> lamp."
    german = "<p>Die Pumpe hat 2 Filter.<p>Um 5 öffnen."
    page = tmp_path / "page.html"
    cli("pair", write("a.html", english), write("b.html", german), "--langs=en,de", "--page", page)
    reviewer = Reviewer(visit(page), tmp_path)
    assert "unpaired" in reviewer.text("[role=row]:has-text('lamp')")
    reviewer.page.locator(".side").last.tap()
    for name in "Edit", "Insert ⟦1⟧", "Insert ⟦/1⟧", "Done":
        reviewer.page.get_by_role("button", name=name).tap()
        reviewer.page.keyboard.insert_text({"Edit": "Auf ", "Insert ⟦1⟧": "Grün"}.get(name, ""))
    assert reviewer.saved("tmx") == [
        ("The pump has 2 filters.", "Die Pumpe hat 2 Filter."),
        ("Open the lid at 5.", "Um 5 öffnen."),
        ("Wait for the <b>green</b> lamp.", "Auf <b>Grün</b>"),
    ]
    assert [bool(cell) for (cell,) in reviewer.saved("xlf", "confidence")] == [True, True, False]


@on_desktop
def test_the_keyboard_steps_merges_splits_moves_and_rejects(review):
    reviewer = review(
        row("One.", "Eins. Zwei.", "doubtful", id="1", notes=[Note("first")]),
        row("Two.", "", "unpaired", id="2", notes=[Note("second")]),
        row("Three. Four.", "Drei. Vier.", "doubtful", id="3"),
        row("Five.", "", "unpaired"),
        row("Six.", "Sechs.", id="4"),
        row("", "Fünf.", "unpaired"),
        row("Seven.", "Unsinn.", "doubtful", id="5"),
        row("Eight.", "Acht.", "doubtful", id="6", is_draft=True),
        row("Nine.", "Neun.", "doubtful", id="7", is_draft=True),
    )
    reviewer.press("m n s Enter ArrowLeft s Enter")
    reviewer.press("n n v p v n r a")
    assert reviewer.text("#progress") == "1 to review · row 8 of 8"
    assert reviewer.saved("xlf", "id", "en", "de", "state") == [
        ("1", "One. Two.", "Eins. Zwei.", "translated"),
        ("3", "Three.", "Drei.", "translated"),
        ("3-2", "Four.", "Vier.", "translated"),
        ("2", "Five.", "Fünf.", "translated"),
        ("4", "Six.", "Sechs.", "translated"),
        ("6", "Eight.", "Acht.", "signed-off"),
        ("7", "Nine.", "Neun.", "needs-review-translation"),
    ]
    assert "rejected rows: 1" in reviewer.text("#status")
    assert reviewer.saved("tmx", "note", "merged-id")[0] == ("first\nsecond", "2")


@on_desktop
def test_random_work_loses_no_word_or_tag_and_is_undone(review):
    rows = [row(bold(f"A{n}. ", f"B{n}. C{n}.", ""), bold("", f"a{n}.", f" b{n}.")) for n in "0123"]
    reviewer, draw = review(*rows, losses=Losses()), random.Random(0)
    before = reviewer.rows()
    moves = "m", "Shift+M", "s Enter Escape", "s Enter Escape", "v ArrowDown v", "v ArrowUp v"
    for _ in range(12):
        reviewer.press(f"{draw.choice(moves)} Arrow{draw.choice(['Up', 'Down', 'Left', 'Right'])}")
    assert reviewer.rows() != before
    reviewer.press("Home" + " m" * len(reviewer.rows()))
    (sides,) = reviewer.saved("xlf")
    for text, words in zip(sides, ("ABC", "ab"), strict=True):
        assert text.count("<b>") == text.count("</b>") == 4
        assert all(text.count(f"{word}{n}.") == 1 for word in words for n in "0123")
    reviewer.press("z " * 24)
    assert reviewer.rows() == before


@on_desktop
@pytest.mark.parametrize(
    ("name", "content", "langs"),
    [("a.xlf", XLIFF, "en-GB de-DE"), ("a.po", CATALOGUE, "en ru"), ("a.tmx", TMX, "en de")],
    ids=["xliff", "po", "tmx"],
)
def test_an_untouched_memory_is_saved_as_it_is_converted(review, write, name, content, langs):
    def canonical(path):
        return re.sub(r">\n *<", "><", etree.canonicalize(from_file=str(path)))

    path, langs = write(name, content), tuple(langs.split())
    read = memory_format(path.suffix).read_units(InputFile(path), langs, losses := Losses())
    units = [unit for unit in read if unit.target]
    reviewer = review(*(ReviewRow(unit, name) for unit in units), langs=langs, losses=losses)
    for ending in "tmx", "xlf":
        expected = path.with_name(f"expected.{ending}")
        memory_format(f".{ending}").write_units(units, langs, expected, Losses())
        assert canonical(reviewer.save(ending)) == canonical(expected)
    assert ("<alt-trans> elements: 1" in reviewer.text("#status")) == (name == "a.xlf")


@on_desktop
def test_a_checked_catalogue_comes_back_whole_and_mended(cli, write, visit, tmp_path):
    entries = {"Your names": "Ann", "Wait %s for 5 days": "Жди %s 6 дней", "Leave the room": ""}
    extra = "".join(
        f'\nmsgid "{source}"\nmsgstr "{target}"\n' for source, target in entries.items()
    )
    catalogue, page = write("ru.po", CATALOGUE + extra), tmp_path / "page.html"
    cli(
        "check", catalogue, "--langs=en,ru", "--only=numbers,untranslated", "--page", page, status=1
    )
    reviewer = Reviewer(visit(page), tmp_path)
    reviewer.press("End")
    assert "untranslated" in reviewer.text("[role=row]:has(:focus)")
    reviewer.edit("Выйди")
    reviewer.press("p")
    assert reviewer.page.locator("[role=row]:has(:focus) mark").all_text_contents() == ["5", "6"]
    reviewer.edit("Жди %s 5 дней")
    cli("convert", reviewer.save("xlf"), "-o", tmp_path / "saved.po")
    mended = CATALOGUE + extra.replace("6 дней", "5 дней").replace('""', '"Выйди"')
    cli("convert", write("mended.po", mended), "-o", tmp_path / "direct.xlf")
    cli("convert", tmp_path / "direct.xlf", "-o", tmp_path / "direct.po")
    saved, direct = ((tmp_path / name).read_text("utf-8") for name in ("saved.po", "direct.po"))
    assert saved == direct


@on_desktop
def test_a_checked_table_keeps_its_other_columns(write, visit, tmp_path):
    table = write("a.csv", "id,de,en,note\nk1,Hallo,Hello,\nk2,Warte 6 Tage,Wait 5 days,Urgent\n")
    isogloss.check(table, langs="en,de", only="numbers", page=tmp_path / "page.html")
    reviewer = Reviewer(visit(tmp_path / "page.html"), tmp_path)
    reviewer.press("r")
    assert reviewer.saved("xlf", "id", "en", "state", "note") == [
        ("k1", "Hello", "translated", ""),
        ("k2", "Wait 5 days", "rejected-inaccurate", "Urgent"),
    ]
    assert reviewer.saved("tmx") == [("Hello", "Hallo")]


@on_desktop
def test_a_document_s_pair_with_an_open_finding_is_saved_as_a_draft(visit, tmp_path):
    english = ["The pump starts at 7.", "Wait 5 days."]
    german = ["Die Pumpe startet um 7.", "Warte 6 Tage."]
    isogloss.check(english, german, langs="en,de", only="numbers", page=tmp_path / "page.html")
    reviewer = Reviewer(visit(tmp_path / "page.html"), tmp_path)
    assert reviewer.saved("xlf", "state") == [("translated",), ("needs-review-translation",)]


@on_desktop
def test_editing_cannot_break_tags(review):
    stray = InlineTag("lone", "2", "<br>")
    reviewer = review(row(bold("Press ", "Save", "."), [*bold("", "Sichern", "\r\n"), stray]))
    for text, fault in (
        ("⟦1⟧Sichern", "⟦/1⟧ is missing"),
        ("⟦/1⟧Sichern⟦1⟧", "opened and then closed"),
        ("⟦1⟧Sichern⟦/1⟧⟦2", "⟦2 is a broken"),
        ("⟦1⟧⟦1⟧Sichern⟦/1⟧", "⟦1⟧ is a broken, unknown or repeated"),
    ):
        reviewer.edit(text)
        assert fault in reviewer.text("#fault")
        reviewer.press("Escape")
    reviewer.press("e Backspace Backspace Backspace Control+Home N u n Space Enter")
    assert reviewer.saved("tmx") == [("Press <b>Save</b>.", "Nun <b>Sichern</b>\r\n")]


@on_desktop
def test_tags_that_meet_in_a_row_are_matched_and_kept_apart(review):
    italic = InlineTag("open", "1", "<i>", "italic"), InlineTag("close", "1", "</i>", "italic")
    slanted = [italic[0], "b", italic[1]]
    name = InlineTag("lone", "NAME")
    reviewer = review(
        row(bold("", "A", ""), bold("", "a", name)), row(slanted, ""), row("", slanted)
    )
    reviewer.press("m m")
    tags = etree.parse(reviewer.save("tmx")).iter("bpt")
    assert [(tag.get("x"), tag.text) for tag in tags] == [("1", "<b>"), ("2", "<i>")] * 2
    assert "the names of tags, which became numbers: 1" in reviewer.text("#status")
    assert etree.parse(reviewer.save("xlf")).find(".//{*}x").get("id") == "NAME"


def test_words_are_marked_and_text_stays_text(review):
    source, target = "😀 </script><img src=x> \x1b{{ x }}" + "long" * 40, bold("𠀀 ", "מים", " ⟦1⟧")
    with_tags = Doubt("added", 0.9, "", ([(2, 11)], [(5, 8)]), (source, "𠀀 <b>מים</b> ⟦1⟧"))
    without = Doubt("numbers", 0.8, "<i>", ([], [(7, 8)]), (source, "𠀀 מים ⟦1⟧"))
    reviewer = review(row(source, target, with_tags, without), langs=("en", "he"))
    assert reviewer.page.locator("mark").all_text_contents() == ["</script>", "מים", "1"]
    assert reviewer.page.locator(".doubt").last.text_content() == "numbers 0.80 <i>"
    assert reviewer.page.locator(".side > p").last.get_attribute("dir") == "rtl"
    reviewer.press("e ! Enter")
    saved = [(source.replace("\x1b", "\ufffd"), "𠀀 <b>מים</b> ⟦1⟧!")]
    assert reviewer.saved("xlf", "en", "he") == saved
    assert "control characters, which were replaced: 1" in reviewer.text("#status")


@on_desktop
def test_enter_within_a_composition_belongs_to_the_input_method(review):
    reviewer = review(row("Water", "", "omitted"), langs=("en", "zh"))
    reviewer.press("e")
    session = reviewer.page.context.new_cdp_session(reviewer.page)
    session.send(
        "Input.imeSetComposition", {"text": "shui", "selectionStart": 4, "selectionEnd": 4}
    )
    session.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    session.send("Input.insertText", {"text": "水"})
    reviewer.press("Enter")
    assert reviewer.rows() == [("Water", "水")]


@on_desktop
def test_work_survives_a_reload_and_belongs_to_one_page(review):
    rows = row("One.", "Eins."), row("Two.", "Zwei.")
    reviewer = review(*rows)
    reviewer.edit("Uno.")
    reviewer.press("m")
    assert review(*rows, row("Three.", "Drei.")).rows()[0] == ("One.", "Eins.")
    assert review(*rows).rows() == [("One. Two.", "Uno. Zwei.")]
    reviewer.press("z z y")
    reviewer.page.reload()
    reviewer.wait()
    assert reviewer.rows() == [("One.", "Uno."), ("Two.", "Zwei.")]


@on_desktop
def test_a_full_storage_is_told_and_the_work_can_still_be_saved(review):
    reviewer = review(row("One.", "Eins."))
    reviewer.page.evaluate("""() => {
        for (let size = 1 << 23; size; size >>= 1) {
            try { localStorage.setItem(size, "x".repeat(size)); } catch {}
        }
    }""")
    reviewer.edit("Uno." * 50)
    assert "cannot store your work" in reviewer.text("#warning")
    assert reviewer.saved("tmx") == [("One.", "Uno." * 50)]


@on_desktop
def test_a_long_memory_shows_only_the_rows_around_a_doubt(review):
    rows = [row(f"s{n}", f"t{n}", *["numbers"] * (n in (150, 900))) for n in range(1000)]
    reviewer = review(*rows)
    reviewer.press("n")
    assert reviewer.text(":focus") == "t900"
    assert {("s899", "t899"), ("s901", "t901")} <= set(reviewer.rows())
    assert len(reviewer.rows()) < 100
    reviewer.press("n")
    assert reviewer.text(":focus") == "t150"
