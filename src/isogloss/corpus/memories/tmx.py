"""TMX: each unit holds a segment in any number of languages."""

from collections.abc import Iterator

from isogloss.core.errors import IsoglossError
from isogloss.corpus.memories.cleaning import UNTRANSLATED, message_pair
from isogloss.corpus.memories.xml_units import attribute, text_of, xml_units
from isogloss.corpus.pairs import Row
from isogloss.text.files import InputFile
from isogloss.text.languages import matching_codes

_NAMED_IN_AN_ERROR = 20


def tmx_pairs(file: InputFile, langs: tuple[str, str]) -> Iterator[Row]:
    seen: dict[str, None] = {}
    has_pairs = False
    for *_, unit in xml_units(file, "tmx", ["tu"]):
        segments = {
            attribute(own, "lang") or "": own.find("{*}seg") for own in unit.iterfind("{*}tuv")
        }
        if codes := matching_codes(list(segments), langs):
            has_pairs = True
            yield message_pair(text_of(segments[codes[0]]), text_of(segments[codes[1]]))
            continue
        seen |= dict.fromkeys(segments if len(seen) < _NAMED_IN_AN_ERROR else ())
        yield UNTRANSLATED
    if seen and not has_pairs:
        raise IsoglossError(
            f"{file}: no unit has both {langs[0]} and {langs[1]}; "
            f"name two of {', '.join(seen)} with --langs"
        )
