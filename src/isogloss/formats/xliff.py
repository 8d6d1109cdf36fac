"""XLIFF 1.2 and 2, with the statuses of Trados, memoQ and Phrase. New files are of version 1.2."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element

from lxml import etree

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.formats import inline, xml_tree, xml_units
from isogloss.formats.files import InputFile
from isogloss.formats.memories import Notes, Wanted, choose_directions
from isogloss.formats.output import Output
from isogloss.formats.units import (
    NOT_FOR_TRANSLATION,
    OTHER_LANGUAGES,
    UNTRANSLATED_STATES,
    Codes,
    Losses,
    Note,
    TaggedText,
    Unit,
    as_string,
    is_blank,
    tags_in,
    with_numbered_tags,
)
from isogloss.formats.xml_tree import add_child
from isogloss.formats.xml_units import XmlUnit, attribute, bare_name, count_unread
from isogloss.text.word_sets import word_set

DOCUMENT = "source-document"
"""The property for the original file that a unit belongs to."""

DIALECT = xml_units.XmlDialect(
    "xliff", units=("trans-unit", "unit"), containers=("xliff", "file", "body", "group")
)
NAMESPACE = "urn:oasis:names:tc:xliff:document:1.2"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
UNNAMED_DOCUMENT = "unnamed"
_TEXT_ELEMENTS = "source", "seg-source", "target"
_READ_ELEMENTS = (*_TEXT_ELEMENTS, "note", "notes", "context-group", "segment", "originalData")
_READ_ATTRIBUTES = word_set("id approved translate state status confirmed space")
ATTRIBUTES = word_set("resname restype extradata maxwidth minwidth maxbytes minbytes size-unit")
"""The properties that a trans-unit has attributes for."""
PAIR_KINDS = "bold", "italic", "underlined", "link"
LONE_KINDS = "image", "pb", "lb"

_SIGNED_STATES = "final", "signed-off"
_STANDARD_STATE = re.compile(
    r"final|signed-off|translated|new|needs-(?:review-)?(?:adaptation|l10n|translation)|x-\S+"
)
_SUGGESTED = re.compile("mt-suggestion|leveraged-mt|tm-suggestion|fuzzy-match|rejected-.*")
_TRADOS_CONFIRMED = "Translated", "ApprovedTranslation", "ApprovedSignOff"
_MEMOQ_CONFIRMED = re.compile(r"\w*Confirmed|Proofread|Ack+nowledged")


class SegmentElements(NamedTuple):
    id: str
    source: Element | None
    target: Element | None
    state: str
    is_confirmed: bool


def read_units(file: InputFile, langs: tuple[str, str], losses: Losses) -> Iterator[Unit]:
    survey, elements = xml_units.survey_and_stream(file, DIALECT, losses)
    stated, has_states = _survey(survey)
    directions = choose_directions(file, stated, langs)
    for parsed in elements:
        element, codes = parsed.element, _codes(parsed)
        unit = Unit(id=element.get("id", ""), number=parsed.number, codes=codes)
        unit.place = unit.id or str(unit.number)
        if codes not in directions:
            yield replace(unit, skip_reason=OTHER_LANGUAGES)
        elif not _is_for_translation(parsed):
            yield replace(unit, skip_reason=NOT_FOR_TRANSLATION)
        else:
            unit.is_reversed = directions[codes]
            _read_details(parsed, unit, losses)
            yield from _read_segments(element, unit, has_states, losses)


def _survey(units: Iterable[XmlUnit]) -> tuple[list[Codes], bool]:
    """Find the file's directions of translation, and whether any segment gives its state."""
    stated: dict[Codes, None] = {}
    has_states = False
    for unit in units:
        stated[_codes(unit)] = None
        has_states = has_states or any(
            part.get("state") for part in unit.element.findall("segment")
        )
    return list(stated), has_states


def _inherited(unit: XmlUnit, *names: str) -> str | None:
    for element in (unit.element, *reversed(unit.ancestors)):
        for name in names:
            if value := element.get(name):
                return value
    return None


def _codes(unit: XmlUnit) -> Codes:
    source = _inherited(unit, "source-language", "srcLang")
    return source, _inherited(unit, "target-language", "trgLang")


def _is_for_translation(unit: XmlUnit) -> bool:
    is_header = unit.element.get("restype") == "x-gettext-domain-header"
    return not is_header and _inherited(unit, "translate") != "no"


def _read_details(parsed: XmlUnit, unit: Unit, losses: Losses) -> None:
    if (document := _inherited(parsed, "original")) != UNNAMED_DOCUMENT:
        unit.add_property(DOCUMENT, document)
    for name, value in parsed.element.items():
        if bare_name(name) not in _READ_ATTRIBUTES:
            unit.add_property(bare_name(name), value)
    for child in parsed.element:
        if child.tag in ("note", "notes"):
            for note in child.iter("note"):
                author = note.get("from") or note.get("category") or ""
                unit.notes.append(Note("".join(note.itertext()), author))
        elif child.tag == "context-group":
            for context in child:
                unit.add_property(context.get("context-type", "").removeprefix("x-"), context.text)
    count_unread(parsed.element, _READ_ELEMENTS, losses)
    if any(ancestor.tag == "group" for ancestor in parsed.ancestors):
        losses["the places of units in groups"] += 1


def _read_segments(
    element: Element, whole: Unit, has_states: bool, losses: Losses
) -> Iterator[Unit]:
    """Yield each segment as a unit that has the details of the `whole`."""
    original_data = {
        data.get("id"): as_string(inline.read_text(data, losses))
        for table in element.findall("originalData")
        for data in table
    }
    segments = segments_of(element, has_states)
    for segment in segments:
        unit = whole
        if len(segments) > 1:
            name = f"{whole.place}/{segment.id}"
            unit = replace(whole, id=name, place=name)
        unit.key = f"{unit.number} {unit.place}"
        unit.source = inline.read_text(segment.source, losses, original_data)
        unit.target = inline.read_text(segment.target, losses, original_data)
        unit.state, unit.is_draft = segment.state, not segment.is_confirmed
        yield unit
    for marked in element.findall("seg-source"):
        losses["tags between segments"] += sum(
            child.tag != "mrk" for child in marked if marked.find(".//mrk") is not None
        )


def segments_of(unit: Element, has_states: bool) -> list[SegmentElements]:
    if unit.tag == "trans-unit":
        return list(_marked_segments(unit))
    segments = []
    for number, part in enumerate(unit.findall("segment"), 1):
        # The state is `initial` unless the segment says otherwise, but many tools never say.
        state = part.get("state", "initial" if has_states else "")
        sides = part.find("source"), part.find("target")
        name = part.get("id", str(number))
        segments.append(SegmentElements(name, *sides, state, is_confirmed=state != "initial"))
    return segments


def _marked_segments(unit: Element) -> Iterator[SegmentElements]:
    """Yield the segments that a unit of version 1.2 marks, or else the whole of it."""
    target = unit.find("target")
    state, is_confirmed = _state(unit, target)
    sources, targets = _marks(unit.find("seg-source")), _marks(target)
    if not sources or (target is not None and not targets):
        mid = next(iter(sources), "")
        sources, targets = {mid: unit.find("source")}, {mid: target}
    trados_statuses = {
        segment.get("id"): segment.get("conf", "Unspecified")
        for child in unit
        if child.tag.endswith("seg-defs")
        for segment in child
    }
    for mid, source in sources.items():
        # Trados escapes the space in the id of a split segment.
        if status := trados_statuses.get(mid.replace("_x0020_", " ")) or trados_statuses.get(mid):
            yield SegmentElements(
                mid, source, targets.get(mid), status, status in _TRADOS_CONFIRMED
            )
        else:
            yield SegmentElements(mid, source, targets.get(mid), state, is_confirmed)


def _marks(side: Element | None) -> dict[str, Element | None]:
    marks = () if side is None else side.iter("mrk")
    segments = (mark for mark in marks if mark.get("mtype") == "seg")
    return {mark.get("mid", str(number)): mark for number, mark in enumerate(segments)}


def _state(unit: Element, target: Element | None) -> tuple[str, bool]:
    """Return what a unit says of its translation, and whether that means confirmed."""
    for name, status in unit.items():
        if name.endswith("}status") and status:
            return status, bool(_MEMOQ_CONFIRMED.fullmatch(status))
    if attribute(unit, "confirmed") in ("0", "false"):
        return "unconfirmed", False
    attributes = {} if target is None else target.attrib
    state = attributes.get("state") or unit.get("state", "")
    qualifier = attributes.get("state-qualifier", "")
    is_signed = state in _SIGNED_STATES or unit.get("approved") == "yes"
    if _SUGGESTED.fullmatch(qualifier) and not is_signed and state not in UNTRANSLATED_STATES:
        return qualifier, False
    return state, not _is_draft_state(state)


def _is_draft_state(state: str) -> bool:
    return state == "new" or state.startswith("needs-")


def write_units(
    units: Sequence[Unit], langs: tuple[str, str], output: Output, losses: Losses
) -> None:
    root = etree.Element(etree.QName(NAMESPACE, "xliff"), version="1.2", nsmap={None: NAMESPACE})
    source_code, target_code = (lang.replace("_", "-") for lang in langs)
    languages = {"source_language": source_code, "target_language": target_code}
    ids = {unit.id for unit in units}
    unused_ids = (number for number in map(str, count(1)) if number not in ids)
    segments = []
    for document, members in groupby(units, lambda unit: unit.properties.get(DOCUMENT)):
        name = document or UNNAMED_DOCUMENT
        file = add_child(root, "file", original=name, datatype="plaintext", **languages)
        body, used_ids = add_child(file, "body"), {""}
        for unit in members:
            unit_id = next(unused_ids) if unit.id in used_ids else unit.id
            losses["ids that another unit has too"] += unit.id not in ("", unit_id)
            used_ids.add(unit_id)
            segments += _write_unit(add_child(body, "trans-unit", id=unit_id), unit)
    inline.write_indented(root, segments, fill_segment, output)


def _write_unit(element: xml_tree.Element, unit: Unit) -> list[tuple[xml_tree.Element, TaggedText]]:
    """Write all but the text, and return the elements that are to hold that."""
    source, target = with_numbered_tags(unit)
    if any(text != " ".join(text.split()) for text in map(as_string, (source, target))):
        element.set(_XML_SPACE, "preserve")
    segments = [(add_child(element, "source"), source)]
    contexts = {name: value for name, value in unit.properties.items() if name != DOCUMENT}
    if not is_blank(target):
        state = standard_state(unit)
        segments.append((add_child(element, "target", state=state), target))
        # Without this, translate-toolkit and the tools built on it take the unit for a draft.
        element.set("approved", "no" if unit.is_draft else "yes")
        if unit.state not in ("", "fuzzy", "draft", "approved", state):
            contexts["original-state"] = unit.state
    for name in sorted(ATTRIBUTES & contexts.keys()):
        element.set(name, xml_tree.xml_safe(contexts.pop(name)))
    if contexts:
        group = add_child(element, "context-group", purpose="information")
        for name, value in contexts.items():
            add_child(group, "context", value, context_type="x-" + "-".join(name.split()))
    for note in unit.notes:
        add_child(element, "note", note.text, **({"from": note.author} if note.author else {}))
    return segments


def standard_state(unit: Unit) -> str:
    if _STANDARD_STATE.fullmatch(unit.state) and _is_draft_state(unit.state) == unit.is_draft:
        return unit.state
    if unit.is_draft:
        return "needs-review-translation"
    return "signed-off" if unit.is_approved else "translated"


def fill_segment(segment: xml_tree.Element, text: TaggedText) -> None:
    paired, groups = inline.paired_ids(text), _group_ids(text)
    for part in text:
        if isinstance(part, str):
            inline.append_text(segment, part)
            continue
        kind = inline.kind_among(part, LONE_KINDS if part.role == "lone" else PAIR_KINDS)
        if part.role == "lone":
            inline.append_code(
                segment, "ph" if part.code else "x", part.code, id=part.id, ctype=kind
            )
        elif part.id not in paired:
            inline.append_code(segment, "it", part.code, id=part.id, pos=part.role, ctype=kind)
        elif part.id in groups and part.role == "open":
            inline.append_code(segment, "g", "", id=part.id, ctype=kind)
            segment = segment[-1]
        elif part.id in groups:
            segment = segment.getparent()
        elif part.role == "open":
            inline.append_code(segment, "bpt", part.code, id=part.id, ctype=kind)
        else:
            inline.append_code(segment, "ept", part.code, id=part.id)


def _group_ids(text: TaggedText) -> set[str]:
    """Return the ids of the pairs that can be `<g>`: those without code, if they nest."""
    ids = inline.paired_ids(text) - {tag.id for tag in tags_in(text) if tag.code}
    unclosed = []
    for tag in (tag for tag in tags_in(text) if tag.id in ids):
        if tag.role == "open":
            unclosed.append(tag.id)
        elif not unclosed or unclosed.pop() != tag.id:
            return set()
    return set() if unclosed else ids


def copy_units(file: InputFile, wanted: Wanted, output: Output, notes: Notes | None = None) -> None:
    has_units: set[Element] = set()

    def edit(unit: XmlUnit) -> str:
        parent = unit.ancestors[-1]
        if wanted(unit.number):
            has_units.add(parent)
            return _with_note(unit, notes(unit.number)) if notes else unit.text
        # The schema of version 2 wants a unit or a group in every file.
        is_left_empty = parent not in has_units and parent not in unit.next_ancestors
        if is_left_empty and unit.element.tag == "unit" and parent.tag == "file":
            return unit.markup_of("group", "", ' id="no-units"')
        return ""

    xml_units.edit_units(file, DIALECT, edit, output)


def _with_note(unit: XmlUnit, note: str) -> str:
    """Return the unit's text with the note where the schema of its version allows one."""
    element = unit.element
    if not note or note in (older.text for older in element.iter("note")):
        return unit.text
    markup = unit.markup_of("note", xml_units.escape(note))
    if element.tag == "trans-unit":
        texts = [number for number, child in enumerate(element, 1) if child.tag in _TEXT_ELEMENTS]
        following = element[max(texts, default=0) :]
        return unit.with_markup(element, next(iter(following), None), markup)
    if (notes := element.find("notes")) is not None:
        return unit.with_markup(notes, None, markup)
    following = [
        child for child in element if child.tag in ("originalData", "segment", "ignorable")
    ]
    return unit.with_markup(element, next(iter(following), None), unit.markup_of("notes", markup))


def cut_at_targets(file: InputFile, langs: tuple[str, str]) -> Iterator[str | tuple[str, str]]:
    """Yield the file's text, with the markup of its source beside that of each translation."""
    survey, _ = xml_units.survey_and_stream(file, DIALECT, Losses())
    directions = choose_directions(file, _survey(survey)[0], langs)
    if directions and all(directions.values()):
        raise IsoglossError(
            f"{file} translates from {langs[1]}; name that first in {option('langs')}"
        )

    def segments(unit: XmlUnit) -> list[tuple[Element, Element]]:
        if directions.get(_codes(unit)) is not False or not _is_for_translation(unit):
            return []
        return [
            (segment.source, segment.target)
            for segment in segments_of(unit.element, has_states=False)
            if segment.source is not None and segment.target is not None
        ]

    return xml_units.cut_at_targets(file, DIALECT, segments)
