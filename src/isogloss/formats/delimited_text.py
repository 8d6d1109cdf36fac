"""Tables as text, such as CSV and TSV: finding the delimiter, and reading, writing and changing."""

import codecs
import csv
import enum
import io
import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise, tee
from typing import NamedTuple, TextIO

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import Sightings, log
from isogloss.formats.files import MAX_LINE_CHARACTERS, InputFile
from isogloss.formats.output import Output, writing
from isogloss.formats.table_values import (
    Number,
    NumberedRow,
    TableEdit,
    TableValue,
    as_text_cell,
    from_text_cell,
    starts_as_formula,
)
from isogloss.text.pipeline import split_at_spaces

_LINES_SAMPLED = 200
_BYTE_ORDER_MARK = "\ufeff"
_EXCEL_HINT = re.compile(r'"?sep=([\t;,|])"?')
_QUOTED = re.compile(r'"[^"]*"')
# A spreadsheet quotes a cell that has several lines. With a tab in it, the quote was text.
_TSV_CELL = r'(?:"(?:[^"\t]|"")*+"(?=[\t\n])|[^\t\n]*)'
_TSV_ROW = re.compile(rf"({_TSV_CELL}(?:\t{_TSV_CELL})*)\n")
_BREAKS_A_ROW = re.compile("[\t\n\r]")
_MISREAD_IN_TSV = re.compile(r'"|\s*[=+\-@＝＋－＠]\s*\S')
_SIGNED_NUMBER = re.compile(r"\s*[+-][\d.,]*\s*")
# MUSE has pairs such as `#the #die`, and a glossary may have the term `# of items`.
_COMMENT_AMONG_WORDS = re.compile(r"\s*#(?!\w+\s#\w+$)")
_COMMENT_AMONG_TERMS = re.compile(r"#+\s[^\t]*\t*$")


class TableKind(enum.Enum):
    """What a table holds, which decides how much of a text file is syntax."""

    SENTENCES = enum.auto()
    """Outside CSV, tabs or `|||` part the cells and a quote is text."""
    TERMS = enum.auto()
    """Besides, any cell may stand in quotes, and a line may be a comment."""
    WORDS = enum.auto()
    """Besides, semicolons, commas or spaces may part the cells, whatever the file's name."""


class _Dialect(NamedTuple):
    delimiter: str | None
    """None for spaces."""
    is_csv: bool
    kind: TableKind
    is_spaced: bool = False
    """Whether it was typed with spaces after its commas, or with several tabs to line it up."""


def text_rows(
    file: InputFile, lines: Iterable[str], kind: TableKind, langs: tuple[str, ...] = ()
) -> Iterator[NumberedRow]:
    """Split a file's lines into rows. A comment and Excel's line `sep=;` give empty rows."""
    lines = iter(lines)
    head = list(islice(lines, _LINES_SAMPLED))
    dialect, suspects = _dialect_of(file, head, kind), Sightings()
    rows = _split_rows(file, chain(head, lines), dialect, suspects)
    if file.ending != ".csv" and not dialect.is_csv:
        yield from rows
        return
    for number, cells in rows:
        has_apostrophe = "'" in "".join(cells)
        yield number, [from_text_cell(cell, langs) for cell in cells] if has_apostrophe else cells
    if suspects:
        log.warning(
            "%s: quoted cells whose lines look like rows: %s; if a quote there is text, write it "
            "twice within quotes, or save the file as .tsv",
            *(file, suspects),
        )


def _dialect_of(file: InputFile, head: list[str], kind: TableKind) -> _Dialect:
    is_csv = file.ending == ".csv"
    if head and (is_csv or kind == TableKind.WORDS) and (hint := _EXCEL_HINT.fullmatch(head[0])):
        return _Dialect(hint[1], True, kind, is_spaced=True)
    lines = [line for line in head if line.strip() and not _is_comment(line, kind, is_csv)]
    bare = _QUOTED.sub('"', "\n".join(lines)).split("\n")
    if kind == TableKind.WORDS:
        # A comma or semicolon in only a few lines belongs to the words.
        mark = _steadiest(lines, ("\t", "|||"), 0.5) or _steadiest(bare, ";,", 0.5)
        if not (is_csv and mark in (";", ",")):
            widths = {line.count("\t") for line in lines}
            is_saved = len(widths) == 1 and all(lines[0].split("\t"))
            return _Dialect(mark, False, kind, is_spaced=not is_saved)
    elif is_csv:
        mark = _steadiest(bare, "\t;,") or ","
    else:
        return _Dialect(_steadiest(lines, ("\t", "|||")) or "\t", False, kind)
    spaced = [line for line in bare if f"{mark} " in line]
    is_spaced = 2 * len(spaced) > len(bare) or any(f'{mark} "' in line for line in spaced)
    return _Dialect(mark, True, kind, is_spaced)


def _steadiest(lines: Sequence[str], marks: Sequence[str], share: float = 0) -> str | None:
    """Find the mark that most lines have equally often, since commas within text come and go.

    It must be in more than `share` of the lines. The first of `marks` wins a tie.
    """
    counts = {mark: Counter(line.count(mark) for line in lines if mark in line) for mark in marks}
    usable = (mark for mark in marks if counts[mark].total() > share * len(lines))
    return max(usable, key=lambda mark: max(counts[mark].values()), default=None)


def _is_comment(line: str, kind: TableKind, is_csv: bool) -> bool:
    if kind == TableKind.WORDS:
        return bool(_COMMENT_AMONG_WORDS.match(line))
    has_cells = is_csv and re.search(r"[;,][^\s;,]", line)
    return kind == TableKind.TERMS and not has_cells and bool(_COMMENT_AMONG_TERMS.match(line))


def _split_rows(
    file: InputFile, lines: Iterable[str], dialect: _Dialect, suspects: Sightings
) -> Iterator[NumberedRow]:
    """Split lines into rows. Note in `suspects` where a stray quote may have joined several."""
    delimiter, is_csv, kind, _ = dialect
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    if is_csv:
        return _csv_rows(file, lines, dialect, suspects)
    if kind == TableKind.SENTENCES:
        return enumerate((line.split(delimiter) for line in lines), 1)
    if kind == TableKind.TERMS:
        return _term_rows(lines, delimiter)
    return enumerate((_split_words(line, dialect) for line in lines), 1)


def _term_rows(lines: Iterable[str], delimiter: str | None) -> Iterator[NumberedRow]:
    number = 1
    for row in _TSV_ROW.findall("".join(f"{line}\n" for line in lines)):
        cells = [] if _COMMENT_AMONG_TERMS.match(row) else row.split(delimiter)
        yield number, [unquoted(cell.strip()) for cell in cells]
        number += 1 + row.count("\n")


def _split_words(line: str, dialect: _Dialect) -> list[str]:
    delimiter = dialect.delimiter
    if _COMMENT_AMONG_WORDS.match(line):
        return []
    if "\t" in line.strip() or delimiter == "\t":
        cells = map(str.strip, line.split("\t"))
        return [unquoted(cell) for cell in cells if cell or not dialect.is_spaced]
    if delimiter == "|||":
        return line.split(delimiter)
    if delimiter:
        lines = [line.replace("\r", " ")]
        return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    # A no-break or ideographic space separates only where no plain one does.
    return split_at_spaces(line) if " " in line.strip() else line.split()


def quoted(cell: str) -> str:
    return '"{}"'.format(cell.replace('"', '""'))


def unquoted(cell: str) -> str:
    """Remove the quotes that a spreadsheet puts round a cell of TSV."""
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _csv_rows(
    file: InputFile, lines: Iterable[str], dialect: _Dialect, suspects: Sightings
) -> Iterator[NumberedRow]:
    delimiter, has_comments, number = (
        dialect.delimiter or ",",
        dialect.kind != TableKind.SENTENCES,
        1,
    )
    row_lines: list[str] = []

    def feed() -> Iterator[str]:
        for line in lines:
            is_aside = (number == 1 and _EXCEL_HINT.fullmatch(line)) or (
                has_comments and not row_lines and _is_comment(line, dialect.kind, True)
            )
            row_lines.append(line)
            yield "\n" if is_aside else line.replace("\r", " ") + "\n"

    # In prose, a space follows a comma.
    between_cells = re.compile(rf"{re.escape(delimiter)}(?=\S)")
    rows = csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=dialect.is_spaced)
    try:
        for cells in rows:
            if len(row_lines) > 1 and all(
                len(between_cells.findall(line)) >= max(len(cells) - 1, 1) for line in row_lines
            ):
                suspects.add(f"line {number}")
            yield number, cells
            number += len(row_lines)
            row_lines.clear()
    except csv.Error as error:
        raise line_error(file, number, f"badly quoted CSV: {error}") from None


def write_csv(file: TextIO, rows: Iterable[Sequence[TableValue]], langs: tuple[str, ...]) -> None:
    """Write CSV for a spreadsheet, in which every word stays text."""
    # Without the mark, Excel reads the system's legacy encoding.
    file.write(_BYTE_ORDER_MARK)
    plain, quoting = csv.writer(file), csv.writer(file, quoting=csv.QUOTE_ALL)
    for row in rows:
        cells = [as_text_cell(cell, langs) if isinstance(cell, str) else str(cell) for cell in row]
        # Outside quotes, readers may skip a cell's first spaces.
        (quoting if any(cell.startswith(" ") for cell in cells) else plain).writerow(cells)


def write_tsv(file: TextIO, rows: Iterable[Sequence[TableValue]], output: Output) -> None:
    """Write TSV for programs. Warn if `output` is a path, which a spreadsheet may well open."""
    misread, is_path = Sightings(), isinstance(output, str | os.PathLike)
    for line, row in enumerate(rows, 1):
        text = "\t".join(map(str, row))
        if text.count("\t") >= len(row) or "\n" in text or "\r" in text:
            text = "\t".join(_BREAKS_A_ROW.sub(" ", str(cell)) for cell in row)
        file.write(text + "\n")
        for cell in row if is_path else ():
            if isinstance(cell, str) and _MISREAD_IN_TSV.match(cell):
                misread.add(f"line {line}")
    if misread:
        log.warning(
            "%s: cells that a spreadsheet would run or misread: %s; for one, name the file .csv",
            *(output, misread),
        )


def edit_text(
    file: InputFile, edit: TableEdit, output: Output, kind: TableKind, langs: tuple[str, ...]
) -> None:
    """Copy a table with changes. The cells that are not set stay as they were written."""
    encoding = _exact_encoding(file)
    head = list(islice(_raw_lines(file, encoding), _LINES_SAMPLED))
    editor = _RowEditor(_dialect_of(file, list(map(_bare, head)), kind), head, langs)
    changes: defaultdict[int, dict[int, TableValue]] = defaultdict(dict)
    for (number, column), value in edit.cells.items():
        changes[number][column] = value
    if edit.new_column:
        rows = _split_rows(file, file.lines(), editor.dialect, Sightings())
        widths = (len(cells) for _, cells in rows)
        free = max(chain(widths, map(len, edit.new_rows), (at + 1 for _, at in edit.cells)))
        for number, value in edit.new_column.items():
            changes[number][free] = value
    try:
        with writing(output, encoding, "strict") as stream:
            if head and head[0].startswith(_BYTE_ORDER_MARK):
                stream.write(_BYTE_ORDER_MARK)
            last = "\n"
            for number, text in _raw_rows(file, encoding, editor.dialect):
                if number not in edit.deleted:
                    stream.write(last := editor.changed(text, changes.get(number, {})))
            if edit.new_rows and last and not last.endswith("\n"):
                stream.write(editor.newline)
            stream.writelines(map(editor.new_row, edit.new_rows))
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise IsoglossError(
            f"cannot write {character!r} in the encoding of {file}, {encoding}; save it as UTF-8"
        ) from None


def _exact_encoding(file: InputFile) -> str:
    """Name the codec that leaves a byte-order mark in the text, so that it is written back."""
    name = codecs.lookup(file.encoding).name.removesuffix("-sig")
    if name not in ("utf-16", "utf-32"):
        return name
    with file.binary() as stream:
        is_big_endian = stream.peek(4).startswith(_BYTE_ORDER_MARK.encode(f"{name}-be"))
    return f"{name}-be" if is_big_endian else f"{name}-le"


def _raw_lines(file: InputFile, encoding: str) -> Iterator[str]:
    with file.binary() as stream:
        yield from io.TextIOWrapper(stream, encoding, newline="\n")


def _bare(line: str) -> str:
    return line.removesuffix("\n").removesuffix("\r").removeprefix(_BYTE_ORDER_MARK)


def _raw_rows(file: InputFile, encoding: str, dialect: _Dialect) -> Iterator[tuple[int, str]]:
    """Yield each row's number and its text as it was written, with its line end."""
    raw, copies = tee(line.removeprefix(_BYTE_ORDER_MARK) for line in _raw_lines(file, encoding))
    starts = (number for number, _ in _split_rows(file, map(_bare, copies), dialect, Sightings()))
    for start, end in pairwise(chain(starts, [sys.maxsize])):
        yield start, "".join(islice(raw, end - start))


class _RowEditor:
    """Writes cells in the manner of a file's first lines."""

    def __init__(self, dialect: _Dialect, head: list[str], langs: tuple[str, ...]) -> None:
        self.dialect, self._langs = dialect, langs
        self.newline = "\r\n" if head and head[0].endswith("\r\n") else "\n"
        self._delimiter = dialect.delimiter or "\t"
        mark, spaces = re.escape(self._delimiter), " *" if dialect.is_spaced else ""
        self._raw_cell = re.compile(rf'{mark}({spaces}"(?:[^"]|"")*+"|[^{mark}]*)')
        rows = [cells for line in head if len(cells := self._raw_cells(_bare(line))) > 1]
        self._quotes_all = dialect.is_csv and bool(rows) and all(c[:1] == '"' for c in rows[0])
        self._has_decimal_comma = self._delimiter != "," and any(
            re.fullmatch(r"\d,\d+", cell) for cells in rows for cell in cells
        )

    def _raw_cells(self, text: str) -> list[str]:
        if self.dialect.is_csv:
            return self._raw_cell.findall(self._delimiter + text)
        return text.split(self._delimiter)

    def changed(self, text: str, values: Mapping[int, TableValue]) -> str:
        """Return a row's text with new values in some columns."""
        # People open a table of terms in a spreadsheet, which saves text without its apostrophe.
        is_guarded = self.dialect.is_csv and self.dialect.kind == TableKind.TERMS
        if not (values or is_guarded):
            return text
        body = _bare(text)
        cells = self._raw_cells(body)
        for column, cell in enumerate(cells if is_guarded else ()):
            content = unquoted(cell.lstrip(" "))
            if starts_as_formula(content) and not _SIGNED_NUMBER.fullmatch(content):
                cells[column] = self._cell(content)
        cells += [""] * (max(values, default=0) + 1 - len(cells))
        for column, value in values.items():
            cells[column] = self._cell(value)
        return self._delimiter.join(cells) + text[len(body) :]

    def new_row(self, values: Sequence[TableValue]) -> str:
        return self._delimiter.join(map(self._cell, values)) + self.newline

    def _cell(self, value: TableValue) -> str:
        text = str(value)
        if isinstance(value, Number) and self._has_decimal_comma:
            text = text.replace(".", ",")
        if self.dialect.is_csv:
            text = as_text_cell(text, self._langs) if isinstance(value, str) else text
            has_syntax = text.startswith((" ", "#")) or set(text) & {self._delimiter, *'"\r\n'}
            needs_quotes = self._quotes_all or bool(has_syntax)
        else:
            text = _BREAKS_A_ROW.sub(" ", text).replace(self._delimiter, " ")
            needs_quotes = self.dialect.kind == TableKind.TERMS and unquoted(text) != text
        return quoted(text) if needs_quotes else text
