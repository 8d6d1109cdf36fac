"""CSV and TSV files whose columns are found by the names in a header row."""

import csv
import logging
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from isogloss.core.errors import IsoglossError, line_error
from isogloss.text.files import InputFile
from isogloss.text.tables import quoted_rows

log = logging.getLogger(__name__)

_HEAD_LINES, _HEADER_CHARACTERS = 20, 100_000


def _names(cells: Sequence[str]) -> list[str]:
    return [cell.strip().strip('"').lower() for cell in cells]


def _header(
    head: list[str], delimiters: str, wanted: Sequence[Sequence[str]], file: InputFile
) -> tuple[int, str, list[int], int]:
    """The header's row and delimiter, the wanted columns, and the number of columns."""
    for row, line in enumerate(head):
        opening = line[:_HEADER_CHARACTERS].replace("\r", "")
        for delimiter in sorted(delimiters, key=line.count, reverse=True):
            cells = _names(next(csv.reader([opening], delimiter=delimiter), []))
            found = [[name for name in _names(names) if name in cells] for names in wanted]
            if all(found):
                return row, delimiter, [cells.index(names[0]) for names in found], len(cells)
    columns = " and ".join(" or ".join(map(repr, names)) for names in wanted)
    flags = " and ".join(["--text-column", "--label-column"][: len(wanted)])
    raise IsoglossError(f"{file}: no header row has the columns {columns}; name yours with {flags}")


def read_columns(
    file: InputFile, wanted: Sequence[Sequence[str]]
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and cells. A column may have several names. In TSV a quote is text."""
    is_tsv, lines = file.ending == ".tsv", file.lines()
    head = list(islice(lines, _HEAD_LINES))
    top, delimiter, columns, width = _header(head, "\t" if is_tsv else ",;\t", wanted, file)
    body, skipped = chain(head[top + 1 :], lines), top
    unquoted = enumerate((line.split("\t") for line in body), top + 2)
    for line, cells in unquoted if is_tsv else quoted_rows(file, body, delimiter, top + 2):
        if not "".join(cells).strip():
            skipped += 1
        elif len(cells) <= max(columns) or "".join(cells[width:]).strip():
            raise line_error(file, line, f"{len(cells)} columns, but the header has {width}")
        else:
            yield line, [cells[column].strip() for column in columns]
    if skipped:
        log.info("%s: blank or title rows skipped: %s", file, skipped)
