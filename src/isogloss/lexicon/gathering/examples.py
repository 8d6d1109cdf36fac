"""Picks the sentence pairs that show each term's main translations."""

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Bools, Floats, Ints, owners_of, ranks_within
from isogloss.corpus.encoded import Sentences
from isogloss.lexicon.evidence import NO_ROW, Examples
from isogloss.lexicon.gathering.entries import PhraseFinder, find_term_links
from isogloss.lexicon.gathering.key_table import KeyTable
from isogloss.lexicon.gathering.phrases import LinkedShard, LinkedShards
from isogloss.lexicon.settings import EXAMPLES_PER_ENTRY
from isogloss.run import Run

ILLUSTRATED_TRANSLATIONS = 4
"""So many of each term's translations get examples."""
MAX_TOKENS = 200
"""In both sentences of an example together."""

# An example costs |tokens - _IDEAL_TOKENS| + _DOUBT_COST * (1 - the probability of its link).
_IDEAL_TOKENS = 20
_DOUBT_COST = 40
# A candidate is one integer, which sorts by cost: the cost above, and its pair in these low bits.
_PAIR_BITS = 40
_COST_BITS = 8
_NO_CANDIDATE = np.iinfo(np.int64).max


def pick_examples(
    shards: LinkedShards,
    finders: tuple[PhraseFinder, PhraseFinder],
    weights: csr_array,
    texts: tuple[Sentences, Sentences],
    run: Run,
) -> Examples:
    """Pick the cheapest sentence pairs for each entry that is a main translation of either term."""
    rows, columns = owners_of(weights.indptr), weights.indices
    entries = np.flatnonzero(_is_main(rows, weights.data) | _is_main(columns, weights.data))
    cells = KeyTable(rows[entries] * weights.shape[1] + columns[entries])
    best = np.full((len(entries), EXAMPLES_PER_ENTRY), _NO_CANDIDATE)
    with run.stage("Examples", len(shards)) as stage:
        for places, candidates in shards.map(_best_in_shard, run, finders, cells):
            best[places] = np.sort(np.hstack([best[places], candidates]))[:, :EXAMPLES_PER_ENTRY]
            stage.advance()
    picks = np.where(best == _NO_CANDIDATE, NO_ROW, best % (1 << _PAIR_BITS))
    return Examples(entries, picks.astype(np.int32), texts)


def _is_main(terms: Ints, weights: Floats) -> Bools:
    return ranks_within(terms, -weights) < ILLUSTRATED_TRANSLATIONS


def _best_in_shard(
    shard: LinkedShard, finders: tuple[PhraseFinder, PhraseFinder], cells: KeyTable
) -> tuple[Ints, Ints]:
    """Find the places in `cells` that the shard has examples for, and their best candidates."""
    links, _ = find_term_links(shard, finders)
    which, places = cells.find(links.cells)
    pairs, probabilities = links.pairs[which], links.probabilities[which]
    tokens = (shard.pairs.first.lengths() + shard.pairs.second.lengths())[pairs]
    doubts = _DOUBT_COST * (1 - probabilities)
    costs: Ints = (np.abs(tokens - _IDEAL_TOKENS) + doubts).astype(np.int64)

    # Integers that pack three fields sort far faster than the fields apart.
    pair_bits = len(shard.pairs).bit_length()
    by_pair = np.sort(((places << pair_bits | pairs) << _COST_BITS | costs)[tokens <= MAX_TOKENS])
    # An entry may be linked twice in one pair.
    uses, costs = _split(by_pair[_among_first(by_pair >> _COST_BITS, 1)], _COST_BITS)
    places, pairs = _split(uses, pair_bits)
    by_cost = np.sort((places << _COST_BITS | costs) << pair_bits | pairs)
    offers, pairs = _split(by_cost[_among_first(places, EXAMPLES_PER_ENTRY)], pair_bits)
    places, costs = _split(offers, _COST_BITS)

    distinct, firsts, groups = np.unique(places, return_index=True, return_inverse=True)
    best = np.full((len(distinct), EXAMPLES_PER_ENTRY), _NO_CANDIDATE)
    ranks = np.arange(len(groups)) - firsts[groups]
    best[groups, ranks] = costs << _PAIR_BITS | (shard.offset + pairs)
    return distinct, best


def _split(packed: Ints, bits: int) -> tuple[Ints, Ints]:
    return packed >> bits, packed & (1 << bits) - 1


def _among_first(values: Ints, count: int) -> Ints:
    """Find the first so many of each sorted value."""
    is_early = np.ones(len(values), bool)
    is_early[count:] = values[count:] != values[:-count]
    return np.flatnonzero(is_early)
