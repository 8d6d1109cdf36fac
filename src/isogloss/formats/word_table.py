"""Small tables of words, with whichever separator they were typed or saved with."""

from isogloss.core.messages import log
from isogloss.formats.delimited_text import unquoted
from isogloss.formats.files import InputFile
from isogloss.formats.tables import (
    TITLE_ROWS,
    WORDS,
    HeadedTable,
    NumberedRow,
    number_in,
    text_table,
    word_rows,
)

__all__ = ["TITLE_ROWS", "number_in", "table_rows", "unquoted", "without_head"]


def table_rows(file: InputFile, lines: list[str]) -> list[NumberedRow]:
    return word_rows(HeadedTable(text_table(file, lines, WORDS), [], 0, None))


def without_head(file: InputFile, rows: list[NumberedRow], count: int) -> list[NumberedRow]:
    if count:
        log.info("%s: title or header rows skipped: %s", file, count)
    return rows[count:]
