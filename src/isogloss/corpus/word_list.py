"""Bilingual word lists as they are published or typed: one pair a line."""

import csv
import logging
from collections.abc import Iterator

from isogloss.core.errors import IsoglossError, line_error
from isogloss.corpus.delimited import header_columns
from isogloss.text.files import InputFile
from isogloss.text.pipeline import split_at_spaces

log = logging.getLogger(__name__)

_SEPARATORS = "\t;,"
_TITLE_ROWS = 10


def read_word_list(file: InputFile, langs: tuple[str, str]) -> list[tuple[str, str]]:
    """The pairs in the order of `langs`, which is the file's unless a header says otherwise."""
    rows = list(_rows(file))
    columns, width = (0, 1), 2
    for place, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        if named := header_columns(cells, langs):
            log.info("%s: title or header rows skipped: %s", file, place + 1)
            columns, width, rows = named, len(cells), rows[place + 1 :]
            break
    pairs = []
    for number, cells in rows:
        if not max(columns) < len(cells) <= width or not all(cells[at] for at in columns):
            raise line_error(file, number, "expected a word and its translation")
        pairs.append((cells[columns[0]], cells[columns[1]]))
    if not pairs:
        raise IsoglossError(f"{file} holds no word pairs")
    return pairs


def _rows(file: InputFile) -> Iterator[tuple[int, list[str]]]:
    lines = [
        (number, line)
        for number, line in enumerate(file.lines(), 1)
        if line.strip(_SEPARATORS + " ") and not _is_comment(line)
    ]
    # A comma or semicolon in only a few lines belongs to the words.
    separator = next(
        (mark for mark in ";," if 2 * sum(mark in line for _, line in lines) > len(lines)), None
    )
    for number, line in lines:
        if "\t" in line.strip():
            cells = [cell for cell in line.split("\t") if cell.strip()]
        elif separator:
            try:
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            except csv.Error as error:
                raise line_error(file, number, str(error)) from None
        else:
            cells = split_at_spaces(line)
        while cells and not cells[-1].strip():
            cells.pop()
        yield number, [cell.strip() for cell in cells]


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")
