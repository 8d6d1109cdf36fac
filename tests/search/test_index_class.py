import json

import numpy as np
import pandas as pd
import pytest

import isogloss

FORMS = [
    dict,
    pd.Series,
    dict.items,
    lambda texts: [{"id": name, "text": text} for name, text in texts.items()],
    lambda texts: pd.DataFrame({"Text": texts.values(), "ID": texts.keys()}),
    lambda texts: pd.Series(texts).to_frame("text"),
    lambda texts: pd.DataFrame(texts.items()),
]


@pytest.fixture
def space(space_of):
    words = {"en": ["dog", "cat", "fish"], "de": ["Hund", "Katze", "Fisch"]}
    return space_of(**{lang: dict(zip(words[lang], np.eye(3), strict=True)) for lang in words})


@pytest.mark.parametrize("weighting", [None, "sif"])
@pytest.mark.parametrize("ids", [["a", "b"], [7, 3]])
@pytest.mark.parametrize("form", FORMS)
def test_documents_are_found_under_their_ids_before_and_after_saving(
    space, tmp_path, ids, form, weighting
):
    documents = form(dict(zip(ids, ["Hund", ["Katze", "!"]], strict=True)))
    built = isogloss.Index.build(space, documents, weighting=weighting)
    built.save(tmp_path)
    for index in (built, isogloss.Index.load(tmp_path, space)):
        assert (len(index), index.lang) == (2, "de")
        assert [hit.id for hit in index.search("a cat", source="en")] == ids[::-1]
        (best,) = index.search(["dog"], k=1)
        assert best.score == pytest.approx(1, abs=1e-6 if weighting else 0.1)


@pytest.mark.parametrize("form", FORMS)
def test_topics_take_the_same_forms(space, form):
    index = isogloss.Index.build(space, {"a": "Hund", "b": "Katze"})
    rankings = index.search_topics(form({7: "cat", 3: "dog"}), source="en")
    assert {topic: hits[0].id for topic, hits in rankings.items()} == {7: "b", 3: "a"}


def test_records_are_read_as_json_lines_are(space, write):
    records = [{"id": "a", "title": "Fisch", "body": "Hund"}, {"id": "b", "body": "Katze"}]
    file = write("a.jsonl", "\n".join(map(json.dumps, records)))
    hits = [
        isogloss.Index.build(space, documents).search("fish", source="en")
        for documents in (file, records, pd.DataFrame(records))
    ]
    assert hits[0][0].marked() == "[[Fisch]] Hund"
    assert hits[0] == hits[1] == hits[2]


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        (["ein Hund", "eine Katze"], "mapping by id"),
        ([("a", "Hund"), ("a", "Katze")], "used twice"),
        ({"a": 3}, "id and its text"),
        (pd.DataFrame({"prose": ["Hund"]}), "must stand under text or .*, not prose"),
        (7, "expected paths"),
        ({}, "no document"),
    ],
)
def test_what_is_no_collection_is_named(space, documents, message):
    with pytest.raises(isogloss.IsoglossError, match=message):
        isogloss.Index.build(space, documents, lang="de")
