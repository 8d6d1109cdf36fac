"""What a model and the rest of a delivery know of a segment's words."""

import functools
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.aligners.joint import model as joint
from isogloss.aligners.joint.judge import HALF_KNOWN, Judge
from isogloss.aligners.joint.morphology import LONG, Morphology
from isogloss.aligners.settings import AlignerSettings
from isogloss.aligners.shards import Shards
from isogloss.checking.fidelity.acronyms import acronym_features
from isogloss.checking.fidelity.words import SURFACE, Words
from isogloss.core.arrays import Array, Floats, Ints
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.mining.features import Features
from isogloss.mining.judging import FOLDS, model_links
from isogloss.run import Run
from isogloss.space.space import Space

_PRIOR_RATE = 0.5
"""How often a word is taken to be linked, until it has been seen."""
_PRIOR_BYTES = 1000
"""So much text, in the model's usual ratio or else in equal parts, is added to both sides."""


class Tally(NamedTuple):
    """What some parallel text shows."""

    links: csr_array
    occurrences: Sequence[Array]
    """By side and word."""

    def plus(self, other: "Tally") -> "Tally":
        occurrences = list(map(np.add, self.occurrences, other.occurrences))
        return Tally((self.links + other.links).sorted_indices(), occurrences)

    @property
    def totals(self) -> Sequence[Floats]:
        """Each word's links, by side."""
        return self.links.sum(axis=1), self.links.sum(axis=0)


class Fold(NamedTuple):
    """What is known without a tenth of the segments, whose faults must not vouch for themselves."""

    judge: Judge
    tally: Tally
    features: Features
    """By word of the delivery."""


@dataclass(frozen=True)
class Knowledge:
    words: Words
    numbers: Sequence[Ints]
    """By side, each key's number in the vocabularies and the tallies."""
    morphology: Morphology
    of_model: Tally
    of_folds: list[Tally]
    fold_of: Ints
    """By segment."""
    token_features: Features
    vectors: Floats | None
    """By word of the delivery."""
    byte_ratio: float
    """How much longer a translation usually is than its source."""

    def folds(self, segments: Ints) -> Iterator[tuple[Fold, Ints]]:
        """Yield the folds of some segments, each with the places of its own among them."""
        for number in np.unique(self.fold_of[segments]).tolist():
            others = functools.reduce(
                Tally.plus, self.of_folds[:number] + self.of_folds[number + 1 :]
            )
            both = self.of_model.plus(others)
            fold = Fold(Judge(both.links, self.morphology), both, self._word_features(others, both))
            yield fold, np.flatnonzero(self.fold_of[segments] == number)

    def by_word(self, values: Sequence[Floats]) -> Floats:
        """Pick the delivery's words from arrays that cover each side's vocabulary."""
        return np.concatenate([side[used] for side, used in zip(values, self.numbers, strict=True)])

    def _word_features(self, of_delivery: Tally, both: Tally) -> Features:
        def by_stem(values: Sequence[Array]) -> Sequence[Array]:
            stems = (groups[:, LONG] for groups in self.morphology.groups)
            return [np.bincount(of, side)[of] for of, side in zip(stems, values, strict=True)]

        counts = {
            "model": (self.of_model.totals, self.of_model.occurrences),
            "delivery": (of_delivery.totals, of_delivery.occurrences),
            "stem": (by_stem(both.totals), by_stem(both.occurrences)),
        }
        features = {}
        for name, sides in counts.items():
            links, occurrences = map(self.by_word, sides)
            features[f"{name}_occurrences"] = np.log1p(np.minimum(occurrences, 100))
            features[f"{name}_rate"] = ((links + _PRIOR_RATE) / (occurrences + 1)).clip(0, 1.5)
        links, squares = self.by_word(both.totals), both.links**2
        shares = [(side + 1) / (side.sum() + 1e4) for side in both.occurrences]
        concentration = self.by_word([squares.sum(axis=1), squares.sum(axis=0)]) / (links + 1) ** 2
        return features | {
            "known": links / (links + HALF_KNOWN),
            "reliability": (links / (self.by_word(both.occurrences) + 1)).clip(0, 1),
            "concentration": concentration,
            "commonness": np.log(self.by_word(shares).clip(1e-5)),
        }


def learn(words: Words, space: Space | None, run: Run) -> Knowledge:
    """Align the delivery, starting from the model's links, and count each fold's links apart."""
    of_model, known, numbers = _model_tally(words, space)
    source, target = (
        Sentences(used[side.sentences.tokens], side.sentences.starts)
        for side, used in zip(words.sides, numbers, strict=True)
    )
    bitext = Bitext((words.pipelines[0].lang, words.pipelines[1].lang), source, target)
    source_words, target_words = (
        replace(vocabulary, counts=vocabulary.counts + counts)
        for vocabulary, counts in zip(known, _occurrences(bitext, known), strict=True)
    )
    vocabularies = source_words, target_words
    settings = AlignerSettings()
    hmms = joint.train(Shards(bitext), vocabularies, settings, run, of_model.links, numbers).hmms

    # Segments with the same source share a fold, since they may well share a fault.
    sources = (" ".join(text).encode() for text in words.written[: len(bitext)])
    fold_of = np.array([zlib.crc32(text) % FOLDS for text in sources])
    is_paired = (source.lengths() > 0) & (target.lengths() > 0)
    tallies = []
    for fold in range(FOLDS):
        shards = Shards(bitext.taken(np.flatnonzero(is_paired & (fold_of == fold))))
        counts = (hmms.count(shards[number], markov=True).links for number in range(len(shards)))
        links = sum(counts, csr_array(of_model.links.shape, dtype=np.float32))
        tallies.append(Tally(links, _occurrences(shards.bitext, known)))
    vectors = _vectors(words, space) if space and space.sentence_vectors else None
    ratio = _byte_ratio(words, known, of_model)
    features = dict(zip(SURFACE, words.surface.T, strict=True)) | acronym_features(words)
    return Knowledge(
        words, numbers, hmms.morphology, of_model, tallies, fold_of, features, vectors, ratio
    )


def _model_tally(
    words: Words, space: Space | None
) -> tuple[Tally, Sequence[Vocabulary], Sequence[Ints]]:
    """Give the model's tally, its vocabularies with the new words, and the keys' numbers."""
    keys = [list(side.keys) for side in words.sides]
    if not space:
        unseen = [np.zeros(len(side), int) for side in keys]
        links = csr_array((len(keys[0]), len(keys[1])), dtype=np.float32)
        known = list(map(Vocabulary, words.pipelines, keys, keys, unseen))
        return Tally(links, unseen), known, [np.arange(len(side)) for side in keys]
    langs = space.direction(*(pipeline.lang for pipeline in words.pipelines))
    links, vocabularies, numbers = model_links(space, langs, keys)
    occurrences = [vocabulary.counts.copy() for vocabulary in vocabularies]
    # A vocabulary also counts the text of other language pairs, which gave none of these links.
    if route := space.lexicon(*langs).direct_route:
        for counts, terms in zip(occurrences, (route.source, route.target), strict=True):
            counts[: terms.word_count] = terms.counts[: terms.word_count]
    return Tally(links, occurrences), vocabularies, numbers


def _occurrences(bitext: Bitext, vocabularies: Sequence[Vocabulary]) -> list[Ints]:
    sides = zip((bitext.first, bitext.second), vocabularies, strict=True)
    return [np.bincount(side.tokens, minlength=len(words)) for side, words in sides]


def _vectors(words: Words, space: Space) -> Floats:
    sides = zip(words.pipelines, words.sides, strict=True)
    return np.vstack(
        [space.sentence_encoder(pipeline.lang).word_vectors(side.keys) for pipeline, side in sides]
    )


def _byte_ratio(words: Words, vocabularies: Sequence[Vocabulary], of_model: Tally) -> float:
    """Find the median ratio of the sides' sizes. A short delivery leans on the model's text."""
    source, target = (
        1 + counts @ np.array([len(key.encode()) for key in vocabulary.keys])
        for vocabulary, counts in zip(vocabularies, of_model.occurrences, strict=True)
    )
    sizes = np.array([len("".join(text).encode()) for text in words.written]).reshape(2, -1)
    sizes = sizes[:, sizes.all(axis=0)]
    ratios = np.append(sizes[1] / sizes[0], target / source)
    weights = np.append(sizes.min(axis=0), _PRIOR_BYTES)
    return float(np.quantile(ratios, 0.5, weights=weights, method="inverted_cdf"))
