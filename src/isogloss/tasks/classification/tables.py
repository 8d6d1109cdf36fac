"""CSV and TSV files whose columns are found by the names in a header row."""

import csv
import logging
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from isogloss.core.errors import IsoglossError, line_error
from isogloss.text.files import MAX_LINE_CHARACTERS, InputFile, plain_name

log = logging.getLogger(__name__)

_HEAD_LINES = 20


def _names(cells: Sequence[str]) -> list[str]:
    return [cell.strip().strip('"').lower() for cell in cells]


def _header(
    head: list[str], delimiters: str, wanted: Sequence[Sequence[str]], file: InputFile
) -> tuple[int, str, list[int], int]:
    """The header's row and delimiter, the wanted columns, and the number of columns."""
    for row, line in enumerate(head):
        for delimiter in sorted(delimiters, key=line.count, reverse=True):
            cells = _names(next(csv.reader([line.replace("\r", "")], delimiter=delimiter), []))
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
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    is_tsv, lines = plain_name(file.path).suffix.lower() == ".tsv", file.lines()
    head = list(islice(lines, _HEAD_LINES))
    top, delimiter, columns, width = _header(head, "\t" if is_tsv else ",;\t", wanted, file)
    body = (line.replace("\r", " ") + "\n" for line in chain(head[top + 1 :], lines))
    quoting: Any = csv.QUOTE_NONE if is_tsv else csv.QUOTE_MINIMAL
    rows = csv.reader(
        body, delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=not is_tsv
    )
    line, skipped = top + 2, top
    try:
        for cells in rows:
            if not "".join(cells).strip():
                skipped += 1
            elif len(cells) <= max(columns) or "".join(cells[width:]).strip():
                raise line_error(file, line, f"{len(cells)} columns, but the header has {width}")
            else:
                yield line, [cells[column].strip() for column in columns]
            line = top + 2 + rows.line_num
    except csv.Error as error:
        raise line_error(file, line, f"badly quoted CSV: {error}") from error
    if skipped:
        log.info("%s: blank or title rows skipped: %s", file, skipped)
