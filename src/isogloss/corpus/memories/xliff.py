"""XLIFF 1.2 and 2: each unit or segment holds a source and its target."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from isogloss.corpus.memories.cleaning import FUZZY, UNTRANSLATED, message_pair
from isogloss.corpus.memories.direction import is_reversed
from isogloss.corpus.memories.xml_units import attribute, text_of, xml_units
from isogloss.corpus.pairs import Row, swapped
from isogloss.text.files import InputFile

_LANGUAGES = ("source-language", "srcLang"), ("target-language", "trgLang")
_UNTRANSLATED_STATES = "new", "needs-translation"


def xliff_pairs(file: InputFile, langs: tuple[str, str]) -> Iterator[Row]:
    for path in xml_units(file, "xliff", ["trans-unit", "segment"]):
        source, target = (_inherited(path, *names) for names in _LANGUAGES)
        row = _pair(path)
        yield swapped(row) if is_reversed(file, source, target, langs) else row


def _inherited(path: list[Element], *names: str) -> str | None:
    values = (attribute(element, name) for element in reversed(path) for name in names)
    return next(filter(None, values), None)


def _pair(path: list[Element]) -> Row:
    unit, target = path[-1], path[-1].find("{*}target")
    if target is None or _inherited(path, "translate") == "no":
        return UNTRANSLATED
    state, text = target.get("state") or unit.get("state", ""), text_of(target)
    is_header = unit.get("restype") == "x-gettext-domain-header"
    if is_header or state in _UNTRANSLATED_STATES or not text.strip():
        return UNTRANSLATED
    if state.startswith("needs-") or state == "initial":
        return FUZZY
    return message_pair(text_of(unit.find("{*}source")), text)
