"""Reading and writing tables. openpyxl and XlsxWriter are the independent sides."""

import csv
import datetime
import zipfile

import openpyxl
import pandas
import pytest
import xlsxwriter

import isogloss
from isogloss import IsoglossError
from isogloss.corpus.delimited import copy_rows, table_pairs
from isogloss.corpus.pairs import BLANK, HEADER, NOTE_PREFIX
from isogloss.corpus.term_list import read_terms
from isogloss.corpus.word_list import read_word_list
from isogloss.formats.files import InputFile
from isogloss.formats.table_output import TABLES, Number, Sheet, write_table
from isogloss.formats.table_values import as_text_cell
from isogloss.formats.tables import named_cells, read_tables

LANGS = "en", "de"
PAIRS = [("dog", "Hund"), ("cat", "Katze")]
FORMULAS = ["=1+1", "@a", "#N/A", "#DIV/0!", "#WERT!", "TRUE", "'=1"]
DATES = ["MARCH1", "Dec-25", "SEPT2", "1. Mai", "5 Jan 2020", "3:45 pm", "2020年3月", "1/2"]
AMOUNTS = ["(12)", "$5", "5 €", "EUR 5", "R$5", "1E5", "50%"]
PLAIN_WORDS = ["March", "may", "MP3", "H2O", "#hashtag", "C#", "5 dogs", "(see)", "'tis"]


def rows_in(source):
    return [cells for _, cells in read_tables(source, LANGS)[0].rows]


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        with xlsxwriter.Workbook(path := tmp_path / "in.xlsx") as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
                if title == "Hidden":
                    sheet.hide()
        return InputFile(path)

    return save


@pytest.mark.parametrize("text", FORMULAS + DATES + AMOUNTS)
def test_what_a_spreadsheet_would_change_is_marked_as_text(text):
    assert as_text_cell(text, LANGS) == f"'{text}"


@pytest.mark.parametrize("text", PLAIN_WORDS)
def test_plain_words_stay_bare(text):
    assert as_text_cell(text, LANGS) == text


@pytest.mark.parametrize("ending", TABLES)
def test_what_is_written_is_read_back(tmp_path, ending):
    words = FORMULAS + DATES + AMOUNTS + PLAIN_WORDS + ["<b> & _x000A_", 'a, "b"; c']
    path = tmp_path / f"out.{ending}"
    write_table(Sheet(["=2+2", "n"], ([word, 7] for word in words)), "Words", LANGS, path)
    assert rows_in(path) == [["=2+2", "n"], *([word, "7"] for word in words)]


def test_users_text_is_no_formula_in_a_header_or_a_cell(tmp_path):
    sheet = Sheet(["=2+2", "score"], [["=1+1", Number(0.25, ".2f")], [" a\r\nb ", 3]], marked={1})
    write_table(sheet, "Words", LANGS, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row[0] for row in csv.reader(file)] == ["'=2+2", "'=1+1", " a\r\nb "]
    write_table(sheet, "Words", LANGS, tmp_path / "out.xlsx")
    written = openpyxl.load_workbook(tmp_path / "out.xlsx")["Words"]
    assert list(written.values) == [("=2+2", "score"), ("=1+1", 0.25), (" a\r\nb ", 3)]
    assert [cell.data_type for cell in written["A"]] == ["s"] * 3
    assert [cell.font.bold for cell in written["A"]] == [True, False, False]
    assert [cell.fill.patternType for cell in written["A"]] == [None, None, "solid"]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("en,de\nup,auf\n deep, tief\n", [" deep", " tief"]),
        ("en, de\ndeep, tief\n", ["deep", "tief"]),
        ('en,de\nup,auf\ndeep, "tief, weit"\n', ["deep", "tief, weit"]),
    ],
)
def test_a_space_after_a_comma_is_text_unless_the_file_is_typed_so(write, text, last):
    assert rows_in(write("a.csv", text))[-1] == last


@pytest.mark.slow
def test_an_aligners_table_can_be_a_workbook(write, tmp_path):
    corpus, path = write("a.tsv", "=1+1\tMARCH1\n"), tmp_path / "table.xlsx"
    isogloss.align(corpus, langs=LANGS, pretokenized=True, table=path)
    header, row = openpyxl.load_workbook(path, data_only=True).active.values
    assert (header, row[:2]) == ((*LANGS, "p(de|en)", "p(en|de)"), ("=1+1", "MARCH1"))


def test_tsv_stays_as_it_is_with_one_warning(tmp_path, caplog):
    words = ["=1+1", "- item", '"open', "12", "dog"]
    write_table(Sheet(["en"], [[word] for word in words]), "", LANGS, path := tmp_path / "out.tsv")
    assert path.read_text().splitlines() == ["en", *words]
    (warning,) = caplog.messages
    assert "misread: 3 (line 2" in warning and ".csv" in warning


@pytest.mark.parametrize("is_1904", [False, True])
def test_values_read_as_in_openpyxl(tmp_path, is_1904):
    moments = [
        (datetime.datetime(2024, 2, 29), "dd.mm.yyyy"),
        (datetime.datetime(2024, 3, 1, 12, 30, 15), 22),
        (datetime.time(8, 15), "h:mm"),
    ]
    with xlsxwriter.Workbook(path := tmp_path / "in.xlsx", {"date_1904": is_1904}) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["text", 12, -0.5, 1e21, True])
        sheet.write_formula("F1", "=1/0", None, "#DIV/0!")
        sheet.write("G1", 5, book.add_format({"num_format": '[Red]0 "days"'}))
        sheet.write_rich_string("H1", "in ", book.add_format({"bold": True}), "bold")
        for column, (moment, form) in enumerate(moments, 8):
            sheet.write_datetime(0, column, moment, book.add_format({"num_format": form}))
    (values,) = openpyxl.load_workbook(path, data_only=True).active.values
    assert rows_in(path) == [[str(value).removesuffix(" 00:00:00") for value in values]]


def rewritten(file, part, change):
    with zipfile.ZipFile(file.path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(file.path, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, change(text) if part in name else text)
    return file.path


def test_strict_files_readings_and_cells_without_places_are_read(workbook):
    def change(text):
        strict = "http://purl.oclc.org/ooxml"
        for old, new in {
            "http://schemas.openxmlformats.org/spreadsheetml/2006": f"{strict}/spreadsheetml",
            "http://schemas.openxmlformats.org/officeDocument/2006": f"{strict}/officeDocument",
            "Hund</t>": 'Hund</t><rPh sb="0" eb="1"><t>いぬ</t></rPh>',
            ' r="2"': "",
            ' r="B2"': "",
        }.items():
            text = text.replace(old, new)
        return text

    assert rows_in(rewritten(workbook(Words=PAIRS), "", change)) == list(map(list, PAIRS))


@pytest.mark.parametrize(
    ("part", "old", "new", "message"),
    [
        ("sheet1.xml", "</sheetData>", "", "is damaged"),
        ("sheet1.xml", '"B2"', '"BBBBBBBB2"', "is damaged"),
        ("sheet1.xml", "<v>1<", "<v>99<", "is damaged"),
        ("workbook.xml", "sheets>", "body>", "no list of sheets"),
        ("sharedStrings", "<sst", '<!DOCTYPE sst [<!ENTITY a "b">]><sst', "has a DOCTYPE"),
    ],
)
def test_a_broken_workbook_is_refused(workbook, part, old, new, message):
    path = rewritten(workbook(Words=PAIRS), part, lambda text: text.replace(old, new))
    with pytest.raises(IsoglossError, match=message):
        rows_in(path)


@pytest.mark.parametrize("head", [[], [["Animals, part 1"], [], ["English", "Deutsch"]]])
def test_a_table_is_found_behind_a_cover_and_a_hidden_sheet(workbook, head):
    cover = [["For ACME"], ["Do not pass on"]]
    file = workbook(Cover=cover, Hidden=[LANGS, ["old", "alt"]], Words=head + PAIRS)
    assert read_word_list(file, LANGS) == PAIRS
    assert list(table_pairs(file, LANGS, None)) == [HEADER, BLANK, HEADER][: len(head)] + PAIRS
    if head:
        assert read_terms(file, "de") == ["Hund", "Katze"]
        assert list(named_cells(file, {"text": ["deutsch"]})) == [(4, ["Hund"]), (5, ["Katze"])]


@pytest.mark.parametrize(
    "data",
    [
        PAIRS,
        dict(PAIRS),
        {"dog": ["Hund"], "cat": {"Katze"}},
        {"de": ["Hund", "Katze"], "en": ["dog", "cat"]},
        [{"de": german, "en": english} for english, german in PAIRS],
        pandas.DataFrame(PAIRS),
        pandas.DataFrame(PAIRS, columns=["left", "right"]),
        pandas.DataFrame(
            {"note": [None, "pet"], "German": ["Hund", "Katze"], "en": ["dog", "cat"]}
        ),
    ],
)
def test_a_word_list_may_be_the_data_itself(data):
    assert read_word_list(data, LANGS) == PAIRS


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (7, "expected a path, rows or a DataFrame"),
        ([("dog", "Hund"), ("cat", float("nan"))], "line 2: expected a word and its translation"),
        ([("dog", [["Hund"]])], "must be text or a number"),
        ({"en": ["dog"], "de": []}, "equal length"),
        ([], "holds no word pairs"),
    ],
)
def test_bad_data_is_refused(data, message):
    with pytest.raises(IsoglossError, match=message):
        read_word_list(data, LANGS)


def test_a_comment_is_passed_over_but_not_a_term_with_its_mark(write):
    text = "# Glossary in tab-separated format -*- coding: utf-8 -*-\n# of items\tAnzahl\n#tag\n"
    assert read_terms(write("glossary.txt", text), "en") == ["# of items", "#tag"]


@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize("ending", TABLES)
def test_rows_copied_with_their_reasons_read_as_before(tmp_path, ending, has_header):
    rows = [LANGS, *PAIRS] if has_header else PAIRS
    path, output = tmp_path / f"in.{ending}", tmp_path / f"out.{ending}"
    write_table(Sheet(rows[0], rows[1:]), "Pairs", LANGS, path)
    reason, dropped = f"{NOTE_PREFIX}numbers, tags", len(rows) - 1
    copy_rows(InputFile(path), lambda n: n != dropped, output, LANGS, lambda n: reason)
    assert rows_in(output) == [[*LANGS, "reason"], ["cat", "Katze", reason]][not has_header :]
    assert list(table_pairs(InputFile(output), LANGS, None))[has_header:] == PAIRS[1:]


def test_a_row_with_an_id_has_it_as_its_key(write):
    file = InputFile(write("strings.csv", "String_ID,en,de\nmenu.open,Open,Öffnen\n"))
    assert list(table_pairs(file, LANGS, None))[1].origin.key == "menu.open"
