"""Numbers that were changed, dropped or added."""

from isogloss.checking.rules import Fault, TextPair
from isogloss.text.markup import only_prose
from isogloss.text.number_words import has_inflected_spellings
from isogloss.text.numbers import DIGIT, unmatched_numbers

CHANGED = 0.8
DROPPED = 0.6
"""The other side may have it in words that are not known, as `a day` for `24 hours`."""
PERHAPS_IN_WORDS = 0.2
"""Names such as `3D` and `MP3` are often reworded, and some languages' words are hardly known."""


def find(pair: TextPair) -> Fault | None:
    if not (DIGIT.search(pair.first) or DIGIT.search(pair.second)):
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
    is_excused = all(_may_be_in_words(text, *span, other_lang) for span in first or second)
    return Fault(PERHAPS_IN_WORDS if is_excused else DROPPED, first, second)


def _may_be_in_words(text: str, start: int, end: int, other_lang: str) -> bool:
    before, after = text[max(start - 1, 0) : start], text[end : end + 2]
    is_in_name = before.isupper() or before.islower() or after.rstrip(" -.,:)") == "D"
    return is_in_name or (end - start == 1 and not has_inflected_spellings(other_lang))
