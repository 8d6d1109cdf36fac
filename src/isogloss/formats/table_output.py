"""Writing a table as XLSX, CSV or TSV, and changing one so that all else in its file stays."""

from collections.abc import Mapping
from itertools import chain
from typing import cast

from isogloss.core.settings import StrPath
from isogloss.formats.delimited_text import TableKind, edit_text, write_csv, write_tsv
from isogloss.formats.files import InputFile
from isogloss.formats.output import Output, ending_of, writing
from isogloss.formats.table_values import Number as Number
from isogloss.formats.table_values import Sheet as Sheet
from isogloss.formats.table_values import TableEdit
from isogloss.formats.table_values import TableValue as TableValue

TABLES = "xlsx", "csv", "tsv"


def write_table(
    sheet: Sheet,
    title: str,
    langs: tuple[str, ...],
    output: Output,
    form: str = "",
    *,
    has_header: bool | None = True,
) -> None:
    """Write the format `form`, or else that of the output's name.

    Only TSV can lack the header. With `has_header=None`, a file has it and a stream has not.
    """
    if has_header is None:
        has_header = ending_of(output) != ""
    if (form := form or ending_of(output)) == "xlsx":
        write_workbook(cast(StrPath, output), {title: sheet})
        return
    with writing(output) as file:
        if form == "csv":
            write_csv(file, chain([sheet.header], sheet.rows), langs)
        else:
            write_tsv(file, chain([sheet.header] if has_header else [], sheet.rows), output)


def write_workbook(path: StrPath, sheets: Mapping[str, Sheet]) -> None:
    """Write a new workbook with these titles and sheets."""
    from isogloss.formats.xlsx.package import Package
    from isogloss.formats.xlsx.writing import add_sheet

    package = Package.empty(f"cannot write {path}")
    for title, sheet in sheets.items():
        add_sheet(package, title, sheet)
    package.save(path)


def edit_tables(
    file: InputFile,
    edits: Mapping[str, TableEdit],
    output: Output,
    langs: tuple[str, ...] = (),
    *,
    new_sheets: Mapping[str, Sheet] | None = None,
    kind: TableKind = TableKind.TERMS,
) -> None:
    """Copy `file` to `output`, which may be the same file, with an edit to each named table.

    Only a workbook takes `new_sheets`. What cannot be kept is refused, and no file is changed.
    """
    if file.ending != ".xlsx":
        edit_text(file, edits.get("", TableEdit()), output, kind, langs)
        return
    from isogloss.formats.documents.whole_files import format_errors
    from isogloss.formats.xlsx.editing import edit_sheets
    from isogloss.formats.xlsx.package import Package
    from isogloss.formats.xlsx.writing import add_sheet

    package = Package.read(file)
    with format_errors(file):
        edit_sheets(package, edits)
        for title, sheet in (new_sheets or {}).items():
            add_sheet(package, title, sheet)
    package.save(cast(StrPath, output))
