"""A trained tagger: its training, its use and its stored form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from isogloss.core.arrays import Bools, Ints
from isogloss.core.errors import IsoglossError
from isogloss.corpus.vocabulary import numbering
from isogloss.space.space import Space
from isogloss.store.parts import Arrays
from isogloss.transfer.settings import TreebankSettings
from isogloss.transfer.tagging import perceptron
from isogloss.transfer.tagging.dictionary import TagDictionary, allowed_tags
from isogloss.transfer.tagging.features import word_features
from isogloss.transfer.tagging.perceptron import NO_FEATURE, Sequences, Weights
from isogloss.transfer.treebanks.conll import TAG
from isogloss.transfer.treebanks.tagsets import TAGSETS, common_tagset, tag_numbers
from isogloss.transfer.treebanks.treebank import Treebank
from isogloss.transfer.treebanks.vectors import VectorFeatures


@dataclass(frozen=True)
class TaggedText:
    """What a tagger learns from."""

    treebanks: Sequence[Treebank]
    tagset: str
    right: Bools
    """For each word of the treebanks, the tags that count as right."""
    only_lang: str | None = None
    """Learn this language's words and affixes too, and so serve no other."""
    dictionary: TagDictionary = field(default_factory=dict)

    @classmethod
    def gold(cls, treebanks: Sequence[Treebank], tagset: str) -> "TaggedText":
        tags = np.concatenate([treebank.tags(tagset) for treebank in treebanks])
        return cls(treebanks, tagset, np.eye(len(TAGSETS[tagset]), dtype=bool)[tags])


@dataclass(frozen=True)
class TagModel:
    tagset: str
    features: dict[str, int]
    weights: Weights
    vectors: VectorFeatures
    only_lang: str | None
    dictionary: TagDictionary

    @classmethod
    def fit(cls, space: Space, tagged: TaggedText, settings: TreebankSettings) -> "TagModel":
        features, vectors = numbering(), VectorFeatures.fit(space, settings)
        parts = [
            Sequences(
                treebank.starts,
                word_features(treebank, features.__getitem__, lexical=bool(tagged.only_lang)),
                vectors.encode(treebank),
                np.ones((len(treebank), len(TAGSETS[tagged.tagset])), bool),
            )
            for treebank in tagged.treebanks
        ]
        weights = perceptron.train(
            perceptron.concatenate(parts), tagged.right, len(features), settings
        )
        return cls(
            tagged.tagset, dict(features), weights, vectors, tagged.only_lang, tagged.dictionary
        )

    def tags(self, treebank: Treebank, dictionary: TagDictionary) -> Ints:
        """Find each word's tag. Entries of `dictionary` replace those that it learnt."""
        if self.only_lang not in (None, treebank.lang):
            raise IsoglossError(
                f"this tagger was trained for {self.only_lang}, not {treebank.lang}"
            )
        features = word_features(
            treebank, lambda name: self.features.get(name, NO_FEATURE), lexical=bool(self.only_lang)
        )
        allowed = allowed_tags({**self.dictionary, **dictionary}, treebank, self.tagset)
        data = Sequences(treebank.starts, features, self.vectors.encode(treebank), allowed)
        return perceptron.decode(data, self.weights)

    def annotate(self, treebank: Treebank, dictionary: TagDictionary) -> None:
        treebank.fill(TAG, [TAGSETS[self.tagset][tag] for tag in self.tags(treebank, dictionary)])

    def correct(self, gold: Treebank, dictionary: TagDictionary) -> Bools:
        """Tell whether each word is tagged rightly, in the coarser of the two tag sets."""
        tagset = common_tagset([self.tagset, gold.tagset])
        counterparts = np.array([tag_numbers(tagset)[tag] for tag in TAGSETS[self.tagset]])
        return counterparts[self.tags(gold, dictionary)] == gold.tags(tagset)

    def parts(self) -> dict[str, Any]:
        return {
            "tagger": {
                "tagset": self.tagset,
                "language": self.only_lang,
                "features": list(self.features),
                "dictionary": self.dictionary,
            },
            "tagger-weights": Arrays(self.weights._asdict() | self.vectors.arrays()),
        }

    @classmethod
    def restore(cls, space: Space, parts: Mapping[str, Any]) -> "TagModel":
        facts, arrays = parts["tagger"], parts["tagger-weights"]
        tagset, vectors = facts["tagset"], VectorFeatures.restore(space, arrays)
        features = {name: number for number, name in enumerate(facts["features"])}
        sizes = len(facts["features"]), len(TAGSETS[tagset]), vectors.width
        weights = Weights.restore(arrays, *sizes)
        return cls(tagset, features, weights, vectors, facts["language"], dict(facts["dictionary"]))
