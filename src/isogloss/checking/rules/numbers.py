"""Numbers that were changed, dropped or added."""

import re

from isogloss.checking.rules import Fault, TextPair
from isogloss.text.markup import only_prose
from isogloss.text.number_words import has_inflected_spellings
from isogloss.text.numbers import have_same_integers, unmatched_numbers

CHANGED = 0.8
DROPPED = 0.6
"""The other side may have it in words that are not known, as `a day` for `24 hours`."""
PERHAPS_DROPPED = 0.2
"""Names such as `3D` and `MP3` are often reworded, and some languages' words are hardly known."""
_TWO_UNITS = re.compile(r"\d[\d.,]{0,20}+\W?[^\W\d]{1,12} \(\d[\d.,]{0,20}+\W{0,2}[^\W\d]{1,12}\)")
"""Of `45 miles (72 km)`, a translation often keeps one."""


def find(pair: TextPair) -> Fault | None:
    if have_same_integers(pair.first, pair.second, pair.langs):
        return None
    texts = only_prose(pair.first, pair.second), only_prose(pair.second, pair.first)
    first, second = (
        [number[:2] for number in side] for side in unmatched_numbers(*texts, pair.langs)
    )
    if first and second:
        return Fault(CHANGED, first, second)
    if not (first or second):
        return None
    text, other_lang = (texts[0], pair.langs[1]) if first else (texts[1], pair.langs[0])
    is_excused = all(_may_be_left_out(text, *span, other_lang) for span in first or second)
    return Fault(PERHAPS_DROPPED if is_excused else DROPPED, first, second)


def _may_be_left_out(text: str, start: int, end: int, other_lang: str) -> bool:
    before, after = text[max(start - 1, 0) : start], text[end : end + 2]
    is_in_name = before.isupper() or before.islower() or after.rstrip(" -.,:)") == "D"
    is_given_twice = any(
        found.start() <= start < found.end() for found in _TWO_UNITS.finditer(text)
    )
    is_unknown_word = end - start == 1 and not has_inflected_spellings(other_lang)
    return is_in_name or is_given_twice or is_unknown_word
