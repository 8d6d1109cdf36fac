"""ODT as Writer shows it with every tracked change accepted. Notes come after the text."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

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
from isogloss.formats.documents.whole_files import (
    check_zipped_tags,
    encrypted,
    linked_path,
    zipped,
    zipped_tree,
)
from isogloss.formats.files import InputFile
from isogloss.formats.xml_tree import Element, local_name
from isogloss.text.word_sets import word_set

Attributes = dict[str, str]
"""Attributes by their names without the namespace."""

_KINDS = {"table-cell": CELL, "list-item": ITEM}
_UNSEEN = word_set(
    "annotation binary-data covered-table-cell desc forms hidden-paragraph number placeholder "
    "ruby-text script tracked-changes"
)
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_RAISED = re.compile(r"super|\+?0*[1-9]")
_LOWERED = re.compile(r"sub|-0*[1-9]")
_MAX_STYLE_DEPTH = 50
"""Styles may be based on each other in a circle."""


def odt_blocks(file: InputFile) -> Iterator[Block]:
    with zipped(file) as archive:
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise encrypted(file)
        check_zipped_tags(file, archive)
        yield from _OdtReader(archive).read()


def _attributes(element: Element) -> Attributes:
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _is_unseen(element: Element) -> bool:
    name, attributes = local_name(element), _attributes(element)
    if name == "p" and (condition := element.find("{*}hidden-paragraph")) is not None:
        attributes = _attributes(condition)
    is_hidden = attributes.get("is-hidden") == "true" or attributes.get("display") == "none"
    return is_hidden or not name or name in _UNSEEN


class _OdtReader:
    def __init__(self, archive: ZipFile) -> None:
        self._archive, self._paths = archive, set(archive.namelist())
        self._content = zipped_tree(archive, "content.xml")
        self._notes: list[Element] = []
        self._frames: list[Element] = []
        self._styles: dict[tuple[str, str], Attributes] = {}
        self._fonts: dict[str, str] = {}
        if "styles.xml" in self._paths:
            self._add_styles(zipped_tree(archive, "styles.xml"))
        self._add_styles(self._content)

    def _add_styles(self, root: Element) -> None:
        for face in map(_attributes, root.iterfind("{*}font-face-decls/{*}font-face")):
            self._fonts[face["name"]] = face.get("font-family", face["name"])
        for style in root.iterfind("{*}*/{*}style"):
            settings = _attributes(style)
            for properties in style.iterfind("{*}text-properties"):
                settings |= _attributes(properties)
            if font := settings.get("font-name"):
                settings["font-family"] = self._fonts.get(font, font)
            self._styles[settings.get("family", ""), settings.get("name", "")] = settings

    def _style(self, element: Element, family: str) -> Attributes:
        """Return the settings of an element's style, with those that it inherits."""
        settings: Attributes = {}
        name = _attributes(element).get("style-name", "")
        for _ in range(_MAX_STYLE_DEPTH):
            if not (style := self._styles.get((family, name))):
                break
            settings, name = style | settings, style.get("parent-style-name", "")
        return settings

    def read(self) -> Iterator[Block]:
        for body in self._content.iterfind("{*}body"):
            yield from self._blocks(body, PARAGRAPH)
        for note in self._notes:
            yield from self._blocks(note, PARAGRAPH)

    def _blocks(self, element: Element, kind: str) -> Iterator[Block]:
        if _is_unseen(element):
            return
        name, children = local_name(element), list(element)
        if name in ("p", "h"):
            style = self._style(element, "paragraph")
            is_title = not {"Title", "Subtitle"}.isdisjoint(
                map(style.get, ("name", "parent-style-name"))
            )
            runs = self._runs(element, style, {})
            yield block_of(runs, HEADING if name == "h" or is_title else kind)
            children, self._frames, kind = self._frames, [], PARAGRAPH
        for child in children:
            yield from self._blocks(child, _KINDS.get(name, kind))

    def _runs(self, parent: Element, style: Attributes, inline: Attributes) -> Iterator[TextRun]:
        """`style` is the paragraph's, and `inline` that of the spans around `parent`'s text."""
        settings, marks = style | inline, _marks(inline)
        font, is_shown = (
            settings.get("font-family", "").strip("'\""),
            settings.get("display") != "none",
        )
        if is_shown and parent.text:
            yield TextRun(as_shown(parent.text, font), marks)
        for child in parent:
            name = "" if _is_unseen(child) else local_name(child)
            if name in ("s", "tab", "line-break", "note") or (
                name and child.tag.startswith(_DRAWING)
            ):
                yield from [self._lone_run(child, marks)] if is_shown else ()
            elif name:
                link = {"link": "true"} if name == "a" else {}
                yield from self._runs(child, style, inline | self._style(child, "text") | link)
            if is_shown and child.tail:
                yield TextRun(as_shown(child.tail, font), marks)

    def _lone_run(self, element: Element, marks: tuple[str, ...]) -> TextRun:
        """Read a space, a note or a frame. The paragraphs within them are read later."""
        if local_name(element) == "note":
            self._notes += element.iterfind("{*}note-body")
            return TextRun(element.findtext("{*}note-citation", ""), (NOTE,))
        if not element.tag.startswith(_DRAWING):
            return TextRun(" ", marks)
        for embedded in element.iterchildren("{*}object", "{*}object-ole"):
            path = linked_path("", _attributes(embedded).get("href", "") + "/content.xml")
            if len(embedded) == 0 and path in self._paths:
                # Each is read once, however many frames show it.
                self._paths.remove(path)
                embedded = zipped_tree(self._archive, path)
            equation = next(embedded.iter("{*}math"), None)
            return TextRun(UNREADABLE if equation is None else equation_text(equation), (EQUATION,))
        self._frames.append(element)
        return TextRun("", (IMAGE,))


def _marks(settings: Attributes) -> tuple[str, ...]:
    position = settings.get("text-position", "")
    marks = {
        LINK: "link" in settings,
        BOLD: settings.get("font-weight") in ("bold", "600", "700", "800", "900"),
        ITALIC: settings.get("font-style") in ("italic", "oblique"),
        UNDERLINED: settings.get("text-underline-style", "none") != "none"
        and "link" not in settings,
        CODE: is_monospaced(settings.get("font-family", "")),
        RAISED: _RAISED.match(position),
        LOWERED: _LOWERED.match(position),
    }
    return tuple(kind for kind, is_set in marks.items() if is_set)
