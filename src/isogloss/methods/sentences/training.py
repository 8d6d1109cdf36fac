"""Contrastive training of bags of words and n-grams, starting from the word vectors."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from isogloss.core.arrays import Floats, Ints, starts_of
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.methods.inputs import LinkedCorpus
from isogloss.methods.sentences.overlap import CountedPairs, learn_overlap
from isogloss.methods.sentences.pieces import batches, cut_pairs
from isogloss.methods.sentences.products import csr_parts, descend, product
from isogloss.methods.sentences.ridge import ridge_rows
from isogloss.methods.sentences.schedule import Schedule, schedule_for
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.vectors.sentence_vectors import SentenceVectors, WordNgrams

MOST_TOKENS = 8_000_000
"""Of a larger corpus, a sample is used."""
RARE_WORDS = 100_000
"""So many of a language's words without a vector take part, through their spelling."""

# Each of these is a word's share of its language's tokens.
SIGNED_SHARE = 1e-5
"""A word's signature weighs this / (this + its share)."""
HALF_RATE_SHARE = 3e-3
"""A word's learning rate is multiplied by this / (this + its share)."""

_COLUMN_STEP = 256
"""In fewer columns, unlike spellings would too often overlap by chance."""
_WHOLE_SENTENCE = 1_000_000
"""A number of tokens at which no pair is cut."""
_SHARD_TOKENS = 100_000


class Features:
    """A table with a row for each word of every language, and after them one for each n-gram."""

    def __init__(
        self, space: Space, vocabularies: Mapping[str, Vocabulary], schedule: Schedule
    ) -> None:
        self.schedule = schedule
        self.sizes = {lang: len(space[lang]) + RARE_WORDS for lang in space}
        keys = {lang: vocabularies[lang].keys[:size] for lang, size in self.sizes.items()}
        self.offsets = dict(zip(space, starts_of(list(map(len, keys.values()))), strict=False))
        self.keys = [key for words in keys.values() for key in words]
        spelt = WordNgrams.of(self.keys)
        self.word_count = spelt.count
        shares, vectors = np.zeros(spelt.count), np.zeros((spelt.count, space.dim), np.float32)
        for lang, start in self.offsets.items():
            counts, size = vocabularies[lang].counts, len(keys[lang])
            shares[start : start + size] = counts[:size] / counts.sum()
            vectors[start : start + len(space[lang])] = space[lang].vectors
        vectors /= np.linalg.norm(vectors, axis=1).max()
        is_known = vectors.any(axis=1)

        self.hashes = _common_ngrams(spelt.hashes, schedule)
        self.spellings = spelt.weights(self.hashes)
        is_spelt = sparse.diags_array((shares < schedule.spelt_share).astype(np.float32))
        spellings = sparse.csr_array(is_spelt @ self.spellings)
        ngrams, vectors[is_known] = _fit_ngrams(spellings[is_known], vectors[is_known])
        vectors += spelt.signatures(space.dim) * (SIGNED_SHARE / (SIGNED_SHARE + shares))[:, None]
        self.table = np.vstack([vectors, ngrams])
        self.of_words = sparse.hstack([sparse.eye_array(spelt.count), spellings], "csr", np.float32)
        word_rates = schedule.word_rate * is_known * HALF_RATE_SHARE / (HALF_RATE_SHARE + shares)
        self._rates = np.append(word_rates, [schedule.ngram_rate] * len(ngrams)).astype(np.float32)
        self._squares = np.full(len(self.table), schedule.first_square, np.float32)

    def word_vectors(self) -> Floats:
        return product(self.of_words, self.table)

    def step(self, counts: sparse.csr_array) -> None:
        """Train on a batch, whose upper rows are pieces and whose lower rows translate them."""
        used, columns = np.unique(counts.indices, return_inverse=True)
        bags = sparse.csr_array((counts.data, columns, counts.indptr), (counts.shape[0], len(used)))
        features = self.of_words[used]
        sums = product(bags, product(features, self.table))
        gradients = contrastive_gradients(sums, self.schedule.scale, self.schedule.margin)
        by_word = product(bags.T.tocsr(), gradients)
        descend(csr_parts(features.T.tocsr()), by_word, self.table, self._rates, self._squares)


def contrastive_gradients(sums: Floats, scale: float, margin: float) -> Floats:
    """Find the gradient of the softmax loss over cosines in both directions, divided by scale."""
    lengths = np.linalg.norm(sums, axis=1, keepdims=True) + 1e-3
    units = sums / lengths
    first, second = np.split(units, 2)
    right = np.eye(len(first), dtype=np.float32)
    odds = np.exp(scale * (first @ second.T - margin * right))
    errors = odds / odds.sum(axis=1, keepdims=True) + odds / odds.sum(axis=0) - 2 * right
    gradients = np.vstack([errors @ second, errors.T @ first])
    return (gradients - units * np.einsum("ij,ij->i", gradients, units)[:, None]) / lengths


def _common_ngrams(hashes: Ints, schedule: Schedule) -> Ints:
    distinct, counts = np.unique(hashes, return_counts=True)
    chosen = np.argsort(-counts, kind="stable")[: round(schedule.most_ngrams)]
    return np.sort(distinct[chosen[counts[chosen] >= round(schedule.fewest_words_of_ngram)]])


def _fit_ngrams(spellings: sparse.csr_array, vectors: Floats) -> tuple[Floats, Floats]:
    """Find n-gram vectors that roughly sum to the words', and what is left of those."""
    transposed, rest = spellings.T.tocsr(), vectors
    steps = 1 / (transposed @ spellings.sum(axis=1) + 1)[:, None]
    ngrams = np.zeros((spellings.shape[1], vectors.shape[1]), np.float32)
    for _ in range(3):
        ngrams += steps * product(transposed, rest)
        rest = vectors - product(spellings, ngrams)
    return ngrams, rest


def _counts(
    data: LinkedCorpus, features: Features, piece_tokens: int, random: np.random.Generator, run: Run
) -> Iterator[CountedPairs]:
    """Count, for each language pair, both sides' pieces by word."""
    assert data.links is not None
    stride = -(-data.corpus.token_count // MOST_TOKENS)
    for bitext, links in zip(data.corpus.bitexts, data.links, strict=True):
        if not bitext.is_paired:
            continue
        sides: list[list[sparse.csr_array]] = [[], []]
        for span in bitext.spans(_SHARD_TOKENS)[::stride]:
            part = bitext.part(span), links.part(span)
            count, tokens = cut_pairs(*run.executor.fetch(part), piece_tokens, random)
            for side, lang, (owners, words) in zip(sides, bitext.langs, tokens, strict=True):
                kept = words < features.sizes[lang]
                cells = owners[kept], words[kept] + features.offsets[lang]
                ones, shape = np.ones(len(cells[0]), np.float32), (count, features.word_count)
                side.append(sparse.csr_array((ones, cells), shape).sqrt())
        yield bitext.langs, [sparse.vstack(side, "csr") for side in sides]


def _train(features: Features, data: LinkedCorpus, random: np.random.Generator, run: Run) -> None:
    schedule, vectors = features.schedule, features.word_vectors()
    steps = [
        (sides, rows)
        for epoch in range(round(schedule.epochs))
        for _, sides in _counts(data, features, round(schedule.piece_tokens) << epoch, random, run)
        for rows in batches(sides[0], sides[1], vectors, schedule.clusters, random)
        if len(rows) > 1
    ]
    del vectors
    with run.stage("Sentences", len(steps)) as stage:
        for step in random.permutation(len(steps)):
            sides, rows = steps[step]
            features.step(sparse.vstack([side[rows] for side in sides], "csr"))
            stage.advance()


def learn_sentences(space: Space, data: LinkedCorpus, seed: int, run: Run) -> SentenceVectors:
    random, schedule = np.random.default_rng(seed), schedule_for(data.corpus.token_count)
    columns = _COLUMN_STEP * round(schedule.overlap_columns / _COLUMN_STEP)
    overlap = None
    # One thread gives the same bytes on any number of cores.
    with threadpool_limits(1):
        features = Features(space, data.corpus.vocabularies, schedule)
        _train(features, data, random, run)
        vectors, ngrams = features.word_vectors(), features.table[features.word_count :]
        if columns and (texts := list(_counts(data, features, _WHOLE_SENTENCE, random, run))):
            overlap = learn_overlap(features.keys, space, texts, columns)
            sides = [sparse.vstack([text[side] for _, text in texts], "csr") for side in (0, 1)]
            word_rows, ngram_rows = ridge_rows(sides, features.spellings, vectors)
            vectors += schedule.ridge_share * (word_rows - vectors)
            ngrams += schedule.ridge_share * (ngram_rows - ngrams)
    words = {lang: vectors[at : at + len(space[lang])] for lang, at in features.offsets.items()}
    if overlap:
        words = {lang: overlap.appended(words[lang], lang, space[lang].keys) for lang in space}
    return SentenceVectors(words, features.hashes, ngrams, overlap)
