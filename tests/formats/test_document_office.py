"""DOCX, ODT and PPTX read as their programs show them."""

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from isogloss.formats.documents.reading import read_blocks
from isogloss.formats.files import InputFile
from tests.documents import docx, marked, odt, paragraph, run, texts

WORD_STYLES = "".join(
    f'<w:style w:styleId="{name}"><w:basedOn w:val="{base}"/><w:rPr>{settings}</w:rPr></w:style>'
    for name, base, settings in [
        ("Hidden", "Remark", "<w:vanish/>"),
        ("Remark", "Hidden", ""),
        ("Power", "", '<w:vertAlign w:val="superscript"/>'),
    ]
)
REMARK = '<w:rStyle w:val="Remark"/>'
READING = f"<w:rt>{run('みず')}</w:rt>"
HIDDEN_PARAGRAPH = '<w:pPr><w:pStyle w:val="Hidden"/></w:pPr>'


def field(instruction, result=None):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end")
    )
    shown = separate + run(result) if result else ""
    code = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return begin + (instruction if instruction.startswith("<") else code) + shown + end


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def math(name, **parts):
    inner = (
        xml if xml.startswith("<") else f"<m:r><m:t>{xml}</m:t></m:r>" for xml in parts.values()
    )
    named = "".join(f"<m:{part}>{xml}</m:{part}>" for part, xml in zip(parts, inner, strict=True))
    return f"<m:{name}>{named}</m:{name}>"


def equation(xml):
    return f"<m:oMath>{xml}</m:oMath>"


@pytest.mark.parametrize("is_strict", [False, True])
@pytest.mark.parametrize(
    ("inner", "read"),
    [
        (run("x", '<w:vanish w:val="0"/>'), "x"),
        (run("x", "<w:vanish/>"), ""),
        (run("x", REMARK), ""),
        (run("x", f'{REMARK}<w:vanish w:val="false"/>'), "x"),
        (run("x", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>"), "x"),
        (
            run("10") + run("-", '<w:rStyle w:val="Power"/>') + run("6", '<w:position w:val="8"/>'),
            "10⁻⁶",
        ),
        (symbol("Symbol", "F06D") + symbol("Symbol", "00B3") + symbol("Wingdings", "F0E0"), "μ≥→"),
        (run("W\uf061", '<w:rFonts w:ascii="Symbol"/>'), "Ωα"),
        (field('SYMBOL 176 \\f "Symbol"'), "°"),
        (field(field("REF a", "unseen"), "Table 1"), "Table 1"),
        (f'<w:fldSimple w:instr="REF a">{run("x")}</w:fldSimple>', "x"),
        (f"<w:moveFrom>{run('x')}</w:moveFrom><w:moveTo>{run('y')}</w:moveTo>", "y"),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Type here')}</w:sdt>", ""),
        (f"<w:sdt><w:sdtPr/><w:sdtContent>{run('x')}</w:sdtContent></w:sdt>", "x"),
        (
            f"<w:r><w:ruby>{READING}<w:rubyBase>{run('水')}</w:rubyBase></w:ruby></w:r>",
            "水",
        ),
        (equation(math("f", num="a+b", den=math("rad", e="2"))), "(a+b)/(√2)"),
        (equation(math("sSubSup", e="x", sub="1", sup="k+1")), "x₁^(k+1)"),
        (equation(math("nary", sub="0", sup="1", e=math("d", e="x"))), "∫₀¹ (x)"),
    ],
    ids=lambda value: "" if "<" in value else value,
)
def test_text_within_a_word_paragraph(write, inner, read, is_strict):
    content = docx(paragraph("[", inner, "]"), styles=WORD_STYLES, is_strict=is_strict)
    assert texts(write("a.docx", content)) == [f"[{read}]"]


def test_whole_paragraphs_that_word_hides_or_joins(write):
    row = "<w:tr><w:trPr>{}</w:trPr><w:tc>{}</w:tc></w:tr>"
    rows = row.format("<w:del/>", paragraph("Old")) + row.format("", paragraph("New"))
    body = [
        paragraph("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", "One"),
        paragraph(" sentence."),
        paragraph(HIDDEN_PARAGRAPH, "Unseen.", run("Hidden twice.", REMARK)),
        f"<w:tbl>{rows}</w:tbl>",
    ]
    path = write("a.docx", docx("".join(body), styles=WORD_STYLES))
    assert texts(path) == ["One sentence.", "Hidden twice.", "New"]


def test_text_boxes_and_notes_are_read_once_and_later(write):
    box = f"<w:drawing><w:txbxContent>{paragraph('Box.')}</w:txbxContent></w:drawing>"
    twice = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    cited = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    body = paragraph(
        "Some", f"<w:r><mc:AlternateContent>{twice}</mc:AlternateContent></w:r>", cited, " text."
    )
    notes = "".join(
        f'<w:footnote w:id="{n}">{paragraph(f"Note {n}.")}</w:footnote>' for n in (1, 2)
    )
    path = write("a.docx", docx(body + paragraph("End."), footnotes=notes))
    assert texts(path) == ["Some text.", "Box.", "End.", "Note 2."]


def test_runs_in_one_format_are_one_mark(write):
    bold = run("very ", "<w:b/>"), run("ho", "<w:b/><w:i/>"), run("t", "<w:i/><w:b/>")
    link = f"<w:hyperlink>{run('tea')}</w:hyperlink>"
    path = write("a.docx", docx(paragraph("A  ", *bold, run(" ", '<w:b w:val="0"/>'), link)))
    assert marked(path) == [("bold", "very hot"), ("italic", "hot"), ("link", "tea")]


def test_what_has_no_text_is_marked_and_counted(write, warnings_of):
    embedded = "<w:r><w:object/></w:r>"
    body = paragraph("If ", embedded, ", press ", symbol("Webdings", "F034")) + paragraph(embedded)
    assert texts(write("a.docx", docx(body))) == ["If \ufffc, press \ufffc"]
    assert "as text: 3 (paragraph 1" in warnings_of()[0]


WRITER_STYLES = "".join(
    f'<style:style style:name="{name}" style:family="text" style:parent-style-name="{base}">'
    f"<style:text-properties {settings}/></style:style>"
    for name, base, settings in [
        ("Hidden", "Remark", 'text:display="none"'),
        ("Remark", "Hidden", ""),
        ("Up", "", 'style:text-position="33% 58%"'),
        ("Down", "", 'style:text-position="sub 58%"'),
        ("Level", "Up", 'style:text-position="0% 100%"'),
        ("Greek", "", 'style:font-name="Symbol"'),
    ]
)
FORMULA = (
    '<math xmlns="http://www.w3.org/1998/Math/MathML"><msup><mi>x</mi><mn>2</mn></msup></math>'
)


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


@pytest.mark.parametrize(
    ("inner", "read"),
    [
        (span("Remark", f"x{span('Up', 'y')}<text:s/>z"), ""),
        (span("Level", 10) + span("Up", 6) + span("Down", 2), "10⁶₂"),
        (span("Greek", "m"), "μ"),
        ("<text:placeholder>Name</text:placeholder>", ""),
        ('<text:hidden-text text:is-hidden="true">x</text:hidden-text>', ""),
        ("<office:annotation><text:p>Why?</text:p></office:annotation>", ""),
        (
            "<text:ruby><text:ruby-base>水</text:ruby-base><text:ruby-text>みず</text:ruby-text></text:ruby>",
            "水",
        ),
        ('<draw:frame><draw:object xlink:href="./Object 1"/></draw:frame>', "x²"),
        ("<draw:frame><draw:object-ole/></draw:frame>", "\ufffc"),
    ],
)
def test_text_within_a_writer_paragraph(write, inner, read):
    hidden = '<text:section text:display="none"><text:p>Unseen.</text:p></text:section>'
    body = f"<text:p>[{inner}]</text:p>{hidden}"
    content = odt(body, WRITER_STYLES, {"Object 1/content.xml": FORMULA})
    assert texts(write("a.odt", content)) == [f"[{read}]"]


def test_slides_in_their_order_with_notes(tmp_path):
    deck = pptx.Presentation()
    last, first = (deck.slides.add_slide(deck.slide_layouts[layout]) for layout in (5, 1))
    order = deck.element.sldIdLst
    order.append(order[0])
    first.shapes.title.text, first.placeholders[1].text = "The\vpump", "Quiet\n10"
    first.shapes.element.append(first.shapes.title.element)
    power = first.placeholders[1].text_frame.paragraphs[1].add_run()
    power.text = "6"
    power.font._element.set("baseline", "30000")
    first.notes_slide.notes_text_frame.text = "Speak slowly."
    box = 0, 0, 999, 999
    last.shapes.add_group_shape().shapes.add_textbox(*box).text = "Grouped"
    hidden = last.shapes.add_textbox(*box)
    hidden.text = "Unseen"
    hidden.element.nvSpPr.cNvPr.set("hidden", "1")
    last.shapes.add_table(1, 1, *box).table.cell(0, 0).text = "Größe"
    data = CategoryChartData()
    data.categories = ["Spring"]
    data.add_series("Rain", [3])
    last.shapes.add_chart(XL_CHART_TYPE.PIE, *box, data).chart.chart_title.text_frame.text = "Year"
    deck.save(path := tmp_path / "a.pptx")
    assert [(block.place, block.kind, block.plain) for block in read_blocks(InputFile(path))] == [
        ("slide 1", "heading", "The pump"),
        ("slide 1", "item", "Quiet"),
        ("slide 1", "item", "10⁶"),
        ("notes of slide 1", "paragraph", "Speak slowly."),
        ("slide 2", "paragraph", "Grouped"),
        ("slide 2", "cell", "Größe"),
        ("slide 2", "paragraph", "Year"),
        ("slide 2", "cell", "Rain"),
        ("slide 2", "cell", "Spring"),
    ]


def test_prose_in_a_typewriters_font_is_no_code(write):
    runs = (run(text, '<w:rFonts w:ascii="Courier New"/>') for text in ("a.txt", "Go. Now."))
    path = write("a.docx", docx("".join(map(paragraph, runs))))
    assert marked(path) == [("code", "a.txt"), ("span", "Go. Now.")]
