"""The settings of the neural comparison methods."""

from isogloss.core.settings import setting
from isogloss.methods.settings import LinkSettings, MethodSettings


class NeuralSettings(MethodSettings):
    dim: int = 40
    epochs: int = setting(2, "Passes over the corpus.", minimum=1)
    rate: float = setting(0.1, "Learning rate at the start.", minimum=1e-9, maximum=10)


class KlementievSettings(LinkSettings, NeuralSettings):
    window: int = setting(4, "Earlier words that predict the next.", minimum=1, maximum=100)


class ChandarSettings(NeuralSettings):
    epochs: int = 20
    rate: float = 0.3
    cross_weight: float = setting(4.0, "Weight of the cross-language loss.", minimum=0)
    merge_pairs: int = setting(5, "Adjacent pairs that chandar merges into one bag.", minimum=1)
