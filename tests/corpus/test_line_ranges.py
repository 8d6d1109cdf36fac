"""A file that is read in ranges gives the rows that it gives from start to end."""

import gzip
import json

import numpy as np
import pytest

from isogloss import IsoglossError
from isogloss.core.executor import ThreadExecutor
from isogloss.corpus.line_ranges import can_split, split_lines
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources

pytestmark = pytest.mark.slow

random = np.random.default_rng(0)
ENGLISH = [f"tea {n} " * random.integers(1, 9) for n in range(700)]
GERMAN = ["<range>" if n % 7 == 6 else f"Grüße {n} " * random.integers(1, 30) for n in range(700)]
PAIRS = list(zip(ENGLISH, GERMAN, strict=True))
TABBED = list(map("\t".join, PAIRS))


@pytest.fixture
def source_of(tmp_path):
    def open_source(files, **settings):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        paths = [tmp_path / name for name in files]
        return open_sources(paths, "en,de", CorpusSettings(**settings))[0]

    return open_source


def ranges_of(source, size=1000):
    return split_lines(source.reopen, source.files, size, ThreadExecutor(1))


@pytest.mark.parametrize("size", [150, 5000, 1_000_000])
@pytest.mark.parametrize(
    "files",
    [
        {"a.tsv": "\n".join(TABBED)},
        {"a.tsv": "\ufeffde\ten\r\n\r\n" + "".join(f"{b}\t{a}\r\n" for a, b in PAIRS) + "\r\n"},
        {"a.txt": "".join(f"{a}\t|||{b}\n" if "69" in a else f"{a}|||{b}\n" for a, b in PAIRS)},
        {"a.jsonl": "\n".join(json.dumps({"de": b, "en": a}) for a, b in PAIRS)},
        {"a.en": "\n".join(ENGLISH), "a.de": "\n".join(GERMAN) + "\n"},
    ],
    ids=["no last line end", "header and CRLF", "bars", "JSON", "two files"],
)
def test_ranges_give_every_row_once(source_of, files, size):
    files = files if size > 150 else {name: shortened(text) for name, text in files.items()}
    source = source_of(files)
    assert can_split(source)
    ranges = ranges_of(source, size)
    assert len(ranges) >= source.files[0].size // size // 3
    assert [row for lines in ranges for row in lines.read()] == list(source.rows)


def shortened(text):
    """Blocks that are shorter than some lines make many ranges, so fewer lines will do."""
    return "".join(text.splitlines(keepends=True)[:220])


def test_an_error_names_its_line_in_the_whole_file(source_of):
    source = source_of({"a.tsv": "\n".join([*TABBED[:600], "alone", *TABBED[600:]])})
    with pytest.raises(IsoglossError, match="line 601: no tab"):
        [lines.read() for lines in ranges_of(source)]


def test_opening_a_corpus_reads_only_its_first_lines(source_of):
    """Every range opens its source again."""
    source = source_of({"a.tsv": "\n".join(20 * TABBED).encode() + b"\xff"})
    assert ranges_of(source, 100_000)[1].read()


def test_files_of_unequal_length_have_no_ranges(source_of):
    assert not ranges_of(source_of({"a.en": "\n".join(ENGLISH), "a.de": "\n".join(GERMAN[1:])}))


@pytest.mark.parametrize(
    ("files", "settings"),
    [
        ({"a.tsv": "tea\tTee\n"}, {"drop_repeats": True}),
        ({"a.tsv": "tea\tTee\n".encode("utf-16")}, {"encoding": "utf-16"}),
        ({"a.tsv": gzip.compress(b"tea\tTee\n", mtime=0)}, {}),
        ({"a.csv": '"green\ntea",Tee\n'}, {}),
        ({"a.tsv": "id\ten\tde\ndrink\ttea\tTee\n"}, {}),
        ({"a.en": "1\ttea\n2\tmilk\n", "a.de": "2\tMilch\n1\tTee\n"}, {}),
    ],
    ids=["repeats", "UTF-16", "compressed", "CSV", "keys", "verses"],
)
def test_rows_that_depend_on_more_than_their_line_are_not_split(source_of, files, settings):
    assert not can_split(source_of(files, **settings))
