"""A trained parser: its training, its use and its stored form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints, starts_of
from isogloss.core.errors import line_error
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.space.space import Space
from isogloss.store.parts import Arrays
from isogloss.transfer.parsing import arcs
from isogloss.transfer.parsing.arcs import TAG_COUNT, Graphs
from isogloss.transfer.parsing.labels import FEATURE_COUNT, ROOT_LABEL, arc_items
from isogloss.transfer.settings import COMBINATIONS, ParserSettings
from isogloss.transfer.stored import stored_weights
from isogloss.transfer.tagging import perceptron
from isogloss.transfer.tagging.perceptron import Weights
from isogloss.transfer.treebanks.conll import HEAD, LABEL, NONE
from isogloss.transfer.treebanks.tagsets import TAGSETS
from isogloss.transfer.treebanks.treebank import Treebank
from isogloss.transfer.treebanks.vectors import (
    UNKNOWN_ROW,
    VectorFeatures,
    WordVectors,
    concatenate_vectors,
)

MAX_PARSED_WORDS = 1000
"""The time grows with the cube of a sentence's length."""
_ANY_LABEL = "dep"
"""UD's relation for an arc of which nothing more is known."""


@dataclass(frozen=True)
class _ParserFeatures:
    """How the parser sees a sentence: as tags and vectors, without its words."""

    tagset: str
    combination: str
    vectors: VectorFeatures
    tag_means: Floats
    """The vectors of unknown words, by their tags."""

    def graphs(self, treebanks: Sequence[Treebank]) -> Graphs:
        tags, vectors = [], []
        for treebank in treebanks:
            _require_short_sentences(treebank)
            tags.append(treebank.tags(self.tagset))
            table, rows = self.vectors.encode(treebank)
            rows = np.where(rows == UNKNOWN_ROW, len(table) + tags[-1], rows)
            vectors.append(WordVectors(np.vstack([table, self.tag_means]), rows))
        return Graphs(
            starts_of(np.concatenate([np.diff(treebank.starts) for treebank in treebanks])),
            np.concatenate(tags),
            concatenate_vectors(vectors),
            COMBINATIONS.index(self.combination),
        )


def _require_short_sentences(treebank: Treebank) -> None:
    longest = max(treebank.sentences, key=lambda sentence: len(sentence.words))
    if len(longest.words) > MAX_PARSED_WORDS:
        cause = f"a sentence of {len(longest.words):,} words; the limit is {MAX_PARSED_WORDS:,}"
        raise line_error(treebank.name, longest.line, cause)


def _tag_means(treebanks: Sequence[Treebank], tagset: str, vectors: VectorFeatures) -> Floats:
    """Average the vectors of the distinct known words that bear each tag."""
    sums, counts = np.zeros((TAG_COUNT, vectors.width), np.float32), np.zeros(TAG_COUNT, np.float32)
    for treebank in treebanks:
        table, rows = vectors.encode(treebank)
        borne = np.zeros((TAG_COUNT, len(table)), np.float32)
        borne[treebank.tags(tagset), rows] = rows != UNKNOWN_ROW
        sums += borne @ table
        counts += borne.sum(axis=1)
    return sums / np.maximum(counts, 1)[:, None]


@dataclass(frozen=True)
class ParseModel:
    features: _ParserFeatures
    labels: list[str]
    arc_weights: Floats
    label_weights: Weights

    @classmethod
    def fit(
        cls, space: Space, treebanks: Sequence[Treebank], tagset: str, settings: ParserSettings
    ) -> "ParseModel":
        vectors = VectorFeatures.fit(space, settings)
        means = _tag_means(treebanks, tagset, vectors)
        features = _ParserFeatures(tagset, choose_combination(treebanks, settings), vectors, means)
        graphs = features.graphs(treebanks)
        heads = np.concatenate([treebank.heads for treebank in treebanks])

        numbers = numbering()
        numbered(numbers, [ROOT_LABEL, _ANY_LABEL])
        named = [label for treebank in treebanks for label in treebank.labels()]
        labels = numbered(numbers, [_ANY_LABEL if label == NONE else label for label in named])
        # Label 0 is for the arc from the root, whatever the treebank calls that.
        right = np.where(heads > 0, np.maximum(labels, 1), 0)[:, None] == np.arange(len(numbers))
        items = arc_items(graphs, heads, len(numbers))
        label_weights = perceptron.train(items, right, FEATURE_COUNT, settings)
        return cls(features, list(numbers), arcs.train(graphs, heads, settings), label_weights)

    def parse(self, treebank: Treebank) -> tuple[Ints, list[str]]:
        """Find each word's head and relation."""
        graphs = self.features.graphs([treebank])
        heads = arcs.decode(graphs, self.arc_weights)
        labels = perceptron.decode(arc_items(graphs, heads, len(self.labels)), self.label_weights)
        return heads, [self.labels[label] for label in labels]

    def annotate(self, treebank: Treebank) -> None:
        heads, labels = self.parse(treebank)
        treebank.fill(HEAD, list(map(str, heads)))
        treebank.fill(LABEL, labels)
        for sentence in treebank.sentences:
            sentence.drop_graph()

    def correct(self, gold: Treebank) -> tuple[Bools, Bools]:
        """Tell whether each word has the right head, and whether it has the right relation too."""
        heads, labels = self.parse(gold)
        attached = heads == gold.heads
        return attached, attached & (np.array(labels) == np.array(gold.labels()))

    def parts(self) -> dict[str, Any]:
        features = self.features
        arrays = Arrays(self.label_weights._asdict() | features.vectors.arrays())
        arrays["tag_means"] = features.tag_means
        arrays.update(_pack("arcs", self.arc_weights) | _pack("sparse", arrays["sparse"]))
        facts = {"tagset": features.tagset, "combine": features.combination, "labels": self.labels}
        return {"parser": facts, "parser-weights": arrays}

    @classmethod
    def restore(cls, space: Space, parts: Mapping[str, Any]) -> "ParseModel":
        facts, arrays = parts["parser"], parts["parser-weights"]
        vectors, labels = VectorFeatures.restore(space, arrays), list(map(str, facts["labels"]))
        means = stored_weights(arrays["tag_means"], TAG_COUNT, vectors.width)
        combination = COMBINATIONS.index(facts["combine"])
        if facts["tagset"] not in TAGSETS or len(labels) < 2:
            raise ValueError("its tags or relations are unknown")
        weights = _unpack(arrays, "arcs", arcs.weight_count(vectors.width, combination))
        sparse = _unpack(arrays, "sparse", FEATURE_COUNT * len(labels)).reshape(-1, len(labels))
        sizes = FEATURE_COUNT, len(labels), arcs.pair_width(vectors.width, combination)
        label_weights = Weights.restore({**arrays, "sparse": sparse}, *sizes)
        features = _ParserFeatures(facts["tagset"], facts["combine"], vectors, means)
        return cls(features, labels, weights, label_weights)


def _pack(name: str, weights: Floats) -> Arrays:
    """Keep the weights that are not zero, since most combinations of tags never occur."""
    used = np.flatnonzero(weights)
    return Arrays({name: weights.ravel()[used], f"{name}_addresses": used})


def _unpack(arrays: Arrays, name: str, size: int) -> Floats:
    weights, used = np.zeros(size, np.float32), arrays[f"{name}_addresses"]
    weights[used] = stored_weights(arrays[name], len(used))
    return weights


def choose_combination(treebanks: Sequence[Treebank], settings: ParserSettings) -> str:
    several = len({treebank.lang for treebank in treebanks}) > 1
    return settings.combine or ("sum" if several else "difference")
