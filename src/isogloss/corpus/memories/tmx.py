"""TMX: each unit holds a segment in any number of languages."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, option
from isogloss.corpus.memories.segments import marked_up_segment
from isogloss.corpus.memories.variants import chosen_code
from isogloss.corpus.memories.xml_units import attribute, twice, xml_units
from isogloss.corpus.pairs import OTHER_LANGUAGES, UNTRANSLATED, Origin, Row, Skipped
from isogloss.formats.files import InputFile
from isogloss.text.languages import UNNAMED, normal_code


def tmx_pairs(file: InputFile, langs: tuple[str, str], for_review: bool) -> Iterator[Row]:
    survey, units = twice(file, lambda own: (path[-1] for path in xml_units(own, "tmx", ["tu"])))
    codes = _codes(survey, langs)
    if langs == UNNAMED:
        wanted: list[str | None] = list(codes) if len(codes) == 2 else [None, None]
    else:
        wanted = [chosen_code(file, codes.values(), lang) for lang in langs]
    has_pairs = False
    for number, unit in enumerate(units, 1):
        origin = Origin(str(file), unit.get("tuid") or str(number), "", unit=number, key=_key(unit))
        segments = {normal_code(code): own.find("{*}seg") for code, own in _variants(unit)}
        first, second = wanted
        if first in segments and second in segments and first != second:
            assert first and second
            has_pairs, origin = True, origin._replace(codes=(codes[first], codes[second]))
            yield marked_up_segment(
                segments[first], segments[second], origin, for_review=for_review
            )
        else:
            yield Skipped(OTHER_LANGUAGES if len(segments) > 1 else UNTRANSLATED, origin)
    if codes and not has_pairs:
        lacking = (
            "it has not just two languages"
            if langs == UNNAMED
            else "no unit has both {} and {}".format(*langs)
        )
        raise IsoglossError(
            f"{file}: {lacking}; name two of {listed(codes.values())} with {option('langs', ...)}"
        )


def _key(unit: Element) -> str:
    """Most tools only number their units."""
    return "" if (tuid := unit.get("tuid", "")).isdecimal() else tuid


def _variants(unit: Element) -> list[tuple[str, Element]]:
    return [((attribute(own, "lang") or "").strip(), own) for own in unit.iterfind("{*}tuv")]


def _codes(units: Iterable[Element], langs: tuple[str, str]) -> dict[str, str]:
    """Under their normal forms. Once both of `langs` are among them, no other can serve better."""
    codes: dict[str, str] = {}
    exact = set(map(normal_code, langs))
    for unit in units:
        for code, _ in _variants(unit):
            codes.setdefault(normal_code(code), code)
        if exact <= codes.keys():
            break
    return codes
