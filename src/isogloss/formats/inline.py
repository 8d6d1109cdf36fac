"""The inline elements of TMX and XLIFF, which stand for formatting and placeholders."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Literal
from xml.etree.ElementTree import Element

from lxml import etree

from isogloss.formats import xml_tree
from isogloss.formats.output import Output
from isogloss.formats.units import InlineTag, Losses, TaggedText, tags_in, words_of
from isogloss.formats.xml_units import attribute, bare_name, count_unread
from isogloss.text.markup import code_as_text

# The content of these is the original document's code, not text.
_ROLES: dict[str, Literal["open", "close", "lone"]] = {
    **dict.fromkeys(("bpt", "bx", "sc"), "open"),
    **dict.fromkeys(("ept", "ex", "ec"), "close"),
    **dict.fromkeys(("ph", "x", "it", "ut"), "lone"),
}
_ROLES_BY_POSITION: dict[str | None, Literal["open", "close"]] = {
    **dict.fromkeys(("begin", "open"), "open"),
    **dict.fromkeys(("end", "close"), "close"),
}
_PLACEHOLDERS = "ph", "x"
_ANNOTATIONS = "mrk", "sm", "em", "sub"
_PAIRING_ATTRIBUTES = "i", "rid", "startRef", "id"
_BREAKING_KIND = re.compile(
    r"(?:.*[-:])?(?:lb|pb|cb|br|p|li|td|th|tr|div|h\d|tab|cell|para(?:graph)?|(?:line)?break)", re.I
)
_CODE_POINT = re.compile("[0-9A-Fa-f]{1,6}")


def read_text(
    element: Element | None, losses: Losses, original_data: Mapping[str | None, str] | None = None
) -> TaggedText:
    """Read a segment. `original_data` holds the codes that XLIFF 2 keeps apart, by id."""
    if element is None:
        return ()
    if not len(element):
        return (element.text or "",)
    reader = _TextReader(original_data or {}, losses)
    reader.read_content(element)
    return reader.parts


class _TextReader:
    def __init__(self, original_data: Mapping[str | None, str], losses: Losses) -> None:
        self.parts: list[str | InlineTag] = []
        self._original_data, self._losses = original_data, losses
        self._unclosed: dict[str, InlineTag] = {}
        self._unnamed: Counter[str] = Counter()

    def read_content(self, parent: Element) -> None:
        self.parts.append(parent.text or "")
        for child in parent:
            self._read_element(child, bare_name(child.tag))
            self.parts.append(child.tail or "")

    def _read_element(self, element: Element, name: str) -> None:
        if name == "cp":
            self.parts.append(_character(element.get("hex", "")))
        elif element.get("mtype") == "x-sdl-deleted" or attribute(element, "tctype") == "del":
            self._losses["deletions that were tracked"] += 1
        elif name in _ROLES:
            self.parts.append(self._code_element(element, name))
        elif name in _ANNOTATIONS:
            count_unread([element], (), self._losses)
            self.read_content(element)
        else:
            start, end = (self._referred(element, f"dataRef{edge}") for edge in ("Start", "End"))
            gap = self._gap(element, start + end, stands_alone=False)
            opening = InlineTag("open", self._id(element, name), start, _kind(element), gap)
            self.parts.append(opening)
            self.read_content(element)
            self.parts.append(opening._replace(role="close", code=end))

    def _code_element(self, element: Element, name: str) -> InlineTag:
        role = _ROLES_BY_POSITION.get(element.get("pos"), _ROLES[name])
        code = "".join(element.itertext()) + self._referred(element, "dataRef")
        if flows := element.findall("sub"):
            count_unread(flows, (), self._losses)
            gap = "".join(f" {words_of(read_text(flow, self._losses))} " for flow in flows)
        else:
            gap = self._gap(element, code, stands_alone=name in _PLACEHOLDERS)
        code = code or _equivalent(element)
        pair = next(filter(None, map(element.get, _PAIRING_ATTRIBUTES)), "")
        if role == "close" and (opening := self._unclosed.pop(pair, None)):
            # The end of a pair need not repeat that it is the end of a block.
            gap = " " if opening.stands_for == " " and not flows else gap
            return InlineTag(role, opening.id, code, opening.kind, gap)
        tag = InlineTag(role, self._id(element, name + code), code, _kind(element), gap)
        if role == "open":
            self._unclosed[pair] = tag
        return tag

    def _id(self, element: Element, description: str) -> str:
        """A tag without an id is taken for the same as its like in the other language."""
        if given := element.get("x") or element.get("id") or element.get("i"):
            return given
        self._unnamed[description] += 1
        return f"{description}.{self._unnamed[description]}"

    def _referred(self, element: Element, reference: str) -> str:
        return self._original_data.get(element.get(reference, ""), "")

    def _gap(self, element: Element, code: str, *, stands_alone: bool) -> str:
        code = code or _equivalent(element)
        kinds = (element.get(name, "") for name in ("type", "ctype", "subType"))
        if code.isspace() or any(map(_BREAKING_KIND.fullmatch, kinds)):
            return " "
        return code_as_text(code, stands_alone=stands_alone)


def _kind(element: Element) -> str:
    return element.get("ctype") or element.get("subType") or element.get("type") or ""


def _equivalent(element: Element) -> str:
    return element.get("equiv-text") or element.get("equiv") or ""


def _character(digits: str) -> str:
    is_valid = _CODE_POINT.fullmatch(digits) and int(digits, 16) <= sys.maxunicode
    return chr(int(digits, 16)).encode(errors="replace").decode() if is_valid else " "


def paired_ids(text: TaggedText) -> set[str]:
    """Return the ids of the tags that are both opened and closed within the segment."""
    opened, paired = set(), set()
    for tag in tags_in(text):
        if tag.role == "open":
            opened.add(tag.id)
        elif tag.role == "close" and tag.id in opened:
            paired.add(tag.id)
    return paired


def kind_among(tag: InlineTag, allowed: Iterable[str]) -> str:
    """Return a tag's kind as a format allows it, where any other than its few begins with x-."""
    if not tag.kind or tag.kind in allowed or tag.kind.startswith("x-"):
        return tag.kind
    return "x-" + "-".join(tag.kind.split())


def append_text(parent: xml_tree.Element, text: str) -> None:
    if len(parent):
        parent[-1].tail = (parent[-1].tail or "") + xml_tree.xml_safe(text)
    else:
        parent.text = (parent.text or "") + xml_tree.xml_safe(text)


def append_code(parent: xml_tree.Element, name: str, code: str, **attributes: str) -> None:
    """Append an inline element with those of the attributes that have a value."""
    xml_tree.add_child(
        parent, name, code, **{key: text for key, text in attributes.items() if text}
    )


def write_indented(
    root: xml_tree.Element,
    segments: Iterable[tuple[xml_tree.Element, TaggedText]],
    fill: Callable[[xml_tree.Element, TaggedText], None],
    output: Output,
) -> None:
    """Write a document whose segments are filled last, so that indenting adds no space to them."""
    etree.indent(root)
    for element, text in segments:
        fill(element, text)
    xml_tree.XmlDocument(root).write(output)
