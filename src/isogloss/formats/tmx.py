"""TMX 1.4b, in which each unit holds a segment in any number of languages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element

from lxml import etree

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, option
from isogloss.core.version import __version__
from isogloss.formats import inline, xml_tree, xml_units
from isogloss.formats.files import InputFile
from isogloss.formats.memories import Notes, Wanted, choose_code
from isogloss.formats.output import Output
from isogloss.formats.units import (
    OTHER_LANGUAGES,
    OTHER_TRANSLATIONS,
    SIDES,
    UNTRANSLATED,
    Losses,
    Note,
    TaggedText,
    Unit,
    means_draft,
    with_numbered_tags,
)
from isogloss.formats.xml_tree import add_child
from isogloss.formats.xml_units import XmlUnit, bare_name, count_unread
from isogloss.text.languages import UNNAMED, normal_code
from isogloss.text.word_sets import word_set

_TMX = xml_units.XmlDialect("tmx", units=("tu",), containers=("tmx", "body"))
_XML_LANG = xml_tree.XML_LANG.removeprefix("{")
HEADER = {
    "creationtool": "isogloss",
    "creationtoolversion": __version__,
    "o-tmf": "isogloss",
    "segtype": "sentence",
    "datatype": "plaintext",
    "adminlang": "en",
}
ATTRIBUTES = word_set(
    "o-encoding datatype usagecount lastusagedate creationtool creationtoolversion creationdate "
    "creationid changedate changeid o-tmf"
)
"""Those that both a unit and its variants may have."""
KINDS = word_set(
    "bold color dulined font italic link scap strike subscript superscript ulined "
    "index date time fnote enote alt image pb lb cb inset"
)
STATE = "translation-state"
"""The standard has no states, so they go into a property."""
# The properties in which Trados, memoQ and OmegaT say where a translation belongs.
_CONTEXT = re.compile(r"context.*|id|key|resname|prev|next", re.IGNORECASE)


def read_units(file: InputFile, langs: tuple[str, str], losses: Losses) -> Iterator[Unit]:
    survey, elements = xml_units.survey_and_stream(file, _TMX, losses)
    codes = _survey_codes(survey, langs)
    first, second = _choose_codes(file, codes, langs)
    has_pairs = False
    for parsed in elements:
        variants = _variants(parsed.element)
        header = parsed.ancestors[0].find("header")
        is_reversed = header is not None and normal_code(header.get("srclang", "")) == second
        source, target = (second, first) if is_reversed else (first, second)
        unit = _read_unit(parsed, variants.get(source), variants.get(target), losses)
        unit.is_reversed = is_reversed
        if source in variants and target in variants:
            has_pairs, unit.codes = True, (codes[source], codes[target])
            if surplus := len(parsed.element.findall("tuv")) - 2:
                losses[OTHER_TRANSLATIONS] += surplus
        else:
            unit.skip_reason = OTHER_LANGUAGES if len(variants) > 1 else UNTRANSLATED
        yield unit
    # A file with the source language alone is still to be translated.
    if codes.keys() - {first} and not has_pairs:
        cause = "no unit has both {} and {}".format(*langs)
        cause = "it has not just two languages" if langs == UNNAMED else cause
        raise IsoglossError(
            f"{file}: {cause}; name two of {listed(codes.values())} with {option('langs', ...)}"
        )


def _code_of(variant: Element) -> str:
    return (variant.get(_XML_LANG) or variant.get("lang") or "").strip()


def _variants(unit: Element) -> dict[str | None, Element]:
    return {normal_code(_code_of(variant)): variant for variant in unit.findall("tuv")}


def _survey_codes(units: Iterable[XmlUnit], langs: tuple[str, str]) -> dict[str | None, str]:
    """Collect the file's language codes under their normal forms."""
    codes: dict[str | None, str] = {}
    exact = set(map(normal_code, langs))
    for unit in units:
        for code in map(_code_of, unit.element.findall("tuv")):
            codes.setdefault(normal_code(code), code)
        # No later code can serve better than these.
        if exact <= codes.keys():
            break
    return codes


def _choose_codes(
    file: InputFile, codes: dict[str | None, str], langs: tuple[str, str]
) -> tuple[str | None, str | None]:
    if langs == UNNAMED:
        first, second = codes if len(codes) == 2 else (None, None)
    else:
        first, second = (choose_code(file, codes.values(), lang) for lang in langs)
    return first, (None if second == first else second)


def _read_unit(
    parsed: XmlUnit, source: Element | None, target: Element | None, losses: Losses
) -> Unit:
    tuid = parsed.element.get("tuid", "")
    unit = Unit(id=tuid, number=parsed.number, place=tuid or str(parsed.number))
    _read_details(parsed.element, "", unit, losses)
    if source is not None:
        unit.source = inline.read_text(source.find("seg"), losses)
        _read_details(source, "source-", unit, losses)
    if target is not None:
        unit.target = inline.read_text(target.find("seg"), losses)
        _read_details(target, "target-", unit, losses)
    # Most tools only number their units.
    unit.key = "" if tuid.isdecimal() else tuid
    for name, value in unit.properties.items():
        if _CONTEXT.fullmatch(name.removeprefix("source-")):
            unit.key += f"\n{value}"
    if state := unit.properties.pop(STATE, ""):
        unit.state, unit.is_draft = state, means_draft(state)
    return unit


def _read_details(element: Element, prefix: str, unit: Unit, losses: Losses) -> None:
    """Read the attributes, properties and notes of a unit or of one of its variants."""
    for name, value in element.items():
        if name not in ("tuid", _XML_LANG, "lang"):
            unit.add_property(prefix + bare_name(name), value)
    for child in element:
        if child.tag == "prop":
            unit.add_property(prefix + child.get("type", "").removeprefix("x-"), child.text)
        elif child.tag == "note":
            unit.notes.append(Note("".join(child.itertext())))
        elif child.tag not in ("tuv", "seg"):
            count_unread([child], (), losses)


def write_units(
    units: Sequence[Unit], langs: tuple[str, str], output: Output, losses: Losses
) -> None:
    root = etree.Element("tmx", version="1.4")
    add_child(root, "header", srclang=langs[0].replace("_", "-"), **HEADER)
    body, segments = add_child(root, "body"), []
    for unit in units:
        element = add_child(body, "tu", **({"tuid": unit.id} if unit.id else {}))
        for note in unit.notes:
            add_child(element, "note", note.text)
            losses["the authors of notes"] += bool(note.author)
        losses["the states of drafts, which other tools will not see"] += unit.is_draft
        properties = unit.properties | {STATE: unit.portable_state}
        by_side = [_pop_side(properties, side) for side in SIDES]
        _write_properties(element, properties)
        for lang, text, details in zip(langs, with_numbered_tags(unit), by_side, strict=True):
            variant = add_child(element, "tuv", lang=lang)
            _write_properties(variant, details)
            segments.append((add_child(variant, "seg"), text))
    inline.write_indented(root, segments, _fill_segment, output)


def _pop_side(properties: dict[str, str], side: str) -> dict[str, str]:
    names = [name for name in properties if name.startswith(f"{side}-")]
    return {name.removeprefix(f"{side}-"): properties.pop(name) for name in names}


def _write_properties(element: xml_tree.Element, properties: dict[str, str]) -> None:
    for name, value in properties.items():
        if name in ATTRIBUTES:
            element.set(name, xml_tree.xml_safe(value))
        elif value:
            add_child(element, "prop", value, type=f"x-{name}")


def _fill_segment(segment: xml_tree.Element, text: TaggedText) -> None:
    paired = inline.paired_ids(text)
    for part in text:
        if isinstance(part, str):
            inline.append_text(segment, part)
            continue
        common = {"x": part.id, "type": inline.kind_among(part, KINDS)}
        if part.role == "lone":
            inline.append_code(segment, "ph", part.code, **common)
        elif part.id not in paired:
            position = "begin" if part.role == "open" else "end"
            inline.append_code(segment, "it", part.code, pos=position, **common)
        elif part.role == "open":
            inline.append_code(segment, "bpt", part.code, i=part.id, **common)
        else:
            inline.append_code(segment, "ept", part.code, i=part.id)


def copy_units(file: InputFile, wanted: Wanted, output: Output, notes: Notes | None = None) -> None:
    def edit(unit: XmlUnit) -> str:
        if not wanted(unit.number):
            return ""
        note = notes and notes(unit.number)
        if not note or note in (older.text for older in unit.element.findall("note")):
            return unit.text
        markup = unit.markup_of("note", xml_units.escape(note))
        return unit.with_markup(unit.element, unit.element.find("tuv"), markup)

    xml_units.edit_units(file, _TMX, edit, output)


def cut_at_targets(file: InputFile, langs: tuple[str, str]) -> Iterator[str | tuple[str, str]]:
    """Yield the file's text, with the markup of its source beside that of each translation."""

    def segments(unit: XmlUnit) -> list[tuple[Element, Element]]:
        variants = _variants(unit.element)
        codes = [choose_code(file, filter(None, variants), lang) for lang in langs]
        found = [seg for code in codes if code in variants for seg in variants[code].findall("seg")]
        return [(found[0], found[1])] if len(set(found)) == 2 else []

    return xml_units.cut_at_targets(file, _TMX, segments)
