"""Splits plain files into ranges of lines that can be read apart, with the usual readers.

A first pass counts the lines in each block of bytes, so that any line can be found by its number.
"""

import codecs
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.executor import Executor, batches
from isogloss.corpus import verses
from isogloss.corpus.pairs import ParallelSource, Row, Segment
from isogloss.corpus.sources import JSON_LINES, format_of
from isogloss.formats.files import InputFile
from isogloss.formats.paths import absolute, is_url

HEAD_LINES = 200
"""The readers tell a file's delimiter and columns from no more than so many of its first lines."""

_BLOCKS_IN_A_TASK = 32


class _LineStart(NamedTuple):
    """A line begins after the first `newlines` line ends of the block at `offset`."""

    offset: int
    newlines: int


class LineRange(NamedTuple):
    reopen: Callable[[], ParallelSource]
    start: int
    stop: int
    edges: list[list[_LineStart]]
    """For each file: the end of its head, and the start and end of the lines to read after that."""
    block_size: int
    position: int
    """About how many bytes of the source's files lie before the range's end."""

    def read(self) -> list[Row]:
        """Read the rows `start:stop`, as if only the files' heads came before them."""
        source, skipped = self.reopen(), min(self.start, HEAD_LINES)
        for file, edges in zip(source.files, self.edges, strict=True):
            head, start, stop = (self._find(file.path, edge) for edge in edges)
            file.excerpt = _read_bytes(file.path, 0, head) + _read_bytes(file.path, start, stop)
        try:
            return list(islice(source.rows, skipped, skipped + self.stop - self.start))
        except IsoglossError:
            # Only a reading from the start names the right line.
            return list(islice(self.reopen().rows, self.start, self.stop))

    def _find(self, path: str, line: _LineStart) -> int:
        if not line.newlines:
            return line.offset
        block = np.frombuffer(_read_bytes(path, line.offset, line.offset + self.block_size), "u1")
        ends = np.flatnonzero(block == ord("\n")) + 1
        # The last line may have no line end.
        return line.offset + int(np.append(ends, len(block))[line.newlines - 1])


def can_split(source: ParallelSource) -> bool:
    """Tell whether each row follows from one line of each file, whatever came before it."""
    if not source.reopen or source.drops_repeats or not all(map(_is_plain_text, source.files)):
        return False
    fresh = source.reopen()
    if len(fresh.files) > 1 and verses.has_ids(islice(fresh.files[0].lines(), verses.HEAD_LINES)):
        return False
    # A segment's id is the number of its line.
    return not any(isinstance(row, Segment) for row in islice(fresh.rows, HEAD_LINES))


def _is_plain_text(file: InputFile) -> bool:
    is_local = file.name == file.path and not is_url(file.path)
    if not (is_local and format_of(file.ending) in (".tsv", JSON_LINES[0])):
        return False
    with InputFile(file.path).binary() as stream:
        is_compressed = stream.read(64) != _read_bytes(file.path, 0, 64)
    try:
        return not is_compressed and codecs.lookup(file.encoding).name == "utf-8"
    except LookupError:
        return False


def split_lines(
    reopen: Callable[[], ParallelSource],
    files: Sequence[InputFile],
    block_size: int,
    executor: Executor,
) -> list[LineRange]:
    """Cut the files into ranges of at most about a block; into none if their lengths differ."""
    counts = [_count_lines(file, block_size, executor) for file in files]
    if len({before[-1] for before in counts}) > 1:
        return []

    def locate(before: list[int], line: int) -> _LineStart:
        line = min(line, before[-1])
        block = max(bisect_left(before, line) - 1, 0)
        return _LineStart(block * block_size, line - before[block])

    ranges = []
    for start, stop in pairwise(sorted({line for before in counts for line in before})):
        # A verse is skipped if the next line joins it, so one more line is read.
        lines = min(start, HEAD_LINES), start, max(stop + 1, HEAD_LINES)
        edges = [[locate(before, line) for line in lines] for before in counts]
        position = sum(end.offset for _, _, end in edges)
        ranges.append(LineRange(reopen, start, stop, edges, block_size, position))
    return ranges


def _count_lines(file: InputFile, block_size: int, executor: Executor) -> list[int]:
    """Count the lines that end before each block, and then all the lines."""
    path, size = absolute(file.path), file.size or 0
    groups = batches(range(0, size, block_size), _BLOCKS_IN_A_TASK)
    found = executor.map(_count_newlines, groups, path, block_size)
    before = [0, *accumulate(count for counts in found for count in counts)]
    if _read_bytes(path, size - 1, size) != b"\n":
        before[-1] += 1
    return before


def _count_newlines(offsets: list[int], path: str, block_size: int) -> list[int]:
    return [_read_bytes(path, offset, offset + block_size).count(b"\n") for offset in offsets]


def _read_bytes(path: str, start: int, stop: int) -> bytes:
    with os_errors("read", path), Path(path).open("rb") as file:
        file.seek(start)
        return file.read(stop - start)
