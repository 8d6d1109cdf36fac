"""Tables are changed in place. XlsxWriter makes the workbooks, and openpyxl reads them back."""

import csv
import io
import random
import re
import zipfile

import openpyxl
import pytest
import xlsxwriter
from PIL import Image

from isogloss import IsoglossError
from isogloss.formats.files import InputFile
from isogloss.formats.table_output import Number, Sheet, edit_tables, write_workbook
from isogloss.formats.table_values import TableEdit
from isogloss.formats.tables import SENTENCES, annotated_rows, read_tables

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TITLE = "Tom's terms"
QUOTED_TITLE = "'Tom''s terms'"
LAST_ROW = 15
SHEET = "xl/worksheets/sheet2.xml"
THREADS = "xl/threadedComments/threadedComment1.xml"
FOREIGN = '<tool xmlns="urn:z" ref="A9"/>'
EXTRAS = "link comment fill hidden formula rich picture validation condition merged thread foreign"


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def save_parts(path, parts):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def replace_in(path, part, old, new):
    parts = parts_of(path)
    assert old.encode() in parts[part]
    save_parts(path, parts | {part: parts[part].replace(old.encode(), new.encode())})


def picture(width):
    Image.new("RGB", (width, 5)).save(image := io.BytesIO(), "PNG")
    return {"image_data": image}


def add_extras(book, sheet, row, extras):
    """Each extra says which row it belongs to."""
    if "link" in extras:
        sheet.write_url(f"C{row}", f"https://example.org/{row}", string="source")
    if "comment" in extras:
        sheet.write_comment(f"B{row}", f"comment {row}")
    if "fill" in extras:
        sheet.write(f"B{row}", f"Wort {row}", book.add_format({"bg_color": f"#FF00{row:02}"}))
    if "hidden" in extras:
        sheet.set_row(row - 1, 20 + row, None, {"hidden": True})
    if "formula" in extras:
        sheet.write_formula(f"D{row}", f'=A{row}&"A9"&$A$1', None, f"value {row}")
    if "rich" in extras:
        sheet.write_rich_string(f"B{row}", book.add_format({"bold": True}), "Wort", f" {row}")
    # XlsxWriter would put a hidden row's picture on the next.
    if "picture" in extras and "hidden" not in extras:
        sheet.insert_image(f"H{row}", "picture.png", picture(row))
    if "validation" in extras:
        sheet.data_validation(f"C{row}", {"validate": "list", "source": [f"choice {row}"]})
    if "condition" in extras:
        sheet.conditional_format(f"A{row}", {"type": "formula", "criteria": f"=LEN(B{row})>{row}"})
    if "merged" in extras:
        sheet.merge_range(f"G{row}:H{row}", f"merged {row}")


def reviewed_workbook(path, rng):
    extras = {
        row: {name for name in EXTRAS.split() if rng.random() < 0.2}
        for row in range(2, LAST_ROW + 1)
    }
    with xlsxwriter.Workbook(path) as book:
        cover, sheet, secret = map(book.add_worksheet, ["Cover", TITLE, "Secret"])
        cover.write_formula("A1", f"=COUNTA({QUOTED_TITLE}!A1:A{LAST_ROW})", None, LAST_ROW)
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": f"={QUOTED_TITLE}!$A$1:$A${LAST_ROW}"})
        cover.insert_chart("C3", chart)
        secret.write("A7", "rates")
        secret.hide()
        headings = [{"header": name} for name in ("en", "de", "link", "formula")]
        sheet.add_table(f"A1:D{LAST_ROW}", {"columns": headings})
        sheet.freeze_panes(1, 0)
        book.define_name("Terms", f"={QUOTED_TITLE}!$A$1:$A${LAST_ROW}")
        for row, chosen in extras.items():
            sheet.write_row(f"A{row}", [f"word {row}", f"Wort {row}"])
            add_extras(book, sheet, row, chosen)
        sheet.write_comment("A1", "comment 1")
    add_foreign_xml(path, extras)
    return extras


def add_foreign_xml(path, extras):
    threads = "".join(
        f'<threadedComment ref="A{row}"><text>thread {row}</text></threadedComment>'
        for row in extras
        if "thread" in extras[row]
    )
    namespace = "http://schemas.microsoft.com/office/spreadsheetml/2018/threadedcomments"
    part = f'<ThreadedComments xmlns="{namespace}">{threads}</ThreadedComments>'
    save_parts(path, parts_of(path) | {THREADS: part, "custom/x.bin": b"\0\xff"})
    replace_in(
        path, SHEET, "</worksheet>", f"<extLst><ext uri='z'>{FOREIGN}</ext></extLst></worksheet>"
    )
    kind = "http://schemas.microsoft.com/office/2017/10/relationships/threadedComment"
    link = f'<Relationship Id="x" Type="{kind}" Target="/{THREADS}"/></Relationships>'
    replace_in(path, "xl/worksheets/_rels/sheet2.xml.rels", "</Relationships>", link)
    for row in extras:
        if "foreign" in extras[row]:
            cell = f'<c r="A{row}"'
            replace_in(path, SHEET, cell, f'{cell} xmlns:z="urn:z" z:mark="{row}"')


def descriptions(path):
    """All that openpyxl or a search of the XML finds on each row, with the row's number as @."""
    sheet = openpyxl.load_workbook(path, rich_text=True)[TITLE]
    values = openpyxl.load_workbook(path, data_only=True)[TITLE]
    found = {row: [] for row in range(1, sheet.max_row + 1)}
    for row, facts in found.items():
        facts += [sheet.row_dimensions[row].hidden, sheet.row_dimensions[row].height]
        for cell in (sheet.cell(row, column) for column in range(1, 9)):
            facts += [repr(cell.value).replace(f"=A{row}&", "=A@&"), values[cell.coordinate].value]
            facts += [cell.fill.fgColor.rgb, cell.comment and cell.comment.text]
            facts.append(cell.hyperlink and cell.hyperlink.target)
    for image in sheet._images:
        found[image.anchor._from.row + 1].append(image.width)
    for rule in sheet.data_validations.dataValidation:
        found[int(str(rule.sqref)[1:])].append(rule.formula1)
    for rule in sheet.conditional_formatting:
        row = int(str(rule.sqref)[1:])
        found[row].append(rule.rules[0].formula[0].replace(f"B{row})", "B@)"))
    for area in sheet.merged_cells.ranges:
        found[area.min_row].append(area.size)
    parts = {name: content.decode("latin-1") for name, content in parts_of(path).items()}
    for row, text in re.findall(r'ref="A(\d+)"><text>([^<]*)', parts[THREADS]):
        found[int(row)].append(text)
    for row, mark in re.findall(r'<c (?=[^>]*r="A(\d+)")[^>]*z:mark="(\d+)"', parts[SHEET]):
        found[int(row)].append(mark)
    for row in re.findall(r"<x:Row>(\d+)", parts["xl/drawings/vmlDrawing1.vml"]):
        found[int(row) + 1].append("a comment's box")
    return found


def edited(path, edit, title=TITLE, **options):
    output = path.with_stem("edited")
    edit_tables(InputFile(path), {title: edit}, output, **options)
    return output


@pytest.mark.parametrize("seed", range(12))
def test_all_that_belongs_to_a_row_stays_with_it(tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "in.xlsx"
    reviewed_workbook(path, rng)
    kept = [1, *sorted(rng.sample(range(2, LAST_ROW + 1), rng.randrange(1, LAST_ROW - 1)))]
    output = edited(path, TableEdit(deleted=set(range(1, LAST_ROW + 1)) - set(kept)))
    before = descriptions(path)
    assert list(descriptions(output).values()) == [before[row] for row in kept]

    book, old, new = openpyxl.load_workbook(output), parts_of(path), parts_of(output)
    area = f"{QUOTED_TITLE}!$A$1:$A${len(kept)}"
    assert book["Cover"]["A1"].value == f"=COUNTA({area.replace('$', '')})"
    assert book.defined_names["Terms"].value == book["Cover"]._charts[0].ser[0].val.numRef.f == area
    assert book[TITLE].tables["Table1"].ref == f"A1:D{len(kept)}"
    assert book[TITLE].freeze_panes == "A2" and book["Secret"].sheet_state == "hidden"
    assert all("media" in name for name in old.keys() - new.keys())
    assert sum("media" in name for name in new) == len(book[TITLE]._images)
    addresses = re.findall(rb"example.org/(\d+)", b"".join(new.values()))
    assert set(map(int, addresses)) <= set(kept) and FOREIGN in new[SHEET].decode()
    assert all(new[name] == old[name] for name in ("custom/x.bin", "xl/worksheets/sheet3.xml"))
    strings = new["xl/sharedStrings.xml"].decode()
    assert list(map(int, re.findall(r"word (\d+)", strings))) == kept[1:]


@pytest.mark.parametrize("seed", range(4))
def test_new_cells_rows_and_sheets_disturb_nothing(tmp_path, seed):
    path = tmp_path / "in.xlsx"
    extras = reviewed_workbook(path, random.Random(seed))
    edit = TableEdit(
        cells={(3, 0): "=1+1"},
        new_rows=[["new", "neu", Number(0.5, ".2f")], ["", "leer"]],
        new_column={1: "reason", 4: "why"},
    )
    output = edited(path, edit, new_sheets={"Offered": Sheet(["key"], [["a"]], is_hidden=True)})
    before, after = descriptions(path), descriptions(output)
    assert all(after[row] == before[row] for row in before.keys() - {1, 3, 4})
    book = openpyxl.load_workbook(output)
    sheet = book[TITLE]
    assert (sheet["A3"].value, sheet["A3"].data_type) == ("=1+1", "s")
    assert [cell.value for cell in sheet[LAST_ROW + 1][:3]] == ["new", "neu", 0.5]
    reasons = [cell.value for cell in next(sheet.iter_cols(sheet.max_column))]
    assert reasons[:4] == ["reason", None, None, "why"]
    assert sheet.tables["Table1"].ref.endswith(str(LAST_ROW + 2))
    assert (book["Offered"].sheet_state, book["Offered"]["A2"].value) == ("hidden", "a")
    plain = {"validation", "condition", "merged", "foreign"}
    marked = {1} | {row for row in extras if extras[row] - plain}
    assert annotated_rows(InputFile(output))[TITLE] == marked


@pytest.fixture
def workbook(tmp_path):
    """Make a workbook with a header and five rows, after `prepare` has added to its sheet."""

    def make(prepare):
        with xlsxwriter.Workbook(path := tmp_path / "in.xlsx") as book:
            sheet = book.add_worksheet(TITLE)
            sheet.write_row("A1", ["en", "de"])
            for row in range(2, 7):
                sheet.write_row(f"A{row}", [f"word {row}", f"Wort {row}"])
            prepare(sheet)
        return path

    return make


def sheet_without(path, *rows, **options):
    output = edited(path, TableEdit(deleted=rows))
    return openpyxl.load_workbook(output, **options).active


@pytest.mark.parametrize(
    ("formula", "moved"),
    [
        ("=SUM(A2:A6,$B$5,4:5,C:C)", "=SUM(A2:A5,$B$4,3:4,C:C)"),
        ("=SUM(A3:A1048576)+LOG10(A4)", "=SUM(A3:A1048576)+LOG10(A3)"),
        (f"={QUOTED_TITLE.upper()}!A5&Other!A5", f"={QUOTED_TITLE.upper()}!A4&Other!A5"),
        ('="say ""A5"""&T[[#This Row],[A5]]&A5', '="say ""A5"""&T[[#This Row],[A5]]&A4'),
        ("=[1]Sheet1!A5+'A5 b'!A5+1E5", "=[1]Sheet1!A5+'A5 b'!A5+1E5"),
        ("=B3", "stored"),
    ],
)
def test_a_formula_follows_its_cells_or_keeps_its_value(workbook, formula, moved):
    path = workbook(lambda sheet: sheet.write_formula("C6", formula, None, "stored"))
    assert sheet_without(path, 3)["C5"].value == moved
    assert sheet_without(path, 3, data_only=True)["C5"].value == "stored"


def test_a_shared_formula_outlives_the_row_that_stores_it(workbook):
    path = workbook(lambda sheet: [sheet.write_formula(f"C{row}", f"=A{row}") for row in (2, 3, 4)])
    part = "xl/worksheets/sheet1.xml"
    replace_in(path, part, "<f>A2</f>", '<f t="shared" si="0" ref="C2:C4">A2&amp;$B$1</f>')
    for row in (3, 4):
        replace_in(path, part, f"<f>A{row}</f>", '<f t="shared" si="0"/>')
    assert [cell.value for cell in sheet_without(path, 2)["C"][1:3]] == ["=A2&$B$1", "=A3&$B$1"]
    sheet = openpyxl.load_workbook(edited(path, TableEdit(cells={(2, 2): "x"}))).active
    assert [cell.value for cell in sheet["C"][1:4]] == ["x", "=A3&$B$1", "=A4&$B$1"]


def test_merged_cells_and_a_columns_rule_outlive_their_first_row(workbook):
    def prepare(sheet):
        sheet.merge_range("C2:C4", "menu")
        sheet.conditional_format("A2:A6", {"type": "formula", "criteria": "=B2=$B$6"})

    sheet = sheet_without(workbook(prepare), 2)
    assert (sheet["C2"].value, str(sheet.merged_cells)) == ("menu", "C2:C3")
    (rule,) = sheet.conditional_formatting
    assert (str(rule.sqref), rule.rules[0].formula) == ("A2:A5", ["B2=$B$5"])


def test_array_formulas_sparklines_and_page_breaks_follow_their_rows(workbook):
    def prepare(sheet):
        sheet.write_array_formula("C2:C3", "{=LEN(A2:A3)}", None, 6)
        sheet.write_array_formula("C5:C6", "{=LEN(A5:A6)}", None, 6)
        sheet.add_sparkline("D3", {"range": "C2:C3"})
        sheet.add_sparkline("D6", {"range": "C5:C6"})
        sheet.insert_button("E5", {"caption": "Run"})
        sheet.set_h_pagebreaks([4])

    sheet = sheet_without(path := workbook(prepare), 3)
    assert (sheet["C2"].value, sheet["C4"].value.ref) == (6, "C4:C5")
    assert (sheet["C4"].value.text, sheet.row_breaks.brk[0].id) == ("=LEN(A4:A5)", 3)
    with zipfile.ZipFile(path.with_stem("edited")) as parts:
        markup = parts.read("xl/worksheets/sheet1.xml").decode()
    assert re.findall(r"!([\w:]+)</xm:f><xm:sqref>(\w+)", markup) == [("C4:C5", "D5")]


def test_a_table_takes_in_a_new_column_and_keeps_a_row_for_data(workbook):
    columns = [{"header": "en"}, {"header": "de"}]
    path = workbook(lambda sheet: sheet.add_table("A1:B6", {"columns": columns}))
    output = edited(path, TableEdit(new_column={1: "reason"}, deleted=range(2, 7)))
    table = openpyxl.load_workbook(output).active.tables["Table1"]
    assert table.ref == table.autoFilter.ref == "A1:C2"
    assert table.column_names == ["en", "de", "reason"]


def test_a_filter_and_a_columns_rule_take_in_new_cells(workbook):
    def prepare(sheet):
        sheet.autofilter("A1:B6")
        sheet.data_validation("B2:B6", {"validate": "list", "source": ["yes", "no"]})

    output = edited(workbook(prepare), TableEdit(cells={(1, 2): "id"}, new_rows=[["a", "b", "c"]]))
    sheet = openpyxl.load_workbook(output).active
    (rule,) = sheet.data_validations.dataValidation
    assert (sheet.auto_filter.ref, str(rule.sqref)) == ("A1:C7", "B2:B7")
    assert b"!$A$1:$C$7<" in parts_of(output)["xl/workbook.xml"]


def test_what_cannot_be_kept_is_refused_before_anything_is_written(workbook, tmp_path):
    path = workbook(lambda sheet: sheet.merge_range("C2:D2", "merged"))
    with pytest.raises(IsoglossError, match="cannot change the cell D2"):
        edited(path, TableEdit(cells={(2, 3): "x"}))
    with pytest.raises(IsoglossError, match="32,767 characters"):
        edited(path, TableEdit(new_rows=[["x" * 40_000]]))
    assert list(tmp_path.iterdir()) == [path]


def test_far_empty_cells_are_neither_read_nor_filled_in(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["a", "b"])
    book.active.append(["c", "d"])
    book.active["A1048576"].number_format = book.active["XFD2"].number_format = "@"
    book.save(path := tmp_path / "in.xlsx")
    edit = TableEdit(new_column={2: "e"}, deleted={1})
    (table,) = read_tables(edited(path, edit, "Sheet"))
    assert list(table.rows) == [(1, ["c", "d", "e"])]


def test_a_full_disk_gives_one_line_and_leaves_the_old_file(tmp_path):
    resource = pytest.importorskip("resource")
    (path := tmp_path / "out.xlsx").write_bytes(b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(IsoglossError, match=r"^cannot write \S+: File too large$"):
            write_workbook(path, {"Terms": Sheet(["n"], [[n] for n in range(1000)])})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("seed", range(40))
def test_csv_keeps_its_dialect_and_the_bytes_of_other_rows(tmp_path, seed):
    rng = random.Random(seed)
    dialect = {
        "delimiter": rng.choice(",;\t"),
        "lineterminator": rng.choice(["\n", "\r\n"]),
        "quoting": rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    }
    named, codec, mark = rng.choice(
        [(None, "utf-8", ""), (None, "utf-8", "\ufeff"), ("cp1252", "cp1252", "")]
        + [("utf-16", f"utf-16-{order}", "\ufeff") for order in ("le", "be")]
    )
    words = ["Tür", "a, b", "c; d", 'say "hi"', "two\nlines", "", "plain"]

    def encoded(rows):
        csv.writer(text := io.StringIO(), **dialect).writerows(rows)
        return (mark + text.getvalue()).encode(codec)

    rows = [["en", "note", "note"], *([f"w{n}", *rng.choices(words, k=2)] for n in range(8))]
    (path := tmp_path / "in.csv").write_bytes(encoded([["Title"], *rows]))
    numbers = [number for number, _ in read_tables(InputFile(path, named))[0].rows][1:]
    rows[2][1], gone, added = rng.choice(words), rng.randrange(3, 9), rng.choices(words, k=3)
    edit = TableEdit(
        cells={(numbers[2], 1): rows[2][1]},
        new_rows=[added],
        new_column=dict.fromkeys(numbers, "why"),
        deleted={numbers[gone]},
    )
    edit_tables(InputFile(path, named), {"": edit}, path)
    del rows[gone]
    assert path.read_bytes() == encoded([["Title"], *([*row, "why"] for row in rows), added])


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.tsv", '# terms\r\n"a"\t b', '# terms\r\n"a"\t b\r\n=c d\t0.5\r\n'),
        ("a.csv", "sep=;\na;0,9\n", "sep=;\na;0,9\n'=c\td;0,5\n"),
        ("a.csv", 'en,=2+2\n"@a",-5\n', "en,'=2+2\n'@a,-5\n'=c\td,0.5\n"),
        ("a.csv", "", "'=c\td,0.5\n"),
    ],
)
def test_a_row_is_added_in_the_files_manner(tmp_path, name, before, after):
    (path := tmp_path / name).write_bytes(before.encode())
    output = edited(path, TableEdit(new_rows=[["=c\td", Number(0.5, ".1f")]]), "")
    assert output.read_bytes() == after.encode()


def test_a_cell_of_several_lines_in_tsv_is_one_cell(write):
    path = write("a.tsv", 'a\t"two\nlines"\tx\n"open\tb\nc\tclosed"\n')
    rows = [(1, ["a", "two\nlines", "x"]), (3, ['"open', "b"]), (4, ["c", 'closed"'])]
    assert list(read_tables(path)[0].rows) == rows
    output = edited(path, TableEdit(cells={(1, 2): "y"}, deleted={3}), "")
    assert output.read_text() == 'a\t"two\nlines"\ty\nc\tclosed"\n'


def test_sentences_in_csv_are_copied_as_they_are(write):
    path = write("a.csv", "- Yes.,- Ja.\nNo.,Nein.\n")
    output = edited(path, TableEdit(deleted={2}), "", kind=SENTENCES)
    assert output.read_text() == "- Yes.,- Ja.\n"


def test_text_that_the_encoding_lacks_is_refused(tmp_path):
    (path := tmp_path / "a.csv").write_bytes(b"door,T\xfcr\n")
    with pytest.raises(IsoglossError, match=r"cannot write '门'.*save it as UTF-8"):
        edit_tables(InputFile(path, "latin-1"), {"": TableEdit(new_rows=[["门"]])}, path)
    assert path.read_bytes() == b"door,T\xfcr\n"
