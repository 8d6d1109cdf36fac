"""PPTX: each slide's title, its other shapes and its notes. Word shares the markup of drawings."""

from collections.abc import Iterator

from isogloss.formats.documents.blocks import (
    BOLD,
    CELL,
    CODE,
    EQUATION,
    HEADING,
    ITALIC,
    ITEM,
    LINK,
    LOWERED,
    PARAGRAPH,
    RAISED,
    UNDERLINED,
    UNREADABLE,
    Block,
    TextRun,
    block_of,
)
from isogloss.formats.documents.equations import equation_text
from isogloss.formats.documents.fonts import as_shown, is_monospaced
from isogloss.formats.documents.office_parts import Part, main_part, shown_children
from isogloss.formats.documents.whole_files import check_zipped_tags, zipped
from isogloss.formats.files import InputFile
from isogloss.formats.xml_tree import Element, local_name

_ON = "1", "true"
_TITLES = "title", "ctrTitle"
_ON_EVERY_SLIDE = "sldNum", "dt", "ftr", "hdr"
_PLACEHOLDER_KINDS = dict.fromkeys((*_TITLES, "subTitle"), HEADING) | {"obj": ITEM}


def pptx_blocks(file: InputFile) -> Iterator[Block]:
    with zipped(file) as archive:
        check_zipped_tags(file, archive)
        presentation, root = main_part(archive, "presentation")
        for number, entry in enumerate(root.iterfind("{*}sldIdLst/{*}sldId"), 1):
            (slide,) = presentation.named_by(entry, "slide")
            yield from _slide_blocks(slide, f"slide {number}")
            for notes in slide.related("notesSlide"):
                yield from _slide_blocks(notes, f"notes of slide {number}")


def _slide_blocks(slide: Part, place: str) -> Iterator[Block]:
    shapes = slide.tree().findall("{*}cSld/{*}spTree/{*}*")
    for shape in sorted(shapes, key=lambda shape: _placeholder(shape) not in _TITLES):
        yield from (block._replace(place=place) for block in drawing_blocks(shape, slide))


def _placeholder(shape: Element) -> str:
    found = shape.find("{*}*/{*}nvPr/{*}ph")
    return "" if found is None else found.get("type", "obj")


def drawing_blocks(element: Element, part: Part, kind: str = PARAGRAPH) -> Iterator[Block]:
    """Read the text of a shape, a table, a chart or a diagram."""
    name, placeholder = local_name(element), _placeholder(element)
    if name == "p":
        yield block_of(_runs(element), kind)
    elif name == "oleObj":
        yield Block(UNREADABLE)
    elif name in ("chart", "relIds") and not len(element):
        for linked in part.named_by(element, "chart", "diagramData"):
            root = linked.tree()
            yield from (block_of(_runs(text), kind) for text in root.iterfind(".//{*}p"))
            labels = dict.fromkeys(label.text for label in root.iterfind(".//{*}strCache//{*}v"))
            yield from (Block(label, CELL) for label in labels if label)
    elif placeholder not in _ON_EVERY_SLIDE and not _is_hidden(element):
        kind = CELL if name == "tc" else _PLACEHOLDER_KINDS.get(placeholder, kind)
        for child in shown_children(element):
            yield from drawing_blocks(child, part, kind)


def _is_hidden(element: Element) -> bool:
    """Whether a shape is hidden, or a cell is covered by its neighbour."""
    flags = [found.get("hidden") for found in element.iterfind("{*}*/{*}cNvPr")]
    is_shape = local_name(element) in ("sp", "grpSp", "graphicFrame")
    return any(
        flag in _ON for flag in (flags if is_shape else map(element.get, ("hMerge", "vMerge")))
    )


def _runs(parent: Element) -> Iterator[TextRun]:
    for child in shown_children(parent):
        match local_name(child):
            case "r" | "fld":
                yield _run(child)
            case "br":
                yield TextRun(" ")
            case "oMath" | "oMathPara":
                yield TextRun(equation_text(child), (EQUATION,))
            case _:
                yield from _runs(child)


def _run(run: Element) -> TextRun:
    text, settings = run.findtext("{*}t", ""), run.find("{*}rPr")
    if settings is None:
        return TextRun(as_shown(text, ""))
    fonts = {local_name(child): child.get("typeface", "") for child in settings.iter("{*}*")}
    font, shift = fonts.get("latin", ""), float(settings.get("baseline", "0").rstrip("%"))
    # The font for symbols draws only the private use area.
    text = "".join(as_shown(c, fonts.get("sym", font) if c >= "\uf000" else font) for c in text)
    marks = {
        LINK: "hlinkClick" in fonts,
        BOLD: settings.get("b") in _ON,
        ITALIC: settings.get("i") in _ON,
        UNDERLINED: settings.get("u", "none") != "none",
        CODE: is_monospaced(font),
        RAISED: shift > 0,
        LOWERED: shift < 0,
    }
    return TextRun(text, tuple(kind for kind, is_set in marks.items() if is_set))
