"""Reads and writes a glossary as a table in XLSX, CSV or TSV, with a row for each entry."""

import functools
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, islice
from typing import cast

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import listed, log, option
from isogloss.core.settings import StrPath
from isogloss.formats.delimited_text import quoted, unquoted
from isogloss.formats.files import InputFile
from isogloss.formats.glossary_columns import (
    GlossaryColumns,
    cells_of,
    has_glossary_columns,
    header_languages,
    implied_header,
    is_printed_row,
    main_columns,
    plain_header,
    sheet_of,
)
from isogloss.formats.glossary_entries import (
    TERM_KEY,
    EntryList,
    GlossaryEntry,
    GlossaryFile,
    turned_round,
)
from isogloss.formats.output import Output
from isogloss.formats.paths import is_url
from isogloss.formats.table_output import (
    Sheet,
    TableValue,
    edit_tables,
    write_table,
    write_workbook,
)
from isogloss.formats.table_values import TableEdit
from isogloss.formats.tables import (
    TERMS,
    TITLE_ROWS,
    HeadedTable,
    NumberedRow,
    TableData,
    annotated_rows,
    find_header,
    find_tables,
    header_columns,
    named_columns,
    read_tables,
    rows_with_text,
    text_table,
)
from isogloss.formats.tbx.file import is_tbx
from isogloss.formats.xlsx.annotations import plain_cells
from isogloss.formats.xlsx.package import Package
from isogloss.text.languages import UNNAMED, is_code, names_language, normal_code

_TERMS_SHEET = "Glossary"
_NAMES_SHEET = "Do not translate"
_OFFERED_SHEET = "Offered"
_TABLE_ENDINGS = (".xlsx", ".csv", ".tsv", ".txt", ".tab", ".utf8")
_TOP_LINES = 1000
_OMEGAT_LINE = "# Glossary in tab-separated format"


def is_glossary(file: InputFile) -> bool:
    """Tell a glossary from a corpus by its first rows. Two bare columns pass for a corpus."""
    if is_tbx(file):
        return True
    if file.ending not in _TABLE_ENDINGS or file.size is None or is_url(file.path):
        return False
    if file.ending != ".xlsx" and next(file.lines(), "").startswith(_OMEGAT_LINE):
        return True
    rows = list(_top_rows(file))
    # Most corpora are told without loading the names of languages.
    if not any(map(has_glossary_columns, rows)):
        return False
    for cells in rows:
        if is_printed_row(cells) or named_columns("term,translation", cells):
            return True
        if len(header_languages(cells)) > 1 or header_columns(cells, UNNAMED):
            return has_glossary_columns(cells)
    return False


def _top_rows(file: InputFile) -> Iterator[list[str]]:
    tables = read_tables(file)
    if file.ending not in (".xlsx", ".csv"):
        # Such a table of terms is split only once all its lines are in memory.
        tables = [text_table(file, islice(file.lines(), _TOP_LINES), TERMS)]
    for table in tables:
        head = [] if table.is_hidden else _stripped(table.head()[:TITLE_ROWS])
        yield from (cells for _, cells in head)


def _stripped(rows: Iterable[NumberedRow]) -> list[NumberedRow]:
    return [(number, [cell.strip() for cell in cells]) for number, cells in rows_with_text(rows)]


class _GlossarySheet:
    """The table of one sheet or text file."""

    def __init__(self, found: HeadedTable, langs: tuple[str, str]) -> None:
        self.header_number = found.header_number
        self.title_rows = sum(number < found.header_number for number, _ in found.table.head())
        if found.columns is None and found.table.name != _NAMES_SHEET:
            _check_lacks_header(found, langs)
        rows, main = _stripped(found.rows), found.columns or (0, 1)
        header = plain_header(found.header) or implied_header(rows, langs)
        self.is_editable = bool(found.header) or any(is_printed_row(cells) for _, cells in rows)
        source, target = (header[column] for column in main)
        is_reversed = main[0] > main[1] and f"rivals in {target}" not in header
        # In our own columns, the statuses are of the translation that the table was made for.
        self._is_backward = is_reversed and f"rivals in {source}" in header
        if self._is_backward:
            main, langs, self.is_editable = (main[1], main[0]), (langs[1], langs[0]), False
        self._columns = GlossaryColumns(header, main, rows, langs)
        self.row_numbers = [number for number, _ in rows]
        self.entries = [self._columns.read_entry(cells) for _, cells in rows]
        if self._is_backward:
            self.entries = list(map(turned_round, self.entries))
        elif is_reversed and names_language(source, langs[0]) and self._columns.unassigned:
            name = self._columns.unassigned[0]
            choices = " or ".join(f"'{name} in {lang}'" for lang in langs)
            cause = f"{target} is first, so {name!r} may be of either language; call it {choices}"
            raise line_error(found.table.place, found.header_number, cause)

    def edit_for(self, changes: EntryList) -> TableEdit:
        """Describe the changes by the cells that differ, so that all other cells stay."""
        langs, free_columns = self._columns.langs, count(self._columns.width)
        if self._is_backward:
            raise IsoglossError("to change this glossary, load it as {},{}".format(*langs))
        columns: defaultdict[str, list[int]] = defaultdict(list)
        for column, name in sorted(self._columns.fields.items()):
            columns[name].append(column)
        cells: dict[tuple[int, int], TableValue] = {}

        def column_of(name: str) -> int:
            if not columns[name]:
                if not self.header_number:
                    raise IsoglossError(f"cannot add the column {name!r} to a table with no header")
                columns[name].append(next(free_columns))
                cells[self.header_number, columns[name][0]] = name
            return columns[name][0]

        removed = set()
        for index, entry in changes.replaced.items():
            number = self.row_numbers[index]
            if entry is None:
                removed.add(number)
                continue
            for name, value in self._differences(index, entry).items():
                cells |= {(number, column): "" for column in columns[name]}
                if value != "":
                    cells[number, column_of(name)] = value
        added = [
            {column_of(name): value for name, value in cells_of(entry, langs).items()}
            for entry in changes.added
        ]
        width = max((max(row, default=0) + 1 for row in added), default=0)
        rows = [[row.get(column, "") for column in range(width)] for row in added]
        return TableEdit(cells=cells, new_rows=rows, deleted=removed)

    def recounted_cells(self, changes: EntryList) -> dict[tuple[int, int], TableValue]:
        """Return the new counts and rivals, for those fields that have exactly one column."""
        fields = self._columns.fields
        repeats = Counter(fields.values())
        columns = {name: column for column, name in fields.items() if repeats[name] == 1}
        return {
            (self.row_numbers[index], columns[name]): value
            for index, entry in changes.recounted.items()
            for name, value in self._differences(index, entry).items()
            if name in columns
        }

    def _differences(self, index: int, entry: GlossaryEntry) -> dict[str, TableValue]:
        """Return, by column, the values that turn a stored entry into another."""
        old, new = (cells_of(one, self._columns.langs) for one in (self.entries[index], entry))
        values = dict.fromkeys(old, "") | new
        return {name: value for name, value in values.items() if str(value) != str(old.get(name))}


def _check_lacks_header(found: HeadedTable, langs: tuple[str, str]) -> None:
    """Refuse a table whose header has other languages, or that has no second column."""
    place, head = found.table.place, _stripped(found.table.head())
    number, cells = next((row for row in head if any(row[1][1:])), (0, []))
    if head and not cells:
        raise line_error(place, head[0][0], "expected a term and its translation")
    has_one = any(is_code(cell) and normal_code(cell) in map(normal_code, langs) for cell in cells)
    if has_one or len(header_languages(cells)) > 1:
        raise line_error(place, number, "the header does not name both {} and {}".format(*langs))


class NewTable(GlossaryFile):
    """A table that has yet to be written."""

    def write(self, output: Output) -> None:
        terms = sheet_of(self.terms.revised(), self.langs)
        if self.format != "xlsx":
            has_header = isinstance(output, str | os.PathLike)
            if has_header and self.format == "tsv":
                terms = terms._replace(rows=[list(map(_guard_quotes, row)) for row in terms.rows])
            write_table(terms, _TERMS_SHEET, self.langs, output, self.format, has_header=has_header)
            return
        sheets = {
            _TERMS_SHEET: terms,
            _NAMES_SHEET: sheet_of(self.names.revised(), self.langs),
            _OFFERED_SHEET: _sheet_of_keys(self.offered),
        }
        write_workbook(cast(StrPath, output), sheets)


def _guard_quotes(value: TableValue) -> TableValue:
    """Quote a cell of TSV that stands in quotes, since reading takes one pair off."""
    return quoted(value) if isinstance(value, str) and unquoted(value) != value else value


def _sheet_of_keys(keys: Iterable[str]) -> Sheet:
    return Sheet(["key"], [[key] for key in keys], is_hidden=True)


class TableFile(GlossaryFile):
    """A user's table. In a workbook, the terms may be on any one sheet."""

    def __init__(self, source: InputFile | TableData, langs: tuple[str, str]) -> None:
        ending = source.ending if isinstance(source, InputFile) else ""
        super().__init__(ending[1:] if ending in (".xlsx", ".csv") else "tsv", langs)
        self._file = cast(InputFile, source)
        tables = {table.name: table for table in read_tables(source, langs)}
        self._offered_rows = None
        if (keys := tables.get(_OFFERED_SHEET)) and "key" in (cells[0] for _, cells in keys.head()):
            rows = _stripped(tables.pop(_OFFERED_SHEET).rows)
            self._offered_rows = [row for row in rows if TERM_KEY.fullmatch(row[1][0])]
            self.offered = [cells[0] for _, cells in self._offered_rows]
        test, self._sheets = functools.partial(main_columns, langs=langs), {}
        if len(tables) > 1 and (names := tables.pop(_NAMES_SHEET, None)):
            self._sheets[_NAMES_SHEET] = _GlossarySheet(find_header(names, test), langs)
        headed = {found.table.name: found for found in find_tables(list(tables.values()), test)}
        self._title = _TERMS_SHEET if _TERMS_SHEET in headed else next(iter(headed))
        self._sheets[self._title] = _GlossarySheet(headed.pop(self._title), langs)
        if headed and self._title != _TERMS_SHEET:
            log.warning("%s: only sheet %s is read, not %s", source, self._title, listed(headed))
        self._other_sheets = [
            name for name in tables if name != self._title and tables[name].head()
        ]
        self.terms, self.names = self._list_of(self._title), self._list_of(_NAMES_SHEET)
        self.is_editable = all(sheet.is_editable for sheet in self._sheets.values())

    def _list_of(self, title: str) -> EntryList:
        if not (sheet := self._sheets.get(title)):
            return EntryList()
        return EntryList(
            sheet.entries, lambda index: sheet.row_numbers[index] in self._annotated.get(title, ())
        )

    @functools.cached_property
    def _annotated(self) -> dict[str, set[int]]:
        return annotated_rows(self._file)

    def unread(self) -> dict[str, int]:
        parts = self.terms, self.names
        counts = {
            "rows' comments, links, formulas or colours": sum(
                part.is_annotated(index) for part in parts for index in range(len(part.entries))
            ),
            "title rows": self._sheets[self._title].title_rows,
            f"other sheets ({listed(self._other_sheets)})": len(self._other_sheets),
        }
        return +Counter(counts)

    def write(self, output: Output) -> None:
        edits = {self._title: self._edit_of(self._title, self.terms)}
        new_sheets = {}
        if _NAMES_SHEET in self._sheets:
            edits[_NAMES_SHEET] = self._edit_of(_NAMES_SHEET, self.names)
        elif self.format == "xlsx" and self.names.added:
            new_sheets[_NAMES_SHEET] = sheet_of(self.names.added, self.langs)
        if self._offered_rows is not None:
            edits[_OFFERED_SHEET] = _edit_of_keys(self._offered_rows, self.offered)
        elif self.format == "xlsx" and self.offered:
            new_sheets[_OFFERED_SHEET] = _sheet_of_keys(self.offered)
        edit_tables(self._file, edits, output, self.langs, new_sheets=new_sheets)

    def _edit_of(self, title: str, changes: EntryList) -> TableEdit:
        sheet = self._sheets[title]
        edit, figures = sheet.edit_for(changes), sheet.recounted_cells(changes)
        if figures and self.format == "xlsx":
            plain = plain_cells(Package.read(self._file), title, figures)
            figures = {cell: figures[cell] for cell in plain}
        return replace(edit, cells={**figures, **edit.cells})


def _edit_of_keys(rows: list[NumberedRow], keys: list[str]) -> TableEdit:
    wanted, present = set(keys), {cells[0] for _, cells in rows}
    stale = {number for number, cells in rows if cells[0] not in wanted}
    return TableEdit(new_rows=[[key] for key in keys if key not in present], deleted=stale)


def languages_of_table(file: InputFile) -> tuple[str, str]:
    """Return the first two languages that a table's header names."""
    for cells in _top_rows(file):
        if len(codes := header_languages(cells)) > 1:
            return codes[0], codes[1]
    raise IsoglossError(f"{file} does not name its languages; give {option('langs', 'en,de')}")
