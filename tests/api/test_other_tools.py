import pickle

import datasets
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import isogloss
from isogloss import IsoglossError
from tests.toy import toy_pairs

PAIRS = toy_pairs()
FRAME = pd.DataFrame([*PAIRS, ("e1", None)], columns=["en", "de"])
OPTIONS = {"langs": "en,de", "method": "interleave", "dim": 16, "sample": 0, "threads": 1}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    isogloss.train(PAIRS, output=(path := tmp_path_factory.mktemp("tools")), **OPTIONS)
    return path


@pytest.mark.parametrize(
    "corpus",
    [
        lambda: FRAME.assign(id=1)[["id", "de", "en"]],
        lambda: pd.DataFrame(PAIRS),
        lambda: zip(FRAME.en, FRAME.de.astype("string"), strict=True),
        lambda: {"en": FRAME.en, "de": FRAME.de},
        lambda: datasets.Dataset.from_pandas(FRAME),
        lambda: datasets.Dataset.from_dict({"translation": FRAME[:-1].to_dict("records")}),
    ],
)
def test_frames_columns_and_datasets_train_the_same_model(model, corpus):
    assert isogloss.train(corpus(), **OPTIONS).fingerprint == isogloss.load(model).fingerprint


def test_columns_of_unequal_length_are_refused():
    with pytest.raises(IsoglossError, match="this column is shorter"):
        isogloss.train({"en": FRAME.en, "de": FRAME.de[:5]}, **OPTIONS)


@pytest.mark.parametrize("opened", [str, isogloss.load])
def test_a_pipeline_fitted_in_one_language_serves_the_other(model, opened):
    frame = FRAME[:-1]
    labels = [int(text.split()[0][1:]) < 30 for text in frame.en]
    pipeline = make_pipeline(
        isogloss.TextVectorizer(opened(model), lang="en"), LogisticRegression()
    )
    assert cross_val_score(pipeline, frame.en, labels, cv=2).min() > 0.8
    pipeline = pickle.loads(pickle.dumps(pipeline.fit(frame.en, labels)))
    assert pipeline.set_params(textvectorizer__lang="de").score(frame.de, labels) > 0.8
