"""Klementiev et al. (2012): a language model for each language, tied by word links."""

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from isogloss.core.arrays import Floats, Ints, starts_of
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.methods.inputs import LinkedCorpus, frequent_words
from isogloss.methods.neural.adagrad import Adagrad
from isogloss.methods.neural.interaction import add_shared, interaction_matrix, link_counts
from isogloss.methods.neural.language_model import Network, Ngrams, gradients
from isogloss.methods.neural.layers import random_weights
from isogloss.methods.neural.settings import KlementievSettings
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.vectors.embedding import Embedding

BATCH_TOKENS = 512
HIDDEN_UNITS = 64
NEGATIVES = 64
"""The words of the sampled softmax."""
_INITIAL_SPREAD = 0.01
_EXTRA_ROWS = 2
"""After a language's words come a row for all rarer words and one for the start of a sentence."""


class _LanguageModel:
    """One language's network, with the state of its training."""

    def __init__(
        self,
        counts: Ints,
        vectors: Floats,
        settings: KlementievSettings,
        random: np.random.Generator,
    ) -> None:
        self._size, self._window, self._random = len(vectors) - _EXTRA_ROWS, settings.window, random
        smoothed = np.append(counts[: self._size], counts[self._size :].sum()) + 1
        chances = smoothed / smoothed.sum()
        self._log_chances = np.log(chances).astype(np.float32)
        self._bounds = np.cumsum(chances)[:-1]

        inputs = settings.window * settings.dim
        hidden = random_weights(random, HIDDEN_UNITS, inputs + 1, inputs**-0.5)
        outputs = random_weights(random, len(chances), HIDDEN_UNITS + 1, _INITIAL_SPREAD)
        outputs[:, -1] = self._log_chances
        self._network = Network(vectors, hidden, outputs)
        self._vectors, self._hidden, self._outputs = (
            Adagrad(weights, settings.rate) for weights in self._network
        )

    def train(self, text: Sentences) -> tuple[Ints, Floats]:
        """Learn from a random batch; the steps of the word vectors are left to the caller."""
        places = np.sort(self._random.integers(len(text.tokens), size=BATCH_TOKENS))
        negatives = np.searchsorted(self._bounds, self._random.random(NEGATIVES))
        examples = Ngrams(*ngrams(text, places, self._window, self._size), negatives)
        by_vectors, by_hidden, by_outputs = gradients(self._network, examples, self._log_chances)
        self._hidden.descend(by_hidden)
        self._outputs.descend(by_outputs)
        return self._vectors.steps(by_vectors)


def learn(data: LinkedCorpus, settings: KlementievSettings, run: Run) -> Space:
    corpus, random = data.corpus, np.random.default_rng(settings.seed)
    vocabularies = frequent_words(corpus.vocabularies, settings.min_count)
    starts = starts_of([len(words) + _EXTRA_ROWS for words in vocabularies.values()])
    offsets = dict(zip(vocabularies, starts.tolist(), strict=False))
    interaction = interaction_matrix(_joint_counts(data, vocabularies, offsets, starts[-1]))
    vectors = random_weights(random, starts[-1], settings.dim, _INITIAL_SPREAD)
    by_language = dict(zip(vocabularies, np.split(vectors, starts[1:-1]), strict=True))
    models = {
        lang: _LanguageModel(corpus.vocabularies[lang].counts, rows, settings, random)
        for lang, rows in by_language.items()
    }

    texts = [
        (lang, side)
        for bitext in corpus.bitexts
        for lang, side in zip(bitext.langs, (bitext.first, bitext.second), strict=True)
    ]
    batch_counts = [-(-settings.epochs * len(side.tokens) // BATCH_TOKENS) for _, side in texts]
    schedule = random.permutation(np.repeat(np.arange(len(texts)), batch_counts))
    with run.stage("training", len(schedule)) as stage, threadpool_limits(1):
        for text_number in schedule:
            lang, side = texts[text_number]
            rows, steps = models[lang].train(side)
            add_shared(vectors, interaction, rows + offsets[lang], steps)
            stage.advance()
    return Space(
        Embedding(words, by_language[lang][: len(words)]) for lang, words in vocabularies.items()
    )


def ngrams(text: Sentences, places: Ints, window: int, size: int) -> tuple[Ints, Ints]:
    """Give the contexts and words at `places`. Rare words and sentence starts have extra rows."""
    firsts = text.starts[np.searchsorted(text.starts, places, side="right") - 1]
    spans = places[:, None] + np.arange(-window, 1)
    words = np.minimum(text.tokens.take(spans, mode="clip"), size, dtype=np.int64)
    words[spans < firsts[:, None]] = size + 1
    return words[:, :-1], words[:, -1]


def _joint_counts(
    data: LinkedCorpus, vocabularies: dict[str, Vocabulary], offsets: dict[str, int], rows: int
) -> sparse.csr_array:
    """Count the links, symmetrically, over the rows of all languages."""
    assert data.links is not None
    joint = sparse.csr_array((rows, rows))
    for bitext, links in zip(data.corpus.bitexts, data.links, strict=True):
        first, second = bitext.langs
        sizes = len(vocabularies[first]), len(vocabularies[second])
        counts = link_counts(bitext, links, sizes).tocoo()
        ends = counts.row + offsets[first], counts.col + offsets[second]
        joint += sparse.csr_array((counts.data, ends), joint.shape)
    return joint + joint.T
