"""A small file that would take minutes or gigabytes is refused at a stated limit."""

import gzip
import io

import pytest
from lxml import etree

from isogloss import IsoglossError
from isogloss.formats import files
from isogloss.formats.documents import whole_files
from tests.documents import docx, pdf, texts


def long_pdf(lines):
    return pdf(
        "BT /F 10 Tf 12 TL 50 700 Td\n"
        + "(the pump draws water from the lower tank) '\n" * lines
        + " ET"
    )


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize("tags", ["<div>", "<UL><li>", "<dd><dl>", "<p><font size={}>x</p>"])
def test_html_that_is_nested_too_deep(write, name, tags):
    page = "<div>" + "".join(map(tags.format, range(100_000)))
    with pytest.raises(IsoglossError, match="nested over the limit of 1,000 levels"):
        texts(write(name, page))


@pytest.mark.parametrize(
    "paragraph",
    [
        "<p><font size=2>Text.<br><img src=a>",
        "<div><span><a name=a>Text.</div>",
        "<li>Text.<!-- <div> --><script>write('<div>')</script>",
    ],
)
def test_end_tags_that_are_left_out_add_no_depth(write, paragraph):
    assert texts(write("a.html", "<div>" * 900 + paragraph * 2000)) == ["Text."] * 2000


def test_deep_markdown_is_read_or_refused_but_never_dropped(write):
    assert texts(write("a.md", "- " * 30 + "Text.")) == ["Text."]
    with pytest.raises(IsoglossError, match="nested over the limit of 100 levels"):
        texts(write("a.md", "> " * 100_000 + "Text."))


def test_a_deep_word_file_is_not_called_damaged(write):
    nested = "<w:tbl><w:tr><w:tc>" * 1000 + "</w:tc></w:tr></w:tbl>" * 1000
    with pytest.raises(IsoglossError, match="nested over the limit of 256 levels"):
        texts(write("a.docx", docx(nested)))


def test_too_many_tags(write, monkeypatch):
    monkeypatch.setattr(whole_files, "MAX_TAGS", 50_000)
    for name, content in (("a.docx", docx("<w:p/>" * 50_000)), ("a.html", "<p>" * 50_001)):
        with pytest.raises(IsoglossError, match="over the limit of 50,000 tags"):
            texts(write(name, content))


@pytest.mark.parametrize("ending", ["txt", "md", "srt", "vtt"])
def test_compressed_text_that_expands(write, monkeypatch, ending):
    monkeypatch.setattr(whole_files, "MAX_MARKUP_BYTES", 1 << 20)
    monkeypatch.setattr(whole_files, "MAX_LINES", 50_000)
    for line, limit in ((b"word " * 99 + b"\n", "1 MB"), (b"\n", "50,000 lines")):
        with pytest.raises(IsoglossError, match=f"over the limit of {limit}"):
            texts(write(f"a.{ending}.gz", gzip.compress(line * 10_000) * 1000))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "limit"), [(6000, "200,000 characters"), (2_000_000, "384 MB of memory")]
)
def test_a_pdf_page_that_expands(write, lines, limit):
    assert texts(write("a.pdf", long_pdf(1))) == ["the pump draws water from the lower tank"]
    with pytest.raises(IsoglossError, match=f"over the limit of {limit} for one page"):
        texts(write("a.pdf", long_pdf(lines)))


@pytest.mark.parametrize(
    "error",
    [MemoryError(), etree.XMLSyntaxError("unknown error", etree.ErrorTypes.ERR_NO_MEMORY, 1, 1)],
)
def test_lack_of_memory_in_a_parser_is_not_damage(write, monkeypatch, error):
    def fail(*_):
        raise error

    path = write("a.docx", docx(""))
    monkeypatch.setattr(etree, "fromstring", fail)
    with pytest.raises(MemoryError):
        texts(path)


def test_lack_of_memory_in_a_decompressor_is_not_damage(write, monkeypatch):
    class Decompressor(io.BytesIO):
        def read(self, _):
            raise MemoryError

    monkeypatch.setattr(files, "xopen", lambda *_, **__: Decompressor())
    with pytest.raises(MemoryError):
        texts(write("a.txt.xz", b""))
