"""Reading tables from XLSX, from text or from Python's data, and finding their headers."""

import math
import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import log, option
from isogloss.core.settings import StrPath
from isogloss.formats.delimited_text import TableKind, text_rows
from isogloss.formats.files import InputFile
from isogloss.formats.glossary_entries import language_named
from isogloss.formats.table_values import NumberedRow as NumberedRow
from isogloss.text.languages import UNNAMED, names_language

SENTENCES = TableKind.SENTENCES
TERMS = TableKind.TERMS
WORDS = TableKind.WORDS

SPREADSHEETS = ".xlsx", ".xls", ".ods", ".numbers"
"""Of these, only the first is read."""
TITLE_ROWS = 10
"""A header is among the first so many rows that have several cells. A title may have a comma."""
_HEAD_ROWS = 100
ID_HEADINGS = "id", "unit id", "key", "string id", "identifier", "tuid"

TableData = Iterable[Any]
"""Rows, records, a DataFrame, or a mapping from a word to its translation or to several."""
TableSource = InputFile | StrPath | TableData
HeaderTest = Callable[[list[str]], Any]
"""Returns None for a row that is no header, and else what it found there, such as columns."""


@dataclass
class Table:
    """A sheet, a text file or Python's data. A sheet has only the rows with content."""

    name: str
    """A sheet's title, or ""."""
    place: str
    """How a message names it."""
    rows: Iterator[NumberedRow]
    is_hidden: bool = False
    has_header: bool = False
    """Whether its first row is known to be a header, as a DataFrame's is."""

    def head(self) -> list[NumberedRow]:
        """Return the first rows that have text, and leave them to be read."""
        head = list(islice(self.rows, _HEAD_ROWS))
        self.rows = chain(head, self.rows)
        return list(rows_with_text(head))


class HeadedTable(NamedTuple):
    table: Table
    header: list[str]
    """Empty if there is none."""
    header_number: int
    columns: Any
    """What the header's test returned."""

    @property
    def rows(self) -> Iterator[NumberedRow]:
        """The rows below the header that have text."""
        return (row for row in rows_with_text(self.table.rows) if row[0] > self.header_number)

    def log_skipped_rows(self) -> None:
        if count := sum(number <= self.header_number for number, _ in self.table.head()):
            log.info("%s: title or header rows skipped: %s", self.table.place, count)


def table_source(source: TableSource, encoding: str | None = None) -> InputFile | TableData:
    """Open an argument that is a path, and pass on one that is the data itself."""
    return InputFile(source, encoding) if isinstance(source, str | os.PathLike) else source


def read_tables(
    source: TableSource, langs: tuple[str, ...] = (), *, kind: TableKind = TERMS
) -> list[Table]:
    """Read all sheets of a workbook, hidden ones too, or the one table of any other source."""
    source = table_source(source)
    if not isinstance(source, InputFile):
        return [_given_table(source, langs)]
    if source.ending == ".xlsx":
        return _sheets(source)
    if source.ending in SPREADSHEETS:
        raise IsoglossError(f"cannot read {source}: save it as XLSX, or as CSV in UTF-8")
    return [text_table(source, source.lines(), kind, langs)]


def text_table(
    file: InputFile, lines: Iterable[str], kind: TableKind, langs: tuple[str, ...] = ()
) -> Table:
    """Make a table of a file's lines, for a reader that had to look at them first."""
    return Table("", str(file), text_rows(file, lines, kind, langs))


def _sheets(file: InputFile) -> list[Table]:
    from isogloss.formats.documents.whole_files import format_errors
    from isogloss.formats.xlsx.package import Package
    from isogloss.formats.xlsx.reading import CellReader

    package = Package.read(file)
    with format_errors(file):
        reader, sheets = CellReader(package), package.worksheets()

    def rows(part: str) -> Iterator[NumberedRow]:
        with format_errors(file):
            yield from reader.rows(part)

    return [
        Table(title, f"{file}, sheet {title}", rows(part), is_hidden)
        for title, part, is_hidden in sheets
    ]


def annotated_rows(file: InputFile | TableData) -> dict[str, set[int]]:
    """Find each sheet's rows on which a person left more than plain values. Text has none."""
    if not isinstance(file, InputFile) or file.ending != ".xlsx":
        return {}
    from isogloss.formats.documents.whole_files import format_errors
    from isogloss.formats.xlsx import annotations
    from isogloss.formats.xlsx.package import Package

    with format_errors(file):
        return annotations.annotated_rows(Package.read(file))


def _given_table(data: Any, langs: tuple[str, ...]) -> Table:
    header: list[Any] = []
    if hasattr(data, "itertuples"):
        rows = list(data.itertuples(index=False, name=None))
        header = list(data.columns) if any(isinstance(name, str) for name in data.columns) else []
    elif isinstance(data, Mapping) and len(langs) > 1 and set(langs) == set(data):
        header, rows = list(data), list(zip(*data.values(), strict=False))
        if any(not _is_list(column) or len(column) != len(rows) for column in data.values()):
            raise IsoglossError(f"give lists of equal length under {' and '.join(langs)}")
    elif isinstance(data, Mapping):
        rows = [
            (key, value)
            for key, values in data.items()
            for value in (_in_order(values) if _is_list(values) else [values])
        ]
    elif _is_list(data):
        rows = _in_order(data)
        if rows and all(isinstance(row, Mapping) for row in rows):
            header = list(dict.fromkeys(chain.from_iterable(rows)))
            rows = [tuple(map(record.get, header)) for record in rows]
    else:
        raise IsoglossError(f"expected a path, rows or a DataFrame, not {data!r:.80}")
    cells = (
        [_cell_text(value) for value in (row if _is_list(row) else [row])]
        for row in chain([header] if header else [], rows)
    )
    return Table("", "the given table", enumerate(cells, 1), has_header=bool(header))


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _in_order(values: Iterable[Any]) -> list[Any]:
    """List the values. Those of a set are sorted, since their order differs from run to run."""
    return sorted(values, key=str) if isinstance(values, set | frozenset) else list(values)


def _cell_text(value: Any) -> str:
    if _is_list(value) or isinstance(value, bytes):
        raise IsoglossError(f"a table's cell must be text or a number, not {value!r:.80}")
    is_missing = value is None or (isinstance(value, float) and math.isnan(value))
    return "" if is_missing or type(value).__name__ in ("NAType", "NaTType") else str(value)


def rows_with_text(rows: Iterable[NumberedRow]) -> Iterator[NumberedRow]:
    return (row for row in rows if "".join(row[1]).strip())


def _count_filled(cells: list[str]) -> int:
    return sum(not cell.isspace() for cell in filter(None, cells))


def find_header(table: Table, test: HeaderTest) -> HeadedTable:
    """Find the first row that passes the test, below any title."""
    head, wide_rows = table.head(), 0
    for number, cells in head[:1] if table.has_header else head:
        if (columns := test(cells)) is not None or table.has_header:
            return HeadedTable(table, cells, number, columns)
        wide_rows += _count_filled(cells) > 1
        if wide_rows == TITLE_ROWS:
            break
    return HeadedTable(table, [], 0, None)


def find_tables(tables: Sequence[Table], test: HeaderTest, width: int = 2) -> list[HeadedTable]:
    """Find the visible tables that have a header, or else the first that is no cover sheet.

    Most rows of that one have at least `width` cells.
    """
    visible = [find_header(table, test) for table in tables if not table.is_hidden]
    if headed := [found for found in visible if found.columns is not None]:
        return headed

    def rank(found: HeadedTable) -> tuple[bool, bool]:
        head = found.table.head()
        return 2 * sum(_count_filled(cells) >= width for _, cells in head) > len(head), bool(head)

    if not visible:
        raise IsoglossError(f"{tables[0].place} is hidden" if tables else "the file has no sheet")
    return [max(visible, key=rank)]


def find_table(
    tables: Sequence[Table], test: HeaderTest = lambda _: None, width: int = 2
) -> HeadedTable:
    """Find the first of the tables that `find_tables` finds."""
    return find_tables(tables, test, width)[0]


def tables_of_pairs(
    tables: list[Table], langs: tuple[str, str], columns: str | None
) -> list[HeadedTable]:
    """Find the tables of parallel text, by headers that name the languages or the `columns`."""
    if not columns or numbered_columns(columns):
        chosen = find_tables(tables, lambda cells: header_columns(cells, langs))
        if not (columns or chosen[0].columns):
            _refuse_partial_header(chosen[0].table, langs)
        return chosen
    chosen = find_tables(tables, lambda cells: named_columns(columns, cells))
    if not chosen[0].header:
        raise IsoglossError(f"{chosen[0].table.place}: no header row has the columns {columns}")
    return chosen


def _refuse_partial_header(table: Table, langs: tuple[str, str]) -> None:
    """Refuse a first row such as `id,de` or `en,fr`, but not a pair such as `German,Deutsch`."""
    for number, cells in table.head()[:1]:
        names = [cell.strip().lower() for cell in cells[:2]]
        named = sum(names_language(name, lang) for name in names for lang in langs)
        if named == 1 and all(name in ID_HEADINGS or language_named(name) for name in names):
            cause = "the header must name a column for each of {} and {}".format(*langs)
            advice = f"or else pick two with {option('columns', ...)}"
            raise line_error(table.place, number, f"{cause}, {advice}")


def header_columns(cells: list[str], langs: tuple[str, str]) -> tuple[int, int] | None:
    """Find the columns of the two languages, if these cells are a header that names both."""
    for names in (langs, UNNAMED):
        first, second = (_column_of(cells, lang) for lang in names)
        if first is not None and second is not None and first != second:
            return first, second
    return None


def _column_of(cells: list[str], lang: str) -> int | None:
    names = {at: cell.strip().lower().replace("_", "-") for at, cell in enumerate(cells) if cell}
    exact = [at for at, name in names.items() if name == lang.lower().replace("_", "-")]
    columns = exact or [at for at in names if names_language(cells[at], lang)]
    if len(columns) > 1:
        # Beside `Source text`, a column `Source language` holds no text.
        columns = [at for at in columns if "lang" not in names[at]]
    return columns[0] if len(columns) == 1 else None


def named_columns(columns: str, header: list[str]) -> tuple[int, int] | None:
    """Find the two names of `columns`, which a comma parts, if the header has both."""
    wanted = [name.strip().lower() for name in columns.split(",")]
    names = [cell.strip().lower() for cell in header]
    if not set(wanted) <= set(names):
        return None
    return _two_columns(list(map(names.index, wanted)), columns)


def numbered_columns(columns: str) -> tuple[int, int] | None:
    """Count from 0 the two columns of a string such as "2,4". Return None if it holds names."""
    if not all(part.strip().isdecimal() for part in columns.split(",")):
        return None
    return _two_columns([int(part) - 1 for part in columns.split(",")], columns)


def _two_columns(chosen: list[int], columns: str) -> tuple[int, int]:
    if len(chosen) != 2 or chosen[0] == chosen[1] or min(chosen) < 0:
        raise IsoglossError(
            f"{option('columns')} takes two different columns, counted from 1, not {columns}"
        )
    return chosen[0], chosen[1]


def named_cells(source: TableSource, wanted: Mapping[str, Sequence[str]]) -> Iterator[NumberedRow]:
    """Yield each row's cells in the columns that a header names.

    `wanted` holds the possible names of each column, under the option that gives it another.
    """

    def find_columns(cells: list[str]) -> list[int] | None:
        names = [cell.strip().strip('"').lower() for cell in cells]
        found = [
            [names.index(name.lower()) for name in choices if name.lower() in names]
            for choices in wanted.values()
        ]
        return [columns[0] for columns in found] if all(found) else None

    table, header, top, columns = find_table(read_tables(source, kind=SENTENCES), find_columns)
    if columns is None:
        names = " and ".join(" or ".join(map(repr, choices)) for choices in wanted.values())
        advice = f"name yours with {' and '.join(wanted)}"
        raise IsoglossError(f"{table.place}: no header row has the columns {names}; {advice}")
    skipped = 0
    for number, cells in table.rows:
        is_misshapen = len(cells) <= max(columns) or "".join(cells[len(header) :]).strip()
        if number <= top or not "".join(cells).strip():
            skipped += number != top
        elif is_misshapen and not table.name:
            cause = f"{len(cells)} columns, but the header has {len(header)}"
            raise line_error(table.place, number, cause)
        else:
            yield number, [cell_at(cells, column).strip() for column in columns]
    if skipped:
        log.info("%s: blank or title rows skipped: %s", table.place, skipped)


def cell_at(cells: Sequence[str], column: int) -> str:
    """Return a row's cell, or "" past its end. A sheet does not store its empty cells."""
    return cells[column] if column < len(cells) else ""


def word_rows(found: HeadedTable) -> list[NumberedRow]:
    """List the rows of a table of words, without spaces round cells and empty cells at the end.

    If it has no header, rows of one cell at its top are taken for a title.
    """
    if not found.header:
        head = found.table.head()[:TITLE_ROWS]
        first_wide = next((number for number, cells in head if _count_filled(cells) > 1), 1)
        found = found._replace(header_number=first_wide - 1)
    found.log_skipped_rows()
    rows = []
    for number, cells in found.rows:
        last = next(at for at in reversed(range(len(cells))) if cells[at].strip())
        rows.append((number, [cell.strip() for cell in cells[: last + 1]]))
    return rows


def number_in(cell: str) -> float | None:
    """Read a cell as a number with a decimal point or comma. Return None if it is no number."""
    try:
        value = float(unicodedata.normalize("NFKC", cell).replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
