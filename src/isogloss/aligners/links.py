"""The word links of a bitext, in flat arrays."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints, owners_of, starts_of
from isogloss.core.mapped import ArrayFile, NewWriter

Link = tuple[int, int]


class Links(NamedTuple):
    """Pair n's links are `starts[n]:starts[n + 1]`, ordered by `first` and then by `second`.

    Positions count a sentence's tokens from 0.
    """

    starts: Ints
    first: Ints
    second: Ints
    probabilities: Floats

    @property
    def pair_count(self) -> int:
        return len(self.starts) - 1

    def of_pair(self, pair: int) -> list[Link]:
        span = slice(self.starts[pair], self.starts[pair + 1])
        return list(zip(self.first[span].tolist(), self.second[span].tolist(), strict=True))

    def part(self, span: slice) -> "Links":
        starts = self.starts[span.start : span.stop + 1]
        held = slice(starts[0], starts[-1])
        return Links(
            starts - starts[0], self.first[held], self.second[held], self.probabilities[held]
        )

    def kept(self, are_kept: Bools) -> "Links":
        columns = self.first[are_kept], self.second[are_kept], self.probabilities[are_kept]
        return Links(starts_of(are_kept)[self.starts], *columns)

    def swapped(self) -> "Links":
        """Give the same links with the two languages exchanged."""
        pairs = owners_of(self.starts)
        return sorted_links(self.pair_count, pairs, self.second, self.first, self.probabilities)


def sorted_links(
    pair_count: int, pairs: Ints, first: Ints, second: Ints, probabilities: Floats
) -> Links:
    """Make links from parallel arrays in any order."""
    shape = pair_count, first.max(initial=0) + 1, second.max(initial=0) + 1
    order = np.argsort(np.ravel_multi_index((pairs, first, second), shape), kind="stable")
    return Links(
        starts_of(np.bincount(pairs, minlength=pair_count)),
        first[order].astype(np.int32),
        second[order].astype(np.int32),
        probabilities[order].astype(np.float32),
    )


def listed_links(pairs: Sequence[Iterable[Link]]) -> Links:
    """Make links from each pair's (first, second) positions; a repeated link counts once."""
    distinct = [sorted(set(links)) for links in pairs]
    ends = np.array([link for links in distinct for link in links], np.int32).reshape(-1, 2)
    starts = starts_of([len(links) for links in distinct])
    return Links(starts, ends[:, 0].copy(), ends[:, 1].copy(), np.ones(len(ends), np.float32))


def picked_links(starts: Ints, picks: Ints, probabilities: Floats, *, by_second: bool) -> Links:
    """Make links from each target token's source position, which is -1 for none."""
    linked = np.flatnonzero(picks >= 0)
    pairs = owners_of(starts)[linked]
    target, source = linked - starts[pairs], picks[linked]
    first, second = (source, target) if by_second else (target, source)
    return sorted_links(len(starts) - 1, pairs, first, second, probabilities[linked])


class LinkFile:
    """Collects links. Their starts go to disk, and the rest to a `new_writer`."""

    def __init__(self, folder: Path, new_writer: NewWriter = ArrayFile) -> None:
        self._starts = ArrayFile(folder, np.int64)
        self._columns = [new_writer(folder, dtype) for dtype in (np.int32, np.int32, np.float32)]
        self._starts.append([0])

    def append(self, shard: Links) -> None:
        self._starts.append(shard.starts[1:] + self._columns[0].size)
        for column, values in zip(self._columns, shard[1:], strict=True):
            column.append(values)

    def mapped(self) -> Links:
        return Links(self._starts.mapped(), *(column.mapped() for column in self._columns))


def stored_links(shards: Iterable[Links], folder: Path) -> Links:
    """Write the shards' links end to end, and map them from disk."""
    file = LinkFile(folder)
    for shard in shards:
        file.append(shard)
    return file.mapped()
