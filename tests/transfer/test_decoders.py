from itertools import pairwise, product

import numpy as np
import pytest

from isogloss.transfer.parsing import arcs
from isogloss.transfer.parsing.eisner import best_tree
from isogloss.transfer.settings import COMBINATIONS, TreebankSettings
from isogloss.transfer.tagging import perceptron
from isogloss.transfer.treebanks.vectors import WordVectors


def best_path(scores, allowed, transitions):
    edge = scores.shape[1]

    def total(path):
        steps = sum(transitions[step] for step in pairwise([edge, *path, edge]))
        return steps + scores[range(len(path)), path].sum()

    return max(product(*map(np.flatnonzero, allowed)), key=total)


def projective_trees(size):
    def ancestors(heads, word):
        found = []
        while word and len(found) <= size:
            found.append(word := heads[word - 1])
        return found

    for heads in product(range(size + 1), repeat=size):
        above = [ancestors(heads, word) for word in range(size + 1)]
        inside = (
            (head, between)
            for word, head in enumerate(heads, 1)
            for between in range(min(head, word) + 1, max(head, word))
        )
        is_tree = heads.count(0) == 1 and all(0 in line for line in above[1:])
        if is_tree and all(head in above[between] for head, between in inside):
            yield heads


@pytest.mark.parametrize("length", range(1, 6))
def test_viterbi_finds_the_best_allowed_path(length):
    random = np.random.default_rng(length)
    for _ in range(20):
        scores = random.standard_normal((length, 4), np.float32)
        transitions = random.standard_normal((5, 5), np.float32)
        allowed = random.random((length, 4)) < 0.6
        allowed[range(length), random.integers(4, size=length)] = True
        path = np.empty(length, np.int32)
        perceptron.viterbi(scores, allowed, transitions, path)
        assert tuple(path) == best_path(scores, allowed, transitions)


@pytest.mark.parametrize(("size", "count"), [(1, 1), (2, 2), (3, 7), (4, 30), (5, 143)])
def test_eisner_finds_the_best_projective_tree(size, count):
    trees, random = list(projective_trees(size)), np.random.default_rng(size)
    assert len(trees) == count
    for _ in range(40):
        scores = random.standard_normal((size + 1, size + 1), np.float32)
        totals = scores[trees, range(1, size + 1)].sum(axis=1)
        assert tuple(best_tree(scores)) == trees[totals.argmax()]


def test_training_equals_a_plain_averaged_perceptron():
    random, settings = np.random.default_rng(0), TreebankSettings(passes=3)
    table, gold = random.standard_normal((12, 2), np.float32), random.integers(3, size=12)
    features = random.integers(5, size=(12, 2), dtype=np.int32)
    vectors = WordVectors(table, np.arange(12, dtype=np.int32))
    # Sequences of one word have no ties between paths for the two versions to break differently.
    data = perceptron.Sequences(np.arange(13), features, vectors, np.ones((12, 3), bool))
    trained = perceptron.train(data, np.eye(3, dtype=bool)[gold], 5, settings)

    counts = np.eye(5)[features].sum(axis=1)
    inputs, weights, history = np.hstack([counts, table, np.ones((12, 2))]), np.zeros((3, 9)), []
    for order, _ in perceptron.schedule(12, settings):
        for word in order:
            guess = np.argmax(weights @ inputs[word])
            weights[gold[word]] += inputs[word]
            weights[guess] -= inputs[word]
            history.append(weights.copy())
    edges = trained.transitions[3, :3], trained.transitions[:3, 3]
    found = np.column_stack([trained.sparse.T, trained.dense, *edges])
    np.testing.assert_allclose(found, np.mean(history, axis=0), atol=1e-4)


def graphs_of(tags, table, combination):
    vectors = WordVectors(table, np.arange(len(tags), dtype=np.int32))
    tags = np.array(tags, np.int32)
    return arcs.Graphs(np.array([0, len(tags)]), tags, vectors, COMBINATIONS.index(combination))


@pytest.mark.parametrize(
    ("combination", "expected"),
    [("difference", [2, 7]), ("sum", [4, 3]), ("product", [3, -10]), ("apart", [3, -2, 1, 5])],
)
def test_vectors_of_head_and_dependent_are_combined(combination, expected):
    graphs = graphs_of([0, 1], np.array([[1, 5], [3, -2]], np.float32), combination)
    assert arcs.arc_vectors(graphs, np.array([2, 0], np.int32))[0].tolist() == expected


@pytest.mark.parametrize("combination", COMBINATIONS)
def test_one_update_makes_the_gold_tree_beat_the_guess_by_its_errors(combination):
    """Holds only if scoring and updating agree on every feature of an arc."""
    table = np.random.default_rng(0).standard_normal((6, 3), np.float32)
    graphs, gold = graphs_of([7, 4, 0, 2, 7, 0], table, combination), np.int32([3, 3, 4, 0, 6, 4])
    words, margins = np.arange(1, 7), np.zeros((7, 7), np.float32)
    margins[gold, words] = -1
    guess = best_tree(margins)
    weights = arcs.train(graphs, gold, TreebankSettings(passes=1))
    scores = arcs._scores(arcs._sentence_features(graphs, 0), weights)
    lead = scores[gold, words].sum() - scores[guess, words].sum()
    assert lead == pytest.approx(np.sum(guess != gold), rel=1e-3)
    assert lead > 0
