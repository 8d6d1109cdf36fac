"""Two files of `id<TAB>text`, such as two Bibles, joined by id."""

import re
from collections.abc import Iterable, Iterator

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import log
from isogloss.corpus.pairs import BLANK, HEADER, Row, Skipped
from isogloss.formats.files import InputFile

HEAD_LINES = 100
RANGE = "<range>"
NO_PARTNER = Skipped("an id that the other file lacks")
_IN_A_RANGE = Skipped(f"verses joined by {RANGE}")

# Such as 40001001, b.GEN.1.1, 1 Samuel 3:4 or Song of Songs 2:1a.
_KEYED = re.compile(r"[^\t]{0,40}\d[a-z]?\"? *\t")
_SHARE_KEYED = 0.7


def has_ids(head: Iterable[str]) -> bool:
    lines = [line for line in head if line.strip() and not line.startswith("#")]
    return sum(bool(_KEYED.match(line)) for line in lines) > _SHARE_KEYED * len(lines)


def id_of(line: str) -> str:
    return " ".join(line.partition("\t")[0].strip('"').split())


def _read_verses(file: InputFile, lines: Iterable[str]) -> Iterator[tuple[str, str] | Skipped]:
    seen: set[str] = set()
    for number, line in enumerate(lines, 1):
        key, text = id_of(line), line.partition("\t")[2]
        if not line.strip():
            yield BLANK
        elif line.startswith("#") or not (seen or _KEYED.match(line)):
            yield HEADER
        elif not _KEYED.match(f"{line}\t"):
            raise line_error(
                file, number, "expected an id that ends in a number, a tab and the text"
            )
        elif "\t" in text.strip():
            raise line_error(file, number, "more columns than an id and its text")
        elif key in seen:
            raise line_error(file, number, f"the id {key!r} comes a second time")
        else:
            seen.add(key)
            yield key, text


def joined_by_id(
    first: InputFile, first_lines: Iterable[str], second: InputFile, second_lines: Iterable[str]
) -> Iterator[Row]:
    """Yield a row for each line of the first file. The second is held in memory."""
    others = dict(row for row in _read_verses(second, second_lines) if not isinstance(row, Skipped))
    size = len(others)
    for verse in _read_verses(first, first_lines):
        if isinstance(verse, Skipped):
            yield verse
        elif verse[0] in others:
            yield verse[1], others.pop(verse[0])
        else:
            yield NO_PARTNER
    if others and len(others) == size:
        raise IsoglossError(
            f"{first} has none of the ids of {second}, such as {next(iter(others))!r}"
        )
    if others:
        log.warning(
            "lines of %s skipped (an id that the other file lacks): %s", second, len(others)
        )


def without_ranges(rows: Iterable[Row]) -> Iterator[Row]:
    """Skip each verse that eBible's `<range>` makes part of the one above, and that one too."""
    previous: list[Row] = []
    for row in rows:
        if not isinstance(row, Skipped) and RANGE in (row[0].strip(), row[1].strip()):
            row = _IN_A_RANGE
            if previous and not isinstance(previous[0], Skipped):
                previous = [row]
        yield from previous
        previous = [row]
    yield from previous
