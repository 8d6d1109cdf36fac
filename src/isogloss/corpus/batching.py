"""Cuts a source's rows into batches for tokenising. On a cluster, a worker reads them if it can."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from isogloss.cluster.executor import DaskExecutor
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.corpus.pairs import ParallelSource, Row, Skipped
from isogloss.run import Run

# Larger batches repeat fewer words, so a batch has the characters read so far / _GROWTH_DIVISOR,
# but at least SHARD_CHARACTERS and at most _MAX_CHARACTERS.
SHARD_CHARACTERS = 500_000
_MAX_CHARACTERS = 8_000_000
_GROWTH_DIVISOR = 256


class Batch(NamedTuple):
    rows: list[Row]
    position: int
    """The bytes of the source's files that have been read."""


def read_batches(source: ParallelSource, run: Run) -> Iterator[Batch]:
    """Yield batches, or references to them on a worker. The cuts are the same either way."""
    executor = run.executor
    if not (isinstance(executor, DaskExecutor) and source.reopen):
        return _cut_batches(source)
    if not executor.holds_everywhere(_opens_same_files, source.reopen, _stamps(source)):
        log.info("%s is out of the workers' reach, so it is sent to them", source)
        return _cut_batches(source)
    return executor.stream(partial(_reopen_and_cut, source.reopen))


def _cut_batches(source: ParallelSource) -> Iterator[Batch]:
    rows: list[Row] = []
    read, end = 0, SHARD_CHARACTERS

    def batch() -> Batch:
        return Batch(rows, sum(file.position() for file in source.files))

    for row in source.rows:
        rows.append(row)
        read += 1 if isinstance(row, Skipped) else 1 + len(row[0]) + len(row[1])
        if read >= end:
            yield batch()
            rows = []
            end = read + min(max(read // _GROWTH_DIVISOR, SHARD_CHARACTERS), _MAX_CHARACTERS)
    if rows:
        yield batch()


def _reopen_and_cut(reopen: Callable[[], ParallelSource]) -> Iterator[Batch]:
    return _cut_batches(reopen())


def _stamps(source: ParallelSource) -> list[Any]:
    return [file.stamp for file in source.files]


def _opens_same_files(reopen: Callable[[], ParallelSource], stamps: list[Any]) -> bool:
    """Tell whether a worker has these very files, and not none or others by their names."""
    try:
        return _stamps(reopen()) == stamps
    except (IsoglossError, IndexError):
        return False
