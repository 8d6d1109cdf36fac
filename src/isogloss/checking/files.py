"""Writes the kept and the rejected units as copies of the corpus's files, losing nothing else."""

import io
import json
import os
import shutil
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np

from isogloss.core.arrays import Bools, Ints
from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.messages import option
from isogloss.corpus import verses
from isogloss.corpus.delimited import copy_rows
from isogloss.corpus.pairs import NOTE_PREFIX, ParallelSource
from isogloss.corpus.sources import JSON_LINES, format_of, is_memory
from isogloss.formats.files import InputFile, plain_name
from isogloss.formats.memories import Notes, Wanted, memory_format
from isogloss.formats.output import Output, checked_format, ending_of, writing
from isogloss.formats.paths import paths_in, split_label
from isogloss.formats.table_output import TABLES, Sheet, write_table
from isogloss.store.atomic import replacing_together, writable_file
from isogloss.store.guard import check_distinct
from isogloss.text.offsets import as_given

_BYTE_ORDER_MARK = "\ufeff"
_STRAY = 0
"""The row of a verse whose id the first file lacks."""


def readable_twice(corpus: Any, folder: Path) -> Any:
    """Return the corpus with each pipe replaced by a copy in `folder`."""

    def store(number: int, argument: str) -> str:
        label, path = split_label(argument)
        if Path(path).is_dir() or (file := InputFile(path)).size is not None:
            return argument
        copy = folder / str(number) / ("standard input" if path == "-" else plain_name(path))
        with file.binary() as stream, os_errors("write", copy):
            copy.parent.mkdir()
            with copy.open("wb") as target:
                shutil.copyfileobj(stream, target)
        return f"{label}={copy}" if label else str(copy)

    paths = paths_in(corpus)
    return list(map(store, count(), paths)) if paths else corpus


def _is_path(output: Output | None) -> bool:
    return isinstance(output, str | os.PathLike)


class Sorter:
    """Writes the two outputs of `clean`. Making one refuses the outputs that cannot be written."""

    def __init__(
        self,
        sources: Sequence[ParallelSource],
        kept: Output | None,
        rejected: Output | None,
        scores: Output | None,
    ) -> None:
        self._source, self._kept, self._rejected = sources[0], kept, rejected
        outputs = list(filter(None, (kept, rejected)))
        if outputs and len(sources) > 1:
            raise IsoglossError(
                f"clean writes one corpus at a time; for several, use {option('scores')}"
            )
        for output in outputs:
            self._check_format(output)
        files: list[Any] = [
            *(file for output in outputs for file in self._files_of(output)),
            scores,
        ]
        check_distinct(map(writable_file, filter(_is_path, files)))

    def _is_new_table(self, output: Output) -> bool:
        """Two files, or pairs from Python, have no one format to keep."""
        if len(self._source.files) == 2:
            return not _is_path(output) or ending_of(output) in TABLES
        return not self._source.files

    def _files_of(self, output: Output) -> list[Any]:
        if len(self._source.files) == 2 and not self._is_new_table(output):
            return [f"{output}.{lang}" for lang in self._source.langs]
        return [output]

    def _check_format(self, output: Output) -> None:
        if self._is_new_table(output):
            checked_format(output, TABLES)
        elif len(self._source.files) == 1:
            (file,) = self._source.files
            if _is_path(output):
                fits = format_of(f".{ending_of(output)}") == format_of(file.ending)
            else:
                fits, output = file.ending != ".xlsx", "to standard output"
            if not fits:
                raise IsoglossError(
                    f"cannot write {output}: clean keeps the format of {file}, so name a file "
                    f"that ends with {file.ending or '.tsv'}"
                )

    def write(
        self,
        units: Ints,
        are_kept: Bools,
        headers: Collection[int],
        sides: Callable[[int], tuple[str, str]],
        reasons: Callable[[int], Sequence[str]],
    ) -> None:
        """Write all the files or none.

        `units` and `are_kept` have an element for each row. The rows `headers` go into both files.
        """
        rejected_rows = defaultdict(list)
        for row in np.flatnonzero(~are_kept).tolist():
            rejected_rows[int(units[row])].append(row)
        in_both = {int(units[row]) for row in headers}

        def note(unit: int) -> str:
            causes = [cause for row in rejected_rows.get(unit, ()) for cause in reasons(row)]
            return NOTE_PREFIX + ", ".join(dict.fromkeys(causes)) if causes else ""

        def pairs(rows: Bools) -> Iterator[tuple[int, list[str]]]:
            for row in np.flatnonzero(rows).tolist():
                yield int(units[row]), list(map(as_given, sides(row)))

        with replacing_together():
            if self._kept:
                self._write(
                    self._kept,
                    lambda unit: unit in in_both or (unit not in rejected_rows and unit != _STRAY),
                    pairs(are_kept),
                )
            if self._rejected:
                self._write(
                    self._rejected,
                    lambda unit: unit in in_both or unit in rejected_rows or unit == _STRAY,
                    pairs(~are_kept),
                    note,
                )

    def _write(
        self,
        output: Output,
        wanted: Wanted,
        pairs: Iterable[tuple[int, list[str]]],
        notes: Notes | None = None,
    ) -> None:
        files, langs = self._source.files, self._source.langs
        if self._is_new_table(output):
            header = [*langs, "reason"] if notes else langs
            rows = [[*texts, notes(unit)] if notes else texts for unit, texts in pairs]
            write_table(Sheet(header, rows), "Pairs", langs, output, has_header=False)
        elif len(files) == 2:
            for file, path in zip(files, self._files_of(output), strict=True):
                _copy_lines(file, _rows_of_lines(file, files[0]), wanted, None, path)
        elif is_memory(files[0]):
            memory_format(files[0].ending).copy_units(files[0], wanted, output, notes)
        elif files[0].ending in JSON_LINES:
            _copy_lines(files[0], count(1), wanted, notes, output)
        else:
            copy_rows(files[0], wanted, output, langs, notes, columns=self._source.columns)


def _rows_of_lines(file: InputFile, first: InputFile) -> Iterator[int]:
    """Number the lines of one of two files by the rows of the `first`, which verses go by."""
    if file is first or not verses.has_ids(islice(first.lines(), verses.HEAD_LINES)):
        return count(1)
    rows = {verses.id_of(line): row for row, line in enumerate(first.lines(), 1)}
    return (rows.get(verses.id_of(line), _STRAY) for line in file.lines())


def _copy_lines(
    file: InputFile, rows: Iterator[int], wanted: Wanted, json_notes: Notes | None, output: Output
) -> None:
    with file.binary() as stream, writing(output, file.encoding, "surrogateescape") as copy:
        lines = io.TextIOWrapper(stream, file.encoding, "surrogateescape", newline="\n")
        for number, (line, row) in enumerate(zip(lines, rows, strict=False)):
            if number == 0 and line.startswith(_BYTE_ORDER_MARK):
                copy.write(_BYTE_ORDER_MARK)
                line = line[1:]
            if wanted(row):
                copy.write(_with_reason(line, json_notes(row)) if json_notes else line)


def _with_reason(record: str, note: str) -> str:
    """Add the note to a line of JSON as its last key, and leave the rest as it was written."""
    fields, brace, rest = record.rpartition("}")
    if not (note and brace):
        return record
    return f'{fields}, "isogloss": {json.dumps(note.removeprefix(NOTE_PREFIX))}}}{rest}'
