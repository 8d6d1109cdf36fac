"""Reading and writing XLSX. Users' words stay text, whatever they begin with."""

import datetime
import re
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, NamedTuple, cast

from isogloss.core.errors import IsoglossError, import_extra
from isogloss.core.settings import StrPath
from isogloss.formats.documents.whole_files import zipped
from isogloss.formats.files import InputFile
from isogloss.formats.output import Output, ending_of, writing
from isogloss.formats.spreadsheets import Number, TableValue, write_csv, write_tsv
from isogloss.formats.tables import NumberedRow
from isogloss.formats.xml_output import xml_safe
from isogloss.store.atomic import replacing

TABLES = "xlsx", "csv", "tsv"
MAX_CELL_CHARACTERS, MAX_ROWS = 32_767, 1_048_576
"""Excel's own limits."""
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_WIDEST, _MARKED = 60, "FFF2CC"


class Sheet(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[TableValue]]
    marked: Collection[int] = ()
    """The rows to colour, from 0."""
    is_hidden: bool = False


def read_sheets(file: InputFile, hidden: Collection[str] = ()) -> dict[str, list[NumberedRow]]:
    """The visible ones, and those `hidden` that are named. A formula gives its last value."""
    openpyxl = import_extra("openpyxl", "documents")
    with (
        zipped(file) as (stream, _),
        warnings.catch_warnings(action="ignore", category=UserWarning),
        closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as book,
    ):
        shown = (
            sheet
            for sheet in book.worksheets
            if sheet.sheet_state == "visible" or sheet.title in hidden
        )
        return {sheet.title: list(_rows(sheet, openpyxl.utils.escape.unescape)) for sheet in shown}


def _rows(sheet: Any, unescape: Callable[[str], str]) -> Iterator[NumberedRow]:
    # Some programs state a sheet's size wrongly.
    sheet.reset_dimensions()
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        yield number, [unescape(_text(value)) for value in values]


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def write_sheets(path: StrPath, sheets: Mapping[str, Sheet]) -> None:
    openpyxl = import_extra("openpyxl", "documents")
    styles, book = openpyxl.styles, openpyxl.Workbook(write_only=True)
    wrapped, bold = styles.Alignment(wrap_text=True, vertical="top"), styles.Font(bold=True)
    coloured = styles.PatternFill("solid", fgColor=_MARKED)
    for header, rows, *_ in sheets.values():
        longest = max((len(str(value)) for row in (header, *rows) for value in row), default=0)
        if len(rows) >= MAX_ROWS or longest > MAX_CELL_CHARACTERS:
            limits = f"{MAX_ROWS:,} rows, and {MAX_CELL_CHARACTERS:,} characters in a cell"
            raise IsoglossError(f"cannot write {path}: a sheet holds at most {limits}")
    for title, (header, rows, marked, is_hidden) in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes, sheet.sheet_state = "A2", "hidden" if is_hidden else "visible"
        for column, values in enumerate(zip(header, *rows[:200], strict=True), 1):
            width = min(max(len(str(own)) for own in values) + 2, _WIDEST)
            sheet.column_dimensions[openpyxl.utils.get_column_letter(column)].width = width
        for number, row in enumerate((header, *rows), -1):
            cells = [openpyxl.cell.WriteOnlyCell(sheet, _stored(value)) for value in row]
            for cell, value in zip(cells, row, strict=True):
                cell.alignment = wrapped
                if isinstance(value, str):
                    cell.data_type, cell.number_format = "s", "@"
                if number < 0:
                    cell.font = bold
                elif number in marked:
                    cell.fill = coloured
            sheet.append(cells)
    with replacing(path) as draft:
        book.save(draft)


def _stored(value: TableValue) -> str | float | None:
    if isinstance(value, str):
        return _LIKE_AN_ESCAPE.sub("_x005F_", xml_safe(value)) or None
    return float(str(value)) if isinstance(value, Number) else value


def write_table(
    sheet: Sheet,
    title: str,
    langs: tuple[str, ...],
    output: Output,
    form: str = "",
    *,
    has_header: bool = True,
) -> None:
    """As XLSX, CSV or TSV: by `form`, or else by the output's name. Only TSV can lack a header."""
    if (form := form or ending_of(output)) == "xlsx":
        write_sheets(cast(StrPath, output), {title: sheet})
        return
    with writing(output) as file:
        if form == "csv":
            write_csv(file, sheet.header, sheet.rows, langs)
        else:
            write_tsv(file, [*[sheet.header] * has_header, *sheet.rows], output)
