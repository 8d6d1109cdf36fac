"""Reads and writes a glossary in the format that its name tells."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

from isogloss.core.errors import IsoglossError
from isogloss.core.settings import StrPath
from isogloss.formats.files import InputFile
from isogloss.formats.output import Output, ending_of
from isogloss.formats.spreadsheets import from_text_cell
from isogloss.formats.tables import NumberedRow, csv_rows
from isogloss.formats.word_table import unquoted
from isogloss.formats.workbooks import TABLES, Sheet, read_sheets, write_sheets, write_table
from isogloss.formats.xml_output import write_xml
from isogloss.terminology.glossaries.entries import GlossaryEntry
from isogloss.terminology.glossaries.tables import as_sheet, table_entries
from isogloss.terminology.glossaries.tbx import as_tbx, tbx_entries

FORMATS = (*TABLES, "tbx")
_GLOSSARY, _NAMES, _OFFERED = "Glossary", "Do not translate", "Offered"


class GlossaryFile(NamedTuple):
    entries: list[GlossaryEntry]
    offered: Sequence[str] = ()
    """Keys of the terms that were ever extracted into it, so that deleted ones stay away."""
    names: Sequence[GlossaryEntry] = ()
    other_sheets: Mapping[str, list[NumberedRow]] = {}
    format: str | None = None


def read_glossary(file: InputFile, langs: tuple[str, str]) -> GlossaryFile:
    if file.ending in (".tbx", ".xml"):
        entries, offered, is_basic = tbx_entries(file, langs)
        return GlossaryFile(entries, offered, format="tbx-basic" if is_basic else None)
    if file.ending == ".xlsx":
        sheets = read_sheets(file, hidden=[_OFFERED])
        offered = [cells[0] for _, cells in sheets.pop(_OFFERED, [])[1:] if cells]
        names = table_entries(file, sheets.pop(_NAMES, []), langs)
        rows = sheets.pop(_GLOSSARY if _GLOSSARY in sheets else next(iter(sheets), ""), [])
        return GlossaryFile(table_entries(file, rows, langs), offered, names, sheets)
    if file.ending == ".csv":
        rows = [
            (line, [from_text_cell(own, langs) for own in cells]) for line, cells in csv_rows(file)
        ]
    else:
        rows = [
            (line, ["" if own == '""' else unquoted(own) for own in text.split("\t")])
            for line, text in enumerate(file.lines(), 1)
        ]
    return GlossaryFile(table_entries(file, rows, langs))


def write_glossary(glossary: GlossaryFile, langs: tuple[str, str], output: Output) -> None:
    form, sheet = glossary.format or ending_of(output), as_sheet(glossary.entries, langs)
    if form.startswith("tbx"):
        if not glossary.entries:
            raise IsoglossError("no entry is left, and a TBX file needs one; nothing was written")
        write_xml(as_tbx(glossary.entries, langs, glossary.offered, basic=form != "tbx"), output)
    elif form == "xlsx":
        sheets = {_GLOSSARY: sheet, _NAMES: as_sheet(glossary.names, langs)}
        for title, rows in glossary.other_sheets.items():
            width = max((len(cells) for _, cells in rows), default=0)
            header, *body = [cells + [""] * (width - len(cells)) for _, cells in rows] or [[]]
            sheets[title] = Sheet(header, body)
        sheets[_OFFERED] = Sheet(["key"], [[own] for own in glossary.offered], is_hidden=True)
        write_sheets(cast(StrPath, output), sheets)
    else:
        write_table(
            sheet, _GLOSSARY, langs, output, form, has_header=isinstance(output, str | os.PathLike)
        )
