"""DOCX and ODT, as they read with every tracked change accepted. Notes come after the text."""

from collections.abc import Iterator
from typing import Any

from isogloss.core.errors import import_extra
from isogloss.formats.documents.blocks import CELL, HEADING, ITEM, PARAGRAPH, Block
from isogloss.formats.documents.whole_files import check_zipped_tags, encrypted, zipped
from isogloss.formats.files import InputFile

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_MARKS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
# A text box is stored twice, the second time as a fallback for old readers.
_WORD_HIDDEN = f"{_WORD}del", f"{_WORD}moveFrom", f"{_WORD}rt", "{*}Fallback"
_ODT_KINDS = {"table:table-cell": CELL, "text:list-item": ITEM}
_ODT_HIDDEN = [
    "text:tracked-changes",
    "text:note-citation",
    "text:ruby-text",
    "office:annotation",
    "svg:title",
    "svg:desc",
]


def docx_blocks(file: InputFile) -> Iterator[Block]:
    docx = import_extra("docx", "documents")
    with zipped(file) as (stream, archive):
        check_zipped_tags(file, archive)
        document = docx.Document(stream)
        # A style's id is in the author's language, but its name is always English.
        names = {style.style_id: (style.name or "").lower() for style in document.styles}
        notes = [
            docx.oxml.parse_xml(link.target_part.blob)
            for link in document.part.rels.values()
            if link.reltype.endswith(("/footnotes", "/endnotes"))
        ]
        for root in (document.element.body, *notes):
            for hidden in list(root.iter(*_WORD_HIDDEN)):
                hidden.getparent().remove(hidden)
            for paragraph in root.iter(f"{_WORD}p"):
                yield Block(_word_text(paragraph), _word_kind(paragraph, names))


def _word_text(paragraph: Any) -> str:
    return "".join(
        part.text or ""
        if part.tag == f"{_WORD}t"
        else _WORD_MARKS.get(part.tag.removeprefix(_WORD), "")
        for run in paragraph.iter(f"{_WORD}r")
        if next(run.iterancestors(f"{_WORD}p")) is paragraph
        and run.find(f"{_WORD}rPr/{_WORD}vanish") is None
        for part in run.iterchildren("{*}*")
    )


def _word_kind(paragraph: Any, names: dict[str, str]) -> str:
    style = names.get(paragraph.style, "")
    if style.startswith(("heading", "title", "subtitle")):
        return HEADING
    if paragraph.getparent().tag == f"{_WORD}tc":
        return CELL
    is_numbered = paragraph.find(f"{_WORD}pPr/{_WORD}numPr") is not None
    return ITEM if is_numbered or style.startswith("list") else PARAGRAPH


def odt_blocks(file: InputFile) -> Iterator[Block]:
    odfdo = import_extra("odfdo", "documents")
    with zipped(file) as (stream, archive):
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise encrypted(file)
        check_zipped_tags(file, archive)
        body = odfdo.Document(stream).body
        for hidden in body.get_elements("|".join(f"descendant::{tag}" for tag in _ODT_HIDDEN)):
            hidden.delete()
        notes = body.get_elements("descendant::text:note-body")
        for note in notes:
            note.delete()
        for root in (body, *notes):
            for element in root.get_elements("descendant::text:p|descendant::text:h"):
                kind = _ODT_KINDS.get(element.parent.tag, PARAGRAPH)
                yield Block(_odt_text(element), HEADING if element.tag == "text:h" else kind)


def _odt_text(element: Any) -> str:
    """Return a paragraph's text, without the paragraphs of its frames, which are read apart."""
    parts = [element.text or ""]
    for child in element.children:
        is_space = child.tag in ("text:s", "text:tab", "text:line-break", "text:p", "text:h")
        parts += " " if is_space else _odt_text(child), child.tail or ""
    return "".join(parts)
