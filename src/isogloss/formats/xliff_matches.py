"""Adds past translations to an XLIFF file: as `alt-trans`, or in version 2 as `mtc:matches`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from lxml import etree

from isogloss.formats import inline, xliff, xml_tree, xml_units
from isogloss.formats.files import InputFile
from isogloss.formats.output import Output
from isogloss.formats.units import InlineTag, TaggedText, Unit, tags_in
from isogloss.formats.xml_units import XmlUnit, bare_name, escape
from isogloss.text.offsets import Edit

ORIGIN = "isogloss"
"""Marks the matches and notes that were added, so that the next run replaces them."""
_MATCHES_MODULE = 'xmlns:mtc="urn:oasis:names:tc:xliff:matches:2.0"'
_NUMBERED_TAG = re.compile(r"<(?P<close>/?)(?P<id>\d+)(?P<lone>/?)>")
_TAG_START = re.compile("</?")
_MARKING = "origin", "from", "category"


class Proposal(NamedTuple):
    """What is to be added for one segment."""

    unit: Unit
    matches: Sequence[tuple[str, str, int]]
    """Each has its source, its target and its percentage."""
    note: str


def add_matches(file: InputFile, proposals: Mapping[int, list[Proposal]], output: Output) -> None:
    """Copy a file with the proposals for each unit's number, and otherwise byte for byte."""

    def edit(unit: XmlUnit) -> str:
        if unit.number not in proposals:
            return unit.text
        add = _alternatives if unit.element.tag == "trans-unit" else _candidates
        text = unit.text
        # Of several insertions at one place, the first must end up first.
        edits = sorted([*add(unit, proposals[unit.number]), *_removals(unit)], key=lambda e: e[:2])
        for start, end, markup in reversed(edits):
            text = text[:start] + markup + text[end:]
        return text

    xml_units.edit_units(file, xliff.DIALECT, edit, output)


def _alternatives(unit: XmlUnit, proposals: list[Proposal]) -> Iterator[Edit]:
    """Add to a unit of version 1.2, after all but the elements of other namespaces."""
    last = [child for child in unit.element if "}" not in child.tag][-1]
    for proposal, segment in _with_segments(unit, proposals):
        mid = f' mid="{_quoted(segment.id)}"' if segment.id else ""
        for source, target, percent in proposal.matches:
            attributes = f'{mid} match-quality="{percent}" origin="{ORIGIN}" xml:space="preserve"'
            sides = _sides(unit, proposal, source, target)
            yield _after(unit, last, unit.markup_of("alt-trans", sides, attributes))
        if proposal.note:
            note = unit.markup_of("note", escape(proposal.note), f' from="{ORIGIN}"')
            yield _after(unit, last, note)


def _candidates(unit: XmlUnit, proposals: list[Proposal]) -> Iterator[Edit]:
    """Add to a unit of version 2, whose matches and then notes come before its segments."""
    matches = notes = ""
    elements = unit.element.findall("segment")
    for proposal, segment in _with_segments(unit, proposals):
        element = next(element for element in elements if element.find("source") is segment.source)
        if not (name := element.get("id", "")) and proposal.matches:
            # A match refers to its segment by an id.
            name, end_of_tag = f"{ORIGIN}-{segment.id}", unit.spans[element].content_start - 1
            yield end_of_tag, end_of_tag, f' id="{name}"'
        for source, target, percent in proposal.matches:
            attributes = f'ref="#{_quoted(name)}" similarity="{percent}" origin="{ORIGIN}"'
            sides = _sides(unit, proposal, source, target)
            matches += f"<mtc:match {_MATCHES_MODULE} {attributes}>{sides}</mtc:match>"
        if proposal.note:
            notes += unit.markup_of("note", escape(proposal.note), f' category="{ORIGIN}"')
    whole_lists = f"<mtc:matches {_MATCHES_MODULE}>{matches}</mtc:matches>"
    yield from _add_to_list(unit, "matches", matches, whole_lists)
    yield from _add_to_list(unit, "notes", notes, unit.markup_of("notes", notes))


def _add_to_list(unit: XmlUnit, name: str, items: str, whole_list: str) -> Iterator[Edit]:
    """Put items into the unit's list of that name, which it may have only once."""
    if not items:
        return
    kept = (child for child in unit.element if bare_name(child.tag) == name and not _is_ours(child))
    if (existing := next(kept, None)) is not None:
        yield _after(unit, existing[-1], items)
    else:
        place = unit.spans[next(child for child in unit.element if "}" not in child.tag)].start
        yield place, place, whole_list + _indent(unit)


def _removals(unit: XmlUnit) -> Iterator[Edit]:
    """Take out what an earlier run added, with the space after it."""
    for child in unit.element:
        for element in [child] if _is_ours(child) else filter(_is_ours, child):
            span = unit.spans[element]
            if element is not child or unit.element.tag == "unit":
                yield span.start, len(unit.text) - len(unit.text[span.end :].lstrip()), ""
            else:
                yield len(unit.text[: span.start].rstrip()), span.end, ""


def _is_ours(element: Element) -> bool:
    if bare_name(element.tag) in ("matches", "notes"):
        return all(map(_is_ours, element))
    return ORIGIN in map(element.get, _MARKING)


def _with_segments(
    unit: XmlUnit, proposals: list[Proposal]
) -> Iterator[tuple[Proposal, xliff.SegmentElements]]:
    segments = xliff.segments_of(unit.element, has_states=False)
    for proposal in proposals:
        for segment in segments:
            if len(segments) == 1 or proposal.unit.id.endswith(f"/{segment.id}"):
                yield proposal, segment


def _after(unit: XmlUnit, element: Element, markup: str) -> Edit:
    place = unit.spans[element].end
    return place, place, _indent(unit) + markup


def _indent(unit: XmlUnit) -> str:
    content = unit.text[unit.spans[unit.element].content_start :]
    return content.removesuffix(content.lstrip())


def _quoted(value: str) -> str:
    return escape(value).replace('"', "&quot;")


def _sides(unit: XmlUnit, proposal: Proposal, source: str, target: str) -> str:
    """Write a match's two sentences, with the new segment's tags wherever it has the same."""
    fill = xliff.fill_segment if unit.element.tag == "trans-unit" else _fill_version_2
    markup = ""
    for name, text in (("source", source), ("target", target)):
        element = etree.Element(name)
        fill(element, _with_tags(text, list(tags_in(proposal.unit.source))))
        markup += etree.tostring(element, encoding="unicode")
    prefix = unit.markup_of("", "")[1:].partition(">")[0]
    return _TAG_START.sub(lambda start: start[0] + prefix, markup)


def _with_tags(text: str, tags: list[InlineTag]) -> TaggedText:
    """Undo `as_string`. Each of `tags` is used once, and a code that none of them has is text."""
    codes = sorted({str(tag) for tag in tags}, key=len, reverse=True)
    parts: list[str | InlineTag] = []
    end = 0
    for found in re.finditer("|".join([*map(re.escape, codes), _NUMBERED_TAG.pattern]), text):
        if tag := next((tag for tag in tags if str(tag) == found[0]), None):
            tags.remove(tag)
        elif found["id"]:
            tag = InlineTag(
                "close" if found["close"] else "lone" if found["lone"] else "open", found["id"]
            )
        parts += text[end : found.start()], tag or found[0]
        end = found.end()
    return [*parts, text[end:]]


def _fill_version_2(segment: xml_tree.Element, text: TaggedText) -> None:
    paired = inline.paired_ids(text)
    for part in text:
        if isinstance(part, str):
            inline.append_text(segment, part)
        elif part.role == "lone":
            inline.append_code(segment, "ph", "", id=part.id, equiv=part.code)
        elif part.id not in paired:
            name = "sc" if part.role == "open" else "ec"
            inline.append_code(segment, name, "", id=part.id, isolated="yes")
        elif part.role == "open":
            inline.append_code(segment, "sc", "", id=part.id)
        else:
            inline.append_code(segment, "ec", "", startRef=part.id)
