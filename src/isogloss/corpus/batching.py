"""Cuts a source's rows into batches for tokenising. On a cluster, a worker reads them if it can."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from isogloss.cluster.executor import DaskExecutor
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.corpus.pairs import ParallelSource, Row, Skipped
from isogloss.run import Run

SHARD_CHARACTERS, _MOST_CHARACTERS = 500_000, 8_000_000
# Larger batches repeat fewer words, so they grow with the text.
_BATCHES_SO_FAR = 256


class Batch(NamedTuple):
    rows: list[Row]
    position: int
    """The bytes of the source's files that have been read."""


def read_batches(source: ParallelSource, run: Run) -> Iterator[Batch]:
    """Batches, or stand-ins for them. The cuts are the same wherever they are read."""
    executor = run.executor
    if not (isinstance(executor, DaskExecutor) and source.reopen):
        return _batches(source)
    if not executor.holds_everywhere(_is_the_same, source.reopen, _stamps(source)):
        log.info("%s is out of the workers' reach, so it is sent to them", source)
        return _batches(source)
    return executor.stream(partial(_reopened_batches, source.reopen))


def _batches(source: ParallelSource) -> Iterator[Batch]:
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
            end = read + min(max(read // _BATCHES_SO_FAR, SHARD_CHARACTERS), _MOST_CHARACTERS)
    if rows:
        yield batch()


def _reopened_batches(reopen: Callable[[], ParallelSource]) -> Iterator[Batch]:
    return _batches(reopen())


def _stamps(source: ParallelSource) -> list[Any]:
    return [file.stamp for file in source.files]


def _is_the_same(reopen: Callable[[], ParallelSource], stamps: list[Any]) -> bool:
    """A worker may lack the files, or have others by those names."""
    try:
        return _stamps(reopen()) == stamps
    except (IsoglossError, IndexError):
        return False
