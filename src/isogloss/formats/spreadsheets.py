"""Writing tables: CSV for spreadsheets, in which every word stays text, and TSV for programs."""

import csv
import functools
import os
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

import regex

from isogloss.core.messages import Sightings, log
from isogloss.formats.output import Output
from isogloss.text.languages import base_language
from isogloss.text.word_sets import word_set


class Number:
    """A number in a chosen format. Strings, by contrast, are the user's text."""

    def __init__(self, value: float, spec: str) -> None:
        self._text = format(value, spec)

    def __str__(self) -> str:
        return self._text


TableValue = str | int | Number

_BREAKS_A_ROW = re.compile("[\t\n\r]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_UPSETS_A_SHEET = re.compile(r'"|\s*[=+\-@＝＋－＠]\s*\S')
_ERROR_OR_TRUTH = regex.compile(
    r"(?i)\s*(?:#[¡¿]?\w[\w/ ]*[!?]|#\w/?\w|#getting_data|true|false)\s*"
)
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
# Beside digits, these belong to exponents, times, dates and amounts.
_PARTS_OF_VALUES = word_set(
    "e t z a p am pm 年 月 日 時 时 分 秒 년 월 일 r us kr zł kč ft fr руб de"
)


@functools.cache
def _value_words(langs: tuple[str, ...]) -> frozenset[str]:
    """With the months in each of `langs` and English, whole or cut short, and the currencies."""
    from babel import Locale, localedata

    locales = [Locale(own) for own in {"en", *map(base_language, langs)} if localedata.exists(own)]
    months = {
        word.lower()
        for locale in locales
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for name in locale.months[context][width].values()
        for word in _LETTERS.findall(name)
    }
    stems = {name[:length] for name in months for length in range(3, len(name))}
    return _PARTS_OF_VALUES | months | stems | set(Locale("en").currencies)


def as_text_cell(text: str, langs: tuple[str, ...] = ()) -> str:
    """With a leading apostrophe, if a spreadsheet would run it or take it for a value."""
    is_value = any(map(str.isdecimal, text)) and all(
        not _value_words(langs).isdisjoint((word, word.lower())) for word in _LETTERS.findall(text)
    )
    return (
        f"'{text}" if is_value or _FORMULA.match(text) or _ERROR_OR_TRUTH.fullmatch(text) else text
    )


def from_text_cell(cell: str, langs: tuple[str, ...]) -> str:
    """Without the apostrophe that `as_text_cell` gave it."""
    return cell[1:] if as_text_cell(cell[1:], langs) == cell and cell else cell


def write_csv(
    file: TextIO,
    header: Sequence[str],
    rows: Iterable[Sequence[TableValue]],
    langs: tuple[str, ...],
) -> None:
    # Without a byte-order mark, Excel reads the system's legacy encoding.
    file.write("\ufeff")
    table = csv.writer(file)
    table.writerow(header)
    for row in rows:
        table.writerow([as_text_cell(own, langs) if isinstance(own, str) else own for own in row])


def write_tsv(file: TextIO, rows: Iterable[Sequence[TableValue]], output: Output) -> None:
    """`output` is what the user named. A path may well be opened in a spreadsheet."""
    upsetting, is_path = Sightings(), isinstance(output, str | os.PathLike)
    for line, row in enumerate(rows, 1):
        file.write("\t".join(_BREAKS_A_ROW.sub(" ", str(cell)) for cell in row) + "\n")
        for cell in row if is_path else ():
            if isinstance(cell, str) and _UPSETS_A_SHEET.match(cell):
                upsetting.add(f"line {line}")
    if upsetting:
        log.warning(
            "%s: cells that a spreadsheet would run or misread: %s; for one, name the file .csv",
            *(output, upsetting),
        )
