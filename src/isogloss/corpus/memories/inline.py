"""The text of a segment of TMX or XLIFF, whose inline elements stand for formatting."""

import re
import sys
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from isogloss.corpus.memories.xml_units import attribute, local_name
from isogloss.text.markup import code_as_text
from isogloss.text.offsets import Edit, edited

# These hold the original file's codes or stand for them, in pairs or alone.
_PAIRED_CODES, _LONE_CODES = {"bpt", "ept", "it", "ut", "bx", "ex", "sc", "ec"}, {"ph", "x"}
_BREAKING_TYPE = re.compile(
    r"(?:.*[-:])?(?:lb|pb|cb|br|p|li|td|th|tr|div|h\d|tab|cell|para(?:graph)?|(?:line)?break)", re.I
)
_ANNOTATIONS = {"mrk", "sm", "em", "cp", "sub"}
_CODE_NAME = re.compile(r"</?[\w:]+")
_REFERENCES = "dataRef", "dataRefStart", "dataRefEnd"


def text_of(element: Element | None, data: Mapping[str | None, str] | None = None) -> str:
    """`data` holds the codes that XLIFF 2 keeps apart from the text, by id."""
    return "" if element is None else _Text(data or {}).within(element)


def text_with_codes(element: Element | None, data: Mapping[str | None, str] | None = None) -> str:
    """Return the same text, but with its codes still standing in the text as given."""
    reader, given = _Text(data or {}), "" if element is None else element.text or ""
    edits: list[Edit] = []
    for child in () if element is None else element:
        words, name = reader._of(child), local_name(child.tag)
        if name in _PAIRED_CODES | _LONE_CODES:
            code = child.text or child.get("equiv-text") or f'<{name} id="{child.get("id", "")}"/>'
            edits.append((len(given), len(given) + len(code), words))
            words = code
        given += words + (child.tail or "")
    return edited(given, edits)


def tags_of(element: Element | None) -> list[str]:
    """The kinds of its inline elements, whatever their order and attributes."""
    if element is None or not len(element):
        return []
    inner = ((local_name(own.tag), own.text or "") for own in element.iterfind(".//*"))
    return sorted(
        name + "".join(_CODE_NAME.findall(text) if name in _PAIRED_CODES | _LONE_CODES else ())
        for name, text in inner
        if name not in _ANNOTATIONS
    )


class _Text:
    def __init__(self, data: Mapping[str | None, str]) -> None:
        self._data = data
        self._open_blocks: set[str] = set()

    def within(self, element: Element) -> str:
        return (element.text or "") + "".join(self._of(own) + (own.tail or "") for own in element)

    def _of(self, element: Element) -> str:
        name = local_name(element.tag)
        if name == "cp":
            return _code_point(element.get("hex", ""))
        if element.get("mtype") == "x-sdl-deleted" or attribute(element, "tctype") == "del":
            return ""
        if name not in _PAIRED_CODES | _LONE_CODES:
            edge = self._edge(element, "", stands_alone=False)
            return edge + self.within(element) + edge
        code = (element.text or "") + "".join(own.tail or "" for own in element)
        flows = "".join(f" {self.within(own)} " for own in element.iterfind("{*}sub"))
        return flows or self._edge(element, code, stands_alone=name in _LONE_CODES)

    def _edge(self, element: Element, code: str, *, stands_alone: bool) -> str:
        """What a code leaves between the words on either side."""
        kinds = (element.get(own, "") for own in ("type", "ctype", "subType"))
        code += "".join(self._data.get(element.get(own), "") for own in _REFERENCES)
        code = code or element.get("equiv-text") or element.get("equiv") or ""
        # The end of a pair may not repeat what its start says.
        pair = next(filter(None, map(element.get, ("i", "rid", "startRef", "id"))), "")
        is_end = local_name(element.tag) in ("ept", "ex", "ec") and pair in self._open_blocks
        if is_end or code.isspace() or any(map(_BREAKING_TYPE.fullmatch, kinds)):
            self._open_blocks.add(pair)
            return " "
        return code_as_text(code, stands_alone=stands_alone)


def _code_point(digits: str) -> str:
    is_valid = re.fullmatch("[0-9A-Fa-f]{1,6}", digits) and int(digits, 16) <= sys.maxunicode
    return chr(int(digits, 16)).encode(errors="replace").decode() if is_valid else " "
