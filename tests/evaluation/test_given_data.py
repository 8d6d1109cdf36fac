"""Data from Python scores as the file that holds it does."""

import json

import numpy as np
import pandas as pd
import pytest

import isogloss

WORD_PAIRS = [(f"e{row}", f"d{row}") for row in (*range(30), *range(100, 130))]
RATED = [(f"e{row}", f"e{row + 1}", row % 7) for row in range(20)]
RATED_GERMAN = [(f"d{row}", f"d{row + 1}", row % 7) for row in range(20)]
QUESTIONS = [tuple(f"e{row + step}" for step in range(4)) for row in range(20)]
TOPICS = {"1": "e1 e2", "2": "e3"}
DOCUMENTS = {"a": "d1 d9", "b": "d2", "c": "d3 d4"}
GRADES = {"1": {"a": 1, "b": 0}, "2": {"b": 2}}
QRELS = [(topic, 0, *entry) for topic in GRADES for entry in GRADES[topic].items()]
ENGLISH, GERMAN = zip(*WORD_PAIRS, strict=True)
SQUAD = {"data": [{"paragraphs": [{"context": "e1", "qas": [{"id": 1, "question": "e2"}]}]}]}


def labelled(words):
    return [(word, "xy"[row % 2]) for row, word in enumerate(words)]


@pytest.fixture
def table(write):
    def write_table(name, rows):
        return write(name, "".join("\t".join(map(str, row)) + "\n" for row in rows))

    return write_table


def summary(score):
    return score.source, score.target, score.score, score.figures, score.total


@pytest.mark.parametrize(
    ("task", "data", "files"),
    [
        ("dictionary", WORD_PAIRS, {"a": WORD_PAIRS}),
        ("dictionary", dict(WORD_PAIRS), {"a": WORD_PAIRS}),
        ("dictionary", {"de": GERMAN, "en": ENGLISH}, {"a": WORD_PAIRS}),
        ("dictionary", pd.DataFrame({"de": GERMAN, "en": ENGLISH}), {"a": WORD_PAIRS}),
        ("relatedness", RATED, {"a": RATED}),
        ("relatedness", pd.DataFrame(RATED, columns=["a", "b", "mean"]), {"a": RATED}),
        ("relatedness", {"en": RATED, "de": RATED_GERMAN}, {"en": RATED, "de": RATED_GERMAN}),
        ("analogy", QUESTIONS, {"questions": QUESTIONS}),
        ("analogy", {"family": QUESTIONS}, {"family": QUESTIONS}),
        (
            "alignment",
            [(["e1", "e2"], "d2 d1 d7", [(0, 1), (1, 2)])],
            {"a": [("e1 e2", "d2 d1 d7", "0-1 1-2")]},
        ),
        (
            "retrieval",
            [TOPICS, GRADES, DOCUMENTS],
            {"topics": TOPICS.items(), "qrels": QRELS, "texts.tsv": DOCUMENTS.items()},
        ),
        ("retrieval", [ENGLISH, GERMAN], {"en": zip(ENGLISH), "de": zip(GERMAN)}),
        ("retrieval", SQUAD, {"a": [[json.dumps(SQUAD)]]}),
        (
            "classification",
            {
                "en": labelled(ENGLISH),
                "de": pd.DataFrame(labelled(GERMAN), columns=["text", "Class"]),
            },
            {
                "en.tsv": [("text", "label"), *labelled(ENGLISH)],
                "de.tsv": [("text", "label"), *labelled(GERMAN)],
            },
        ),
    ],
)
def test_each_task(noisy_space, table, task, data, files):
    paths = [table(name, rows) for name, rows in files.items()]
    given, read = (isogloss.evaluate(task, noisy_space, source) for source in (data, paths))
    assert summary(given) == summary(read)
    json.dumps(given.as_dict())


def test_an_iterator_serves_both_compared_models(noisy_space):
    score = isogloss.evaluate("dictionary", noisy_space, iter(WORD_PAIRS), against=noisy_space)
    assert (score.against.items, score.against.difference) == (len(WORD_PAIRS), 0)


def test_a_word_list_translates_analogies(noisy_space, table):
    given, read = (
        isogloss.evaluate("analogy", noisy_space, QUESTIONS, dictionary=dictionary)
        for dictionary in (dict(WORD_PAIRS), table("words", WORD_PAIRS))
    )
    assert summary(given) == summary(read)
    assert given.target == "de"


def test_a_run_and_its_judgements():
    run = {1: {"a": 0.5, "b": np.float32(0.9)}, 2: {"b": 1}}
    for qrels in (GRADES, {1: ["a"], 2: {"b"}}):
        assert isogloss.score_run(run, qrels).as_dict()["outcomes"] == {"1": 1 / 2, "2": 1}


@pytest.mark.parametrize(
    ("task", "data", "message"),
    [
        ("dictionary", [], "a test set is"),
        ("dictionary", 7, "expected a path"),
        ("relatedness", [*RATED, ("e1", "e2", "high")], "line 21: expected two words and a rating"),
        ("analogy", [("e1", "e2", "e3")], "expected 4 words, found 3"),
        ("alignment", [("e1", "d1", "0-0")], "pair 1: expected two lists of tokens"),
        ("alignment", [("e1", "d1", [(0, 1)])], "pair 1 has a link beyond"),
        ("retrieval", [TOPICS, [("1", "a")], DOCUMENTS], "expected a mapping from each topic"),
        ("retrieval", [TOPICS, GRADES, [("a", "d1")]], "expected a mapping from id"),
        ("classification", [labelled(ENGLISH), [("d1",)]], "document 1: expected a text and"),
        ("classification", labelled(ENGLISH), "document 1: expected a text and"),
    ],
)
def test_data_of_the_wrong_shape_is_named(noisy_space, task, data, message):
    with pytest.raises(isogloss.IsoglossError, match=message):
        isogloss.evaluate(task, noisy_space, data)
