"""BiCIn (Yen et al. 2019, 3.5): the window at a word's link, or interleaving if it has none."""

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.methods.skipgram.contexts import Contexts, link_ends, linked, paired, unlinked
from isogloss.methods.skipgram.sampling import Sample, SampledPairs
from isogloss.methods.skipgram.trainer import method_of


def contexts(pairs: SampledPairs) -> list[Contexts]:
    ends = link_ends(pairs)

    def centres(source: Sample, target: Sample) -> tuple[Ints, Floats]:
        aligned, links = linked(source, target, ends)
        tokens, places = unlinked(source, target, aligned)
        return np.append(aligned, tokens), np.append(links, places)

    return [paired(pairs, centres)]


learn = method_of(contexts)
