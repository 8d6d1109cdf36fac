import numpy as np
import pandas as pd
import pytest

import isogloss


@pytest.fixture
def space(space_of):
    words = {"en": ["dog", "cat", "fish"], "de": ["Hund", "Katze", "Fisch"]}
    return space_of(**{lang: dict(zip(own, np.eye(3), strict=True)) for lang, own in words.items()})


@pytest.mark.parametrize("weighting", [None, "sif"])
@pytest.mark.parametrize("ids", [["a", "b"], [7, 3]])
@pytest.mark.parametrize("form", [dict, pd.Series, dict.items])
def test_documents_are_found_under_their_own_ids_before_and_after_saving(
    space, tmp_path, ids, form, weighting
):
    documents = form(dict(zip(ids, ["Hund", ["Katze", "!"]], strict=True)))
    index = isogloss.Index.build(space, documents, weighting=weighting)
    index.save(tmp_path)
    for own in (index, isogloss.Index.load(tmp_path, space)):
        assert (len(own), own.lang) == (2, "de")
        assert [hit.id for hit in own.search("a cat", source="en")] == ids[::-1]
        assert own.search(["dog"], k=1)[0].score == pytest.approx(1, abs=1e-6 if weighting else 0.1)


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        (["ein Hund", "eine Katze"], "mapping by id"),
        ([("a", "Hund"), ("a", "Katze")], "used twice"),
        ({"a": 3}, "id and its text"),
        (pd.DataFrame({"text": ["Hund"]}), "pandas Series"),
        ({}, "no document"),
    ],
)
def test_what_is_no_collection_is_named(space, documents, message):
    with pytest.raises(isogloss.IsoglossError, match=message):
        isogloss.Index.build(space, documents, lang="de")
