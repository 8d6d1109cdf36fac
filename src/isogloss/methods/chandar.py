"""Chandar et al. (2014): each side of a pair must rebuild both sides' bags of words."""

from itertools import chain

import numpy as np
from threadpoolctl import threadpool_limits

from isogloss.core.arrays import Ints
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.methods.inputs import LinkedCorpus, frequent_words
from isogloss.methods.neural.adagrad import Adagrad
from isogloss.methods.neural.autoencoder import WordSets, gradients
from isogloss.methods.neural.layers import random_weights
from isogloss.methods.neural.settings import ChandarSettings
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.vectors.embedding import Embedding

BATCH_BAGS = 20
ABSENT_WORDS = 512
"""About this many of the words that a batch lacks stand for all of them in its loss."""
_INITIAL_SPREAD = 0.01


def learn(data: LinkedCorpus, settings: ChandarSettings, run: Run) -> Space:
    vocabularies = frequent_words(data.corpus.vocabularies, settings.min_count)
    random = np.random.default_rng(settings.seed)
    texts = [merged(bitext, settings.merge_pairs) for bitext in data.corpus.bitexts]
    tables = {}
    for lang, words in vocabularies.items():
        tables[lang] = random_weights(random, len(words), settings.dim + 1, _INITIAL_SPREAD)
        # Starting from each word's odds to be in a bag spares the vectors from learning them.
        bag_count = sum(len(text) for text in texts if lang in text.langs)
        tables[lang][:, -1] = np.log(words.counts / bag_count)
    code_bias = np.zeros((1, settings.dim), np.float32)
    optimisers = {lang: Adagrad(table, settings.rate) for lang, table in tables.items()}
    bias_optimiser = Adagrad(code_bias, settings.rate)

    batches = chain.from_iterable(_epoch(texts, random) for _ in range(settings.epochs))
    # The products are too small to gain from threads, which could also change their rounding.
    with (
        run.stage("training", settings.epochs * sum(map(len, texts))) as stage,
        threadpool_limits(1),
    ):
        for text, numbers in batches:
            pair = [tables[lang] for lang in text.langs]
            sides = [
                sampled_bags(side, numbers, len(table), random)
                for side, table in zip((text.first, text.second), pair, strict=True)
            ]
            by_tables, by_bias = gradients(pair, code_bias, sides, settings.cross_weight)
            for lang, gradient in zip(text.langs, by_tables, strict=True):
                optimisers[lang].descend(gradient)
            bias_optimiser.descend(by_bias)
            stage.advance(len(numbers))
    return Space(Embedding(words, tables[lang][:, :-1]) for lang, words in vocabularies.items())


def merged(bitext: Bitext, pairs: int) -> Bitext:
    """Join every run of so many pairs into one. Skipped lines do not count."""
    bounds = np.append(np.flatnonzero(bitext.first.lengths())[::pairs], len(bitext))
    sides = (Sentences(side.tokens, side.starts[bounds]) for side in (bitext.first, bitext.second))
    return Bitext(bitext.langs, *sides)


def _epoch(texts: list[Bitext], random: np.random.Generator) -> list[tuple[Bitext, Ints]]:
    """Draw batches in random order, each from one language pair."""
    batches = [
        (text, numbers)
        for text in texts
        if len(text)
        for numbers in np.array_split(random.permutation(len(text)), -(-len(text) // BATCH_BAGS))
    ]
    return [batches[place] for place in random.permutation(len(batches))]


def sampled_bags(
    side: Sentences, numbers: Ints, size: int, random: np.random.Generator
) -> WordSets:
    """Take the sentences' words among the `size` commonest, and a weighted sample of the others."""
    sentences = [side.sentence(number) for number in numbers.tolist()]
    tokens = np.concatenate(sentences)
    owners = np.repeat(np.arange(len(sentences)), list(map(len, sentences)))
    known = tokens < size
    tokens, owners = tokens[known], owners[known]

    stride = -(-size // ABSENT_WORDS)
    weights = np.zeros(size, np.float32)
    weights[random.integers(stride) :: stride] = stride
    weights[tokens] = 1
    words = np.flatnonzero(weights > 0)
    columns = np.empty(size, np.int64)
    columns[words] = np.arange(len(words))
    present = np.zeros((len(sentences), len(words)), np.float32)
    present[owners, columns[tokens]] = 1
    return WordSets(words, present, weights[words])
