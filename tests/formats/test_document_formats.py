"""Each format, written by another program, gives the blocks that a reader would see."""

import io
import textwrap

import docx
import odfdo
import pypdfium2
import pytest

from isogloss import IsoglossError
from isogloss.formats.collections import read_documents
from isogloss.formats.documents import whole_files
from isogloss.formats.documents.reading import read_blocks
from isogloss.formats.files import InputFile
from isogloss.text.sentences import split_sentences
from tests.documents import epub, marked, texts, zipped

LONG = (
    "The pump draws water from the well-known lower tank and sends it through two filters, which "
    "must be changed every spring, before it reaches the garden. A red lamp shows a fault."
)
EXPECTED = [
    ("heading", "The pump"),
    ("paragraph", LONG),
    ("item", "Open the lid"),
    ("item", "Close it"),
    ("cell", "Größe"),
    ("cell", "12 cm"),
]
BODY = (
    f"<h1>The <em>pump</em></h1><p>{LONG}</p><ul><li>Open the lid</li><li><p>Close it</p></li></ul>"
    "<table><tr><td>Gr&#246;ße</td><td>12 cm</td></tr></table>"
)


def blocks(path, encoding=None):
    return [(block.kind, block.plain) for block in read_blocks(InputFile(path, encoding))]


PAGE = "<html><head><title/><script src='a'/></head><body>{}</body></html>"


def book(**more):
    start, list_tag, rest = BODY.partition("<ul>")
    bodies = {"nav": "<p>Contents</p>", "z z": start, "a": list_tag + rest}
    pages = {name: PAGE.format(body) for name, body in bodies.items()}
    return epub(pages, {f"META-INF/{name}.xml": text for name, text in more.items()})


def test_html_without_navigation(write):
    page = (
        "<title>Site</title><header><a>Home</a></header><nav>Menu</nav><script>let a</script>"
        f"<div class='top navbar'>Log in</div>{BODY}<p hidden>Old</p><footer>Imprint</footer>"
    )
    assert blocks(write("a.html", page)) == EXPECTED
    assert blocks(write("b.html", f"<aside>News</aside><main>{BODY}</main>")) == EXPECTED


def test_html_in_the_encoding_that_it_declares(write):
    page = f'<meta charset="windows-1252">{BODY}'.encode("cp1252")
    assert blocks(write("a.html", page)) == EXPECTED
    with pytest.raises(IsoglossError, match="encoding"):
        blocks(write("b.html", BODY.encode("cp1252")))


def test_line_breaks_in_html(write):
    page = "<p>水从下面\n的水箱来。</p><p>One<br>two<br><br>Three</p>"
    assert texts(write("a.html", page)) == ["水从下面的水箱来。", "One", "two", "Three"]


MATH = "<math><mfrac><mi>a</mi><mn>2</mn></mfrac><annotation>a/2</annotation></math>"


@pytest.mark.parametrize(
    ("page", "read"),
    [
        ("<section id=pagination><h1>Pages</h1></section>", ["Pages"]),
        (
            "<h2 id=navigation>Menus</h2><div class=nav>It has three.</div>",
            ["Menus", "It has three."],
        ),
        ("<div id=pagination><h2>Pages</h2><li>size</div>", ["Pages", "size"]),
        ("<div id=navigation><h2>Go</h2><a href=a>Main page</a></div><p>Text", ["Text"]),
        ("<header><h2>One</h2></header>", ["One"]),
        ("In 1990<sup><a href='#f'>2</a></sup>, 10<sup>3</sup> m", ["In 1990, 10³ m"]),
        ("Steel.<a href='#f'><sup>[4]</sup></a> <a role=doc-noteref>Iron</a>", ["Steel. Iron"]),
        ("<style>.c1{vertical-align:super}</style>m<span class=c1>2</span>", ["m²"]),
        ("<style>p.a, .b {display: none}</style><p class=a>Old<p>New", ["New"]),
        ("<style>.tab{display:none} .tab.on{display:block}</style><p class=tab>Tab", ["Tab"]),
        ("<style>@media print{.a{display:none}}</style><p class=a>Seen", ["Seen"]),
        (f"If {MATH}<span class=katex-html>a2</span> holds", ["If a/2 holds"]),
        ("If <img class=math alt='x > 1'> or <img class=math>", ["If x > 1 or \ufffc"]),
        ("<svg><title>Icon</title><text>Inlet</text></svg>", ["Inlet"]),
        (
            "<pre>$ cp -r /srv/a/first /srv/b/first\n$ cp -r /srv/a /srv/b</pre>",
            ["$ cp -r /srv/a/first /srv/b/first", "$ cp -r /srv/a /srv/b"],
        ),
    ],
)
def test_what_a_page_shows(write, page, read):
    assert texts(write("a.html", page)) == read


def test_marks_keep_their_markup(write):
    path = write("a.html", "<p> Go <a href='?a&amp;b'><img src=i><b>up<br>now</b></a></p>")
    assert marked(path) == [
        ("link", "up"),
        ("image", ""),
        ("bold", "up"),
        ("link", "now"),
        ("bold", "now"),
    ]
    link, image, _ = read_blocks(InputFile(path))[0].marks
    assert (link.opening, link.closing, image.closing) == ('<a href="?a&amp;b">', "</a>", "")


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1", "utf-8"])
def test_what_only_xhtml_has(write, encoding):
    page = (
        f'<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE html [<!ENTITY a "b">]>'
        + PAGE.format("<p>Tür <![CDATA[<b> & c]]></p>")
    ).encode(encoding)
    assert texts(write("a.epub", epub({"a": page}))) == ["Tür <b> & c"]
    assert texts(write("a.xhtml", page)) == ["Tür <b> & c"]


def test_the_style_sheets_of_a_book(write):
    page = "<link rel='stylesheet' href='../a.css'/><footer>m<span class='up'>2</span></footer>"
    content = epub({"a": page}, {"a.css": ".up { vertical-align: super }"})
    assert texts(write("a.epub", content)) == ["m²"]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("## Setup {#setup .wide}\n> [!TIP]\n> Oil it.", ["Setup", "Oil it."]),
        ('!!! note\n    Oil it.\n\n!!! tip "Rust"\n    Dry it.', ["Oil it.", "Rust", "Dry it."]),
        (":::tip[Rust]\n\nDry it.\n:::\n\n{{< figure src=a >}}", ["Rust", "Dry it."]),
        ("- [x] Oil [it](a){ target=_blank }.[^a]\n\n[^a]: Yearly.", ["Oil it.", "Yearly."]),
        ("Type `{#id}` or {name}.\n\n    [!NOTE]", ["Type {#id} or {name}.", "[!NOTE]"]),
    ],
)
def test_the_markers_of_markdown_extensions(write, text, read):
    assert texts(write("a.md", text)) == read


def test_markdown(write):
    text = (
        f"---\ntitle: x\n---\n# The *pump*\n\n{textwrap.fill(LONG, 60, break_on_hyphens=False)}\n\n"
        "- Open the [lid](a.html)\n- Close it\n\n| Größe | 12 cm |\n|---|---|\n"
    )
    assert blocks(write("a.md", "\ufeff" + text.replace("\n", "\r\n"))) == EXPECTED


def test_epub_in_the_order_of_its_spine(write):
    assert blocks(write("a.epub", book())) == EXPECTED


def test_docx_with_tracked_changes(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Running head"
    document.add_heading("The pump")
    paragraph = document.add_paragraph(LONG[:20])
    for change, text in ("del", "gone"), ("ins", LONG[20:]):
        wrapper = docx.oxml.OxmlElement(f"w:{change}")
        wrapper.append(paragraph.add_run(text)._r)
        paragraph._p.append(wrapper)
    for text in "Open the lid", "Close\tit":
        document.add_paragraph(text, "List Bullet")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Größe", "12 cm"), strict=True):
        cell.text = text
    document.save(tmp_path / "a.docx")
    assert blocks(tmp_path / "a.docx") == EXPECTED


def test_odt_with_a_footnote(tmp_path):
    document, paragraph = odfdo.Document("text"), odfdo.Paragraph(LONG)
    paragraph.insert_note(after="filters", note_id="n", citation="1", body="Sold apart.")
    table = odfdo.Table("t")
    table.append(odfdo.Row())
    table.set_row_values(0, ["Größe", "12 cm"])
    for part in (
        odfdo.Header(1, "The pump"),
        paragraph,
        odfdo.List(["Open the lid", "Close  it"]),
        table,
    ):
        document.body.append(part)
    document.save(tmp_path / "a.odt")
    assert blocks(tmp_path / "a.odt") == [*EXPECTED, ("paragraph", "Sold apart.")]


@pytest.mark.parametrize("width", [34, 45, 72])
def test_wrapped_text(write, width):
    parts = "The pump\n========", textwrap.fill(LONG, width), "* Open the lid\n* Close it"
    text = "\n\n".join([*parts, LONG[:52]])
    assert blocks(write("a.txt", text))[:4] == EXPECTED[:4]


def test_hyphens_at_line_ends(write):
    text = (
        "Das Wasser kommt aus dem unteren Behäl-\nter, und die Pumpe schickt es zur Ein-\n"
        "und Ausgabe. Dann kommt eine kurze E-\nMail an den Besitzer der Anlage, sofort."
    )
    (found,) = texts(write("a.txt", text))
    assert all(word in found for word in ("Behälter,", "Ein- und", "E-Mail"))


def test_lines_that_were_never_wrapped(write):
    lines = ["File", "edit", "This line is a whole sentence.", "So is this one, and as long.", "ok"]
    assert texts(write("a.txt", "\n".join(lines))) == lines


def test_text_with_pages(write):
    lines = textwrap.wrap(LONG, 40, break_on_hyphens=False)
    pages = (f"Pump manual\n\n{lines[at]}\n{lines[at + 1]}\n\n- {at} -\n" for at in (0, 2))
    assert texts(write("a.txt", "\f".join(pages))) == [" ".join(lines[:4])]


@pytest.mark.parametrize("style", ["", "columns: 2; text-align: justify"])
def test_pdf(browser, tmp_path, style):
    paragraphs = [
        f"Part {'ABCDEFGHIJKLMNOPQRSTUVWXYZ'[n]} is simple. {LONG} {LONG}" for n in range(26)
    ]
    shown = "".join(f"<p>{text}</p>" for text in paragraphs).replace("filters", "fil&shy;ters")
    page = browser.new_page()
    page.set_content(
        f"<style>td {{ padding: 1em }}</style><div style='{style}'>{BODY}{shown}</div>"
    )
    page.pdf(
        path=tmp_path / "a.pdf",
        format="A5",
        display_header_footer=True,
        header_template="<p style='font-size: 9px'>Pump manual</p>",
        footer_template="<p style='font-size: 9px'>Page <span class='pageNumber'></span></p>",
        margin=dict.fromkeys(("top", "bottom", "left", "right"), "2cm"),
    )

    def sentences(found):
        return [sentence for text in found for sentence in split_sentences(text, "en")]

    found = texts(tmp_path / "a.pdf")
    assert sentences(found) == sentences([text for _, text in EXPECTED] + paragraphs)
    assert blocks(tmp_path / "a.pdf")[0] == EXPECTED[0]


SRT = """1
00:00:01,000 --> 00:00:02,000
<i>The pump draws
water...</i>

2
00:00:02,100 --> 00:00:04,000
...from the tank.

3
00:01:05,000 --> 00:01:07,000
- Why?
- Who &amp; how?
"""


@pytest.mark.parametrize("ending", ["srt", "vtt"])
def test_subtitles(write, ending):
    text = SRT if ending == "srt" else "WEBVTT\n\nNOTE a remark\n\n" + SRT.replace(",", ".")
    found = read_blocks(InputFile(write(f"a.{ending}", "\ufeff" + text.replace("\n", "\r\n"))))
    assert [block.text for block in found] == [
        "The pump draws water from the tank.",
        "Why?",
        "Who & how?",
    ]
    assert (found[0].times, found[1].place) == ((1, 4), "at 0:01:05")


def subtitles(ending, cues):
    """A second for each cue."""
    name, point = ("cue-", ".") if ending == "vtt" else ("", ",")
    return ("WEBVTT\n\n" if ending == "vtt" else "") + "".join(
        f"{name}{at + 1}\n00:00:0{at}{point}000 --> 00:00:0{at + 1}{point}000\n{text}\n\n"
        for at, text in enumerate(cues)
    )


@pytest.mark.parametrize("ending", ["srt", "vtt"])
@pytest.mark.parametrize(
    ("cues", "read"),
    [
        (["It was\n1984", "42", "Not\n1985"], ["It was 1984", "42", "Not 1985"]),
        (["<ruby>水<rt>みず</rt></ruby>だ。", "{\\an8}<v Ann>a <x> b"], ["水だ。", "a <x> b"]),
        (["One.", "One.", "One.\nTwo.", "Two.\nThree."], ["One.", "Two.", "Three."]),
        (["We", "We bake", "We bake bread."], ["We bake bread."]),
        (["No.", "No.", "Why?"], ["No.", "No.", "Why?"]),
    ],
)
def test_what_subtitles_show(write, ending, cues, read):
    assert texts(write(f"a.{ending}", subtitles(ending, cues))) == read


def test_the_times_of_single_words(write):
    cue = " \nWe<00:00:00.300><c> bake</c><00:00:00.600><c> bread.</c>"
    assert texts(write("a.vtt", subtitles("vtt", [cue]))) == ["We bake bread."]


def blank_pdf():
    document = pypdfium2.PdfDocument.new()
    document.new_page(100, 100)
    document.save(stream := io.BytesIO())
    return stream.getvalue()


LOCK = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%b)/U(%b)>>/Root" % (b"o" * 32, b"u" * 32)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", blank_pdf(), "no text layer.*OCR"),
        ("a.pdf", blank_pdf().replace(b"/Root", LOCK), "is encrypted"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
        ("a.odt", zipped({"META-INF/manifest.xml": "<manifest:encryption-data/>"}), "is encrypted"),
        ("a.epub", book(encryption='<e><CipherReference URI="text/a.xhtml"/></e>'), "is encrypted"),
        ("a.doc", b"", "save it as DOCX"),
        *(
            (f"a.{ending}", b"plain words", "is damaged or is not")
            for ending in ("pdf", "docx", "odt", "pptx", "epub", "srt", "vtt")
        ),
        ("a.docx", book(), "is damaged or is not DOCX"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read(write, name, content, cause):
    with pytest.raises(IsoglossError, match=cause):
        blocks(write(name, content))


def test_a_locked_font_is_no_obstacle(write):
    content = book(encryption='<e><CipherReference URI="text/font.otf"/></e>')
    assert blocks(write("a.epub", content)) == EXPECTED


def test_a_document_over_the_limit(write, monkeypatch):
    monkeypatch.setattr(whole_files, "MAX_MARKUP_BYTES", 100)
    with pytest.raises(IsoglossError, match="over the limit"):
        blocks(write("a.epub", book()))


def test_search_reads_the_same_formats(write, tmp_path, warnings_of):
    write("scan.pdf", blank_pdf())
    write("a.epub", book()), write("b.html", BODY)
    whole = "\n".join(text for _, text in EXPECTED)
    found = read_documents([str(tmp_path)], None)
    assert [document[:2] for document in found] == [("a.epub", whole), ("b.html", whole)]
    assert "scan.pdf (has no text layer" in warnings_of()[0]
