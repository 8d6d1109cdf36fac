"""Runs of up to four words in linked text, and the runs that their links lead to.

A run's key packs its word numbers into one integer, so only the 65,535 commonest words take part.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from isogloss.aligners.links import Links
from isogloss.core.arrays import Bools, Ints
from isogloss.core.executor import LazyList, Result
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.lexicon.gathering.key_table import KeyTable
from isogloss.run import Run

MAX_PHRASE_WORDS = 4
WORD_BITS = 16
PACKABLE_WORDS = (1 << WORD_BITS) - 1

_NO_TOKEN = np.iinfo(np.int32).max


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
        counts = np.diff(self.links.starts)
        first, second = (np.repeat(side.starts[:-1], counts) for side in self.sides)
        return first + self.links.first, second + self.links.second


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


def _packable(tokens: Ints) -> Ints:
    """Give each token's bits in a key, which are 0 if its word is too rare to have any."""
    return ((tokens + np.int32(1)) * (tokens < PACKABLE_WORDS)).astype(np.uint64)


def _runs_from(side: Sentences, starts: Ints, may_follow: Bools) -> Iterator[PhraseRuns]:
    """Yield the runs of each size that begin at `starts` and go on in tokens that `may_follow`."""
    continues = np.append(may_follow, False)
    continues[side.starts] = False
    keys = _packable(side.tokens[starts])
    for place in range(1, MAX_PHRASE_WORDS):
        longer = np.flatnonzero(continues[place:][starts])
        starts = starts[longer]
        keys = keys[longer] | _packable(side.tokens[place:][starts]) << np.uint64(place * WORD_BITS)
        yield PhraseRuns(starts, np.full(len(starts), place + 1), keys)


def phrase_keys(side: Sentences, roles: Roles) -> Ints:
    """List the key of every run of two words or more that `roles` allow."""
    tokens = side.tokens.astype(np.intp)
    first, inner, last = (role.take(tokens, mode="clip") for role in roles)
    runs = _runs_from(side, np.flatnonzero(first & inner), inner)
    return np.concatenate([keys.compress(last[starts + sizes - 1]) for starts, sizes, keys in runs])


class KnownPhrases:
    """Finds the occurrences of the phrases that have these sorted keys."""

    def __init__(self, keys: Ints) -> None:
        self.table = KeyTable(keys)
        self._first_two = KeyTable(np.unique(keys % np.uint64(1 << 2 * WORD_BITS)))

    def find(self, side: Sentences) -> tuple[PhraseRuns, Ints]:
        """Return the occurrences, and the place of each one's key."""
        words = _packable(side.tokens)
        starts, _ = self._first_two.find(words[:-1] | words[1:] << np.uint64(WORD_BITS))
        by_size = _runs_from(side, starts, words > 0)
        runs = PhraseRuns(*map(np.concatenate, zip(*by_size, strict=True)))
        which, places = self.table.find(runs.keys)
        return runs.only(which), places


class Projection:
    """Follows a shard's links from runs on one side to runs on the other."""

    def __init__(self, shard: LinkedShard) -> None:
        self._sides, self.ends = shard.sides, shard.link_ends()
        self._ranges = self._linked_range(0), self._linked_range(1)

    def _linked_range(self, side: int) -> tuple[Ints, Ints]:
        """Find the lowest and highest token that each is linked to. They cross if there is none."""
        tokens, ends = len(self._sides[side].tokens), self.ends[1 - side].astype(np.int32)
        lowest, highest = (np.full(tokens, start, np.int32) for start in (_NO_TOKEN, -1))
        np.minimum.at(lowest, self.ends[side], ends)
        np.maximum.at(highest, self.ends[side], ends)
        return lowest, highest

    def _reach(self, side: int, runs: PhraseRuns) -> tuple[Ints, Ints]:
        (lowest, highest), covered = self._ranges[side], _token_columns(runs.starts, runs.sizes)
        return lowest[covered].min(axis=0), highest[covered].max(axis=0)

    def project(self, side: int, runs: PhraseRuns, roles: Roles) -> tuple[Ints, PhraseRuns]:
        """Find which of a side's runs are linked with just one run of the other, and those runs.

        Some of a run's words may have no link: aligners tend to give a compound just one of the
        words that it translates. `roles` are the other side's.
        """
        starts, lasts = self._reach(side, runs)
        which = np.flatnonzero((starts <= lasts) & (lasts - starts < MAX_PHRASE_WORDS))
        runs, starts, sizes = runs.only(which), starts[which], (lasts - starts + 1)[which]
        facing, allowed = _pack_runs(self._sides[1 - side].tokens, starts, sizes, roles)
        lowest, highest = self._reach(1 - side, facing)
        allowed &= (lowest >= runs.starts) & (highest < runs.starts + runs.sizes)
        return which[allowed], facing.only(allowed)
