"""Barista (Gouws and Søgaard 2015): CBOW on text with words swapped for their translations."""

import numpy as np

from isogloss.core.arrays import Ints, starts_of
from isogloss.methods.inputs import SeededInput
from isogloss.methods.seeded.mixing import Mixer, Rewrite
from isogloss.methods.seeded.seeds import unambiguous
from isogloss.methods.seeded.settings import BaristaSettings
from isogloss.run import Run
from isogloss.space.space import Space

SWAP_CHANCE = 0.5


def learn(data: SeededInput, settings: BaristaSettings, run: Run) -> Space:
    mixer = Mixer(data, settings)
    pairs = mixer.pairs if settings.ambiguous else unambiguous(mixer.pairs)
    swap = swapping(pairs, mixer.rare + 1, np.random.default_rng(settings.seed))
    return mixer.space(mixer.train(swap, run))


def swapping(pairs: Ints, word_count: int, random: np.random.Generator) -> Rewrite:
    """Make a function that swaps listed words at random, for any of their equivalents alike."""
    words, equivalents = np.concatenate([pairs, pairs[:, ::-1]]).T
    choices = np.bincount(words, minlength=word_count)
    equivalents = equivalents[np.argsort(words, kind="stable")]
    starts = starts_of(choices)

    def swap(tokens: Ints) -> Ints:
        swapped = (choices[tokens] > 0) & (random.random(len(tokens)) < SWAP_CHANCE)
        listed, result = tokens[swapped], tokens.copy()
        result[swapped] = equivalents[starts[listed] + random.integers(choices[listed])]
        return result

    return swap
