"""Copies of a corpus's files with only some of their units, and otherwise as they were written."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, islice, pairwise

from isogloss.core.errors import import_extra
from isogloss.core.settings import StrPath
from isogloss.corpus import verses
from isogloss.corpus.delimited import sheets_of_pairs
from isogloss.corpus.memories.po_syntax import po_entries
from isogloss.corpus.memories.xml_pieces import Piece, xml_encoding, xml_pieces
from isogloss.corpus.sources import is_memory
from isogloss.formats.documents.whole_files import zipped
from isogloss.formats.files import InputFile
from isogloss.formats.output import Output, writing
from isogloss.formats.tables import csv_rows
from isogloss.store.atomic import replacing

Wanted = Callable[[int], bool]
"""Of a unit's number in a memory, or else of a row's, from 1."""

_MARK = "\ufeff"


def copy_units(file: InputFile, wanted: Wanted, output: Output, langs: tuple[str, str]) -> None:
    if file.ending == ".xlsx":
        assert not isinstance(output, io.TextIOBase)
        _copy_rows(file, wanted, output, langs)  # type: ignore[arg-type]
    elif file.ending == ".po":
        _write(_entries(file), wanted, output, file.encoding)
    elif is_memory(file):
        _write(xml_pieces(file), wanted, output, xml_encoding(file))
    elif file.ending == ".csv":
        ends = (line - 1 for line, _ in islice(csv_rows(file), 1, None))
        _write(_runs(file, zip(chain(ends, [None]), count(1))), wanted, output, file.encoding)
    else:
        _write(_lines(file, count(1)), wanted, output, file.encoding)


def copy_side(
    file: InputFile, first: InputFile, wanted: Wanted, output: StrPath, *, has_strays: bool
) -> None:
    """Of two files, whose rows are those of the `first`. A stray has an id which that one lacks."""
    if file is first or not verses.has_ids(islice(first.lines(), verses.HEAD_LINES)):
        _write(_lines(file, count(1)), wanted, output, file.encoding)
        return
    rows = {verses.id_of(line): row for row, line in enumerate(first.lines(), 1)}
    units = (rows.get(verses.id_of(line), -1) for line in file.lines())
    _write(
        _lines(file, units),
        lambda row: wanted(row) if row > 0 else has_strays,
        output,
        file.encoding,
    )


def _raw_lines(file: InputFile) -> Iterator[str]:
    with file.binary() as stream:
        yield from io.TextIOWrapper(stream, file.encoding, "surrogateescape", newline="\n")


def _lines(file: InputFile, units: Iterable[int]) -> Iterator[Piece]:
    return (Piece(line, unit) for line, unit in zip(_raw_lines(file), units, strict=False))


def _runs(file: InputFile, ends: Iterable[tuple[int | None, int]]) -> Iterator[Piece]:
    """From the last line of each piece and its unit. None stands for the end of the file."""
    lines = _raw_lines(file)
    for (start, _), (end, unit) in pairwise(chain([(0, 0)], ends)):
        yield Piece("".join(islice(lines, None if end is None else end - (start or 0))), unit)


def _entries(file: InputFile) -> Iterator[Piece]:
    """An entry takes the comments before it along."""
    ends = (
        (own.last_line, own.line if own.strings["msgid"] or "msgctxt" in own.strings else 0)
        for own in po_entries(file)
    )
    return _runs(file, chain(ends, [(None, 0)]))


def _write(pieces: Iterator[Piece], wanted: Wanted, output: Output, encoding: str) -> None:
    has_units = False
    with writing(output, encoding, "surrogateescape") as file:
        for number, (text, unit, filler) in enumerate(pieces):
            if not number and text.startswith(_MARK):
                file.write(_MARK)
                text = text[1:]
            if filler:
                text, has_units = filler * (not has_units) + text, False
            if not unit or wanted(unit):
                file.write(text)
                has_units |= unit != 0


def _copy_rows(file: InputFile, wanted: Wanted, output: StrPath, langs: tuple[str, str]) -> None:
    openpyxl = import_extra("openpyxl", "documents")
    with zipped(file) as (stream, _):
        book = openpyxl.load_workbook(stream, rich_text=True)
    numbers = count(1)
    for name, rows in sheets_of_pairs(file, langs)[0].items():
        sheet, kept = book[name], [line for line, _ in rows if wanted(next(numbers))]
        last = openpyxl.utils.get_column_letter(sheet.max_column)
        for new, old in enumerate(kept, 1):
            sheet.move_range(f"A{old}:{last}{old}", rows=new - old, translate=True)
        sheet.delete_rows(len(kept) + 1, len(rows))
    with replacing(output) as draft:
        book.save(draft)
