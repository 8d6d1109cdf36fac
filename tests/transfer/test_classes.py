"""Classifier, Tagger and Parser on data in memory."""

import numpy as np
import pandas as pd
import pytest

import isogloss
from isogloss import Classifier, Parser, Tagger


@pytest.fixture
def reloaded(space, tmp_path):
    """A task model, and the same again from its folder."""

    def both(trained):
        trained.save(tmp_path / "kept")
        return trained, type(trained).load(tmp_path / "kept", space)

    return both


def columns(sentences):
    rows = list(sentences)
    return [[word[0] for word in row] for row in rows], [[word[1:] for word in row] for row in rows]


@pytest.mark.parametrize("labels", [["thing", "act"], np.array([5, 2])])
def test_a_classifier_gives_back_labels_of_the_kind_that_it_was_given(space, reloaded, labels):
    for classifier in reloaded(Classifier.train(space, ["cat dog", ["saw"]], labels, lang="en")):
        assert classifier.predict(["gab", "Kuh!", "yak"], lang="de") == [labels[1], labels[0], None]
        assert (
            classifier.classes[classifier.probabilities(["gab"], lang="de").argmax()] == labels[1]
        )


def test_a_classifier_takes_data_in_place_of_its_files(space):
    frame = pd.DataFrame({"id": [1, 2], "Text": ["cat dog", "saw"], "label": [5, 2]})
    for data in (frame, zip(frame.Text, frame.label, strict=True), frame.to_dict("records")):
        classifier = Classifier.train(space, data, lang="en")
        for texts in (["gab", ["Kuh"]], pd.DataFrame({"text": ["gab", "Kuh"]})):
            found = classifier.apply(texts, lang="de")
            assert [(each.document, each.label) for each in found] == [("1", 2), ("2", 5)]


def test_a_tagger_learns_from_lists_what_it_learns_from_a_file(space, clauses, treebank, reloaded):
    tokens, trees = columns(clauses("en", 60))
    tagger = Tagger.train(
        space, tokens, [[word[0] for word in tree] for tree in trees], lang="en", sigma=1
    )
    german, right = columns(clauses("de", 9))
    for each in (*reloaded(tagger), Tagger.train(space, treebank("en.conllu", "en"), sigma=1)):
        assert each.predict(german, lang="de") == [[word[0] for word in tree] for tree in right]
    found = tagger.predict(["Kuh sah. Eul", [], ["kuh", " "]], lang="de")
    assert list(map(len, found)) == [4, 0, 2]


def test_each_given_token_gets_one_answer(space):
    tokens = [
        "får",
        "11/20",
        "New York",
        "a\tb",
        "\u3000",
        "<b>",
        "&amp;",
        "電腦 書",
        "don't",
        "。",
    ]
    tree = [("NOUN", 0, "root")] + [("ADJ", 1, "amod")] * (len(tokens) - 1)
    tagger = Tagger.train(space, [tokens], [[tag for tag, *_ in tree]], lang="en")
    for annotator in (tagger, Parser.train(space, [tokens], [tree], lang="en")):
        assert len(annotator.predict([tokens], lang="de")[0]) == len(tokens)
        assert len(annotator.predict(["får 11/20 \u3000 ."], lang="de", pretokenized=True)[0]) == 4
        (sentence,) = annotator.apply([tokens], lang="de")
        assert [" ".join(tokens)[word.start : word.end] for word in sentence] == tokens


def test_a_parser_gives_trees_and_the_places_of_their_words(space, clauses, treebank, reloaded):
    tagger = Tagger.train(space, treebank("en.conllu", "en"), sigma=1)
    german, right = columns(clauses("de", 9))
    expected = [[(tag, head, label.split(":")[0]) for tag, head, label in tree] for tree in right]
    for parser in reloaded(Parser.train(space, *columns(clauses("en", 60)), lang="en")):
        assert parser.predict(german, lang="de", tagger=tagger) == expected
    text = " kuh  sah eul. Ziu gab kuh."
    _, second = parser.apply([text], lang="de", tagger=tagger)
    assert [text[word.start : word.end] for word in second] == ["Ziu", "gab", "kuh", "."]
    assert (second[1].head, second[1].relation) == (0, "root")
    assert second.conllu.startswith("# sent_id = 2\n# text = Ziu gab kuh.\n1\tZiu")


@pytest.mark.parametrize(
    ("kind", "data", "lang", "message"),
    [
        (Classifier, (["cat", "saw"], ["a"]), "en", "2 texts, and labels for 1"),
        (Classifier, (["cat", "saw"], ["a", np.nan]), "en", "one is nan"),
        (Classifier, (["a cat", "it saw"],), "en", "the texts and their labels"),
        (Classifier, (["cat", "saw"], ["a", "b"]), None, "language with lang=; the model has en"),
        (Tagger, ([["cat", "saw"]], [["NOUN"]]), "en", "each of its 2 tokens needs its tag"),
        (Tagger, ([["cat"]], [["NN"]]), "en", "sentence 1, word 1: its tag is 'NN'"),
        (Parser, ([["cat"]], [[("NOUN", 4, "root")]]), "en", "word 1: the head '4'"),
    ],
)
def test_bad_training_data_is_named(space, kind, data, lang, message):
    with pytest.raises(isogloss.IsoglossError, match=message):
        kind.train(space, *data, lang=lang)
