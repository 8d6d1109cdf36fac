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
from isogloss.checking.fidelity.background import Background, background_of
from isogloss.checking.fidelity.words import SURFACE, Words
from isogloss.core.arrays import Array, Floats, Ints
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.mining.features import Features
from isogloss.mining.judging import FOLDS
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

    @classmethod
    def empty(cls, shape: tuple[int, int]) -> "Tally":
        return cls(csr_array(shape, dtype=np.float32), [np.zeros(size, int) for size in shape])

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
    background: Background
    morphology: Morphology
    of_folds: dict[int, Tally]
    """Empty if all the segments are in one fold."""
    fold_of: Ints
    """By segment."""
    token_features: Features
    vectors: Floats | None
    """By word of the delivery."""
    byte_ratio: float
    """How much longer a translation usually is than its source."""

    @property
    def of_model(self) -> Tally:
        return Tally(self.background.links, [side.occurrences for side in self.background.sides])

    def folds(self, segments: Ints) -> Iterator[tuple[Fold, Ints]]:
        """Yield the folds of some segments, each with the places of its own among them."""
        for number in np.unique(self.fold_of[segments]).tolist():
            tallies = (tally for fold, tally in self.of_folds.items() if fold != number)
            others = functools.reduce(Tally.plus, tallies, Tally.empty(self.background.links.shape))
            both = self.of_model.plus(others)
            fold = Fold(Judge(both.links, self.morphology), both, self._word_features(others, both))
            yield fold, np.flatnonzero(self.fold_of[segments] == number)

    def by_word(self, values: Sequence[Floats]) -> Floats:
        """Pick the delivery's words from arrays that cover each side's vocabulary."""
        sides = zip(values, self.background.numbers, strict=True)
        return np.concatenate([side[used] for side, used in sides])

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
        # (a + b)² = a² + (2a + b)b, and the pooled links cannot tell the model's a².
        added = (both.links + self.background.links) * of_delivery.links
        squares = self.by_word([side.squares for side in self.background.sides])
        squares += self.by_word([added.sum(axis=1), added.sum(axis=0)])
        links = self.by_word(both.totals)
        shares = [(side + 1) / (side.sum() + 1e4) for side in both.occurrences]
        return features | {
            "known": links / (links + HALF_KNOWN),
            "reliability": (links / (self.by_word(both.occurrences) + 1)).clip(0, 1),
            "concentration": squares / (links + 1) ** 2,
            "commonness": np.log(self.by_word(shares).clip(1e-5)),
        }


def learn(words: Words, space: Space | None, run: Run) -> Knowledge:
    """Align the delivery, starting from the model's links, and count each fold's links apart."""
    background = background_of(words, space)
    known, numbers = [side.vocabulary for side in background.sides], background.numbers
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

    # Segments with the same source share a fold, since they may well share a fault.
    sources = (" ".join(text).encode() for text in words.written[: len(bitext)])
    fold_of = np.array([zlib.crc32(text) % FOLDS for text in sources])
    is_paired = (source.lengths() > 0) & (target.lengths() > 0)
    tallies = {}
    if len(np.unique(fold_of)) > 1:
        settings, earlier = AlignerSettings(), background.links
        hmms = joint.train(Shards(bitext), vocabularies, settings, run, earlier, numbers).hmms
        morphology = hmms.morphology
        for fold in np.unique(fold_of[is_paired]).tolist():
            shards = Shards(bitext.taken(np.flatnonzero(is_paired & (fold_of == fold))))
            counts = (hmms.count(shards[at], markov=True).links for at in range(len(shards)))
            links = sum(counts, csr_array(earlier.shape, dtype=np.float32))
            tallies[fold] = Tally(links, _occurrences(shards.bitext, known))
    else:
        # No other fold would learn from this one's links.
        morphology = Morphology(vocabularies, numbers)
    vectors = _vectors(words, space) if space and space.sentence_vectors else None
    ratio = _byte_ratio(words, background.byte_ratio)
    features = dict(zip(SURFACE, words.surface.T, strict=True)) | acronym_features(words)
    return Knowledge(words, background, morphology, tallies, fold_of, features, vectors, ratio)


def _occurrences(bitext: Bitext, vocabularies: Sequence[Vocabulary]) -> list[Ints]:
    sides = zip((bitext.first, bitext.second), vocabularies, strict=True)
    return [np.bincount(side.tokens, minlength=len(words)) for side, words in sides]


def _vectors(words: Words, space: Space) -> Floats:
    sides = zip(words.pipelines, words.sides, strict=True)
    return np.vstack(
        [space.sentence_encoder(pipeline.lang).word_vectors(side.keys) for pipeline, side in sides]
    )


def _byte_ratio(words: Words, of_model: float) -> float:
    """Find the median ratio of the sides' sizes. A short delivery leans on the model's text."""
    sizes = np.array([len("".join(text).encode()) for text in words.written]).reshape(2, -1)
    sizes = sizes[:, sizes.all(axis=0)]
    ratios = np.append(sizes[1] / sizes[0], of_model)
    weights = np.append(sizes.min(axis=0), _PRIOR_BYTES)
    return float(np.quantile(ratios, 0.5, weights=weights, method="inverted_cdf"))
