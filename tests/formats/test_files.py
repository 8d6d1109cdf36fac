import gzip

import pytest
from xopen import xopen

from isogloss import IsoglossError
from isogloss.formats import files
from isogloss.formats.files import InputFile

TEXT = "電腦 one\ntwo\n"


def lines(path, encoding="utf-8"):
    return list(InputFile(path, encoding).lines())


@pytest.mark.parametrize("ending", ["", ".gz", ".bz2", ".xz", ".zst"])
@pytest.mark.parametrize("encoding", ["utf-8", "big5", "gb18030", "utf-16"])
def test_compression_and_encoding_change_nothing(tmp_path, ending, encoding):
    with xopen(tmp_path / f"text{ending}", "wb", threads=0) as file:
        file.write(TEXT.encode(encoding))
    assert lines(tmp_path / f"text{ending}", encoding) == ["電腦 one", "two"]


@pytest.mark.parametrize("text", ["\ufeff" + TEXT, TEXT.replace("\n", "\r\n"), TEXT.rstrip()])
def test_windows_habits_change_nothing(write, text):
    assert lines(write("text", text)) == ["電腦 one", "two"]


@pytest.mark.parametrize("character", "\r\x85\u2028\u2029\f\v\0")
def test_only_lf_ends_a_line(write, character):
    assert lines(write("text", f"a{character}b\nc\n")) == [f"a{character}b", "c"]


@pytest.mark.parametrize("text", ["a\rb\rc\r", "a\rb"])
def test_cr_only_line_ends_are_named(write, text):
    with pytest.raises(IsoglossError, match="end with CR alone"):
        lines(write("text", text))


@pytest.mark.parametrize("good_lines", [0, 2, 30_000])
def test_undecodable_bytes_name_their_line_and_the_flag(write, good_lines):
    with pytest.raises(IsoglossError, match=f"line {good_lines + 1}: not valid utf-8.*encoding="):
        lines(write("text", b"fine\n" * good_lines + b"caf\xe9\nfine\n"))


@pytest.mark.parametrize("ending", [".gz", ".bz2", ".xz", ".zst"])
@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: b"plain text\n"])
def test_damaged_archives_are_named(tmp_path, ending, damage):
    path = tmp_path / f"text{ending}"
    with xopen(path, "wt", threads=0) as file:
        file.write(TEXT * 50)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(IsoglossError, match="cut short or damaged"):
        lines(path)


def test_a_line_past_the_limit_is_refused(write):
    path = write("bomb.gz", gzip.compress(b"ok\n" + b"a" * (files.MAX_LINE_CHARACTERS + 1), 1))
    with pytest.raises(IsoglossError, match="line 2: longer than the limit"):
        lines(path)


def test_missing_files_folders_and_unknown_encodings_are_named(tmp_path, write):
    for path in (tmp_path / "absent", tmp_path):
        with pytest.raises(IsoglossError, match="cannot read"):
            lines(path)
    with pytest.raises(IsoglossError, match="unknown encoding 'klingon'"):
        lines(write("text", TEXT), "klingon")


def test_a_file_is_read_where_there_is_no_standard_input(write, monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    assert list(InputFile(write("a.txt", "one\n")).lines()) == ["one"]
