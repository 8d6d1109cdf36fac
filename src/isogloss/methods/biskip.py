"""BiSkip (Luong et al. 2015): a word also predicts the neighbours of the word it is linked to."""

from functools import partial

import numpy as np

from isogloss.core.arrays import Ints, owners_of
from isogloss.methods.inputs import LinkedCorpus
from isogloss.methods.settings import LinkedSkipGramSettings
from isogloss.methods.skipgram.contexts import Contexts, link_ends, linked, paired
from isogloss.methods.skipgram.sampling import SampledPairs
from isogloss.methods.skipgram.trainer import train_skip_gram
from isogloss.run import Run
from isogloss.space.space import Space


def neighbour_links(starts: Ints, sources: Ints, targets: Ints) -> tuple[Ints, Ints]:
    """Link unaligned source words as bivec does: as a neighbour, or by the mean of both."""
    target_of = np.full(starts[-1], -1)
    np.maximum.at(target_of, sources, targets)
    sentence = owners_of(starts)
    neighbours = np.stack(
        [
            np.where(np.roll(sentence, shift) == sentence, np.roll(target_of, shift), -1)
            for shift in (1, -1)
        ]
    )
    # In a shard of one sentence, rolling would make neighbours of its two ends.
    neighbours[0, :1] = neighbours[1, -1:] = -1
    linked_neighbours = (neighbours >= 0).sum(axis=0)
    unaligned = np.flatnonzero((target_of < 0) & (linked_neighbours > 0))
    return unaligned, neighbours.clip(0).sum(axis=0)[unaligned] // linked_neighbours[unaligned]


def contexts(pairs: SampledPairs, direction: str) -> list[Contexts]:
    source, target = (pairs.first, pairs.second)[:: -1 if direction == "reverse" else 1]
    ends = link_ends(pairs)
    added = neighbour_links(source.original.starts, ends[source.lang], ends[target.lang])
    for side, tokens in zip((source, target), added, strict=True):
        ends[side.lang] = np.concatenate([ends[side.lang], tokens])
    return [paired(pairs, partial(linked, ends=ends), skips_centre=True)]


def learn(data: LinkedCorpus, settings: LinkedSkipGramSettings, run: Run) -> Space:
    return train_skip_gram(data, settings, run, partial(contexts, direction=settings.direction))
