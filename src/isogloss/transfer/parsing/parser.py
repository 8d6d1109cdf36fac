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
    joined_vectors,
)

MAX_PARSED_WORDS = 1000
_ANY_LABEL = "dep"


@dataclass(frozen=True)
class _Reading:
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
            table, rows = self.vectors.of(treebank)
            rows = np.where(rows == UNKNOWN_ROW, len(table) + tags[-1], rows)
            vectors.append(WordVectors(np.vstack([table, self.tag_means]), rows))
        return Graphs(
            starts_of(np.concatenate([np.diff(treebank.starts) for treebank in treebanks])),
            np.concatenate(tags),
            joined_vectors(vectors),
            COMBINATIONS.index(self.combination),
        )


def _require_short_sentences(treebank: Treebank) -> None:
    longest = max(treebank.sentences, key=lambda sentence: len(sentence.words))
    if len(longest.words) > MAX_PARSED_WORDS:
        cause = f"a sentence of {len(longest.words):,} words; the limit is {MAX_PARSED_WORDS:,}"
        raise line_error(treebank.name, longest.line, cause)


def tag_means(treebanks: Sequence[Treebank], tagset: str, vectors: VectorFeatures) -> Floats:
    """For each tag, the mean vector of the distinct known words that bear it."""
    sums, counts = np.zeros((TAG_COUNT, vectors.width), np.float32), np.zeros(TAG_COUNT, np.float32)
    for treebank in treebanks:
        table, rows = vectors.of(treebank)
        borne = np.zeros((TAG_COUNT, len(table)), np.float32)
        borne[treebank.tags(tagset), rows] = rows != UNKNOWN_ROW
        sums += borne @ table
        counts += borne.sum(axis=1)
    return sums / np.maximum(counts, 1)[:, None]


@dataclass(frozen=True)
class ParseModel:
    reading: _Reading
    labels: list[str]
    arc_weights: Floats
    label_weights: Weights

    @classmethod
    def fit(
        cls, space: Space, treebanks: Sequence[Treebank], tagset: str, settings: ParserSettings
    ) -> "ParseModel":
        vectors = VectorFeatures.fit(space, settings)
        means = tag_means(treebanks, tagset, vectors)
        reading = _Reading(tagset, combination_for(treebanks, settings), vectors, means)
        graphs = reading.graphs(treebanks)
        heads = np.concatenate([treebank.heads for treebank in treebanks])

        numbers = numbering()
        numbered(numbers, [ROOT_LABEL, _ANY_LABEL])
        named = [label for treebank in treebanks for label in treebank.labels()]
        labels = numbered(numbers, [_ANY_LABEL if label == NONE else label for label in named])
        right = np.where(heads > 0, np.maximum(labels, 1), 0)[:, None] == np.arange(len(numbers))
        items = arc_items(graphs, heads, len(numbers))
        label_weights = perceptron.train(items, right, FEATURE_COUNT, settings)
        return cls(reading, list(numbers), arcs.train(graphs, heads, settings), label_weights)

    def parse(self, treebank: Treebank) -> tuple[Ints, list[str]]:
        """Each word's head and relation."""
        graphs = self.reading.graphs([treebank])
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
        """Whether each word has the right head, and whether it has the right relation too."""
        heads, labels = self.parse(gold)
        attached = heads == gold.heads
        return attached, attached & (np.array(labels) == np.array(gold.labels()))

    def parts(self) -> dict[str, Any]:
        reading = self.reading
        arrays = Arrays(self.label_weights._asdict() | reading.vectors.arrays())
        arrays["tag_means"] = reading.tag_means
        arrays.update(_packed("arcs", self.arc_weights) | _packed("sparse", arrays["sparse"]))
        facts = {"tagset": reading.tagset, "combine": reading.combination, "labels": self.labels}
        return {"parser": facts, "parser-weights": arrays}

    @classmethod
    def restore(cls, space: Space, parts: Mapping[str, Any]) -> "ParseModel":
        facts, arrays = parts["parser"], parts["parser-weights"]
        vectors, labels = VectorFeatures.restore(space, arrays), list(map(str, facts["labels"]))
        means = stored_weights(arrays["tag_means"], TAG_COUNT, vectors.width)
        combination = COMBINATIONS.index(facts["combine"])
        if facts["tagset"] not in TAGSETS or len(labels) < 2:
            raise ValueError("its tags or relations are unknown")
        weights = _unpacked(arrays, "arcs", arcs.weight_count(vectors.width, combination))
        sparse = _unpacked(arrays, "sparse", FEATURE_COUNT * len(labels)).reshape(-1, len(labels))
        sizes = FEATURE_COUNT, len(labels), arcs.pair_width(vectors.width, combination)
        label_weights = Weights.restore({**arrays, "sparse": sparse}, *sizes)
        reading = _Reading(facts["tagset"], facts["combine"], vectors, means)
        return cls(reading, labels, weights, label_weights)


def _packed(name: str, weights: Floats) -> Arrays:
    """Most combinations of tags never occur, so only the weights that are not zero are stored."""
    used = np.flatnonzero(weights)
    return Arrays({name: weights.ravel()[used], f"{name}_addresses": used})


def _unpacked(arrays: Arrays, name: str, size: int) -> Floats:
    weights, used = np.zeros(size, np.float32), arrays[f"{name}_addresses"]
    weights[used] = stored_weights(arrays[name], len(used))
    return weights


def combination_for(treebanks: Sequence[Treebank], settings: ParserSettings) -> str:
    several = len({treebank.lang for treebank in treebanks}) > 1
    return settings.combine or ("sum" if several else "difference")
