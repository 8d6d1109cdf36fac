"""First-order arc scores (McDonald et al. 2005) and their passive-aggressive training.

Every feature is made of tags, so weights are addressed directly, with no hashing. A combination
of tags owns a block of weights: one for any arc, and one for each direction and length.
"""

from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints, starts_of
from isogloss.core.jit import kernel
from isogloss.transfer.parsing.eisner import best_tree
from isogloss.transfer.settings import COMBINATIONS, TreebankSettings
from isogloss.transfer.tagging.perceptron import schedule
from isogloss.transfer.treebanks.tagsets import TAGSETS
from isogloss.transfer.treebanks.vectors import WordVectors

ROOT_TAG = len(TAGSETS["ud"])
EDGE_TAG = ROOT_TAG + 1
TAG_COUNT = EDGE_TAG + 1

# The tags that each template reads, as offsets from the head and from the dependent.
_TEMPLATES = (
    ((0,), ()), ((), (0,)), ((0,), (0,)),
    ((0, -1), (0,)), ((0, 1), (0,)), ((0,), (0, -1)), ((0,), (0, 1)),
    ((0, 1), (0, -1)), ((0, -1), (0, -1)), ((0, 1), (0, 1)), ((0, -1), (0, 1)),
)  # fmt: skip
_LENGTH_CLASSES = np.array([0, 0, 1, 2, 3, 4, 5, 5, 5, 5, 5, 6])
"""By an arc's length: 1 to 5 each have a class, and then come 6 to 10, and 11 or more."""
_BLOCK = 1 + 2 + 2 * 7
"""The weights of a block: for any arc, for each direction, and for each with each length class."""
_OFFSETS = starts_of([_BLOCK * TAG_COUNT ** len(head + word) for head, word in _TEMPLATES])
_BETWEEN = int(_OFFSETS[-1])
"""Where the blocks of (head, dependent, a tag between them) begin."""
_VECTORS = _BETWEEN + _BLOCK * TAG_COUNT**3
"""Where the vector weights begin: a row for each tag of the dependent and direction."""
_MOST_BLOCKS = len(_TEMPLATES) + TAG_COUNT
_DIFFERENCE, _SUM, _PRODUCT, _APART = range(len(COMBINATIONS))


class Graphs(NamedTuple):
    starts: Ints
    tags: Ints
    vectors: WordVectors
    combination: int
    """How the vectors of a head and its dependent are combined: a place in COMBINATIONS."""


def _strides() -> Ints:
    """Work out how far one step of a tag moves a block, by end, template and offset + 1."""
    strides = np.zeros((2, len(_TEMPLATES), 3), np.int64)
    for template, sides in enumerate(_TEMPLATES):
        slots = [(side, offset) for side, offsets in enumerate(sides) for offset in offsets]
        for digit, (side, offset) in enumerate(reversed(slots)):
            strides[side, template, offset + 1] = _BLOCK * TAG_COUNT**digit
    return strides


_STRIDES = _strides()


class _SentenceFeatures(NamedTuple):
    """Position 0 is the root."""

    tags: Ints
    addresses: Ints
    """[as head or dependent, position, template]; an arc's two add up to its block."""
    vectors: Floats
    combination: int


@kernel
def pair_width(width: int, combination: int) -> int:
    return 2 * width if combination == _APART else width


def weight_count(width: int, combination: int) -> int:
    return _VECTORS + 2 * TAG_COUNT * pair_width(width, combination)


@kernel
def _combine(head: Floats, dependent: Floats, combination: int, pair: Floats) -> None:
    for at in range(len(dependent)):
        if combination == _DIFFERENCE:
            pair[at] = abs(head[at] - dependent[at])
        elif combination == _SUM:
            pair[at] = head[at] + dependent[at]
        elif combination == _PRODUCT:
            pair[at] = head[at] * dependent[at]
        else:
            pair[at], pair[len(dependent) + at] = head[at], dependent[at]


@kernel
def _sentence_features(graphs: Graphs, number: int) -> _SentenceFeatures:
    start, table = graphs.starts[number], graphs.vectors.table
    size = graphs.starts[number + 1] - start + 1
    tags, vectors = np.full(size, ROOT_TAG), np.zeros((size, table.shape[1]), np.float32)
    for word in range(1, size):
        tags[word] = graphs.tags[start + word - 1]
        for at in range(table.shape[1]):
            vectors[word, at] = table[graphs.vectors.rows[start + word - 1], at]
    addresses = np.zeros((2, size, _STRIDES.shape[1]), np.int64)
    for word in range(size):
        for offset in range(-1, 2):
            tag = tags[word + offset] if 0 <= word + offset < size else EDGE_TAG
            for side in range(2):
                for template in range(_STRIDES.shape[1]):
                    addresses[side, word, template] += tag * _STRIDES[side, template, offset + 1]
    return _SentenceFeatures(tags, addresses, vectors, graphs.combination)


@kernel
def _blocks(tags: Ints, addresses: Ints, head: int, word: int, blocks: Ints) -> int:
    """Fill `blocks` with those of an arc, and count them."""
    count = addresses.shape[2]
    for template in range(count):
        blocks[template] = (
            _OFFSETS[template] + addresses[0, head, template] + addresses[1, word, template]
        )
    ends, seen = (tags[head] * TAG_COUNT + tags[word]) * TAG_COUNT, 0
    for between in range(min(head, word) + 1, max(head, word)):
        if not seen >> tags[between] & 1:
            seen |= 1 << tags[between]
            blocks[count] = _BETWEEN + _BLOCK * (ends + tags[between])
            count += 1
    return count


@kernel
def _slots(head: int, word: int) -> tuple[int, int, int]:
    """Find an arc's three places in each of its blocks."""
    length = _LENGTH_CLASSES[min(abs(head - word), len(_LENGTH_CLASSES) - 1)]
    return 0, 1 + (head < word), 3 + 2 * length + (head < word)


@kernel
def _vector_row(tag: int, head: int, word: int, width: int) -> int:
    return _VECTORS + (2 * tag + (head < word)) * width


@kernel
def _scores(sentence: _SentenceFeatures, weights: Floats) -> Floats:
    """Score every arc, by head and dependent."""
    tags, addresses, vectors, combination = sentence
    scores, blocks = np.zeros((len(tags), len(tags)), np.float32), np.empty(_MOST_BLOCKS, np.int64)
    pair = np.empty(pair_width(vectors.shape[1], combination), np.float32)
    for head in range(len(tags)):
        for word in range(1, len(tags)):
            total = np.float32(0)
            any_arc, by_direction, by_length = _slots(head, word)
            for at in range(_blocks(tags, addresses, head, word, blocks)):
                block = blocks[at]
                total += weights[block + any_arc] + weights[block + by_direction]
                total += weights[block + by_length]
            if len(pair):
                _combine(vectors[head], vectors[word], combination, pair)
                row = weights[_vector_row(tags[word], head, word, len(pair)) :]
                for at in range(len(pair)):
                    total += row[at] * pair[at]
            scores[head, word] = total
    return scores


@kernel
def _difference(sentence: _SentenceFeatures, gold: Ints, guess: Ints) -> list[tuple[int, float]]:
    """List the features of the gold arcs less those of the guessed. Addresses may repeat."""
    tags, addresses, vectors, combination = sentence
    blocks = np.empty(_MOST_BLOCKS, np.int64)
    pair = np.empty(pair_width(vectors.shape[1], combination), np.float32)
    features = []
    for word in range(1, len(tags)):
        if gold[word - 1] == guess[word - 1]:
            continue
        for head, sign in ((int(gold[word - 1]), 1.0), (int(guess[word - 1]), -1.0)):
            for at in range(_blocks(tags, addresses, head, word, blocks)):
                for slot in _slots(head, word):
                    features.append((blocks[at] + slot, sign))
            _combine(vectors[head], vectors[word], combination, pair)
            row = _vector_row(tags[word], head, word, len(pair))
            for at in range(len(pair)):
                features.append((row + at, sign * pair[at]))
    return features


@kernel
def _squared_norm(features: list[tuple[int, float]], summed: Floats) -> float:
    """Sum the squares of features whose addresses may repeat. `summed` is zero before and after."""
    total = 0.0
    for address, value in features:
        total += value * (2 * summed[address] + value)
        summed[address] += value
    for address, _ in features:
        summed[address] = 0
    return total


@kernel
def _train_pass(
    graphs: Graphs, heads: Ints, order: Ints, times: Floats, weights: Floats, timed_updates: Floats
) -> None:
    """After each sentence, move the weights just far enough for the gold tree to win."""
    summed = np.zeros(len(weights), np.float32)
    for step in range(len(order)):
        number = order[step]
        sentence = _sentence_features(graphs, number)
        gold = heads[graphs.starts[number] : graphs.starts[number + 1]]
        scores = _scores(sentence, weights)
        # Each gold arc has to win by a margin of 1.
        for word in range(len(gold)):
            scores[gold[word], word + 1] -= 1
        guess = best_tree(scores)
        shortfall = 0.0
        for word in range(len(gold)):
            shortfall += scores[guess[word], word + 1] - scores[gold[word], word + 1]
        features = _difference(sentence, gold, guess)
        squared_norm = _squared_norm(features, summed)
        # Trees that differ in no tag feature are not worth a step, which would be huge.
        rate = shortfall / squared_norm if shortfall > 0 and squared_norm > 0.5 else 0.0
        for address, value in features:
            weights[address] += rate * value
            timed_updates[address] += rate * value * times[step]


def train(graphs: Graphs, heads: Ints, settings: TreebankSettings) -> Floats:
    size = weight_count(graphs.vectors.table.shape[1], graphs.combination)
    weights, timed_updates = np.zeros(size, np.float32), np.zeros(size, np.float32)
    for order, times in schedule(len(graphs.starts) - 1, settings):
        _train_pass(graphs, heads, order, times, weights, timed_updates)
    return weights - timed_updates


@kernel
def decode(graphs: Graphs, weights: Floats) -> Ints:
    heads = np.empty(len(graphs.tags), np.int32)
    for number in range(len(graphs.starts) - 1):
        tree = best_tree(_scores(_sentence_features(graphs, number), weights))
        for word in range(len(tree)):
            heads[graphs.starts[number] + word] = tree[word]
    return heads


@kernel
def arc_vectors(graphs: Graphs, heads: Ints) -> Floats:
    """Combine each word's vector with its head's."""
    width = pair_width(graphs.vectors.table.shape[1], graphs.combination)
    pairs = np.empty((len(heads), width), np.float32)
    for number in range(len(graphs.starts) - 1):
        vectors, start = _sentence_features(graphs, number).vectors, graphs.starts[number]
        for word in range(start, graphs.starts[number + 1]):
            dependent = vectors[word - start + 1]
            _combine(vectors[heads[word]], dependent, graphs.combination, pairs[word])
    return pairs
