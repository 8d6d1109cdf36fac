"""Contrastive training of bags of words and n-grams, starting from the word vectors."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from isogloss.core.arrays import Floats, Ints, starts_of
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.methods.inputs import LinkedCorpus
from isogloss.methods.sentences.overlap import CountedPairs, learn_overlap
from isogloss.methods.sentences.pieces import batches_by_step, cut_pairs
from isogloss.methods.sentences.products import descend, product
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
        self.hashes = _common_ngrams(spelt.hashes, schedule)
        self.table = np.zeros((spelt.count + len(self.hashes), space.dim), np.float32)
        vectors, ngrams = np.split(self.table, [spelt.count])
        shares = np.zeros(spelt.count)
        for lang, start in self.offsets.items():
            counts, size = vocabularies[lang].counts, len(keys[lang])
            shares[start : start + size] = counts[:size] / counts.sum()
            vectors[start : start + len(space[lang])] = space[lang].vectors
        vectors /= np.linalg.norm(vectors, axis=1).max()
        is_known = vectors.any(axis=1)

        self.spellings = spelt.weights(self.hashes)
        is_spelt = sparse.diags_array((shares < schedule.spelt_share).astype(np.float32))
        spellings = sparse.csr_array(is_spelt @ self.spellings)
        vectors[is_known] = _fit_ngrams(spellings[is_known], vectors[is_known], ngrams)
        signatures = spelt.signatures(space.dim)
        signatures *= (SIGNED_SHARE / (SIGNED_SHARE + shares))[:, None]
        vectors += signatures
        self.of_words = sparse.hstack([sparse.eye_array(spelt.count), spellings], "csr", np.float32)
        word_rates = schedule.word_rate * is_known * HALF_RATE_SHARE / (HALF_RATE_SHARE + shares)
        self._rates = np.append(word_rates, [schedule.ngram_rate] * len(ngrams)).astype(np.float32)
        self._squares = np.full(len(self.table), schedule.first_square, np.float32)

    def word_vectors(self) -> Floats:
        return product(self.of_words, self.table)

    def step(self, sides: Sequence[sparse.csr_array], batches: Sequence[Ints]) -> None:
        """Train on some batches of rows of `sides`, which count the words of pieces."""
        counts = sparse.vstack([side[np.concatenate(batches)] for side in sides], "csr")
        is_used = np.bincount(counts.indices) > 0
        used, columns = np.flatnonzero(is_used), starts_of(is_used)[counts.indices]
        bags = sparse.csr_array((counts.data, columns, counts.indptr), (counts.shape[0], len(used)))
        features = self.of_words[used]
        sums = product(bags, product(features, self.table))
        ends = np.cumsum(list(map(len, batches)))
        for batch in np.split(sums.reshape(2, ends[-1], -1), ends[:-1], axis=1):
            batch[:] = contrastive_gradients(batch, self.schedule.scale, self.schedule.margin)
        by_word = product(bags.T.tocsr(), sums)
        descend(features.T.tocsr(), by_word, self.table, self._rates, self._squares)


def contrastive_gradients(sums: Floats, scale: float, margin: float) -> Floats:
    """Find the gradient of the softmax loss over cosines in both directions, divided by scale.

    `sums` holds two matrices: the vectors of some pieces, and those of their translations.
    """
    lengths = np.sqrt(np.vecdot(sums, sums))[..., None] + 1e-3
    first, second = units = sums / lengths
    right = np.diag_indices(len(first))
    logits = (scale * first) @ second.T
    logits[right] -= scale * margin
    errors = np.exp(logits, out=logits)
    errors *= 1 / errors.sum(axis=1, keepdims=True) + 1 / errors.sum(axis=0)
    errors[right] -= 2
    gradients = np.stack([errors @ second, errors.T @ first])
    units *= np.vecdot(gradients, units)[..., None]
    gradients -= units
    gradients /= lengths
    return gradients


def _common_ngrams(hashes: Ints, schedule: Schedule) -> Ints:
    distinct, counts = np.unique(hashes, return_counts=True)
    chosen = np.argsort(-counts, kind="stable")[: round(schedule.most_ngrams)]
    return np.sort(distinct[chosen[counts[chosen] >= round(schedule.fewest_words_of_ngram)]])


def _fit_ngrams(spellings: sparse.csr_array, vectors: Floats, ngrams: Floats) -> Floats:
    """Move `ngrams` from zero until they roughly sum to the words' vectors, and give the rest."""
    transposed, rest = spellings.T.tocsr(), vectors
    steps = 1 / (transposed @ spellings.sum(axis=1) + 1)[:, None]
    averaging = sparse.csr_array(transposed * steps, dtype=np.float32)
    for _ in range(3):
        ngrams += product(averaging, rest)
        rest = vectors - product(spellings, ngrams)
    return rest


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
        (sides, batches)
        for epoch in range(round(schedule.epochs))
        for _, sides in _counts(data, features, round(schedule.piece_tokens) << epoch, random, run)
        for batches in batches_by_step(sides[0], sides[1], vectors, schedule, random)
    ]
    del vectors
    with run.stage("Sentences", len(steps)) as stage:
        for step in random.permutation(len(steps)):
            features.step(*steps[step])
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
