"""The shards of a corpus, and the order in which training takes them. Workers play no part."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np

from isogloss.corpus.encoded import Bitext
from isogloss.methods.settings import MOST_PARTS, SkipGramSettings

# As in word2vec, the learning rate falls in a straight line to this share of its start.
_FINAL_RATE_SHARE = 1e-4

# Without rounds, a shard has tokens / _SHARDS_WANTED tokens, within these bounds.
_SHARDS_WANTED = 128
_SMALLEST_SHARD = 1_000
_LARGEST_SHARD = 50_000

# In rounds it has tokens / parts / rounds, where an epoch has
# max(_ROUNDS_WANTED, _FEWEST_ROUNDS_IN_ALL / epochs) rounds.
_ROUNDS_WANTED = 8
_FEWEST_ROUNDS_IN_ALL = 40
_LARGEST_SHARD_IN_ROUNDS = 1_000_000
_FEWEST_PARTS = 8

# One more part joins the rounds after this many tokens or shards, whichever is more.
_TOKENS_FOR_A_NEW_PART = 500_000
_SHARDS_FOR_A_NEW_PART = 2


class ShardPass(NamedTuple):
    """One shard in one epoch: with the text and the tables, all that decides its result."""

    part: int
    bitext: int
    span: slice
    seed: tuple[int, int, int]
    rate: float


def part_count(tokens: int) -> int:
    """Choose a power of two. Large shards exchange the fewest rows, so they grow first."""
    needed = tokens / _ROUNDS_WANTED / _LARGEST_SHARD_IN_ROUNDS
    return min(1 << math.ceil(math.log2(max(needed, _FEWEST_PARTS))), MOST_PARTS)


class Schedule:
    """Shard n belongs to part n modulo `parts`, and a round takes one shard from each part."""

    def __init__(self, bitexts: Sequence[Bitext], settings: SkipGramSettings) -> None:
        tokens, self._settings = sum(bitext.token_count for bitext in bitexts), settings
        self.parts, size = 1, min(tokens / _SHARDS_WANTED, _LARGEST_SHARD)
        if settings.deterministic:
            self.parts = settings.parts or part_count(tokens)
            rounds = max(_ROUNDS_WANTED, _FEWEST_ROUNDS_IN_ALL / settings.epochs)
            size = min(tokens / self.parts / rounds, _LARGEST_SHARD_IN_ROUNDS)
        size = max(size, _SMALLEST_SHARD)
        self._shards = [
            (number, span) for number, bitext in enumerate(bitexts) for span in bitext.spans(size)
        ]
        # However small the corpus, all parts are at work by the middle of the training.
        pace = min(_TOKENS_FOR_A_NEW_PART / size, settings.epochs * len(self) / 2 / self.parts)
        self._shards_for_a_new_part = max(round(pace), _SHARDS_FOR_A_NEW_PART)

    def __len__(self) -> int:
        return len(self._shards)

    def passes(self, epoch: int, skipped: int = 0) -> Iterator[ShardPass]:
        """Yield an epoch's passes in order, without the first `skipped`."""
        settings, count, parts = self._settings, len(self), self.parts
        # A fresh order mixes the language pairs, and a corpus that is sorted by source or length.
        random = np.random.default_rng((settings.seed, epoch + 1))
        orders = [random.permutation(range(part, count, parts)).tolist() for part in range(parts)]
        order = (shard for shard in chain(*zip_longest(*orders)) if shard is not None)
        for done, shard in enumerate(islice(order, skipped, None), epoch * count + skipped):
            share_left = max(1 - (done + 0.5) / (settings.epochs * count), _FINAL_RATE_SHARE)
            seed = settings.seed, epoch + 1, shard + 1
            bitext, span = self._shards[shard]
            yield ShardPass(shard % parts, bitext, span, seed, settings.rate * share_left)

    def rounds(self, epoch: int, skipped: int = 0) -> Iterator[list[ShardPass]]:
        """Group the passes. Parts join one by one, since at first each would go another way."""
        passes, done = self.passes(epoch, skipped), epoch * len(self) + skipped
        while group := list(
            islice(passes, min(1 + done // self._shards_for_a_new_part, self.parts))
        ):
            done += len(group)
            yield group
