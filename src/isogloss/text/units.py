"""English measures that a translation may convert to metric ones, as `10 miles` to `16 km`."""

import functools
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from isogloss.text.languages import locale_of
from isogloss.text.number_words import small_numbers_in
from isogloss.text.numbers import NumberMention, read_numbers

TOLERANCE = 0.1
"""Translators round: 200 miles become 300 km."""
_MOST_MEASURES = 100
"""Each is compared with every number, so this bounds the time for a long text."""
_COMPARED_LETTERS = 4
"""So much of a unit's name is the same in all its forms."""


class ImperialUnit(NamedTuple):
    names: str
    """A regular expression."""
    factors: tuple[float, ...]
    """Its size in each of the metric units that may replace it."""


# The keys are CLDR's.
_UNITS = {
    "area-square-mile": ImperialUnit(r"(?:square|sq\.?) ?mi(?:les?)?", (2.59,)),
    "area-square-foot": ImperialUnit(r"(?:square|sq\.?) ?(?:f[eo]{2}t|ft)", (0.0929,)),
    "area-acre": ImperialUnit("acres?", (0.4047, 4047, 0.004047)),
    "length-mile": ImperialUnit("miles?|mi|mph", (1.609, 1609, 0.1609)),
    "length-yard": ImperialUnit("yards?|yds?", (0.9144,)),
    "length-foot": ImperialUnit("f[eo]{2}t|ft", (0.3048, 30.48)),
    "length-inch": ImperialUnit("inch(?:es)?", (2.54, 25.4)),
    "mass-pound": ImperialUnit("pounds?|lbs?", (0.4536, 453.6)),
    "mass-ounce": ImperialUnit("ounces?|(?:fl )?oz", (28.35,)),
    "volume-gallon": ImperialUnit("gallons?|gal", (3.785, 4.546)),
    # The factor serves a difference of temperatures.
    "temperature-fahrenheit": ImperialUnit("degrees?|fahrenheit|[°º] ?F|℉", (5 / 9,)),
}
_ANY_UNIT = re.compile(
    rf"(?<![a-z])(?:{'|'.join(f'({unit.names})' for unit in _UNITS.values())})(?![a-z])", re.I
)
_BEFORE_UNIT = re.compile(r"(?:\s?(?:to|and|or|by|[-–x×])\s?\d[\d.,]*)?(?:[\s-]|\s+fluid\s)?")
"""It may stand between an amount and its unit, as in `2 to 4 inches`."""
_BEFORE_INCHES = re.compile(r"[\s,-]{1,2}")


class Measure(NamedTuple):
    numbers: list[NumberMention]
    """Its digits: none for `a mile`, and two for `6 feet 2`."""
    unit: str
    metric_amounts: list[float]

    def may_become(self, amount: float) -> bool:
        return any(
            abs(amount - metric) <= TOLERANCE * abs(metric) for metric in self.metric_amounts
        )


def without_conversions(
    english: str, lacking: list[NumberMention], other: str, lang: str, extra: list[NumberMention]
) -> tuple[list[NumberMention], list[NumberMention]]:
    """Strike converted measures from the unmatched numbers of an English text and of `other`."""
    if not _ANY_UNIT.search(english):
        return lacking, extra
    numbers = read_numbers(other, lang)
    for measure in islice(_read_measures(english), _MOST_MEASURES):
        converted = {
            number
            for number in numbers
            if any(measure.may_become(float(amount)) for amount in number.amounts)
            and not other[number.end :].lstrip(" -").lower().startswith(_name(measure.unit, lang))
        }
        if converted or any(map(measure.may_become, small_numbers_in(other, lang))):
            lacking = [number for number in lacking if number not in measure.numbers]
            extra = [number for number in extra if number not in converted]
    return lacking, extra


def _read_measures(text: str) -> Iterator[Measure]:
    numbers = read_numbers(text, "en")
    for match in _ANY_UNIT.finditer(text):
        unit = list(_UNITS)[(match.lastindex or 1) - 1]
        before = [n for n in numbers if _BEFORE_UNIT.fullmatch(text, n.end, match.start())]
        if not before:
            for amount in (0.5, 1, *small_numbers_in(text, "en")):
                yield Measure([], unit, _in_metric(amount, unit))
        after = [n for n in numbers if _BEFORE_INCHES.fullmatch(text, match.end(), n.start)]
        for number in before:
            for amount in map(float, number.amounts):
                yield Measure([number], unit, _in_metric(amount, unit))
                if unit == "length-foot" and after:
                    feet = amount + float(max(after[0].amounts, default=0)) / 12
                    yield Measure([number, after[0]], unit, _in_metric(feet, unit))


def _in_metric(amount: float, unit: str) -> list[float]:
    amounts = [amount * factor for factor in _UNITS[unit].factors]
    return [*amounts, (amount - 32) * 5 / 9] if unit == "temperature-fahrenheit" else amounts


@functools.cache
def _name(unit: str, lang: str) -> tuple[str, ...]:
    """Give the start of a unit's English name and of its translation. These convert nothing."""
    from babel.units import get_unit_name

    if unit == "temperature-fahrenheit":
        return "°f", "° f", "℉"
    locales = filter(None, map(locale_of, ("en", lang)))
    names = filter(None, (get_unit_name(unit, "long", locale) for locale in locales))
    return tuple(name.lower()[:_COMPARED_LETTERS] for name in names)
