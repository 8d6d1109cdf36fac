"""XLIFF 1.2 and 2, with the statuses of Trados, memoQ and Phrase."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from isogloss.corpus.memories.inline import text_of
from isogloss.corpus.memories.segments import marked_up_segment
from isogloss.corpus.memories.variants import Codes, directions
from isogloss.corpus.memories.xml_units import attribute, local_name, twice, xml_units
from isogloss.corpus.pairs import (
    NOT_FOR_TRANSLATION,
    OTHER_LANGUAGES,
    Origin,
    Row,
    Skipped,
    swapped,
)
from isogloss.formats.files import InputFile

_UNTRANSLATED_STATES = "new", "needs-translation"
_SIGNED_STATES = "final", "signed-off"
_SUGGESTED = re.compile("mt-suggestion|leveraged-mt|tm-suggestion|fuzzy-match|rejected-.*")
_SDL_CONFIRMED = "Translated", "ApprovedTranslation", "ApprovedSignOff"
_MEMOQ_CONFIRMED = re.compile(r"\w*Confirmed|Proofread|Ack+nowledged")

Ancestry = list[Element]
"""A unit after all the elements around it."""


def xliff_pairs(file: InputFile, langs: tuple[str, str], for_review: bool) -> Iterator[Row]:
    survey, paths = twice(file, lambda own: xml_units(own, "xliff", ["trans-unit", "unit"]))
    stated: dict[Codes, None] = {}
    has_states = False
    for path in survey:
        stated[_codes(path)] = None
        has_states = has_states or path[-1].find("{*}segment[@state]") is not None
    is_reversed = directions(file, stated, langs)
    for number, path in enumerate(paths, 1):
        codes, unit = _codes(path), path[-1]
        origin = Origin(str(file), unit.get("id") or str(number), "", codes, number)
        origin = origin._replace(key=f"{number} {origin.id}")
        if codes not in is_reversed:
            yield Skipped(OTHER_LANGUAGES, origin)
        elif (
            _inherited(path, "translate") == "no"
            or unit.get("restype") == "x-gettext-domain-header"
        ):
            yield Skipped(NOT_FOR_TRANSLATION, origin)
        else:
            is_first_version = local_name(unit.tag) == "trans-unit"
            rows = (
                _first_version(unit, origin, for_review)
                if is_first_version
                else _second_version(unit, origin, has_states, for_review)
            )
            yield from map(swapped, rows) if is_reversed[codes] else rows


def _inherited(path: Ancestry, *names: str) -> str | None:
    values = (element.get(name) for element in reversed(path) for name in names)
    return next(filter(None, values), None)


def _codes(path: Ancestry) -> Codes:
    source = _inherited(path, "source-language", "srcLang")
    return source, _inherited(path, "target-language", "trgLang")


def _second_version(
    unit: Element, origin: Origin, has_states: bool, for_review: bool
) -> Iterator[Row]:
    """A segment's state is `initial` unless it says otherwise, but many tools never say."""
    data = {own.get("id"): text_of(own) for own in unit.iterfind("{*}originalData/{*}data")}
    parts = unit.findall("{*}segment")
    for number, part in enumerate(parts, 1):
        state = part.get("state", "initial")
        name = origin.id + f"/{part.get('id', number)}" * (len(parts) > 1)
        yield marked_up_segment(
            part.find("{*}source"),
            part.find("{*}target"),
            origin._replace(id=name, state=state, key=f"{origin.key}/{number}"),
            for_review=for_review,
            is_confirmed=state != "initial" or not has_states,
            data=data,
        )


def _first_version(unit: Element, origin: Origin, for_review: bool) -> Iterator[Row]:
    target = unit.find("{*}target")
    state, is_confirmed = _state(unit, target)
    if state in _UNTRANSLATED_STATES and not for_review:
        target = None
    sources, targets = _segments(unit.find("{*}seg-source")), _segments(target)
    if not sources or (target is not None and not targets):
        whole = unit.find("{*}source")
        sources, targets = {next(iter(sources), ""): whole}, {next(iter(sources), ""): target}
    statuses = {
        own.get("id"): own.get("conf", "Unspecified") for own in unit.iterfind("{*}seg-defs/{*}seg")
    }
    for mid, source in sources.items():
        # Trados escapes the space in the id of a split segment.
        status = statuses.get(mid.replace("_x0020_", " ")) or statuses.get(mid)
        name = origin.id + f"/{mid}" * (len(sources) > 1)
        yield marked_up_segment(
            source,
            targets.get(mid),
            origin._replace(id=name, state=status or state, key=f"{origin.key}/{mid}"),
            for_review=for_review,
            is_confirmed=status in _SDL_CONFIRMED if status else is_confirmed,
        )


def _segments(side: Element | None) -> dict[str, Element | None]:
    marks = () if side is None else side.iterfind(".//{*}mrk[@mtype='seg']")
    return {mark.get("mid", str(number)): mark for number, mark in enumerate(marks)}


def _state(unit: Element, target: Element | None) -> tuple[str, bool]:
    """What the unit says of its translation, and whether that means confirmed."""
    own = {} if target is None else target.attrib
    state, qualifier = own.get("state") or unit.get("state", ""), own.get("state-qualifier", "")
    if status := next((unit.get(key) for key in unit.attrib if key.endswith("}status")), None):
        return status, bool(_MEMOQ_CONFIRMED.fullmatch(status))
    if attribute(unit, "confirmed") in ("0", "false"):
        return "unconfirmed", False
    is_signed = state in _SIGNED_STATES or unit.get("approved") == "yes"
    if _SUGGESTED.fullmatch(qualifier) and not is_signed:
        return qualifier, False
    return state, state != "new" and not state.startswith("needs-")
