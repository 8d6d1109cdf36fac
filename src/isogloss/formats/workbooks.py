"""Reading and writing XLSX."""

from collections.abc import Collection

from isogloss.formats.files import InputFile
from isogloss.formats.table_output import TABLES, Sheet, write_table
from isogloss.formats.table_output import write_workbook as write_sheets
from isogloss.formats.tables import NumberedRow, read_tables

__all__ = ["TABLES", "Sheet", "read_sheets", "write_sheets", "write_table"]


def read_sheets(file: InputFile, hidden: Collection[str] = ()) -> dict[str, list[NumberedRow]]:
    tables = read_tables(file)
    return {t.name: list(t.rows) for t in tables if not t.is_hidden or t.name in hidden}
