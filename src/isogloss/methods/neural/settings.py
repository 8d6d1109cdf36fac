"""The settings of the neural comparison methods."""

from dataclasses import dataclass

from isogloss.core.settings import setting
from isogloss.methods.settings import LinkSettings, MethodSettings


@dataclass(frozen=True, kw_only=True)
class NeuralSettings(MethodSettings):
    dim: int = setting(40, "Length of each vector.", minimum=1, maximum=10_000)
    epochs: int = setting(2, "Passes over the corpus.", minimum=1)
    rate: float = setting(0.1, "Learning rate at the start.", minimum=1e-9, maximum=10)


@dataclass(frozen=True, kw_only=True)
class KlementievSettings(LinkSettings, NeuralSettings):
    window: int = setting(4, "Earlier words that predict the next.", minimum=1, maximum=100)


@dataclass(frozen=True, kw_only=True)
class ChandarSettings(NeuralSettings):
    epochs: int = setting(20, "Passes over the corpus.", minimum=1)
    rate: float = setting(0.3, "Learning rate at the start.", minimum=1e-9, maximum=10)
    cross_weight: float = setting(4.0, "Weight of the cross-language loss.", minimum=0)
    merge_pairs: int = setting(5, "Adjacent pairs that chandar merges into one bag.", minimum=1)
