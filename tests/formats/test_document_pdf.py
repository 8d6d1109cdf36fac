"""The text of a PDF is what its pages show, in the order in which they are read."""

import textwrap
from itertools import chain, zip_longest

import matplotlib
import pytest
from matplotlib.figure import Figure

from tests.documents import marked, pdf, texts

PROSE = [
    "The ferry leaves the north bank at six in the morning, and takes about ten minutes to cross "
    "the river. It carries four cars. In winter the first boat is an hour later.",
    "Tickets are sold on board by the mate, who takes coins but has no way of taking any cards "
    "at all. Children travel free. Dogs must stay on the lower deck during the trip.",
    "When the water is high the service stops, and a red flag is flown from the pole on each of "
    "the two banks. The bridge is nine miles away. Signs show the road that leads to it.",
]


def lines(rows, x=50, top=760, size=11):
    return [
        f"BT /F {size} Tf {x} {top - 14 * at} Td ({row}) Tj ET\n" for at, row in enumerate(rows)
    ]


def shifted(text, rise):
    """To stand within a line's string."""
    return f") Tj /F 7 Tf {rise} Ts ({text}) Tj /F 11 Tf 0 Ts ("


def by_rows(*columns):
    return chain(*zip_longest(*columns, fillvalue=""))


@pytest.fixture
def pages(write):
    return lambda *drawings: write("a.pdf", pdf(*map("".join, drawings)))


@pytest.mark.parametrize(
    ("drawn", "read"),
    [
        ("[(sch)-111(¨)444(one Gr)-111(¨)444(usse)] TJ", "schöne Grüsse"),
        ("[(un caf)-111(´)444(e tr)-111(`)444(es fort)] TJ", "un café très fort"),
        ("[(fac)416(¸)-83(ade)] TJ", "façade"),
        ("(Das ) Tj 2.5 Ts [-222(¨)] TJ 0 Ts [555(Ol ist kalt)] TJ", "Das Öl ist kalt"),
        ("(Type `ls` or ~a and 2^n) Tj", "Type `ls` or ~a and 2^n"),
    ],
)
def test_accents_that_are_drawn_apart(pages, drawn, read):
    assert texts(pages(f"BT /F 11 Tf 50 700 Td {drawn} ET")) == [read]


def test_raised_and_lowered_digits(pages):
    path = pages(lines([f"It holds 10{shifted(6, 4)} l of H{shifted(2, -2)}O."]))
    assert texts(path) == ["It holds 10⁶ l of H₂O."]


def test_arabic_ligatures(tmp_path):
    text = "لا يوجد سلام في الإعلان الأول"
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        figure = Figure()
        figure.text(0.1, 0.5, text)
        figure.savefig(tmp_path / "a.pdf")
    assert texts(tmp_path / "a.pdf") == [text]


def test_a_word_keeps_its_hyphen_and_loses_the_printers(pages):
    rows = [
        "The harbour is run by a small and state-",
        "owned firm, which has an excellent repu-",
        "tation among all the people who under-",
        "stand such things.",
    ]
    (found,) = texts(pages(lines(rows)))
    assert {"state-owned", "reputation", "understand"} < set(found.split())


@pytest.mark.parametrize("label", ["3 ", "3. ", "3"])
def test_a_footnote_comes_after_the_text(pages, label):
    rows = textwrap.wrap(PROSE[0], 45)
    rows[0] = rows[0].replace("ferry", f"ferry{shifted(3, 4)}")
    note = lines([f"{label}Built in 1950."], top=80, size=8)
    path = pages(lines(rows[:2], top=130) + note, lines(rows[2:]))
    assert texts(path) == [PROSE[0], "Built in 1950."]
    assert marked(path) == [("note", "")]


def test_a_caption_waits_for_the_end_of_its_paragraph(pages):
    rows = textwrap.wrap(PROSE[0], 45)
    caption = lines(["The landing stage."], top=600, size=8)
    path = pages(lines(rows[:2], top=100), caption + lines(rows[2:], top=560))
    assert texts(path) == [PROSE[0], "The landing stage."]


@pytest.mark.parametrize("count", [2, 3])
def test_columns_that_are_drawn_by_rows(pages, count):
    rows = textwrap.wrap(text := " ".join(PROSE), 30)
    height = -(-len(rows) // count)
    columns = [lines(rows[at * height :][:height], x=30 + 185 * at) for at in range(count)]
    title = lines(["All that a visitor needs to know about the ferry"], top=790, size=18)
    _, *found = texts(pages([*title, *by_rows(*columns)]))
    assert " ".join(found) == text
    assert all(paragraph.endswith(".") for paragraph in found)


def test_a_table_is_read_by_rows(pages):
    left = ["the first boat of the day", "the last boat of the day", "the boat on a holiday"]
    right = [
        "leaves at six in the morning",
        "leaves at nine in the evening",
        "does not leave the bank",
    ]
    assert texts(pages(by_rows(lines(left), lines(right, x=300)))) == list(by_rows(left, right))


def test_a_rule_parts_cells_that_are_close(pages):
    cells = lines(["Weight"]) + lines(["12 kg"], x=90)
    assert texts(pages(cells)) == ["Weight 12 kg"]
    assert texts(pages([*cells, "87 755 0.5 15 re f"])) == ["Weight", "12 kg"]


def test_the_number_of_an_item_is_dropped_but_not_a_date(pages):
    items = by_rows(lines(["1.", "2."]), lines(["Open the lid.", "Close it."], x=68))
    found = texts(pages([*items, *lines(["3. Mai ist frei."], top=600)]))
    assert found == ["Open the lid.", "Close it.", "3. Mai ist frei."]


def test_a_page_that_is_turned(pages):
    drawing = ["0 1 -1 0 900 0 cm\n", *lines(textwrap.wrap(PROSE[0], 60))]
    assert texts(pages(drawing)) == PROSE[:1]


def test_a_table_waits_for_the_end_of_the_paragraph_that_it_cuts(pages):
    rows, cells = textwrap.wrap(PROSE[0], 60), ["adult", "two coins", "child", "free"]
    table = by_rows(lines(cells[::2], x=70), lines(cells[1::2], x=200))
    path = pages(lines(rows[:2], top=100), [*table, *lines(rows[2:], top=560)])
    assert texts(path) == [PROSE[0], *cells]


def test_an_initial_belongs_to_its_paragraph(pages):
    first, *rows = textwrap.wrap(PROSE[0], 60)
    initial = lines(first[0], top=755, size=18)
    assert texts(pages(initial + lines([first[1:]], x=61) + lines(rows, top=746))) == PROSE[:1]


def test_arabic_as_a_browser_prints_it(browser, tmp_path):
    text = "لا يوجد اشتراك في المكتبة لعام 2020 عن نظام Debian الحر، والسلام."
    page = browser.new_page()
    page.set_content(f"<p dir=rtl style='font-family: DejaVu Sans'>{text}")
    page.pdf(path=tmp_path / "a.pdf")
    assert texts(tmp_path / "a.pdf") == [text]


def test_a_number_that_begins_small_print_stays(pages):
    path = pages(
        lines(textwrap.wrap(PROSE[0], 60)) + lines(["12 Boats were built."], top=80, size=8)
    )
    assert texts(path) == [PROSE[0], "12 Boats were built."]
