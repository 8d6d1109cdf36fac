import gzip
import json
import re

import pytest

from tests.toy import as_tsv, toy_pairs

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


def test_json_has_tokens_offsets_links_and_probabilities(cli, write):
    corpus = write("corpus.txt", TEXT * 5 + "«The» house! |||Das  Haus\n")
    records = list(map(json.loads, cli("align", corpus, "--json").stdout.splitlines()))
    assert len(records) == 26
    assert all(0.5 < chance <= 1 for chance in records[-1].pop("probabilities"))
    assert {name: value for name, value in records[-1].items() if "text" not in name} == {
        "first": ["The", "house"],
        "second": ["Das", "Haus"],
        "first_offsets": [[1, 4], [6, 11]],
        "second_offsets": [[0, 3], [5, 9]],
        "links": [[0, 0], [1, 1]],
    }


def test_a_dictionary_decides_what_the_text_cannot(cli, write):
    pairs = [*toy_pairs(300), ("e1 cat dog", "d1 Hund Mieze")]
    flags = write("corpus.tsv", as_tsv(pairs)), "--langs", "en,de"
    assert "1-2" not in cli("align", *flags).stdout.splitlines()[-1]
    known = write("de-en.txt", "Hund dog\nMieze cat\n")
    assert cli("align", *flags, "--dictionary", known).stdout.splitlines()[300:] == ["0-0 1-2 2-1"]
