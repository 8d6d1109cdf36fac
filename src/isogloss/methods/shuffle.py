"""BWESG (Vulić and Moens 2015): skip-gram over each pair merged and shuffled, anew each epoch."""

import numpy as np

from isogloss.core.arrays import owners_of
from isogloss.corpus.encoded import Sentences
from isogloss.methods.skipgram.contexts import Contexts, alone, joined
from isogloss.methods.skipgram.sampling import SampledPairs
from isogloss.methods.skipgram.trainer import method_of


def contexts(pairs: SampledPairs) -> list[Contexts]:
    tokens, starts = joined(pairs.first.kept, pairs.second.kept)
    order = np.argsort(owners_of(starts) + pairs.random.random(len(tokens)))
    return [alone(Sentences(tokens[order], starts), noise=None)]


learn = method_of(contexts)
