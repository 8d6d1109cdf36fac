"""Parallel text in one file: columns separated by tabs or by `|||`. A quote is ordinary text."""

from collections.abc import Iterator
from itertools import chain, islice

from isogloss.core.errors import IsoglossError, line_error
from isogloss.corpus.pairs import BLANK, Row, Skipped
from isogloss.text.files import InputFile
from isogloss.text.languages import UNNAMED, names_language

_HEAD_LINES = 100
_SEPARATORS = {"\t": "tab", "|||": "|||"}


def delimited(file: InputFile, langs: tuple[str, str], columns: str | None) -> Iterator[Row]:
    lines = file.lines()
    head = list(islice(lines, _HEAD_LINES))
    separator = max(_SEPARATORS, key=lambda mark: sum(mark in line for line in head))
    table = [line.split(separator) for line in head]
    top = next((row for row, cells in enumerate(table) if len(_filled(cells)) > 1), 0)
    top_cells = table[top] if table else []

    named = header_columns(top_cells, langs)
    chosen = _chosen_columns(columns, top_cells, file) if columns else named or (0, 1)
    has_header = bool(named or (columns and not _are_numbers(columns)))
    width = len(top_cells) if has_header else None if columns else 2
    needed = max(chosen) + 1

    for row, line in enumerate(chain(head, lines)):
        cells = line.split(separator)
        if not line.strip():
            yield BLANK
        elif has_header and row <= top:
            yield Skipped("title or header")
        elif len(cells) == 1:
            between = _SEPARATORS[separator] if len(top_cells) > 1 else "tab or |||"
            raise line_error(file, row + 1, f"no {between} between the two languages")
        elif len(cells) < needed:
            raise line_error(file, row + 1, f"{len(cells)} columns, but column {needed} is needed")
        elif width and len(cells) > width and _filled(cells[width:]):
            cause = f"{len(cells)} columns where {width} were expected; pick two with --columns"
            raise line_error(file, row + 1, cause)
        else:
            yield cells[chosen[0]], cells[chosen[1]]


def header_columns(cells: list[str], langs: tuple[str, str]) -> tuple[int, int] | None:
    """The columns of the two languages, if these cells are a header that names both."""
    for names in (langs, UNNAMED):
        first, second = (_column_of(cells, lang) for lang in names)
        if first is not None and second is not None and first != second:
            return first, second
    return None


def _column_of(cells: list[str], lang: str) -> int | None:
    exact = [column for column, cell in enumerate(cells) if cell.strip().lower() == lang.lower()]
    named = exact or [column for column, cell in enumerate(cells) if names_language(cell, lang)]
    return named[0] if len(named) == 1 else None


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _are_numbers(columns: str) -> bool:
    return all(part.strip().isdecimal() for part in columns.split(","))


def _chosen_columns(columns: str, header: list[str], file: InputFile) -> tuple[int, int]:
    parts = [part.strip().lower() for part in columns.split(",")]
    if _are_numbers(columns):
        chosen = [int(part) - 1 for part in parts]
    else:
        names = [cell.strip().lower() for cell in header]
        if missing := [part for part in parts if part not in names]:
            raise IsoglossError(f"{file}: the header has no column {missing[0]!r}")
        chosen = [names.index(part) for part in parts]
    if len(chosen) != 2 or chosen[0] == chosen[1] or min(chosen) < 0:
        raise IsoglossError(f"--columns takes two different columns, counted from 1, not {columns}")
    return chosen[0], chosen[1]
