"""An averaged structured perceptron over sequences (Collins 2002), decoded by Viterbi."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Array, Bools, Floats, Ints, starts_of
from isogloss.core.jit import kernel
from isogloss.transfer.settings import TreebankSettings
from isogloss.transfer.stored import stored_weights
from isogloss.transfer.treebanks.vectors import WordVectors, concatenate_vectors

NO_FEATURE = -1


class Sequences(NamedTuple):
    starts: Ints
    features: Ints
    """For each word, rows of `Weights.sparse`, padded with NO_FEATURE."""
    vectors: WordVectors
    allowed: Bools
    """For each word, the tags that it may take."""


class Weights(NamedTuple):
    sparse: Floats
    """[feature, tag]"""
    dense: Floats
    """[tag, dimension]"""
    transitions: Floats
    """[previous tag, tag]. The last row starts a sentence and the last column ends it."""

    @classmethod
    def zeros(cls, features: int, tags: int, width: int) -> "Weights":
        shapes = (features, tags), (tags, width), (tags + 1, tags + 1)
        return cls(*(np.zeros(shape, np.float32) for shape in shapes))

    @classmethod
    def restore(cls, arrays: Mapping[str, Array], *sizes: int) -> "Weights":
        blanks = cls.zeros(*sizes)._asdict()
        return cls(*(stored_weights(arrays[name], *blanks[name].shape) for name in blanks))


def concatenate(parts: Sequence[Sequences]) -> Sequences:
    return Sequences(
        starts_of(np.concatenate([np.diff(part.starts) for part in parts])),
        np.concatenate([part.features for part in parts]),
        concatenate_vectors(part.vectors for part in parts),
        np.concatenate([part.allowed for part in parts]),
    )


def schedule(count: int, settings: TreebankSettings) -> Iterator[tuple[Ints, Floats]]:
    """Yield each pass's order of sentences, and the time of each step, from 0 to 1.

    An update made at time t is part of 1 - t of the average over all steps.
    """
    random = np.random.default_rng(settings.seed)
    for done in range(settings.passes):
        yield random.permutation(count), (done + np.arange(count) / count) / settings.passes


def train(data: Sequences, right: Bools, feature_count: int, settings: TreebankSettings) -> Weights:
    """Learn averaged weights. Of several tags that `right` marks, the model picks one."""
    shape = feature_count, right.shape[1], data.vectors.table.shape[1]
    weights, timed_updates = Weights.zeros(*shape), Weights.zeros(*shape)
    for order, times in schedule(len(data.starts) - 1, settings):
        _train_pass(data, right, order, times, weights, timed_updates)
    # Taking off each update times its time leaves the average over all steps.
    return Weights(*(last - timed for last, timed in zip(weights, timed_updates, strict=True)))


@kernel
def decode(data: Sequences, weights: Weights) -> Ints:
    """Find each word's tag."""
    tags = np.empty(len(data.features), np.int32)
    for sentence in range(len(data.starts) - 1):
        start, stop = data.starts[sentence], data.starts[sentence + 1]
        scores = _emissions(data, start, stop, weights)
        viterbi(scores, data.allowed[start:stop], weights.transitions, tags[start:stop])
    return tags


@kernel
def viterbi(scores: Floats, allowed: Bools, transitions: Floats, path: Ints) -> None:
    """Fill `path` with the best sequence of allowed tags."""
    length, edge = scores.shape
    best = np.full((length, edge), -np.inf, np.float32)
    back = np.zeros((length, edge), np.int32)
    for word in range(length):
        for tag in range(edge):
            if not allowed[word, tag]:
                continue
            top = transitions[edge, tag]
            if word:
                top, back[word, tag] = _best_previous(best[word - 1], transitions, tag)
            best[word, tag] = top + scores[word, tag]
    last = _best_previous(best[length - 1], transitions, edge)[1]
    for word in range(length - 1, -1, -1):
        path[word] = last
        last = back[word, last]


@kernel
def _best_previous(before: Floats, transitions: Floats, tag: int) -> tuple[float, int]:
    """Find the best score on entering `tag`, and the tag that it comes from."""
    top, chosen = before[0] + transitions[0, tag], 0
    for previous in range(1, len(before)):
        score = before[previous] + transitions[previous, tag]
        if score > top:
            top, chosen = score, previous
    return top, chosen


@kernel
def _emissions(data: Sequences, start: int, stop: int, weights: Weights) -> Floats:
    """Score each tag for each word of a sentence."""
    tag_count, width = weights.dense.shape
    scores = np.empty((stop - start, tag_count), np.float32)
    table, sparse, dense = data.vectors.table, weights.sparse, weights.dense
    for word in range(stop - start):
        row = data.vectors.rows[start + word]
        for tag in range(tag_count):
            total = np.float32(0)
            for dimension in range(width):
                total += dense[tag, dimension] * table[row, dimension]
            scores[word, tag] = total
        for slot in range(data.features.shape[1]):
            feature = data.features[start + word, slot]
            if feature != NO_FEATURE:
                for tag in range(tag_count):
                    scores[word, tag] += sparse[feature, tag]
    return scores


@kernel
def _update(
    data: Sequences, start: int, path: Ints, rival: Ints, amount: float, weights: Weights
) -> None:
    """Add `amount` to the features of `path`, but for those that `rival` has too."""
    edge, width = weights.dense.shape
    previous = edge
    for word in range(len(path)):
        tag = path[word]
        weights.transitions[previous, tag] += amount
        previous = tag
        if tag == rival[word]:
            continue
        for feature in data.features[start + word]:
            if feature != NO_FEATURE:
                weights.sparse[feature, tag] += amount
        vector = data.vectors.table[data.vectors.rows[start + word]]
        for dimension in range(width):
            weights.dense[tag, dimension] += amount * vector[dimension]
    weights.transitions[previous, edge] += amount


@kernel
def _train_pass(
    data: Sequences,
    right: Bools,
    order: Ints,
    times: Floats,
    weights: Weights,
    timed_updates: Weights,
) -> None:
    for step, sentence in enumerate(order):
        start, stop = data.starts[sentence], data.starts[sentence + 1]
        scores = _emissions(data, start, stop, weights)
        guess, gold = np.empty(stop - start, np.int32), np.empty(stop - start, np.int32)
        viterbi(scores, data.allowed[start:stop], weights.transitions, guess)
        mistakes = 0
        for word in range(stop - start):
            mistakes += not right[start + word, guess[word]]
        if mistakes:
            viterbi(scores, right[start:stop], weights.transitions, gold)
            for amount, updated in ((1.0, weights), (times[step], timed_updates)):
                _update(data, start, gold, guess, amount, updated)
                _update(data, start, guess, gold, -amount, updated)
