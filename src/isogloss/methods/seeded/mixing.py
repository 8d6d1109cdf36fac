"""CBOW over two languages' texts, rewritten as one text in one vocabulary."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.mapped import ArrayFile, pieces
from isogloss.corpus.encoded import Corpus, Sentences
from isogloss.corpus.monolingual import MonolingualCorpus
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.methods import mono
from isogloss.methods.inputs import LinkedCorpus, SeededInput, frequent_words
from isogloss.methods.seeded.seeds import known_pairs
from isogloss.methods.seeded.settings import SeededSettings
from isogloss.methods.skipgram.cbow import cbow_update
from isogloss.methods.skipgram.trainer import train_skip_gram
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.vectors.embedding import Embedding

Rewrite = Callable[[Ints], Ints]
"""From tokens to the tokens that replace them, all in the joint numbering."""


class Mixer:
    """Numbers the first language's words, then the second's, then one word for all rare ones."""

    def __init__(self, data: SeededInput, settings: SeededSettings) -> None:
        assert isinstance(data.source, MonolingualCorpus)
        self._texts, self._settings = data.source, settings
        self._vocabularies = frequent_words(self._texts.vocabularies, settings.min_count)
        first, second = self._vocabularies.values()
        self._offsets = dict(zip(self._vocabularies, (0, len(first)), strict=True))
        self.rare = len(first) + len(second)
        self.pairs = known_pairs(data.dictionary, (first, second)) + np.array([0, len(first)])

    def train(self, rewrite: Rewrite, run: Run) -> Floats:
        """Learn a vector for each word of the joint numbering."""
        corpus = self.mixed(rewrite, run)
        settings = replace(self._settings, min_count=1)
        space = train_skip_gram(LinkedCorpus(corpus), settings, run, mono.contexts, cbow_update)
        return space[space.languages[0]].vectors

    def space(self, vectors: Floats) -> Space:
        return Space(
            Embedding(words, vectors[self._offsets[lang] :][: len(words)])
            for lang, words in self._vocabularies.items()
        )

    def mixed(self, rewrite: Rewrite, run: Run) -> Corpus:
        tokens = ArrayFile(run.scratch, np.int32)
        starts: list[Ints] = [np.zeros(1, np.int64)]
        counts = np.zeros(self.rare + 1, np.int64)
        for lang, words in self._vocabularies.items():
            side = self._texts.sentences[lang]
            starts.append(side.starts[1:] + tokens.size)
            for block in pieces(side.tokens):
                numbers = np.where(block < len(words), block + self._offsets[lang], self.rare)
                written = rewrite(numbers)
                counts += np.bincount(written, minlength=len(counts))
                tokens.append(written)
        first, second = self._vocabularies.values()
        # A word that was always replaced keeps its row, so that the numbering holds.
        keys, counts = first.keys + second.keys, np.maximum(counts[:-1], 1)
        joint, lang = Vocabulary(first.pipeline, keys, keys, counts), first.pipeline.lang
        text = Sentences(tokens.mapped(), np.concatenate(starts))
        return MonolingualCorpus({lang: joint}, {lang: text}).as_corpus()
