"""tandem: BiCIn with extra weight on sure links, and then each word drawn to its translations."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from isogloss.core.arrays import Floats, Ints, unit_rows
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.lexicon.evidence import Evidence
from isogloss.methods.inputs import LinkedCorpus
from isogloss.methods.sentences.products import product
from isogloss.methods.settings import TandemSettings
from isogloss.methods.skipgram.contexts import Contexts, link_ends, linked, paired, unlinked
from isogloss.methods.skipgram.sampling import Sample, SampledPairs
from isogloss.methods.skipgram.trainer import Trainer
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.look_alikes import look_alike_weights
from isogloss.vectors.neighbours import row_blocks
from isogloss.vectors.spellings import WORDS_PER_LANGUAGE, Spellings
from isogloss.vectors.whitening import second_moments, whitening

LINK_WEIGHT = 5
"""What a sure link adds to its word's weight as a context, beside at most 1 for a neighbour."""
WHITENING = 0.5
"""From 0, which changes nothing, to 1, which gives every direction the same variance."""

# vector += PULL_WEIGHT × count ** PULL_EXPONENT × the weighted mean of its translations
PULL_WEIGHT = 0.95
PULL_EXPONENT = 0.25
# A translation's weight in that mean = links ** LINKS_EXPONENT / its count ** COUNT_EXPONENT
LINKS_EXPONENT = 1.5
COUNT_EXPONENT = 0.25
# Both before and after that pull,
# vector += a weight / count ** LOOK_ALIKE_EXPONENT × the mean of its look-alikes
FIRST_LOOK_ALIKE_WEIGHT = 0.35
SECOND_LOOK_ALIKE_WEIGHT = 1.0
LOOK_ALIKE_EXPONENT = 0.15
MOST_WORDS_OF_NGRAM = 500
"""An n-gram of more words is a mere affix, and matching it would take quadratic time."""
_WORDS_COMPARED_AT_ONCE = 2000
RELATIVES_COUNT = 3
"""Beside a word's own uses, those of its other forms count as at most so many."""

HALF_LENGTH_SHARE = 3e-3
"""A word that makes up this share of its text gets a vector of half the full length."""
COMMON_DIRECTION_REMOVED = 0.8
"""Removing all of it would leave nothing of a very small vocabulary."""


VectorsByLanguage = dict[str, Floats]


def contexts(pairs: SampledPairs) -> list[Contexts]:
    assert pairs.links
    ends, weights = link_ends(pairs), LINK_WEIGHT * pairs.links.probabilities

    def centres(source: Sample, target: Sample) -> tuple[Ints, Floats, Floats]:
        aligned, links = linked(source, target, ends)
        tokens, places = unlinked(source, target, aligned)
        peaks = (weights * target.is_kept[ends[target.lang]])[source.is_kept[ends[source.lang]]]
        return (
            np.append(aligned, tokens),
            np.append(links, places),
            np.append(peaks, np.zeros_like(places)),
        )

    return [paired(pairs, centres)]


def whiten(sides: VectorsByLanguage, masses: Mapping[str, Floats] | None = None) -> None:
    """Remove each language's mean, and shrink the directions that most words share.

    Without `masses`, all words count alike.
    """
    moments = []
    for lang, side in sides.items():
        mass = masses[lang] if masses else np.ones(len(side), np.float32)
        unit_rows(side, out=side)
        # A language's only word would be left with no direction.
        side -= mass @ side / mass.sum() * (len(side) > 1)
        moments.append(second_moments(side, mass))
    matrix = whitening(np.sum(moments, axis=0), WHITENING)
    for side in sides.values():
        for block in row_blocks(*side.shape):
            unit_rows(side[block] @ matrix, out=side[block])


def _shares_and_lengths(words: Vocabulary) -> tuple[Floats, Floats]:
    """Give each word's share of its language's text, and the final length of its vector."""
    shares = (words.counts / words.counts.sum()).astype(np.float32)
    return shares, HALF_LENGTH_SHARE / (HALF_LENGTH_SHARE + shares)


def masses_in_sums(words: Vocabulary) -> Floats:
    """Give each word's share of the squared length of a text's sum of vectors."""
    shares, lengths = _shares_and_lengths(words)
    return shares * lengths**2 / (shares @ lengths**2)


def pull(
    sides: VectorsByLanguage, vocabularies: dict[str, Vocabulary], evidence: Sequence[Evidence]
) -> None:
    """Add to each word the weighted mean of its translations, in all its other languages."""
    sums = {lang: np.zeros_like(side) for lang, side in sides.items()}
    totals = {lang: np.full(len(side), 1e-20, np.float32) for lang, side in sides.items()}
    for pair in evidence:
        sharpened = pair.word_weights().power(LINKS_EXPONENT)
        for source, table in enumerate((sharpened, sharpened.T)):
            target = 1 - source
            counts = np.maximum(pair.terms[target].counts[: table.shape[1]], 1).astype(np.float32)
            weights = table @ diags_array(counts**-COUNT_EXPONENT)
            sums[pair.langs[source]] += weights @ sides[pair.langs[target]]
            totals[pair.langs[source]] += weights.sum(axis=1)
    for lang, side in sides.items():
        pulls = PULL_WEIGHT * vocabularies[lang].counts ** PULL_EXPONENT
        sums[lang] *= (pulls / totals[lang])[:, None]
        side += sums[lang]


def find_look_alikes(words: Vocabulary) -> csr_array:
    """Weigh, for each of the commonest words, those that are spelt like it."""
    keys = words.keys[:WORDS_PER_LANGUAGE]
    spellings = Spellings(keys, MOST_WORDS_OF_NGRAM)
    blocks = np.array_split(np.arange(len(keys)), len(keys) // _WORDS_COMPARED_AT_ONCE + 1)
    return vstack([look_alike_weights(spellings, keys, rows) for rows in blocks], "csr")


def pull_to_look_alikes(
    sides: VectorsByLanguage,
    vocabularies: dict[str, Vocabulary],
    look_alikes: Mapping[str, csr_array],
    weight: float,
) -> None:
    """Add to each unit vector the mean of its look-alikes'. A rare word gains most."""
    for lang, alike in look_alikes.items():
        side = sides[lang][: alike.shape[0]]
        counts = vocabularies[lang].counts[: len(side), None]
        means = product(alike, side)
        unit_rows(means, out=means)
        means *= (weight / counts**LOOK_ALIKE_EXPONENT).astype(np.float32)
        side += means
        unit_rows(side, out=side)


def pull_to_families(sides: VectorsByLanguage, evidence: Sequence[Evidence]) -> None:
    """Average each word of a learnt family with its other forms, by their uses."""
    for pair in evidence:
        for lang, terms in zip(pair.langs, pair.terms, strict=True):
            if terms.lemmas is not None:
                side, lemmas = sides[lang], terms.lemmas
                counts = np.maximum(terms.counts[: len(side)], 1).astype(np.float32)
                side *= counts[:, None]
                sums = np.zeros_like(side)
                np.add.at(sums, lemmas, side)
                others = np.bincount(lemmas, counts)[lemmas] - counts
                shares = RELATIVES_COUNT / np.maximum(others, RELATIVES_COUNT)
                side += (sums[lemmas] - side) * shares[:, None]
                unit_rows(side, out=side)


def prepare_for_sums(sides: VectorsByLanguage, vocabularies: dict[str, Vocabulary]) -> None:
    """Shorten common words, and remove the direction of every text (Arora, Liang and Ma 2017)."""
    for lang, side in sides.items():
        shares, lengths = _shares_and_lengths(vocabularies[lang])
        common = unit_rows((shares * lengths)[None] @ side)
        for block in row_blocks(*side.shape):
            side[block] -= COMMON_DIRECTION_REMOVED * side[block] @ common.T @ common
        unit_rows(side, out=side)
        side *= lengths[:, None]


def summed_vectors(trainer: Trainer) -> VectorsByLanguage:
    """Add the output vectors to the input vectors, in place."""
    np.add(*trainer.tables, out=trainer.tables.inputs)
    space = trainer.space()
    return {lang: space[lang].vectors for lang in space.languages}


def learn(data: LinkedCorpus, settings: TandemSettings, run: Run) -> Space:
    trainer = Trainer(data, settings, contexts)
    trainer.train(run)
    sides, words = summed_vectors(trainer), trainer.vocabularies
    del trainer
    look_alikes = {lang: find_look_alikes(words[lang]) for lang in sides}
    whiten(sides)
    pull_to_look_alikes(sides, words, look_alikes, FIRST_LOOK_ALIKE_WEIGHT)
    pull(sides, words, data.evidence)
    whiten(sides, {lang: masses_in_sums(words[lang]) for lang in sides})
    pull_to_look_alikes(sides, words, look_alikes, SECOND_LOOK_ALIKE_WEIGHT)
    pull_to_families(sides, data.evidence)
    prepare_for_sums(sides, words)
    return Space((Embedding(words[lang], sides[lang]) for lang in sides), guesses=True)
