"""Reads the numbers in a text by value, and finds those that its translation lacks."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise, product
from typing import NamedTuple

from isogloss.text.languages import base_language, locale_of
from isogloss.text.number_words import cardinals_in, is_spelt_in, scale_words, small_numbers_in

Value = Decimal | str
"""An amount, or the text of a label such as the version `3.10`."""

_LONGEST_RUN = 100
_DIGITS = rf"\d{{1,{_LONGEST_RUN}}}"
_SPACED_GROUP = r"[ '’，،\u00a0\u2009\u202f]\d{3}(?!\d)"
_SEPARATOR = "[.,٫٬．]"
_NUMERAL = rf"(?:\d{{1,3}}(?:{_SPACED_GROUP})++|{_DIGITS})(?:{_SEPARATOR}{_DIGITS}){{0,20}}+"
_AS_ASCII = str.maketrans(
    dict.fromkeys("٫．", ".") | dict.fromkeys("٬'’，،\u00a0\u2009\u202f", " ")
)
_FRACTIONS_AND_CIRCLED = "¼-¾⅐-⅞①-⑳"
_RAISED = "⁰¹²³⁴-⁹"
_DIGIT = re.compile(rf"[\d{_FRACTIONS_AND_CIRCLED}{_RAISED}]")
_FRACTION_PLACES = 3
"""⅓ and 1/3 are rounded to so many."""
# Groups of three, or the Indian groups of two before a last group of three.
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[., ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}")
_DOTTED_DATE = re.compile(r"[0-3]?\d\.[0-3]?\d\.(?:[12]\d)?\d\d|[12]\d{3}\.[01]?\d\.[0-3]?\d")
_DOTTED_TIME_OR_DAY = re.compile(r"(?:[0-2]?\d\.[0-5]\d|[0-3]?\d\.[01]?\d\.)(?![.,]?\d)")
_MAY_BE_VERSION = re.compile(r"[1-9]\d*[.,](?!0+$)\d\d?")

_MINUS = re.compile(r"(?:(?:^|(?<=[^\d\s%] )|(?<=[(\[=]))[-–]|−|零下)\Z")
_PERHAPS_MINUS = re.compile(r"(?:[-–−] ?|[负負]|マイナス|(?i:minus|moins|menos|минус) )\Z")
"""It may also be a hyphen, a bullet, or a part of `au moins`."""
_MINUS_ENDINGS = "-", "–", "−", "下", "负", "負", "ス", "- ", "– ", "− ", "s ", "S ", "с ", "С "
"""Unless the text before a number ends so, neither of those patterns can match."""
_SIGNS_AND_POINT = "-–−.下"
_DECADE = re.compile(r"['’]?s\b|er\b|-tal")
_BARE_POINT = re.compile(r"(?<![^\s(])\.")
_BEFORE_VERSION = re.compile(r"(?:[Vv]ersion|\b[Vv]|\w [A-Z][a-z]+) ?\Z")
_MINUTES = r"(?:[:.]\d\d){0,2}"
_UP_TO_HOUR = rf"{_MINUTES}(?:\s?(?:[-–~]|to|and|bis|und)\s?\d\d?{_MINUTES})"
"""The rest of a range of hours, whose last one says what they are: `7-9 pm`."""
_HALF_OF_DAY = re.compile(rf"{_MINUTES}\s?(?P<half>[AaPp])\.?\s?[Mm]\b")
_PERHAPS_AFTERNOON = re.compile(
    rf"(?:{_UP_TO_HOUR}|{_MINUTES})\s?(?:[Pp]\.?[Mm]\b|o['’]clock|in the [ae]|at night|tonight)"
)
_HOUR = re.compile(rf"[:.]\d\d|{_UP_TO_HOUR}?\s?(?:Uhr|uur|h\b|h\d|heure|hora|ч|[時时点點시])")
_TENTHS = "割", "成", "折"
_SUM_GAPS = "", " ", " و ", " and "
_LOOK_BACK = 24
_RANGE_GAP = 8
"""The most characters between the two numbers of `5 to 6 million`."""
_PHONE_DIGITS = 7
"""So many digits may be grouped in any way."""

_TWO_CONVENTIONS = {"es"}
"""Languages whose countries disagree on the decimal sign."""


class NumberMention(NamedTuple):
    start: int
    end: int
    values: frozenset[Value]
    """What it may stand for. `7 pm` is 7 or 19."""
    short_forms: frozenset[Decimal] = frozenset()
    """What else a translation may have for it, as 90 for 1990. Two of these are not a match."""
    parts: tuple["NumberMention", ...] = ()
    """The numbers that it may be instead, as `19.30` may be an hour and its minutes."""

    @property
    def amounts(self) -> set[Decimal]:
        """Its values, with a label such as `3.10` read as an amount."""
        return {
            Decimal(value)
            for value in self.values
            if isinstance(value, Decimal) or value.replace(".", "", 1).isdecimal()
        }


def read_numbers(text: str, lang: str) -> list[NumberMention]:
    """Read the numbers that are written in digits, with any words such as `million` after them.

    A date or a time gives a number for each of its fields.
    """
    numbers: list[NumberMention] = []
    for match in _find_numerals(text, lang):
        if match["scaled"]:
            number, factor = _read_scaled(match, lang)
            if numbers and 0 < number.start - numbers[-1].end <= _RANGE_GAP:
                scaled = {value * factor for value in numbers[-1].amounts}
                numbers[-1] = numbers[-1]._replace(values=numbers[-1].values | scaled)
            numbers.append(number)
        elif match["sign"]:
            numbers.append(NumberMention(*match.span(), frozenset({_read_sign(match[0])})))
        elif _DOTTED_DATE.fullmatch(match[0]):
            numbers += _fields(text, *match.span())
        else:
            numbers.append(_read_numeral(text, *match.span(), lang))
    for place, (left, right) in enumerate(pairwise(numbers.copy())):
        if joint := set(_joint_amounts(left, text[left.end : right.start], right, lang)):
            for at in (place, place + 1):
                numbers[at] = numbers[at]._replace(short_forms=numbers[at].short_forms | joint)
    return numbers


def _find_numerals(text: str, lang: str) -> Iterator[re.Match[str]]:
    """Skip from digit to digit, which is much quicker than trying the pattern everywhere."""
    pattern, end = _pattern(lang), 0
    while digit := _DIGIT.search(text, end):
        if match := pattern.match(text, digit.start()):
            yield match
        end = (match or digit).end()


def _read_sign(sign: str) -> Decimal:
    """Read a fraction, a circled number or an exponent."""
    if (digits := unicodedata.normalize("NFKC", sign)).isdecimal():
        return Decimal(digits)
    return round(Decimal(unicodedata.numeric(sign)), _FRACTION_PLACES)


def _joint_amounts(
    left: NumberMention, gap: str, right: NumberMention, lang: str
) -> Iterator[Decimal]:
    """Read two numbers that may be one: `1/2`, `1½`, `2 lakh 50 thousand` or `3 € 50`."""
    if gap.strip() != "€" and gap not in ("/", *_SUM_GAPS):
        return
    for first, second in product(left.amounts, right.amounts):
        is_small = 0 <= first < 1000 and 1 <= second < 1000
        if gap == "/" and is_small:
            yield round(first / second, _FRACTION_PLACES)
            # Persian writes the slash as its decimal sign too.
            if base_language(lang) == "fa":
                yield first + second.scaleb(right.start - right.end)
        elif gap.strip() == "€":
            yield first + second / 100
        elif gap in _SUM_GAPS and (0 < second < 1 or (second < first and int(first) % 1000 == 0)):
            yield first + second


@functools.cache
def _pattern(lang: str) -> re.Pattern[str]:
    """Match a numeral, or an amount such as `1.5 million` or `1億2000万`."""
    scale = _scale_pattern(lang)
    more = rf"(?:(?<=[\u2e80-\ud7ff]){_NUMERAL}(?:{scale})*+|(?<=[억만]) {_NUMERAL}(?:{scale})++)"
    return re.compile(
        rf"(?=\d){_NUMERAL}(?P<scaled>(?:{scale}){{1,3}}+{more}{{0,8}}+)?"
        rf"|(?P<sign>[{_FRACTIONS_AND_CIRCLED}]|(?<=\d)[{_RAISED}]{{1,3}})"
    )


@functools.cache
def _integer_pattern(lang: str) -> re.Pattern[str]:
    """Match a run of digits, with the start of anything that makes it more than an integer."""
    signs, marks = _SIGNS_AND_POINT, _FRACTIONS_AND_CIRCLED
    more = rf"(?<!\d{{4}}){_SPACED_GROUP}|{_SEPARATOR}\d|[{marks}{_RAISED}]|{_scale_pattern(lang)}"
    # A pattern that begins with a set of characters is sought fastest.
    return re.compile(rf"[{signs}\d{marks}](?:(?<=\d)\d*+(?:{more})?|(?<=[{marks}])|[\d{marks}])")


def _scale_pattern(lang: str) -> str:
    return rf"[\s-]?[多余餘]?(?:{scale_words(lang).pattern})"


@functools.cache
def _separators(lang: str) -> tuple[str, str]:
    """Give the language's decimal sign and its group sign, or blanks if they are not settled."""
    if not (locale := locale_of(lang)) or lang.lower() in _TWO_CONVENTIONS:
        return "", ""
    symbols = locale.number_symbols["latn"]
    return symbols["decimal"], symbols["group"]


def _in_ascii(numeral: str) -> str:
    if numeral.isascii():
        return numeral.replace("'", " ")
    return "".join(str(unicodedata.decimal(sign, sign)) for sign in numeral.translate(_AS_ASCII))


def _amounts(numeral: str, lang: str) -> set[Decimal]:
    """Read an ASCII numeral. Only one like `1,000` needs the language's help."""
    if numeral.isdecimal():
        return {Decimal(numeral)}
    amounts = {}
    if _GROUPED.fullmatch(numeral) and not ("." in numeral and "," in numeral):
        amounts["group"] = Decimal(re.sub(r"\D", "", numeral))
    whole, sign, fraction = re.split(r"(\D)(?=\d+$)", numeral)
    if sign != " " and sign not in whole and (whole.isdecimal() or _GROUPED.fullmatch(whole)):
        amounts["decimal"] = Decimal(re.sub(r"\D", "", whole) + "." + fraction)
    decimal_sign, group_sign = _separators(lang)
    if len(amounts) == 2 and (sign == decimal_sign or " " in whole):
        return {amounts["decimal"]}
    if len(amounts) == 2 and sign == group_sign:
        return {amounts["group"]}
    return set(amounts.values())


def _signed(text: str, start: int, amounts: set[Decimal]) -> set[Decimal]:
    """Apply any minus sign that stands before `start`."""
    if not text.endswith(_MINUS_ENDINGS, 0, start):
        return amounts
    earliest = max(start - len("minus "), 0)
    if _MINUS.search(text, earliest, start):
        return {-amount for amount in amounts}
    if _PERHAPS_MINUS.search(text, earliest, start):
        return amounts | {-amount for amount in amounts}
    return amounts


def _read_numeral(text: str, start: int, end: int, lang: str) -> NumberMention:
    numeral = _in_ascii(text[start:end])
    if numeral.isdecimal():
        if not (text[start - 1 : start] == "." and _BARE_POINT.match(text, start - 1)):
            return _read_integer(text, start, end)
        start, numeral = start - 1, f"0.{numeral}"
    amounts = _amounts(numeral, lang)
    values: set[Value] = {*_signed(text, start, amounts)}
    if not amounts:
        values = {numeral}
    elif amounts <= values and _MAY_BE_VERSION.fullmatch(numeral):
        # As versions, 3.1 and 3.10 differ. A dot where a comma is usual suggests a version.
        has_name = _BEFORE_VERSION.search(text, max(start - _LOOK_BACK, 0), start)
        if "." in numeral and (has_name or _separators(lang)[0] == ","):
            values.clear()
        values.add(numeral.replace(",", "."))
    is_list = (" " in numeral or numeral.count(",") > 1) and not re.search("[ ,]0\\d", numeral)
    may_split = is_list or _DOTTED_TIME_OR_DAY.match(text, start)
    return NumberMention(
        start, end, frozenset(values), parts=_fields(text, start, end) if may_split else ()
    )


def _read_integer(text: str, start: int, end: int) -> NumberMention:
    value = Decimal(text[start:end])
    values: set[Value] = {*_signed(text, start, {value})}
    short_forms = set()
    if value <= 12 and (clock := _HALF_OF_DAY.match(text, end)):
        # The label keeps `7 am` from matching `19:00`, whose short form is 7.
        values = {value % 12 + 12} if clock["half"] in "Pp" else {f"{value} am"}
        is_midnight = value == 12 and clock["half"] in "Aa"
        short_forms = {value, value - 12, value + 12} if is_midnight else {value}
    elif value < 12 and _PERHAPS_AFTERNOON.match(text, end):
        values.add(value + 12)
    elif value < 10 and text.startswith(_TENTHS, end):
        # `8折` is a price of 80%, or 20% off.
        short_forms = {10 * value, 100 - 10 * value} if text[end] == "折" else {10 * value}
    elif 12 < value <= 24 and _HOUR.match(text, end):
        short_forms.add(value - 12)
    elif 1900 <= value < 2100:
        short_forms.add(value % 100)
    # Chinese has the 1970s in "the 20th century", and Swedish calls that "the 1900s".
    if 1000 <= value < 2100 and _DECADE.match(text, end):
        short_forms.add(value // 100 + 1)
    return NumberMention(start, end, frozenset(values), frozenset(short_forms))


def _fields(text: str, start: int, end: int) -> tuple[NumberMention, ...]:
    runs = re.compile(_DIGITS).finditer(text, start, end)
    return tuple(_read_integer(text, *run.span()) for run in runs)


def _read_scaled(match: re.Match[str], lang: str) -> tuple[NumberMention, int]:
    """Read an amount with words of scale. Also give the factor of its first word."""
    scales = scale_words(lang)
    pieces = re.findall(rf"({_NUMERAL})|({scales.pattern})", match[0])
    mantissas = _amounts(_in_ascii(pieces[0][0]), lang)
    totals = set()
    for mantissa in mantissas:
        terms = [mantissa]
        for numeral, word in pieces[1:]:
            if numeral:
                terms.append(min(_amounts(_in_ascii(numeral), lang), default=Decimal(0)))
                continue
            # In 1億2千3百万, the 万 multiplies the 2千 and the 3百, but not the 1億.
            factor, scaled = scales.factor(word), terms.pop()
            while terms and terms[-1] < factor:
                scaled += terms.pop()
            terms.append(scaled * factor)
        totals.add(sum(terms, Decimal(0)))
    if len(pieces) == 2 and scales.is_ambiguous(pieces[1][1]):
        totals |= mantissas
    values: set[Value] = {*_signed(match.string, match.start(), totals)} or {match[0]}
    return NumberMention(*match.span(), frozenset(values)), scales.factor(pieces[1][1])


class _Side(NamedTuple):
    text: str
    lang: str
    numbers: list[NumberMention]

    def spells(self, number: NumberMention) -> bool:
        amounts = number.amounts | number.short_forms
        return any(is_spelt_in(amount, self.text, self.lang) for amount in amounts)

    def has_parts_of(self, number: NumberMention) -> bool:
        if not number.parts:
            return False
        # Minutes of 00 need no partner.
        parts = [*number.parts[:1], *(part for part in number.parts[1:] if 0 not in part.values)]
        lacking = _lacking(parts, self.numbers)
        return len(lacking) < len(parts) and all(map(self.spells, lacking))

    def digits_of(self, numbers: list[NumberMention]) -> str:
        return re.sub(r"\D", "", "".join(self.text[start:end] for start, end, *_ in numbers))


def unmatched_numbers(
    first: str, second: str, langs: tuple[str, str]
) -> tuple[list[NumberMention], list[NumberMention]]:
    """Find the numbers of each text that the other has neither in digits nor in words."""
    if have_same_integers(first, second, langs):
        return [], []
    one = _Side(first, langs[0], read_numbers(first, langs[0]))
    other = _Side(second, langs[1], read_numbers(second, langs[1]))
    if {number.values for number in one.numbers} == {number.values for number in other.numbers}:
        return [], []
    ones, others = _not_in_digits(one, other), _not_in_digits(other, one)
    digits = one.digits_of(ones)
    is_regrouped = len(ones) != len(others) and digits == other.digits_of(others)
    if is_regrouped and len(digits) >= _PHONE_DIGITS:
        return [], []
    return (
        [number for number in ones if not _is_in_words(number, one, other, bool(others))],
        [number for number in others if not _is_in_words(number, other, one, bool(ones))],
    )


def have_same_integers(first: str, second: str, langs: tuple[str, str]) -> bool:
    """Whether two texts have no numbers but the same plain integers. It is quick, and usual."""
    ones = set(_integer_pattern(langs[0]).findall(first))
    return all(map(str.isdecimal, ones)) and ones == {*_integer_pattern(langs[1]).findall(second)}


def _lacking(numbers: list[NumberMention], among: list[NumberMention]) -> list[NumberMention]:
    values = {value for number in among for value in number.values}
    known = values.union(*(number.short_forms for number in among))
    return [
        number
        for number in numbers
        if known.isdisjoint(number.values) and values.isdisjoint(number.short_forms)
    ]


def _not_in_digits(side: _Side, other: _Side) -> list[NumberMention]:
    split = (number for number in other.numbers if number.parts and side.has_parts_of(number))
    lacking = _lacking(
        side.numbers, [*other.numbers, *(p for number in split for p in number.parts)]
    )
    return [number for number in lacking if not other.has_parts_of(number)]


def _is_in_words(number: NumberMention, side: _Side, other: _Side, has_rivals: bool) -> bool:
    """Whether `other` words a number of `side`. With `has_rivals`, it has unmatched digits."""
    if side.text[max(number.start - 1, 0) : number.end] in (":00", "h00"):
        return True
    if number.values.isdisjoint((0, 1)):
        return other.spells(number)
    # A language has many ways to say none and one, so only another number speaks against them.
    spelt_here = small_numbers_in(side.text, side.lang)
    if has_rivals:
        return other.spells(number) and spelt_here.isdisjoint(number.values)
    known = spelt_here.union((0, 1), *(found.values for found in side.numbers))
    return cardinals_in(other.text, other.lang) <= known
