"""Interleaving (Yen et al. 2019, 3.4): a word also predicts the window that faces it."""

from isogloss.methods.skipgram.contexts import Contexts, paired, proportional
from isogloss.methods.skipgram.sampling import SampledPairs
from isogloss.methods.skipgram.trainer import method_of


def contexts(pairs: SampledPairs) -> list[Contexts]:
    return [paired(pairs, proportional)]


learn = method_of(contexts)
