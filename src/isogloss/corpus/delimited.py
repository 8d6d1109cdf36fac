"""Parallel text in a table: columns between tabs or `|||`, where a quote is text; or CSV."""

from collections.abc import Iterator
from itertools import chain, islice

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import listed, log, option
from isogloss.corpus.pairs import BLANK, HEADER, Origin, Row, Segment
from isogloss.formats.files import InputFile
from isogloss.formats.tables import NumberedRow, csv_rows, likeliest_delimiter
from isogloss.formats.word_table import TITLE_ROWS
from isogloss.text.languages import UNNAMED, names_language

_HEAD_LINES = 100


def delimited(file: InputFile, langs: tuple[str, str], columns: str | None) -> Iterator[Row]:
    lines = file.lines()
    head = list(islice(lines, _HEAD_LINES))
    separator = likeliest_delimiter(head, ("\t", "|||"), quoted=False)
    between = {"\t": "tab", "|||": "|||", None: "tab or |||"}[separator]
    rows = enumerate((line.split(separator or "\t") for line in chain(head, lines)), 1)
    yield from _table_pairs(file, rows, langs, columns, between)


def csv_pairs(file: InputFile, langs: tuple[str, str], columns: str | None) -> Iterator[Row]:
    yield from _table_pairs(file, csv_rows(file), langs, columns, "comma or semicolon")


def sheets_of_pairs(
    file: InputFile, langs: tuple[str, str]
) -> tuple[dict[str, list[NumberedRow]], list[str]]:
    """Those whose headers name the languages, or else the first with text; and the rest."""
    from isogloss.formats.workbooks import read_sheets

    sheets = {
        name: rows
        for name, rows in read_sheets(file).items()
        if any(_filled(own) for _, own in rows)
    }
    headed = [
        name
        for name, rows in sheets.items()
        if any(header_columns(cells, langs) for _, cells in rows[:TITLE_ROWS])
    ]
    chosen = {name: sheets[name] for name in headed or list(sheets)[:1]}
    return chosen, [name for name in sheets if name not in chosen]


def xlsx_pairs(file: InputFile, langs: tuple[str, str], columns: str | None) -> Iterator[Row]:
    sheets, others = sheets_of_pairs(file, langs)
    if others:
        log.info(
            "%s: sheets left out, since no header names both languages: %s", file, listed(others)
        )
    for name in sheets:
        width = max(2, *(len(cells) for _, cells in sheets[name]))
        # A row's empty cells are not stored, and a reviewer may write notes in any column.
        rows = ((line, cells + [""] * (width - len(cells))) for line, cells in sheets[name])
        yield from _table_pairs(
            f"{file}, sheet {name}", rows, langs, columns, "", f"{name}!" * (len(sheets) > 1)
        )


def _table_pairs(
    file: object,
    rows: Iterator[NumberedRow],
    langs: tuple[str, str],
    columns: str | None,
    between: str,
    sheet: str | None = None,
) -> Iterator[Row]:
    head = list(islice(rows, _HEAD_LINES))
    wide = [(line, cells) for line, cells in head if len(_filled(cells)) > 1] or [(0, [])]
    by_name = columns and not _are_numbers(columns)

    def columns_in(cells: list[str]) -> tuple[int, int] | None:
        return named_columns(columns or "", cells) if by_name else header_columns(cells, langs)

    # A title may have a comma in it, and so look like a row of the table.
    headers = (row for row in wide[:TITLE_ROWS] if columns_in(row[1]))
    top, header = next(headers, (0, []))
    if by_name and not header:
        raise IsoglossError(f"{file}: no header row has the columns {columns}")
    chosen = _numbered_columns(columns) if columns and not by_name else columns_in(header) or (0, 1)
    width = len(header) or (None if columns else 2)
    needed = max(chosen) + 1

    for line, cells in chain(head, rows):
        if not _filled(cells):
            yield BLANK
        elif line <= top:
            yield HEADER
        elif len(cells) == 1:
            raise line_error(file, line, f"no {between} between the two languages")
        elif len(cells) < needed:
            raise line_error(file, line, f"{len(cells)} columns, but column {needed} is needed")
        elif width and len(cells) > width and _filled(cells[width:]):
            cause = (
                f"{len(cells)} columns where {width} were expected; pick two with "
                f"{option('columns', ...)}"
            )
            raise line_error(file, line, cause)
        else:
            pair = cells[chosen[0]], cells[chosen[1]]
            yield (
                pair
                if sheet is None
                else Segment.of(*pair, Origin(str(file), f"{sheet}{line}", ""))
            )


def header_columns(cells: list[str], langs: tuple[str, str]) -> tuple[int, int] | None:
    """The columns of the two languages, if these cells are a header that names both."""
    for names in (langs, UNNAMED):
        first, second = (_column_of(cells, lang) for lang in names)
        if first is not None and second is not None and first != second:
            return first, second
    return None


def _column_of(cells: list[str], lang: str) -> int | None:
    names = [cell.strip().lower().replace("_", "-") for cell in cells]
    exact = [column for column, name in enumerate(names) if name == lang.lower().replace("_", "-")]
    named = exact or [column for column, cell in enumerate(cells) if names_language(cell, lang)]
    # Beside `Source text`, a column `Source language` holds no text.
    named = [own for own in named if "lang" not in names[own]] if len(named) > 1 else named
    return named[0] if len(named) == 1 else None


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _are_numbers(columns: str) -> bool:
    return all(part.strip().isdecimal() for part in columns.split(","))


def _two_different(chosen: list[int], columns: str) -> tuple[int, int]:
    if len(chosen) != 2 or chosen[0] == chosen[1] or min(chosen) < 0:
        raise IsoglossError(
            f"{option('columns')} takes two different columns, counted from 1, not {columns}"
        )
    return chosen[0], chosen[1]


def _numbered_columns(columns: str) -> tuple[int, int]:
    return _two_different([int(part) - 1 for part in columns.split(",")], columns)


def named_columns(columns: str, header: list[str]) -> tuple[int, int] | None:
    """Where the two names of `columns` are, if the header has both."""
    parts, names = (
        [own.strip().lower() for own in cells] for cells in (columns.split(","), header)
    )
    if not set(parts) <= set(names):
        return None
    return _two_different(list(map(names.index, parts)), columns)
