"""`dictionary=` takes the word pairs themselves, with the same result as their file."""

import pandas as pd
import pytest

import isogloss
from isogloss import IsoglossError
from tests.toy import as_tsv, toy_pairs

PAIRS = toy_pairs(200)
ENTRIES = [("tea", "Tee"), ("e1", "d1"), ("e2", "d2"), ("e3", "d3")]
OPTIONS = {"dim": 4, "epochs": 1, "threads": 1}


@pytest.mark.parametrize("method", ["shuffle", "barista"])
def test_each_form_gives_the_model_of_the_file(write, method):
    def train(dictionary):
        space = isogloss.train(
            PAIRS, langs="en,de", method=method, dictionary=dictionary, **OPTIONS
        )
        return space.fingerprint

    translations = {de: [isogloss.Translation(word=en, lang="en", score=1.0)] for en, de in ENTRIES}
    forms = [
        ENTRIES,
        iter(ENTRIES),
        dict(ENTRIES),
        pd.DataFrame([entry[::-1] for entry in ENTRIES], columns=["de", "en"]),
        isogloss.Dictionary(translations.items(), ("de", "en")),
    ]
    assert set(map(train, forms)) == {train(write("words.tsv", as_tsv(ENTRIES)))}
    assert train(ENTRIES[:2]) != train(ENTRIES)


def test_among_three_languages_it_must_name_its_two():
    corpus = {"en,de": PAIRS, "en,fr": toy_pairs(200, marks="ef")}
    records = [{"fr": "thé", "de": "Tee"}]
    space = isogloss.train(corpus, method="shuffle", dictionary=records, **OPTIONS)
    assert "thé" in space["fr"] and "Tee" in space["de"]
    with pytest.raises(IsoglossError, match="name the dictionary's two languages"):
        isogloss.train(corpus, method="shuffle", dictionary=ENTRIES, **OPTIONS)


@pytest.mark.parametrize("method", ["shuffle", "barista"])
def test_resuming_notices_other_pairs(tmp_path, method):
    options = {"langs": "en,de", "method": method, "output": tmp_path / "model", **OPTIONS}
    isogloss.train(PAIRS, dictionary=ENTRIES, **options)
    isogloss.train(PAIRS, dictionary=ENTRIES, resume=True, **options)
    with pytest.raises(IsoglossError, match="cannot resume"):
        isogloss.train(PAIRS, dictionary=ENTRIES[1:], resume=True, **options)
