"""A user's list of terms: one on each line, or in one column of a table."""

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.formats.files import InputFile
from isogloss.formats.tables import csv_rows
from isogloss.formats.word_table import TITLE_ROWS, unquoted
from isogloss.text.languages import names_language

_HEADERS = ("term", "terms", "source")


def read_terms(file: InputFile, lang: str) -> list[str]:
    """Of a table, the column that a header gives to `lang`, or else the first."""
    rows, column = [row for row in _rows(file) if any(row)], 0
    for place, cells in enumerate(rows[:TITLE_ROWS]):
        named = [names_language(cell, lang) or cell.lower() in _HEADERS for cell in cells]
        # In a plain list, "English" may well be a term, but not the first.
        if any(named) and (place == 0 or len(cells) > 1):
            log.info("%s: title or header rows skipped: %s", file, place + 1)
            rows, column = rows[place + 1 :], named.index(True)
            break
    if not (terms := [cells[column] for cells in rows if any(cells[column : column + 1])]):
        raise IsoglossError(f"{file} holds no terms")
    return terms


def _rows(file: InputFile) -> list[list[str]]:
    if file.ending == ".csv":
        return [[" ".join(cell.split()) for cell in cells] for _, cells in csv_rows(file)]
    return [[unquoted(cell.strip()) for cell in line.split("\t")] for line in file.lines()]
