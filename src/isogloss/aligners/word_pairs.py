"""The word pairs that ever share a sentence pair: the rows of every translation table."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from isogloss.aligners.aligner import Shards
from isogloss.core.arrays import Floats, Ints, owners_of, starts_of
from isogloss.core.jit import kernel
from isogloss.core.run import Run
from isogloss.corpus.encoded import Bitext, Sentences

# Up to this many entries for each one sought, reading a whole row beats searching it.
_SCANNED_PER_SOUGHT = 16


class WordPairs(NamedTuple):
    """First word e meets `seconds[starts[e]:starts[e + 1]]`, in order.

    A pair's slot is its index. All pairs that are not listed share the slot `len(seconds)`.
    """

    starts: Ints
    seconds: Ints
    second_words: int

    def partner_counts(self) -> tuple[Ints, Ints]:
        """How many pairs each first word is in, and each second word."""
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


def _incidence(side: Sentences, words: int) -> sparse.csr_array:
    arrays = np.ones(len(side.tokens), bool), side.tokens, side.starts.astype(np.int32)
    return sparse.csr_array(arrays, shape=(len(side.starts) - 1, words))


def _shard_pairs(shard: Bitext, sizes: tuple[int, int]) -> sparse.csr_array:
    # Transposing the product sorts its rows in linear time.
    product = _incidence(shard.second, sizes[1]).T.tocsr() @ _incidence(shard.first, sizes[0])
    return product.T.tocsr()


def find_word_pairs(shards: Shards, sizes: tuple[int, int], run: Run) -> WordPairs:
    merged = [sparse.csr_array(sizes, dtype=bool)]
    with run.stage("Pairing words", len(shards)) as stage:
        for found in run.executor.map(_shard_pairs, shards, sizes):
            # Merging only tables of like size keeps the work near linear.
            while merged and merged[-1].nnz <= 2 * found.nnz:
                found = merged.pop() + found
            merged.append(found)
            stage.advance()
        table = merged.pop()
        while merged:
            table = merged.pop() + table
    return WordPairs(
        table.indptr.astype(np.int64), table.indices.astype(np.int32, copy=False), sizes[1]
    )


def locate(shard: Bitext, pairs: WordPairs) -> Cells:
    starts = starts_of(shard.first.lengths() * shard.second.lengths())
    by_word = _grouped(shard.first.tokens)
    owners = owners_of(shard.first.starts)
    entries, slots = _locate(shard.first, shard.second, by_word, owners, starts, pairs)
    return Cells(starts, entries, slots)


def _grouped(tokens: Ints) -> Ints:
    """A stable argsort, by way of a plain sort, which NumPy vectorises."""
    return np.sort(tokens.astype(np.int64) << 32 | np.arange(len(tokens))) & 0xFFFFFFFF


@kernel
def _locate(
    first: Sentences, second: Sentences, by_word: Ints, owners: Ints, starts: Ints, pairs: WordPairs
) -> tuple[Ints, Ints]:
    """Visit the first tokens word by word, so that each row of the table is read once."""
    entries, slots = np.empty(starts[-1], np.uint32), np.empty(starts[-1] + 1, np.uint32)
    entry_of = np.full(pairs.second_words, -1, np.int32)
    offset_of = np.zeros(pairs.second_words, np.int32)
    used = row_start = 0
    for rank, token in enumerate(by_word):
        pair = owners[token]
        partners = second.tokens[second.starts[pair] : second.starts[pair + 1]]
        row = entries[starts[pair] + (token - first.starts[pair]) * len(partners) :]
        for j, partner in enumerate(partners.view(np.uint32)):
            is_new = entry_of[partner] < row_start
            row[j] = entry_of[partner] = used if is_new else entry_of[partner]
            slots[used] = partner
            used += is_new
        word = first.tokens[token]
        if rank + 1 == len(by_word) or first.tokens[by_word[rank + 1]] != word:
            _resolve(slots[row_start:used], word, pairs, offset_of)
            row_start = used
    return entries, slots[:used].copy()


@kernel
def _resolve(sought: Ints, word: int, pairs: WordPairs, offset_of: Ints) -> None:
    """Replace each second word in `sought` by the slot of its pair with `word`."""
    start = pairs.starts[word]
    row = pairs.seconds[start : pairs.starts[word + 1]]
    scanned = len(row) <= _SCANNED_PER_SOUGHT * len(sought)
    if scanned:
        for offset, partner in enumerate(row.view(np.uint32)):
            offset_of[partner] = offset
    for entry, partner in enumerate(sought):
        offset, size = (offset_of[partner], 0) if scanned else (0, len(row))
        while size > 1:
            half = size >> 1
            offset += half if row[offset + half] <= partner else 0
            size -= half
        listed = offset < len(row) and row[offset] == partner
        sought[entry] = start + offset if listed else len(pairs.seconds)


@kernel
def add_counts(counts: Floats, slots: Ints, shard_counts: Floats) -> None:
    """Add a shard's counts for both directions to the whole table's."""
    for entry, slot in enumerate(slots):
        counts[slot, 0] += shard_counts[entry, 0]
        counts[slot, 1] += shard_counts[entry, 1]
