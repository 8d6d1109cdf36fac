import gzip
import re

import pytest

TEXT = """\
The house ||| Das Haus
The book ||| Das Buch

a book ||| ein Buch
a house ||| ein Haus
"""


@pytest.fixture
def corpus(write):
    return write("corpus.txt", TEXT * 5)


def test_there_is_one_line_of_links_for_each_input_line(cli, corpus):
    assert cli("align", corpus).stdout == "0-0 1-1\n0-0 1-1\n\n0-0 1-1\n0-0 1-1\n" * 5


def test_tokens_and_probabilities_stand_beside_the_links(cli, corpus):
    lines = cli("align", corpus, "--tokens", "--probabilities").stdout.splitlines()
    assert re.fullmatch(r"The house\tDas Haus\t0-0:[01]\.\d{3} 1-1:[01]\.\d{3}", lines[0])
    assert lines[2] == "\t\t"


def test_a_saved_aligner_reads_standard_input_and_writes_its_table(cli, corpus, tmp_path):
    folder, table = tmp_path / "aligner", tmp_path / "table.tsv.gz"
    cli("align", corpus, "--save", folder)
    result = cli("align", "-", "--load", folder, "--table", table, stdin="a house ||| ein Haus\n")
    assert result.stdout == "0-0 1-1\n"
    rows = [line.split("\t") for line in gzip.decompress(table.read_bytes()).decode().splitlines()]
    likely = {first: second for first, second, forward, _ in rows if float(forward) > 0.5}
    assert likely == {"The": "Das", "house": "Haus", "book": "Buch", "a": "ein"}


@pytest.mark.parametrize("name", ["missing/table.tsv", "."])
def test_an_unwritable_table_is_refused_before_training(cli, corpus, tmp_path, name):
    result = cli("align", corpus, "--table", tmp_path / name, status=2)
    assert result.stderr.count("\n") == 1
    assert "cannot write" in result.stderr


def test_a_failed_run_leaves_the_old_table(cli, write):
    table = write("table.tsv", "old")
    cli("align", write("empty.txt", "\n"), "--table", table, status=2)
    assert table.read_text() == "old"
