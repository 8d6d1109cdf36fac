"""The rows of a table, each with the number of its first line."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import Sightings, log
from isogloss.formats.files import MAX_LINE_CHARACTERS, InputFile

NumberedRow = tuple[int, list[str]]

_HEAD_LINES, _TITLE_LINES = 200, 20
_DELIMITERS = "\t;,"
_QUOTED = re.compile(r'"[^"]*"')


def csv_rows(file: InputFile) -> Iterator[NumberedRow]:
    """Cells between commas, semicolons or tabs. Excel's `sep=;` line counts as an empty row."""
    lines = file.lines()
    head = list(islice(lines, _HEAD_LINES))
    if head and (hint := re.fullmatch(f'"?sep=([{_DELIMITERS}|])"?', head[0])):
        delimiter, head[0] = hint[1], ""
    else:
        delimiter = likeliest_delimiter(head, _DELIMITERS) or ","
    return _quoted_rows(file, chain(head, lines), delimiter)


def _quoted_rows(file: InputFile, lines: Iterable[str], delimiter: str) -> Iterator[NumberedRow]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    held: list[str] = []

    def ended() -> Iterator[str]:
        for text in lines:
            held.append(text)
            yield text.replace("\r", " ") + "\n"

    swallowed, rows = (
        Sightings(),
        csv.reader(ended(), delimiter=delimiter, strict=True, skipinitialspace=True),
    )
    line = 1
    try:
        for cells in rows:
            if len(held) > 1 and all(_is_like_a_row(own, delimiter, len(cells)) for own in held):
                swallowed.add(f"line {line}")
            held.clear()
            yield line, cells
            line = 1 + rows.line_num
    except csv.Error as error:
        raise line_error(file, line, f"badly quoted CSV: {error}") from None
    if swallowed:
        log.warning(
            "%s: quoted cells whose lines look like rows: %s; if a quote there is text, write it "
            "twice within quotes, or save the file as .tsv",
            *(file, swallowed),
        )


def _is_like_a_row(line: str, delimiter: str, width: int) -> bool:
    """In prose, a space follows a comma."""
    return len(re.findall(rf"{re.escape(delimiter)}(?=\S)", line)) >= max(width - 1, 1)


def likeliest_delimiter(
    lines: Sequence[str], marks: Sequence[str], *, quoted: bool = True, share: float = 0
) -> str | None:
    """The mark that most lines have equally often, since commas within sentences come and go.

    It must be in more than `share` of the lines. The first of `marks` wins a tie.
    """
    bare = _QUOTED.sub("", "\n".join(lines)).split("\n") if quoted else lines
    counts = {mark: Counter(line.count(mark) for line in bare if mark in line) for mark in marks}
    usable = (mark for mark in marks if counts[mark].total() > share * len(bare))
    return max(usable, key=lambda mark: max(counts[mark].values()), default=None)


def named_cells(
    file: InputFile, wanted: Mapping[str, Sequence[str]]
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line, and its cells in the columns that a header names. In TSV a quote is text.

    `wanted` holds each column's possible names, under the flag that gives it another.
    """
    tabbed = enumerate((line.split("\t") for line in file.lines()), 1)
    rows = tabbed if file.ending == ".tsv" else csv_rows(file)
    for top, header in islice(rows, _TITLE_LINES):
        names = [cell.strip().strip('"').lower() for cell in header]
        found = [[own.lower() for own in some if own.lower() in names] for some in wanted.values()]
        if all(found):
            columns, skipped = [names.index(some[0]) for some in found], top - 1
            break
    else:
        columns_wanted = " and ".join(" or ".join(map(repr, some)) for some in wanted.values())
        advice = f"name yours with {' and '.join(wanted)}"
        raise IsoglossError(f"{file}: no header row has the columns {columns_wanted}; {advice}")
    for line, cells in rows:
        if not "".join(cells).strip():
            skipped += 1
        elif len(cells) <= max(columns) or "".join(cells[len(header) :]).strip():
            raise line_error(file, line, f"{len(cells)} columns, but the header has {len(header)}")
        else:
            yield line, [cells[column].strip() for column in columns]
    if skipped:
        log.info("%s: blank or title rows skipped: %s", file, skipped)
