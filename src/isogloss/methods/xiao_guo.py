"""Xiao and Guo (2014): CBOW in which the two words of an unambiguous pair are one word."""

import numpy as np

from isogloss.methods.inputs import SeededInput
from isogloss.methods.seeded.mixing import Mixer
from isogloss.methods.seeded.seeds import unambiguous
from isogloss.methods.seeded.settings import SeededSettings
from isogloss.run import Run
from isogloss.space.space import Space


def learn(data: SeededInput, settings: SeededSettings, run: Run) -> Space:
    mixer = Mixer(data, settings)
    first, second = unambiguous(mixer.pairs).T
    symbols = np.arange(mixer.rare + 1)
    symbols[second] = first
    return mixer.space(mixer.train(symbols.take, run)[symbols[:-1]])
