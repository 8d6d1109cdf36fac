"""Our words are those that pandoc reads from the same file."""

import shutil
import subprocess

import pytest
import regex

from tests.documents import docx, marked, paragraph, run, texts
from tests.installed import need

SOURCE = """\
# The *pump* {#pagination}

It moves 10^6^ l of H~2~O through a 5 µm sieve.[^a] Do **not *ever* open** the
[lid](https://example.org/), and type `/./` or ../a.txt when $x^2$ is small.

- Größe & weight
- 水从水箱来。

> لا يوجد ماء

----- --------
Lid   3 m^2^
Tank  9 m^2^
----- --------

[^a]: Sold *apart*.
"""
FORMATS = "html", "epub", "docx", "odt"
_NOTE_MARK = regex.compile(r"\[\d\]|(?<=\.)[¹1]|↩\ufe0e?|^1\. ", regex.MULTILINE)


def pandoc(*arguments, text=None):
    need("pandoc", shutil.which("pandoc"))
    command = ["pandoc", "--quiet", *arguments]
    return subprocess.run(
        command, input=text, capture_output=True, check=True, encoding="utf-8"
    ).stdout


def words(text):
    return regex.findall(r"[\p{L}\p{N}]+", text)


def words_of_pandoc(path):
    return words(_NOTE_MARK.sub("", pandoc(path, "--to=plain", "--wrap=none")))


@pytest.fixture(scope="module", params=FORMATS)
def document(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("pandoc") / f"a.{request.param}"
    pandoc("--from=markdown", "--mathml", "--output", path, text=SOURCE)
    return path


def test_words(document):
    found = words(" ".join(texts(document)))
    assert {"10⁶", "H₂O", "µm", "x²", "apart"} < set(found)
    if document.suffix == ".odt":
        found.remove("x²")  # Pandoc writes equations to ODT, but does not read them.
    assert found == words_of_pandoc(document)


def test_marks(document):
    found = marked(document)
    expected = {"bold": "not ever open", "italic": "ever", "link": "lid", "raised": "6"}
    assert set(expected.items()) | {("lowered", "2"), ("equation", "x²")} < set(found)
    assert "note" in dict(found)


def test_tracked_changes_and_symbols(write):
    change = 'w:id="1" w:author="A"'
    body = paragraph(
        f"<w:pPr><w:rPr><w:del {change}/></w:rPr></w:pPr>",
        "Do ",
        run("not ", '<w:vanish w:val="0"/>'),
        f"<w:del {change}><w:r><w:delText>close</w:delText></w:r></w:del>",
        f"<w:ins {change}>{run('open ')}</w:ins>",
    ) + paragraph("the 5 ", '<w:r><w:sym w:font="Symbol" w:char="F061"/></w:r>', " valve.")
    path = write("a.docx", docx(body))
    assert words(" ".join(texts(path))) == words_of_pandoc(path)
