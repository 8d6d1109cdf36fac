"""The values that tables hold, and how a user's words stay text when a spreadsheet opens CSV."""

import functools
import re
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from isogloss.text.languages import base_language
from isogloss.text.word_sets import word_set

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_ERROR_OR_TRUTH = regex.compile(
    r"(?i)\s*(?:#[¡¿]?\w[\w/ ]*[!?]|#\w/?\w|#getting_data|true|false)\s*"
)
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
# Beside digits, these belong to exponents, times, dates and amounts.
_PARTS_OF_VALUES = word_set(
    "e t z a p am pm 年 月 日 時 时 分 秒 년 월 일 r us kr zł kč ft fr руб de"
)


class Number:
    """A number in a chosen format. Strings, by contrast, are the user's text."""

    def __init__(self, value: float, spec: str) -> None:
        self._text = format(value, spec)

    def __str__(self) -> str:
        return self._text


TableValue = str | int | Number
NumberedRow = tuple[int, list[str]]
"""A row's cells, after its number in the sheet or that of its first line, from 1."""


class Sheet(NamedTuple):
    """A table that is to be written."""

    header: Sequence[str]
    rows: Iterable[Sequence[TableValue]]
    marked: Collection[int] = ()
    """The rows to colour, from 0."""
    is_hidden: bool = False
    choices: Mapping[str, Sequence[str]] = {}
    """By heading, the values that a workbook offers in a list. They have no commas or quotes."""


@dataclass
class TableEdit:
    """Changes to a table. Rows have the numbers that they were read with; columns count from 0."""

    cells: Mapping[tuple[int, int], TableValue] = field(default_factory=dict)
    """The new value for each row and column."""
    new_rows: Sequence[Sequence[TableValue]] = ()
    new_column: Mapping[int, TableValue] = field(default_factory=dict)
    """The value for each row, in a column after the last."""
    deleted: Container[int] = ()
    """The rows to leave out."""


@functools.cache
def _value_words(langs: tuple[str, ...]) -> frozenset[str]:
    """List the words of dates and amounts, with the months of `langs` whole or cut short."""
    from babel import Locale, localedata

    codes = filter(localedata.exists, {"en", *map(base_language, langs)})
    months = {
        word.lower()
        for locale in map(Locale, codes)
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for name in locale.months[context][width].values()
        for word in _LETTERS.findall(name)
    }
    stems = {name[:length] for name in months for length in range(3, len(name))}
    return _PARTS_OF_VALUES | months | stems | set(Locale("en").currencies)


def starts_as_formula(text: str) -> bool:
    return bool(_FORMULA.match(text))


def as_text_cell(text: str, langs: tuple[str, ...] = ()) -> str:
    """Put an apostrophe before text that a spreadsheet would run or take for a value."""
    bare = text.lstrip("'")
    is_value = any(map(str.isdecimal, bare)) and all(
        not _value_words(langs).isdisjoint((word, word.lower())) for word in _LETTERS.findall(bare)
    )
    is_misread = is_value or starts_as_formula(bare) or _ERROR_OR_TRUTH.fullmatch(bare)
    return f"'{text}" if is_misread else text


def from_text_cell(cell: str, langs: tuple[str, ...]) -> str:
    """Remove the apostrophe that `as_text_cell` gave."""
    return cell[1:] if cell.startswith("'") and as_text_cell(cell[1:], langs) == cell else cell
