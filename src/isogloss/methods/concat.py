"""Concat(EC) and Concat(CE) of Yen et al. (2019): skip-gram over each pair joined end to end."""

from isogloss.methods.skipgram.contexts import Contexts, alone, joined
from isogloss.methods.skipgram.sampling import SampledPairs
from isogloss.methods.skipgram.trainer import method_of


def contexts(pairs: SampledPairs) -> list[Contexts]:
    return [alone(joined(pairs.first.kept, pairs.second.kept), noise=None)]


def reversed_contexts(pairs: SampledPairs) -> list[Contexts]:
    return [alone(joined(pairs.second.kept, pairs.first.kept), noise=None)]


learn = method_of(contexts)
learn_reversed = method_of(reversed_contexts)
