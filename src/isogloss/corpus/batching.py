"""Cuts the sources' rows into batches for tokenising, which workers read themselves if they can."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.core.executor import Executor
from isogloss.core.messages import listed, log
from isogloss.corpus.line_ranges import LineRange, can_split, split_lines
from isogloss.corpus.pairs import ParallelSource, Row, Skipped
from isogloss.formats.files import InputFile
from isogloss.formats.paths import absolute
from isogloss.run import Run

# Larger batches repeat fewer words, so a batch has the characters read so far / _GROWTH_DIVISOR,
# but at least SHARD_CHARACTERS and at most _MAX_CHARACTERS.
SHARD_CHARACTERS = 500_000
_MAX_CHARACTERS = 8_000_000
_GROWTH_DIVISOR = 256
# Within the same bounds. Smaller ranges would keep the coordinator as busy as a worker.
_RANGES_WANTED = 64


class RowBatch(NamedTuple):
    rows: list[Row]
    position: int
    """The bytes of the source's files that have been read."""

    def read(self) -> list[Row]:
        return self.rows


TextBatch = RowBatch | LineRange


def read_batches(
    sources: Sequence[ParallelSource], run: Run, *, for_processes: bool = False
) -> Iterator[tuple[int, TextBatch]]:
    """Yield the batches of all sources in order, each after the number of its source.

    With `for_processes`, they go to other processes of this machine.
    """
    executor = run.executor
    files = [file for source in sources if source.reopen for file in source.files]
    stamps = {absolute(file.path): file.stamp for file in files}
    is_shared = bool(files) and executor.workers_confirm(_has_files, stamps)
    reader = executor if is_shared else executor.local

    # Reading a range opens every source again, which for many small files would take long.
    hands_out_ranges = for_processes and len(sources) == 1
    # Only pruning depends on the cuts, so under a limit on memory they are the same everywhere.
    splits = is_shared or hands_out_ranges or run.memory
    ranges = [_split(source, reader) if splits else [] for source in sources]
    whole = (source for source, lines in zip(sources, ranges, strict=True) if not lines)
    by_workers = reader.expand(_cut_reopened, map(_opener, filter(attrgetter("reopen"), whole)))
    for number, source in enumerate(sources):
        batches: Iterable[TextBatch]
        if is_shared and source.reopen:
            batches = ranges[number] or next(by_workers)
        elif ranges[number] and hands_out_ranges:
            batches = ranges[number]
        elif ranges[number]:
            batches = (RowBatch(lines.read(), lines.position) for lines in ranges[number])
        else:
            batches = _cut_batches(source)
        yield from ((number, batch) for batch in batches)


def _split(source: ParallelSource, executor: Executor) -> list[LineRange]:
    if not can_split(source):
        return []
    size = _batch_size(sum(file.size or 0 for file in source.files) // _RANGES_WANTED)
    return split_lines(_opener(source), source.files, size, executor)


def _batch_size(wanted: int) -> int:
    return min(max(wanted, SHARD_CHARACTERS), _MAX_CHARACTERS)


def _cut_batches(source: ParallelSource) -> Iterator[RowBatch]:
    rows: list[Row] = []
    read, end = 0, SHARD_CHARACTERS

    def batch() -> RowBatch:
        return RowBatch(rows, sum(file.position() for file in source.files))

    for row in source.rows:
        rows.append(row)
        read += 1 if isinstance(row, Skipped) else 1 + len(row[0]) + len(row[1])
        if read >= end:
            yield batch()
            rows, end = [], read + _batch_size(read // _GROWTH_DIVISOR)
    if rows:
        yield batch()


def _cut_reopened(reopen: Callable[[], ParallelSource]) -> Iterator[RowBatch]:
    return _cut_batches(reopen())


def _opener(source: ParallelSource) -> Callable[[], ParallelSource]:
    assert source.reopen
    return partial(_reopen_unchanged, source.reopen, [file.stamp for file in source.files])


def _reopen_unchanged(reopen: Callable[[], ParallelSource], stamps: list[Any]) -> ParallelSource:
    source = reopen()
    if [file.stamp for file in source.files] != stamps:
        raise IsoglossError(f"{source} changed while it was being read")
    return source


def _has_files(stamps: dict[str, Any]) -> bool:
    """Tell whether this worker has the files. It may lack them, or have others by those names."""
    try:
        has_files = all(InputFile(path).stamp == stamp for path, stamp in stamps.items())
    except IsoglossError:
        has_files = False
    if not has_files:
        log.info("%s is out of the workers' reach, so it is sent to them", listed(stamps))
    return has_files
