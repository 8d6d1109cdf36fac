"""DOCX as Word shows it with every tracked change accepted. Notes come after the text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from isogloss.formats.documents.blocks import (
    BOLD,
    CELL,
    CODE,
    EQUATION,
    HEADING,
    IMAGE,
    ITALIC,
    ITEM,
    LINK,
    LOWERED,
    NOTE,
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
from isogloss.formats.documents.pptx import drawing_blocks
from isogloss.formats.documents.whole_files import check_zipped_tags, zipped
from isogloss.formats.files import InputFile
from isogloss.formats.xml_tree import Element, local_name

Properties = dict[str, str]
"""Properties of text by the name of their element. One without a value is "on"."""

_OFF = "0", "false", "off", "none"
_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_UNSEEN = {"del", "moveFrom", "rt", "pPr", "rPr", "sdtPr", "tblPr", "tblGrid", "trPr", "tcPr"}
_UNSEEN_IF = {
    "sdt": "{*}sdtPr/{*}showingPlcHdr",
    "tr": "{*}trPr/{*}del",
    "tc": "{*}tcPr/{*}cellDel",
}
_NOTE_STYLES = "footnote reference", "endnote reference"
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{1,4})\b(?:.*\\f\s*"([^"]*)")?')
_MAX_STYLE_DEPTH = 50
"""Styles may be based on each other in a circle."""
_MAX_NOTE_LABEL = 4
_LEAST_SHIFT = 5
"""In half-points. Text that is moved less is only being lined up."""


def docx_blocks(file: InputFile) -> Iterator[Block]:
    with zipped(file) as archive:
        check_zipped_tags(file, archive)
        document, root = main_part(archive, "document")
        styles = _Styles([part.tree() for part in document.related("styles")])
        reader = _DocxReader(document, styles)
        yield from reader.blocks(root)
        for kind in "footnote", "endnote":
            for part in document.related(f"{kind}s"):
                notes = {_attribute(note, "id"): note for note in part.tree().iterfind("{*}*")}
                note_reader = _DocxReader(part, styles)
                for key in reader.cited[f"{kind}Reference"]:
                    if key in notes:
                        yield from note_reader.blocks(notes.pop(key))


def _attribute(element: Element, name: str, default: str = "") -> str:
    return element.get(f"{{{etree.QName(element).namespace}}}{name}", default)


def _settings(element: Element, path: str) -> Properties:
    settings = {}
    for child in element.iterfind(f"{path}/{{*}}*"):
        if (name := local_name(child)) != "rFonts":
            settings[name] = _attribute(child, "val", "on")
        elif font := _attribute(child, "ascii") or _attribute(child, "asciiTheme"):
            settings[name] = font
    return settings


def _is_on(settings: Properties, name: str) -> bool:
    return settings.get(name, "off") not in _OFF


class _Styles:
    def __init__(self, sheets: list[Element]) -> None:
        self._settings = {
            _attribute(style, "styleId"): _settings(style, ".")
            | _settings(style, "{*}pPr")
            | _settings(style, "{*}rPr")
            for sheet in sheets
            for style in sheet.iterfind("{*}style")
        }

    def settings(self, key: str | None) -> Properties:
        """Return a style's settings, with those that it inherits."""
        settings: Properties = {}
        for _ in range(_MAX_STYLE_DEPTH):
            if key not in self._settings:
                break
            settings, key = self._settings[key] | settings, self._settings[key].get("basedOn")
        return settings


@dataclass
class _Field:
    instruction: str = ""
    has_result: bool = False

    def drawn_text(self) -> str:
        """What Word draws for a field that stores no result."""
        if symbol := _SYMBOL_FIELD.match(self.instruction):
            return as_shown(chr(int(symbol[1])), symbol[2] or "")
        return UNREADABLE if self.instruction.split()[:1] in (["EQ"], ["eq"], ["SYMBOL"]) else ""


class _DocxReader:
    def __init__(self, part: Part, styles: _Styles) -> None:
        self._part, self._styles = part, styles
        self._fields: list[_Field] = []
        self._floating: list[Element] = []
        self.cited: dict[str, list[str]] = {"footnoteReference": [], "endnoteReference": []}

    def blocks(self, container: Element, kind: str = PARAGRAPH) -> Iterator[Block]:
        """Read the body, a cell, a note or a text box."""
        runs: list[TextRun] = []
        for element in _block_elements(container):
            if local_name(element) == "p":
                direct = _settings(element, "{*}pPr")
                style = self._styles.settings(direct.get("pStyle"))
                runs += self._runs(element, style, ())
                if not _runs_on(element):
                    yield from self._finish(runs, _kind(style | direct, kind))
                continue
            yield from self._finish(runs, kind)
            if local_name(element) == "tc":
                yield from self.blocks(element, CELL)
            else:
                yield Block(UNREADABLE)
        yield from self._finish(runs, kind)

    def _finish(self, runs: list[TextRun], kind: str) -> Iterator[Block]:
        """Yield a paragraph, then the text boxes, charts and diagrams that are anchored in it."""
        if runs:
            yield block_of(runs, kind)
            runs.clear()
        floating, self._floating, self._fields = self._floating, [], []
        for element in floating:
            if local_name(element) == "txbxContent":
                yield from self.blocks(element)
            else:
                yield from drawing_blocks(element, self._part)

    def _runs(
        self, parent: Element, style: Properties, marks: tuple[str, ...]
    ) -> Iterator[TextRun]:
        for child in _seen_children(parent):
            match local_name(child):
                case "r":
                    yield from self._run(child, style, marks)
                case "oMath" | "oMathPara":
                    yield TextRun(equation_text(child), (*marks, EQUATION))
                case "hyperlink":
                    yield from self._runs(child, style, (*marks, LINK))
                case _:
                    yield from self._runs(child, style, marks)

    def _run(self, run: Element, style: Properties, marks: tuple[str, ...]) -> Iterator[TextRun]:
        direct = _settings(run, "{*}rPr")
        character_style = self._styles.settings(direct.get("rStyle"))
        inline = character_style | direct
        # Hiding by a style is a toggle: two styles that hide cancel out.
        is_hidden = _is_on(style, "vanish") != _is_on(character_style, "vanish")
        if "vanish" in direct:
            is_hidden = _is_on(direct, "vanish")
        font, inner = (style | inline).get("rFonts", ""), marks + _marks(inline, run)
        for element in _run_elements(run):
            name = local_name(element)
            text = self._follow_field(element) if name in ("fldChar", "instrText") else ""
            if is_hidden or not all(field.has_result for field in self._fields):
                continue
            if name == "ruby":
                yield from self._runs(element, style, marks)
            elif name in self.cited:
                self.cited[name].append(_attribute(element, "id"))
                yield TextRun("", (*marks, NOTE))
            elif name in ("drawing", "pict", "object"):
                self._floating += _drawn_texts(element)
                is_object = element.find("{*}OLEObject") is not None or name == "object"
                yield TextRun(UNREADABLE if is_object else "", (*marks, IMAGE))
            elif text := text or _text(element, font):
                yield TextRun(text, inner)

    def _follow_field(self, element: Element) -> str:
        """Note how far a field has come: only its result is shown, and not its instruction."""
        step = _attribute(element, "fldCharType")
        if step == "begin":
            self._fields.append(_Field())
        elif self._fields and step == "separate":
            self._fields[-1].has_result = True
        elif self._fields and step == "end":
            field = self._fields.pop()
            return "" if field.has_result else field.drawn_text()
        elif self._fields:
            self._fields[-1].instruction += element.text or ""
        return ""


def _seen_children(parent: Element) -> Iterator[Element]:
    for child in shown_children(parent):
        name = local_name(child)
        flag = child.find(_UNSEEN_IF[name]) if name in _UNSEEN_IF else None
        if name not in _UNSEEN and (flag is None or _attribute(flag, "val") in _OFF):
            yield child


def _outermost(parent: Element, *names: str) -> Iterator[Element]:
    for child in _seen_children(parent):
        if local_name(child) in names:
            yield child
        else:
            yield from _outermost(child, *names)


def _block_elements(container: Element) -> Iterator[Element]:
    """An `altChunk` is another file that Word takes in when it opens this one."""
    return _outermost(container, "p", "tc", "altChunk")


def _drawn_texts(drawing: Element) -> Iterator[Element]:
    return _outermost(drawing, "txbxContent", "chart", "relIds", "txBody")


def _run_elements(run: Element) -> Iterator[Element]:
    for child in _seen_children(run):
        if local_name(child) in ("AlternateContent", "Choice", "Fallback"):
            yield from _run_elements(child)
        else:
            yield child


def _text(element: Element, font: str) -> str:
    match local_name(element):
        case "t":
            return as_shown(element.text or "", font)
        case "sym":
            code = int(_attribute(element, "char", "FFFC"), 16)
            return as_shown(chr(code), _attribute(element, "font") or font)
    return _CHARACTERS.get(local_name(element), "")


def _runs_on(paragraph: Element) -> bool:
    """Whether a paragraph's end is deleted or hidden, so that the next one goes on from it."""
    end = _settings(paragraph, "{*}pPr/{*}rPr")
    is_hidden = _is_on(end, "vanish") and not _is_on(end, "specVanish")
    return is_hidden or "del" in end or "moveFrom" in end


def _kind(settings: Properties, outer: str) -> str:
    # A style's id is in the author's language, but a built-in one's name is always English.
    name = settings.get("name", "").lower()
    if name.startswith(("heading", "title", "subtitle")) or settings.get("outlineLvl", "9") != "9":
        return HEADING
    is_item = "numPr" in settings or name.startswith("list")
    return ITEM if is_item and outer != CELL else outer


def _marks(settings: Properties, run: Element) -> tuple[str, ...]:
    if (
        settings.get("name", "").lower() in _NOTE_STYLES
        and len(run.findtext("{*}t", "").strip()) <= _MAX_NOTE_LABEL
        and settings.get("vertAlign") != "baseline"
    ):
        return (NOTE,)
    position = settings.get("position", "")
    shift = int(position) if position.removeprefix("-").isdecimal() else 0
    marks = {
        BOLD: _is_on(settings, "b"),
        ITALIC: _is_on(settings, "i"),
        UNDERLINED: _is_on(settings, "u"),
        CODE: is_monospaced(settings.get("rFonts", "")),
        RAISED: settings.get("vertAlign") == "superscript" or shift >= _LEAST_SHIFT,
        LOWERED: settings.get("vertAlign") == "subscript" or shift <= -_LEAST_SHIFT,
    }
    return tuple(kind for kind, is_set in marks.items() if is_set)
