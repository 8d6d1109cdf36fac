"""Picks the sentence pairs that show each term's main translations."""

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Bools, Floats, Ints, owners_of, ranks_within
from isogloss.corpus.encoded import Sentences
from isogloss.lexicon.evidence import NO_ROW, Examples
from isogloss.lexicon.gathering.entries import PhraseFinder, sightings
from isogloss.lexicon.gathering.phrases import LinkedShard, LinkedShards, places_in
from isogloss.lexicon.settings import EXAMPLES_PER_ENTRY
from isogloss.run import Run

ILLUSTRATED_TRANSLATIONS = 4
BEST_TOKENS, MOST_TOKENS = 20, 200
"""Of both sentences together."""

_DOUBT_IN_TOKENS = 40
_PAIR_BITS = 40
_NONE = np.iinfo(np.int64).max


def pick_examples(
    shards: LinkedShards,
    finders: tuple[PhraseFinder, PhraseFinder],
    weights: csr_array,
    texts: tuple[Sentences, Sentences],
    run: Run,
) -> Examples:
    rows, columns = owners_of(weights.indptr), weights.indices
    entries = np.flatnonzero(_leads(rows, weights.data) | _leads(columns, weights.data))
    cells = rows[entries] * weights.shape[1] + columns[entries]
    best = np.full((len(entries), EXAMPLES_PER_ENTRY), _NONE)
    with run.stage("Examples", len(shards)) as stage:
        for places, grades in shards.map(_best_in_shard, run, finders, cells):
            best[places] = np.sort(np.hstack([best[places], grades]))[:, :EXAMPLES_PER_ENTRY]
            stage.advance()
    picks = np.where(best == _NONE, NO_ROW, best & (1 << _PAIR_BITS) - 1)
    return Examples(entries, picks.astype(np.int32), texts)


def _leads(terms: Ints, weights: Floats) -> Bools:
    return ranks_within(terms, -weights) < ILLUSTRATED_TRANSLATIONS


def _best_in_shard(
    shard: LinkedShard, finders: tuple[PhraseFinder, PhraseFinder], cells: Ints
) -> tuple[Ints, Ints]:
    """Places in `cells`, and their best grades: a cost in the high bits, the pair in the low."""
    seen, _ = sightings(shard, finders)
    tokens = (shard.pairs.first.lengths() + shard.pairs.second.lengths())[seen.pairs]
    places = places_in(cells, seen.cells)
    usable = np.flatnonzero((places >= 0) & (tokens <= MOST_TOKENS))
    # An entry may be linked twice in one pair.
    _, once = np.unique(places[usable] * len(shard.pairs) + seen.pairs[usable], return_index=True)
    usable = usable[once]
    costs = np.abs(tokens[usable] - BEST_TOKENS) + _DOUBT_IN_TOKENS * (1 - seen.weights[usable])
    grades = costs.astype(np.int64) << _PAIR_BITS | shard.offset + seen.pairs[usable]
    distinct, owners = np.unique(places[usable], return_inverse=True)
    ranks = ranks_within(owners, grades)
    best, kept = np.full((len(distinct), EXAMPLES_PER_ENTRY), _NONE), ranks < EXAMPLES_PER_ENTRY
    best[owners[kept], ranks[kept]] = grades[kept]
    return distinct, best
