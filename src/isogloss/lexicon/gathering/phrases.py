"""Runs of up to four words in linked text, and the runs that their links lead to.

A run's key packs its word numbers into one integer, so only the 65,535 commonest words take part.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from isogloss.aligners.links import Links
from isogloss.core.arrays import Bools, Ints, owners_of
from isogloss.core.executor import Result
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.run import Run

MOST_WORDS = 4
BITS = 16
PACKABLE_WORDS = (1 << BITS) - 1


class LinkedShard(NamedTuple):
    pairs: Bitext
    links: Links
    offset: int
    """The number of its first pair in the whole text."""

    @property
    def sides(self) -> tuple[Sentences, Sentences]:
        return self.pairs.first, self.pairs.second

    def link_ends(self) -> tuple[Ints, Ints]:
        """The token at either end of each link."""
        first, second, owners = *self.sides, owners_of(self.links.starts)
        return first.starts[owners] + self.links.first, second.starts[owners] + self.links.second


@dataclass(frozen=True)
class LinkedShards:
    """Cut out one at a time, since a list of them would grow with the corpus."""

    bitext: Bitext
    links: Links
    spans: list[slice]

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, number: int) -> LinkedShard:
        span = self.spans[number]
        return LinkedShard(self.bitext.part(span), self.links.part(span), span.start)

    def map(self, function: Callable[..., Result], run: Run, *shared: Any) -> Iterator[Result]:
        """`function(shard, *shared)` for each shard."""
        held = run.executor.hand_out(self)
        return run.executor.map(_of_shard, range(len(self)), held, function, *shared)


def _of_shard(
    number: int, shards: LinkedShards, function: Callable[..., Result], *shared: Any
) -> Result:
    return function(shards[number], *shared)


class Runs(NamedTuple):
    starts: Ints
    sizes: Ints
    keys: Ints

    def only(self, kept: Bools | Ints) -> "Runs":
        return Runs(self.starts[kept], self.sizes[kept], self.keys[kept])


class Roles(NamedTuple):
    """Where each word may stand in a run. The last entry, False, serves all later words."""

    first: Bools
    inner: Bools
    last: Bools


def members_of(keys: Ints) -> Ints:
    """Each run's word numbers, padded with -1."""
    shifts = np.arange(MOST_WORDS, dtype=np.uint64) * np.uint64(BITS)
    return (keys[:, None] >> shifts & np.uint64(PACKABLE_WORDS)).astype(np.int32) - 1


def sizes_of(keys: Ints) -> Ints:
    return np.count_nonzero(members_of(keys) >= 0, axis=1)


def last_words(keys: Ints) -> Ints:
    return members_of(keys)[np.arange(len(keys)), sizes_of(keys) - 1]


def places_in(known: Ints, keys: Ints) -> Ints:
    """Where each key is in the sorted `known`, or -1."""
    if not len(known):
        return np.full(len(keys), -1)
    places = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    return np.where(known[places] == keys, places, -1)


def _covered(starts: Ints, sizes: Ints) -> Ints:
    """The tokens of each run as a column, with the last repeated to fill it."""
    return starts + np.minimum(np.arange(MOST_WORDS)[:, None], sizes - 1)


def _runs(tokens: Ints, starts: Ints, sizes: Ints, roles: Roles) -> tuple[Runs, Bools]:
    """The runs with their keys, and whether their words may stand where they do."""
    words = tokens[_covered(starts, sizes)]
    allowed = roles.first.take(words[0], mode="clip") & roles.last.take(words[-1], mode="clip")
    allowed &= roles.inner.take(words, mode="clip").all(axis=0)
    keys = np.zeros(len(starts), np.uint64)
    for place, row in enumerate(words):
        keys |= ((row + 1) * (place < sizes)).astype(np.uint64) << np.uint64(place * BITS)
    return Runs(starts, sizes, keys), allowed


def phrases_in(side: Sentences, roles: Roles) -> Runs:
    """Every run of two words or more that `roles` allow."""
    firsts = np.flatnonzero(roles.first.take(side.tokens, mode="clip"))
    room = side.starts[owners_of(side.starts)[firsts] + 1] - firsts
    may_end = roles.last.take(side.tokens, mode="clip")
    lengths = np.arange(2, MOST_WORDS + 1)[:, None]
    fits = (lengths <= room) & may_end.take(firsts + lengths - 1, mode="clip")
    size, first = np.nonzero(fits)
    runs, allowed = _runs(side.tokens, firsts[first], size + 2, roles)
    return runs.only(allowed)


def _reach(own_ends: Ints, other_ends: Ints, tokens: int) -> tuple[Ints, Ints]:
    """The lowest and highest token that each is linked to; they cross where there is none."""
    lowest, highest = np.full(tokens, np.iinfo(np.int64).max), np.full(tokens, -1)
    np.minimum.at(lowest, own_ends, other_ends)
    np.maximum.at(highest, own_ends, other_ends)
    return lowest, highest


def translated(shard: LinkedShard, side: int, runs: Runs, roles: Roles) -> tuple[Ints, Runs]:
    """Which of one side's runs are linked with a run of the other alone; and those.

    Some of a run's words may have no link: aligners tend to give a compound just one of the words
    that it translates. `roles` are the other side's.
    """
    own, other = shard.sides[side], shard.sides[1 - side]
    ends = shard.link_ends()
    lowest, highest = _reach(ends[side], ends[1 - side], len(own.tokens))
    covered = _covered(runs.starts, runs.sizes)
    starts = lowest[covered].min(axis=0)
    sizes = highest[covered].max(axis=0) - starts + 1
    which = np.flatnonzero((sizes > 0) & (sizes <= MOST_WORDS))

    facing, allowed = _runs(other.tokens, starts[which], sizes[which], roles)
    lowest, highest = _reach(ends[1 - side], ends[side], len(other.tokens))
    inside = _covered(facing.starts, facing.sizes)
    allowed &= lowest[inside].min(axis=0) >= covered[0, which]
    allowed &= highest[inside].max(axis=0) <= covered[-1, which]
    return which[allowed], facing.only(allowed)
