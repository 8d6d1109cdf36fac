"""Numbers that were changed, dropped or added."""

import re

from isogloss.checking.rules import Fault, TextPair
from isogloss.text.languages import base_language
from isogloss.text.markup import only_prose
from isogloss.text.number_words import cardinals_in, has_inflected_spellings, small_numbers_in
from isogloss.text.numbers import NumberMention, have_same_integers, unmatched_numbers
from isogloss.text.units import without_conversions

CHANGED = 0.8
DROPPED = 0.6
"""The other side may have it in words that are not known, as `a day` for `24 hours`."""
PERHAPS_DROPPED = 0.2
"""Names such as `3D` and `MP3` are often reworded, and some languages' words are hardly known."""
_TWO_UNITS = re.compile(
    r"\d[\d.,]{0,20}+\W?[^\W\d]{0,12} \([$€£¥]?\d[\d.,]{0,20}+\W{0,2}[^\W\d]{1,12}\)"
)
"""Of `45 miles (72 km)` or `€3bn ($3.6bn)`, a translation often keeps one."""
_ORDINAL_ENDING = re.compile(r"th\b|\. \w|e\b|ème|[ºª]")
_LAST_IRREGULAR = 4
"""The forms of larger cardinals mostly begin with their dictionary form."""


def find(pair: TextPair) -> Fault | None:
    if have_same_integers(pair.first, pair.second, pair.langs):
        return None
    texts = only_prose(pair.first, pair.second), only_prose(pair.second, pair.first)
    first, second = unmatched_numbers(*texts, pair.langs)
    if (first or second) and base_language(pair.langs[0]) == "en":
        first, second = without_conversions(texts[0], first, texts[1], pair.langs[1], second)
    elif (first or second) and base_language(pair.langs[1]) == "en":
        second, first = without_conversions(texts[1], second, texts[0], pair.langs[0], first)
    if not (first or second):
        return None
    order = 1 if first else -1
    if first and second:
        chance = CHANGED
    elif all(_may_be_left_out(n, texts[::order], pair.langs[::order]) for n in first or second):
        chance = PERHAPS_DROPPED
    else:
        chance = DROPPED
    return Fault(chance, [number[:2] for number in first], [number[:2] for number in second])


def _may_be_left_out(number: NumberMention, texts: tuple[str, ...], langs: tuple[str, ...]) -> bool:
    """Tell whether the second text may do without a number of the first."""
    (text, other), (lang, other_lang), (start, end) = texts, langs, number[:2]
    before, after = text[max(start - 1, 0) : start], text[end : end + 2]
    if before.isupper() or before.islower() or after.rstrip(" -.,:)") == "D":
        return True
    if any(found.start() <= start < found.end() for found in _TWO_UNITS.finditer(text)):
        return True
    # Arabic and Hebrew say `two days` by the noun's ending.
    is_dual = 2 in number.values and base_language(other_lang) in ("ar", "he")
    is_irregular = end - start == 1 and (
        max(number.amounts, default=0) <= _LAST_IRREGULAR or bool(_ORDINAL_ENDING.match(text, end))
    )
    has_rival = cardinals_in(other, other_lang) - small_numbers_in(text, lang) - {0, 1}
    return not has_rival and (is_dual or (is_irregular and not has_inflected_spellings(other_lang)))
