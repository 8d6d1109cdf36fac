"""The records of a CSV or JSON Lines file, each with the number of its first line."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from isogloss.core.errors import line_error
from isogloss.text.files import MAX_LINE_CHARACTERS, InputFile

NumberedRow = tuple[int, list[str]]

_HEAD_LINES = 200
_DELIMITERS = "\t;,"
_QUOTED = re.compile(r'"[^"]*"')


def csv_rows(file: InputFile) -> Iterator[NumberedRow]:
    """Cells between commas, semicolons or tabs. Excel's `sep=;` line counts as an empty row."""
    lines = file.lines()
    head = list(islice(lines, _HEAD_LINES))
    if head and (hint := re.fullmatch(f'"?sep=([{_DELIMITERS}|])"?', head[0])):
        delimiter, head[0] = hint[1], ""
    else:
        delimiter = _likeliest_delimiter(head)
    return quoted_rows(file, chain(head, lines), delimiter)


def quoted_rows(
    file: InputFile, lines: Iterable[str], delimiter: str, first_line: int = 1
) -> Iterator[NumberedRow]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    ended = (line.replace("\r", " ") + "\n" for line in lines)
    rows = csv.reader(ended, delimiter=delimiter, strict=True, skipinitialspace=True)
    line = first_line
    try:
        for cells in rows:
            yield line, cells
            line = first_line + rows.line_num
    except csv.Error as error:
        raise line_error(file, line, f"badly quoted CSV: {error}") from None


def _likeliest_delimiter(head: list[str]) -> str:
    """The one that most rows have equally often. Commas within sentences come and go."""
    unquoted = _QUOTED.sub("", "\n".join(head)).split("\n")

    def regular_rows(mark: str) -> int:
        counts = Counter(line.count(mark) for line in unquoted if mark in line)
        return max(counts.values(), default=0)

    best = max(_DELIMITERS, key=regular_rows)
    return best if regular_rows(best) else ","


def json_records(file: InputFile, lines: Iterable[str] | None = None) -> Iterator[tuple[int, Any]]:
    """A blank line gives None."""
    for number, line in enumerate(file.lines() if lines is None else lines, 1):
        try:
            yield number, json.loads(line, strict=False) if line.strip() else None
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large or too deeply nested")
            raise line_error(file, number, f"not one JSON object ({cause})") from None
