"""Runs of up to four words in linked text, and the runs that their links lead to.

A run's key packs its word numbers into one integer, so only the 65,535 commonest words take part.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from isogloss.aligners.links import Links
from isogloss.core.arrays import Bools, Ints, owners_of
from isogloss.core.executor import LazyList, Result
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.run import Run

MAX_PHRASE_WORDS = 4
WORD_BITS = 16
PACKABLE_WORDS = (1 << WORD_BITS) - 1


class LinkedShard(NamedTuple):
    pairs: Bitext
    links: Links
    offset: int
    """The number of its first pair in the whole text."""

    @property
    def sides(self) -> tuple[Sentences, Sentences]:
        return self.pairs.first, self.pairs.second

    def link_ends(self) -> tuple[Ints, Ints]:
        """Return the token at either end of each link, counted through the shard."""
        first, second = self.sides
        pairs = owners_of(self.links.starts)
        return first.starts[pairs] + self.links.first, second.starts[pairs] + self.links.second


@dataclass(frozen=True)
class LinkedShards:
    """Cuts a linked text into shards on demand, since a list of them would grow with it."""

    bitext: Bitext
    links: Links
    spans: list[slice]

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, number: int) -> LinkedShard:
        span = self.spans[number]
        return LinkedShard(self.bitext.part(span), self.links.part(span), span.start)

    def map(self, function: Callable[..., Result], run: Run, *shared: Any) -> Iterator[Result]:
        """Call `function(shard, *shared)` for each shard, on the run's workers."""
        return run.executor.map(function, LazyList(self.__getitem__, range(len(self))), *shared)


class PhraseRuns(NamedTuple):
    """Runs of tokens: where each starts in its shard, its length, and its packed words."""

    starts: Ints
    sizes: Ints
    keys: Ints

    def only(self, kept: Bools | Ints) -> "PhraseRuns":
        return PhraseRuns(self.starts[kept], self.sizes[kept], self.keys[kept])


class Roles(NamedTuple):
    """Where each word may stand in a run. The last entry, False, serves all later words."""

    first: Bools
    inner: Bools
    last: Bools


def members_of(keys: Ints) -> Ints:
    """Unpack each key into its word numbers, padded with -1."""
    shifts = np.arange(MAX_PHRASE_WORDS, dtype=np.uint64) * np.uint64(WORD_BITS)
    return (keys[:, None] >> shifts & np.uint64(PACKABLE_WORDS)).astype(np.int32) - 1


def sizes_of(keys: Ints) -> Ints:
    return np.count_nonzero(members_of(keys) >= 0, axis=1)


def last_words(keys: Ints) -> Ints:
    return members_of(keys)[np.arange(len(keys)), sizes_of(keys) - 1]


def places_in(known: Ints, keys: Ints) -> Ints:
    """Find each key in the sorted `known`; -1 if it is not there."""
    if not len(known):
        return np.full(len(keys), -1)
    places = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    return np.where(known[places] == keys, places, -1)


def _token_columns(starts: Ints, sizes: Ints) -> Ints:
    """List the tokens of each run as a column, with the last repeated to fill it."""
    return starts + np.minimum(np.arange(MAX_PHRASE_WORDS)[:, None], sizes - 1)


def _pack_runs(tokens: Ints, starts: Ints, sizes: Ints, roles: Roles) -> tuple[PhraseRuns, Bools]:
    """Give the runs their keys, and tell whether their words may stand where they do."""
    words = tokens[_token_columns(starts, sizes)]
    allowed = roles.first.take(words[0], mode="clip") & roles.last.take(words[-1], mode="clip")
    allowed &= roles.inner.take(words, mode="clip").all(axis=0)
    keys = np.zeros(len(starts), np.uint64)
    for place, row in enumerate(words):
        keys |= ((row + 1) * (place < sizes)).astype(np.uint64) << np.uint64(place * WORD_BITS)
    return PhraseRuns(starts, sizes, keys), allowed


def phrases_in(side: Sentences, roles: Roles) -> PhraseRuns:
    """Find every run of two words or more that `roles` allow."""
    firsts = np.flatnonzero(roles.first.take(side.tokens, mode="clip"))
    room = side.starts[owners_of(side.starts)[firsts] + 1] - firsts
    may_end = roles.last.take(side.tokens, mode="clip")
    lengths = np.arange(2, MAX_PHRASE_WORDS + 1)[:, None]
    fits = (lengths <= room) & may_end.take(firsts + lengths - 1, mode="clip")
    size, first = np.nonzero(fits)
    runs, allowed = _pack_runs(side.tokens, firsts[first], size + 2, roles)
    return runs.only(allowed)


def _linked_range(origins: Ints, ends: Ints, tokens: int) -> tuple[Ints, Ints]:
    """Find the lowest and highest token that each is linked to. They cross if there is none."""
    lowest, highest = np.full(tokens, np.iinfo(np.int64).max), np.full(tokens, -1)
    np.minimum.at(lowest, origins, ends)
    np.maximum.at(highest, origins, ends)
    return lowest, highest


def project_runs(
    shard: LinkedShard, side: int, runs: PhraseRuns, roles: Roles
) -> tuple[Ints, PhraseRuns]:
    """Find which of one side's runs are linked with just one run of the other, and those runs.

    Some of a run's words may have no link: aligners tend to give a compound just one of the words
    that it translates. `roles` are the other side's.
    """
    source, target = shard.sides[side], shard.sides[1 - side]
    ends = shard.link_ends()
    lowest, highest = _linked_range(ends[side], ends[1 - side], len(source.tokens))
    covered = _token_columns(runs.starts, runs.sizes)
    starts = lowest[covered].min(axis=0)
    sizes = highest[covered].max(axis=0) - starts + 1
    which = np.flatnonzero((sizes > 0) & (sizes <= MAX_PHRASE_WORDS))

    facing, allowed = _pack_runs(target.tokens, starts[which], sizes[which], roles)
    lowest, highest = _linked_range(ends[1 - side], ends[side], len(target.tokens))
    inside = _token_columns(facing.starts, facing.sizes)
    allowed &= lowest[inside].min(axis=0) >= covered[0, which]
    allowed &= highest[inside].max(axis=0) <= covered[-1, which]
    return which[allowed], facing.only(allowed)
