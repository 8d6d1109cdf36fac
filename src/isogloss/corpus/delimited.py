"""Parallel text in a table: XLSX, CSV, or columns between tabs or `|||`, where a quote is text."""

from collections.abc import Callable, Iterator

from isogloss.core.errors import line_error
from isogloss.core.messages import listed, log, option
from isogloss.corpus.pairs import BLANK, HEADER, NOTE_PREFIX, Origin, Row, Segment
from isogloss.formats.files import InputFile
from isogloss.formats.output import Output
from isogloss.formats.table_output import edit_tables
from isogloss.formats.table_values import TableEdit
from isogloss.formats.tables import (
    SENTENCES,
    HeadedTable,
    NumberedRow,
    Table,
    cell_at,
    numbered_columns,
    read_tables,
    tables_of_pairs,
)

# The headings of the columns by which a program looks a text up.
_KEYS = ("id", "key", "string id", "name", "resname", "msgctxt", "context", "identifier")


def table_pairs(file: InputFile, langs: tuple[str, str], columns: str | None) -> Iterator[Row]:
    """Yield a pair for each row of the table, or the reason why the row has none.

    Of a workbook, all sheets are read whose headers name the languages, or else one.
    """
    tables = read_tables(file, langs, kind=SENTENCES)
    chosen = tables_of_pairs(tables, langs, columns)
    names = [found.table.name for found in chosen]
    if others := [t.name for t in tables if t.name not in names and not t.is_hidden and t.head()]:
        log.info(
            "%s: sheets left out, since no header names both languages: %s", file, listed(others)
        )
    for found in chosen:
        prefix = f"{found.table.name}!" if len(chosen) > 1 else ""
        yield from _pairs(file, found, columns, prefix)


def _all_rows(table: Table) -> Iterator[NumberedRow]:
    """Return the rows, with those that a sheet does not store because they are empty."""

    def with_gaps() -> Iterator[NumberedRow]:
        last = 0
        for number, cells in table.rows:
            yield from ((gap, []) for gap in range(last + 1, number))
            yield (last := number), cells

    return with_gaps() if table.name else table.rows


def _pairs(file: InputFile, found: HeadedTable, columns: str | None, prefix: str) -> Iterator[Row]:
    table, header, header_number, _ = found
    first, second = (columns and numbered_columns(columns)) or found.columns or (0, 1)
    needed, is_sheet = max(first, second) + 1, bool(table.name)
    # In a sheet with a header, a reviewer may write notes in any column.
    allows_any_width = is_sheet if header else bool(columns)
    width = None if allows_any_width else len(header) or 2
    keys = [
        column
        for column, name in enumerate(header)
        if column not in (first, second) and name.strip().lower().replace("_", " ") in _KEYS
    ]
    for number, cells in _all_rows(table):
        if not "".join(cells).strip():
            yield BLANK
            continue
        if number <= header_number:
            yield HEADER
            continue
        if len(cells) < needed:
            if not is_sheet:
                raise line_error(table.place, number, _why_too_few(file, len(cells), needed))
            cells = cells + [""] * (needed - len(cells))
        elif width and len(cells) > width and not all(map(_is_ignorable, cells[width:])):
            cause = f"{len(cells)} columns where {width} were expected"
            advice = f"pick two with {option('columns', ...)}"
            raise line_error(table.place, number, f"{cause}; {advice}")
        if is_sheet or keys:
            key = "\t".join(cell_at(cells, column).strip() for column in keys).strip()
            origin = Origin(table.place, f"{prefix}{number}", "", key=key)
            yield Segment.of(cells[first], cells[second], origin)
        else:
            yield cells[first], cells[second]


def _why_too_few(file: InputFile, count: int, needed: int) -> str:
    if count > 1:
        return f"{count} columns, but column {needed} is needed"
    delimiters = "comma or semicolon" if file.ending == ".csv" else "tab or |||"
    return f"no {delimiters} between the two languages"


def _is_ignorable(cell: str) -> bool:
    """Tell whether a surplus cell is empty, or is a note that `clean` added."""
    return not cell.strip() or cell.startswith(NOTE_PREFIX)


def copy_rows(
    file: InputFile,
    wanted: Callable[[int], bool],
    output: Output,
    langs: tuple[str, str],
    notes: Callable[[int], str] | None = None,
    *,
    columns: str | None = None,
    heading: str = "reason",
) -> None:
    """Copy a table with only the wanted rows, and with their notes in a new column.

    Both functions take a row's place, from 1, among those that `table_pairs` yields.
    """
    edits, place = {}, 0
    for found in tables_of_pairs(read_tables(file, langs, kind=SENTENCES), langs, columns):
        unwanted, column = set(), {}
        for number, cells in _all_rows(found.table):
            place += 1
            if not wanted(place):
                unwanted.add(number)
            elif notes and number == found.header_number:
                column[number] = heading
            elif notes and any(cells) and number > found.header_number and (note := notes(place)):
                column[number] = note
        edits[found.table.name] = TableEdit(new_column=column, deleted=unwanted)
    edit_tables(file, edits, output, langs, kind=SENTENCES)
