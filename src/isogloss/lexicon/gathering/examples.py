"""Picks the sentence pairs that show each term's main translations."""

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Bools, Floats, Ints, owners_of, ranks_within
from isogloss.corpus.encoded import Sentences
from isogloss.lexicon.evidence import NO_ROW, Examples
from isogloss.lexicon.gathering.entries import PhraseFinder, find_term_links
from isogloss.lexicon.gathering.phrases import LinkedShard, LinkedShards, places_in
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
    cells = rows[entries] * weights.shape[1] + columns[entries]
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
    shard: LinkedShard, finders: tuple[PhraseFinder, PhraseFinder], cells: Ints
) -> tuple[Ints, Ints]:
    """Find the places in `cells` that the shard has examples for, and their best candidates."""
    links, _ = find_term_links(shard, finders)
    tokens = (shard.pairs.first.lengths() + shard.pairs.second.lengths())[links.pairs]
    places = places_in(cells, links.cells)
    usable = np.flatnonzero((places >= 0) & (tokens <= MAX_TOKENS))
    # An entry may be linked twice in one pair.
    _, once = np.unique(places[usable] * len(shard.pairs) + links.pairs[usable], return_index=True)
    usable = usable[once]
    costs = np.abs(tokens[usable] - _IDEAL_TOKENS) + _DOUBT_COST * (1 - links.probabilities[usable])
    candidates = (costs.astype(np.int64) << _PAIR_BITS) | (shard.offset + links.pairs[usable])

    distinct, groups = np.unique(places[usable], return_inverse=True)
    ranks = ranks_within(groups, candidates)
    kept = ranks < EXAMPLES_PER_ENTRY
    best = np.full((len(distinct), EXAMPLES_PER_ENTRY), _NO_CANDIDATE)
    best[groups[kept], ranks[kept]] = candidates[kept]
    return distinct, best
