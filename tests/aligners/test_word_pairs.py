from itertools import product

import numpy as np
import pytest

from isogloss.aligners.translation_table import FORWARD, REVERSE, TranslationTable
from isogloss.aligners.word_pairs import find_word_pairs, locate
from isogloss.core.arrays import owners_of


@pytest.fixture
def table(sharded, run):
    """Random counts for a corpus in which `the` meets every word."""
    random = np.random.default_rng(0)
    sentences = [" ".join(map(str, random.integers(200, size=4))) for _ in range(200)]
    pairs = [(f"the {a}", b) for a, b in zip(sentences[::2], sentences[1::2], strict=True)]
    shards, vocabularies = sharded(pairs)
    table = TranslationTable.filled(find_word_pairs(shards, vocabularies, run), 1)
    table.pairs[:] = random.random(table.pairs.shape)
    return shards.bitext, table


def cells_of(bitext):
    sides = bitext.first, bitext.second
    return [cell for n in range(len(bitext)) for cell in product(*(s.sentence(n) for s in sides))]


def listed(words):
    return list(zip(owners_of(words.starts), words.seconds, strict=True))


def test_every_pair_that_shares_a_line_is_listed_once(table):
    bitext, table = table
    assert listed(table.words) == sorted(set(cells_of(bitext)))


@pytest.mark.parametrize("lines", [1, 100])
def test_cells_find_their_pair_or_the_row_of_unlisted_pairs(table, lines):
    shard, table = table[0].part(slice(0, lines)), table[1]
    rows = zip(listed(table.words), table.pairs.tolist(), strict=False)
    kept = {pair: row for pair, row in rows if max(row) >= 0.6}
    pruned = table.pruned(0.6)
    cells = locate(shard, pruned.words)
    expected = [kept.get(cell, table.pairs[-1].tolist()) for cell in cells_of(shard)]
    assert pruned.for_shard(shard, cells).pairs[cells.entries].tolist() == expected


@pytest.mark.parametrize("added", [0, 0.3])
def test_estimates_divide_by_each_word_s_total(table, added):
    table = table[1]
    counts = table.pairs[:-1].copy()
    table.estimate(added, (500, 500))
    givens = {FORWARD: owners_of(table.words.starts), REVERSE: table.words.seconds}
    for direction, given in givens.items():
        totals = np.bincount(given, counts[:, direction]) + 500 * added
        expected = (counts[:, direction] + added) / totals[given]
        np.testing.assert_allclose(table.pairs[:-1, direction], expected, rtol=1e-5)
