import csv

import pytest

from isogloss.formats.spreadsheets import as_text_cell

VALUES = [
    "MARCH1",
    "Dec-25",
    "(12)",
    "$5",
    "#N/A",
    "=1+1",
    "SEPT2",
    "1. Mai",
    "5 Jan 2020",
    "3:45 pm",
]
MORE_VALUES = [
    "5 €",
    "EUR 5",
    "R$5",
    "1E5",
    "50%",
    "1/2",
    "#DIV/0!",
    "#WERT!",
    "TRUE",
    "2020年3月",
    "@a",
]


@pytest.mark.parametrize("text", VALUES + MORE_VALUES)
def test_what_a_spreadsheet_would_change_is_marked_as_text(text):
    assert as_text_cell(text, ("en", "de")) == f"'{text}"


@pytest.mark.parametrize(
    "text", ["March", "may", "MP3", "H2O", "#hashtag", "C#", "5 dogs", "(see)", ""]
)
def test_plain_words_stay_bare(text):
    assert as_text_cell(text, ("en", "de")) == text


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {cell for row in list(csv.reader(file))[1:] for cell in row[:2]}


def test_a_dictionary_and_a_table_named_csv_keep_words_as_text(
    cli, space_of, saved, write, tmp_path
):
    cli("dictionary", saved(space_of(en=VALUES, de=["Haus"])), "-o", tmp_path / "d.csv")
    assert cells(tmp_path / "d.csv") == {"Haus", *(f"'{own}" for own in VALUES)}
    cli("align", write("a.tsv", "=1+1\tMARCH1\n"), "--pretokenized", "--table", tmp_path / "t.csv")
    assert cells(tmp_path / "t.csv") == {"'=1+1", "'MARCH1"}


def test_tsv_stays_as_it_is_with_one_warning_for_a_file(cli, space_of, saved, tmp_path):
    model = saved(space_of(en=["=1+1", "- item", '"open', "12", "dog"], de=["Haus"]))
    printed, written = cli("dictionary", model), cli("dictionary", model, "-o", tmp_path / "d.tsv")
    assert (printed.stdout, printed.stderr) == ((tmp_path / "d.tsv").read_text("utf-8"), "")
    assert "\n=1+1\t" in f"\n{printed.stdout}"
    (warning,) = written.stderr.splitlines()
    assert "misread: 3 (line" in warning and ".csv" in warning


def test_an_empty_tbx_is_not_written(cli, toy_model, tmp_path):
    result = cli("dictionary", toy_model, "--min-confidence", 1, "-o", tmp_path / "e.tbx", status=2)
    assert "no entry is left" in result.stderr and not list(tmp_path.iterdir())
