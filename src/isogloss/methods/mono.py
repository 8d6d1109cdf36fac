"""Monolingual skip-gram on each side: the SG(E) and SG(C) baselines of Yen et al. (2019)."""

from isogloss.methods.skipgram.contexts import Contexts, alone
from isogloss.methods.skipgram.sampling import SampledPairs
from isogloss.methods.skipgram.trainer import method_of


def contexts(pairs: SampledPairs) -> list[Contexts]:
    return [alone(side.kept, side.lang) for side in (pairs.first, pairs.second)]


learn = method_of(contexts)
