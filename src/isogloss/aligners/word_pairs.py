"""The word pairs that ever share a sentence pair: the rows of every translation table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from isogloss.aligners.shards import Shards
from isogloss.aligners.table_limit import TableLimit
from isogloss.core.arrays import Ints, owners_of, starts_of
from isogloss.core.jit import kernel, leaf_kernel, uint64
from isogloss.core.resources import reuse_freed_memory
from isogloss.core.summation import Summation
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.run import Run

# Up to this many entries for each one sought, reading a whole row beats searching it.
_SCANNED_PER_SOUGHT = 16
# A pair takes up to 32 bytes in merging and estimating, and pairs may have half the memory.
_MEMORY_PER_PAIR = 64
# Its multiples spread evenly between 0 and 1, in a corpus of any order.
_GOLDEN_RATIO = (5**0.5 - 1) / 2


class WordPairs(NamedTuple):
    """First word e meets `seconds[starts[e]:starts[e + 1]]`, in order.

    A pair's slot is its index. All pairs that are not listed share the slot `len(seconds)`.
    """

    starts: Ints
    seconds: Ints
    second_words: int

    def partner_counts(self) -> tuple[Ints, Ints]:
        """Count the pairs that each first word is in, and each second word."""
        of_second = np.zeros(self.second_words, np.int64)
        # Unlike bincount, this makes no 64-bit copy of the table.
        np.add.at(of_second, self.seconds, 1)
        return np.diff(self.starts), of_second


class Cells(NamedTuple):
    """A shard's token pairs, tied to the few slots that they use so that those stay in cache.

    Pair n's cells are `entries[starts[n]:starts[n + 1]]`, a row for each first token. Each
    is an index into `slots`.
    """

    starts: Ints
    entries: Ints
    slots: Ints


class ShardPairs(NamedTuple):
    """A shard's distinct word pairs: `firsts[n]` meets `seconds[starts[n]:starts[n + 1]]`."""

    firsts: Ints
    starts: Ints
    seconds: Ints


def _incidence(side: Sentences, words: int) -> sparse.csr_array:
    arrays = np.ones(len(side.tokens), np.float32), side.tokens, side.starts.astype(np.int32)
    return sparse.csr_array(arrays, shape=(len(side.starts) - 1, words))


def _shard_table(shard: Bitext, sizes: tuple[int, int]) -> sparse.csr_array:
    # Transposing the product sorts its rows in linear time.
    product = _incidence(shard.second, sizes[1]).T.tocsr() @ _incidence(shard.first, sizes[0])
    return product.T.tocsr()


def pairs_of(table: sparse.csr_array) -> WordPairs:
    table.sort_indices()
    seconds = table.indices.astype(np.int32, copy=False)
    return WordPairs(table.indptr.astype(np.int64), seconds, table.shape[1])


def find_word_pairs(shards: Shards, vocabularies: Sequence[Vocabulary], run: Run) -> WordPairs:
    """List the word pairs that share a sentence pair, or a sample if memory is short.

    Each shard draws a weight, and a pair is worth the most that any shard gives it. So a common
    pair survives by some heavy shard, and a rare word's pairs by that word's rarity.
    """
    sizes = len(vocabularies[0]), len(vocabularies[1])
    limit, executor = TableLimit(vocabularies, run, _MEMORY_PER_PAIR), run.executor
    with run.stage("Pairing words", len(shards)) as stage:
        text = shards.hand_out(executor)
        return executor.fetch(executor.sum(_Cooccurrences, text, stage, sizes, limit))


@dataclass(frozen=True)
class _Cooccurrences(Summation[sparse.csr_array]):
    shards: Shards
    sizes: tuple[int, int]
    limit: TableLimit

    def term(self, number: int) -> sparse.csr_array:
        table = _shard_table(self.shards[number], self.sizes)
        table.data /= (number + 1) * _GOLDEN_RATIO % 1
        return table

    def merged(self, first: sparse.csr_array, second: sparse.csr_array) -> sparse.csr_array:
        return self.limit.enforce(first.maximum(second))

    def result(self, total: sparse.csr_array) -> WordPairs:
        return pairs_of(self.limit.enforce(total))


def locate(shard: Bitext, pairs: WordPairs) -> Cells:
    starts, entries, distinct = distinct_pairs(shard, pairs.second_words)
    return Cells(starts, entries, find_slots(distinct, pairs))


def distinct_pairs(shard: Bitext, second_words: int) -> tuple[Ints, Ints, ShardPairs]:
    """Find the `starts` and `entries` of the shard's Cells, and the word pair of each entry."""
    reuse_freed_memory()
    starts = starts_of(shard.first.lengths() * shard.second.lengths())
    by_word = _stable_argsort(shard.first.tokens)
    tokens = shard.first.tokens[by_word]
    runs = np.flatnonzero(np.diff(tokens, prepend=-1))
    # For each first token, word by word: its partners, and the start of its row of cells.
    pairs = owners_of(shard.first.starts)[by_word]
    partners, sizes = shard.second.starts[pairs], shard.second.lengths()[pairs]
    rows = starts[pairs] + (by_word - shard.first.starts[pairs]) * sizes
    entries, seconds = np.empty(starts[-1], np.uint32), np.empty(starts[-1] + 1, np.int32)
    row_starts, entry_of = np.append(runs, len(tokens)), np.full(second_words, -1, np.int32)
    text = shard.second.tokens.astype(np.uint32)
    _number_pairs(text, partners, sizes, rows, entry_of, row_starts, entries, seconds)
    return starts, entries, ShardPairs(tokens[runs], row_starts, seconds[: row_starts[-1]])


def _stable_argsort(tokens: Ints) -> Ints:
    """Sort by way of a plain sort, which NumPy vectorises."""
    return np.sort(tokens.astype(np.int64) << 32 | np.arange(len(tokens))) & 0xFFFFFFFF


@leaf_kernel
def _number_pairs(
    text: Ints,
    partners: Ints,
    sizes: Ints,
    rows: Ints,
    entry_of: Ints,
    starts: Ints,
    entries: Ints,
    seconds: Ints,
) -> None:
    """Visit the first tokens word by word, so that one small array tells which pairs are new.

    `starts` comes as where each word's tokens begin, and leaves as where its entries do.
    """
    used = 0
    for word in range(len(starts) - 1):
        tokens, word_start = range(starts[word], starts[word + 1]), used
        starts[word] = used
        for token in tokens:
            start, row = partners[token], rows[token]
            for j in range(sizes[token]):
                # Unsigned indices spare Numba its test for negative ones.
                partner = text[uint64(start + j)]
                is_new = entry_of[partner] < word_start
                entry = entry_of[partner] + is_new * (used - entry_of[partner])
                entries[uint64(row + j)] = entry_of[partner] = entry
                seconds[uint64(used)] = partner
                used += is_new
    starts[-1] = used


@kernel
def find_slots(sought: ShardPairs, pairs: WordPairs) -> Ints:
    """Look up the slot of each sought pair, by a scan of its row or by binary search."""
    unlisted = len(pairs.seconds)
    slots = np.empty(len(sought.seconds), np.uint32)
    slot_of = np.full(pairs.second_words, unlisted, np.uint32)
    for row, word in enumerate(sought.firsts):
        start, stop = pairs.starts[word], pairs.starts[word + 1]
        entries = range(np.uint64(sought.starts[row]), np.uint64(sought.starts[row + 1]))
        if stop - start <= _SCANNED_PER_SOUGHT * (sought.starts[row + 1] - sought.starts[row]):
            for slot in range(start, stop):
                slot_of[np.uint32(pairs.seconds[np.uint64(slot)])] = slot
            for entry in entries:
                slot = slot_of[np.uint32(sought.seconds[entry])]
                # A slot outside this row was left by another.
                slots[entry] = slot if (start <= slot) & (slot < stop) else unlisted
            continue
        for entry in entries:
            partner, slot, size = sought.seconds[entry], start, stop - start
            while size > 1:
                half = size >> 1
                slot += half if pairs.seconds[np.uint64(slot + half)] <= partner else 0
                size -= half
            slots[entry] = slot if pairs.seconds[slot] == partner else unlisted
    return slots
