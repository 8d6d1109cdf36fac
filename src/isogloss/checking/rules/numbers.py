"""Numbers that were changed, dropped or added."""

import re
from collections import Counter
from collections.abc import Sequence

import regex

from isogloss.checking.rules import Fault, TextPair
from isogloss.text.languages import base_language
from isogloss.text.markup import only_prose
from isogloss.text.number_words import cardinals_in, has_inflected_spellings, small_numbers_in
from isogloss.text.numbers import NumberMention, have_same_integers, read_numbers, unmatched_numbers
from isogloss.text.offsets import Span
from isogloss.text.units import without_conversions

CHANGED = 0.8
DROPPED = 0.6
"""The other side may have it in words that are not known, as `a day` for `24 hours`."""
PERHAPS_DROPPED = 0.2
"""Names such as `3D` and `MP3` are often reworded, and some languages' words are hardly known."""
_REWORDED = re.compile(
    r"\d[\d.,]{0,20}+\W?[^\W\d]{0,12} \([$€£¥]?\d[\d.,]{0,20}+\W{0,2}[^\W\d]{1,12}\)"
    r"|(?<![\d/])(?:24 ?[/x×] ?7(?: ?[/x×] ?365)?|7 ?[x×] ?24|50[/-]50)(?![\d/])"
    r"|(?<!\d)24 ?h?/24|(?<!\d)7 ?j?/7(?![\d/])"
)
"""Of `45 miles (72 km)` or `€3bn ($3.6bn)`, a translation often keeps one. `24/7` is an idiom."""
_ORDINAL_ENDING = re.compile(r"th\b|\. \w|e\b|ème|[ºª]")
_NAME_BEFORE = regex.compile(r"(?r)(?:\p{Cased}+|\p{Lu}{2,}-|Covid-)\Z")
_YEAR = re.compile(r"(?:19|20)\d\d")
_ESTABLISHED = 2
"""A year or a name is established if so many segments nearby have it."""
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
    if first and second:
        return Fault(CHANGED, _spans(first), _spans(second))
    order = 1 if first else -1
    lone, sides, langs = first or second, texts[::order], pair.langs[::order]
    # `clean` gives no context. It would take the marked rivals for numbers without a partner.
    if pair.around and (rivals := _said_too_often(lone, sides, langs)):
        return Fault(CHANGED, _spans(lone), _spans(rivals)).in_order(order)
    around = [near[::order] for near in pair.around]
    needed = [
        number
        for number in lone
        if _is_misnamed(number, sides[0], around)
        or not (_may_be_left_out(number, sides, langs) or _is_topic(number, sides[0], around))
    ]
    return Fault(DROPPED if needed else PERHAPS_DROPPED, _spans(needed or lone)).in_order(order)


def _spans(numbers: list[NumberMention]) -> list[Span]:
    return [number[:2] for number in numbers]


def _said_too_often(
    lone: list[NumberMention], texts: tuple[str, ...], langs: tuple[str, ...]
) -> list[NumberMention]:
    """Find where the second text repeats a number in the place of a lone one of like length."""
    ones, others = map(read_numbers, texts, langs)
    counts = Counter(number.values for number in others)
    counts.subtract(number.values for number in ones)
    values, sizes = {number.values for number in ones}, {end - start for start, end, *_ in lone}
    return [
        number
        for number in others
        if number.values in values and counts[number.values] > 0
        if number.end - number.start in sizes
    ]


def _is_topic(number: NumberMention, text: str, around: Sequence[Sequence[str]]) -> bool:
    """Tell whether it is a year that the other side is about, and may call `this year`."""
    year = text[number.start : number.end]
    return bool(_YEAR.fullmatch(year)) and sum(year in other for _, other in around) >= _ESTABLISHED


def _is_misnamed(number: NumberMention, text: str, around: Sequence[Sequence[str]]) -> bool:
    """Tell whether it ends a name that has one other number everywhere else, as `COVID-19` has."""
    if not (name := _NAME_BEFORE.match(text, 0, number.start)):
        return False
    digits = re.compile(rf"{re.escape(name[0])}(\d+)")
    counts = Counter(found for nearby, _ in around for found in digits.findall(nearby))
    counts[text[number.start : number.end]] -= 1
    (usual, count), *others = (+counts).most_common() or [("", 0)]
    return count >= _ESTABLISHED and not others and usual != text[number.start : number.end]


def _may_be_left_out(number: NumberMention, texts: tuple[str, ...], langs: tuple[str, ...]) -> bool:
    """Tell whether the second text may do without a number of the first."""
    (text, other), (lang, other_lang), (start, end) = texts, langs, number[:2]
    if _NAME_BEFORE.match(text, 0, start) or text[end : end + 2].rstrip(" -.,:)") == "D":
        return True
    if any(found.start() <= start < found.end() for found in _REWORDED.finditer(text)):
        return True
    # Arabic and Hebrew say `two days` by the noun's ending.
    is_dual = 2 in number.values and base_language(other_lang) in ("ar", "he")
    is_irregular = end - start == 1 and (
        max(number.amounts, default=0) <= _LAST_IRREGULAR or bool(_ORDINAL_ENDING.match(text, end))
    )
    has_rival = cardinals_in(other, other_lang) - small_numbers_in(text, lang) - {0, 1}
    return not has_rival and (is_dual or (is_irregular and not has_inflected_spellings(other_lang)))
