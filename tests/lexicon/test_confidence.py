"""The demo's package also holds CC-CEDICT. No weight of a confidence was fitted on Chinese."""

import re
from collections import defaultdict
from importlib import metadata

import numpy as np
import pytest
import simplemma
from scipy.special import expit

import isogloss
from benchmarks import calibration
from isogloss.core.weights import load_weights, weighted_sum
from isogloss.lexicon.confidence import WEIGHTS_FILE

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def glosses():
    """The English words that CC-CEDICT gives for each Chinese one."""
    text = metadata.distribution("hsg").locate_file("assets/cedict_ts.u8").read_text("utf-8")
    words = defaultdict(set)
    for chinese, senses in re.findall(r"(?m)^\S+ (\S+) \[.*?\] /(.*)/", text):
        plain = re.sub(r"\(.*?\)|\bto ", "", senses.lower())
        words[chinese].update(filter(str.isalpha, map(str.strip, re.split("[/;]", plain))))
    return dict(words)


def test_a_confidence_is_about_the_share_that_a_dictionary_lists(demo_model, glosses):
    """MUSE lists some inflected forms, so its share lies between those with none and with all."""
    space = isogloss.load(demo_model[0])
    english = set(space["en"].keys)
    lemmas = {word: simplemma.lemmatize(word, "en").lower() for word in space["en"]}
    judged = [
        (found.confidence, found.word.lower() in senses, lemmas[found.word] in senses)
        for term, translations in isogloss.dictionary(space, source="zh", phrases=False).items()
        if (senses := glosses.get(term, set())) & english
        for found in translations
    ]
    confidences, as_written, as_lemma = np.array(judged).T
    bins = np.digitize(confidences, [0.1, 0.3, 0.5, 0.7])
    sizes = np.bincount(bins)
    assert sizes.min() > 200
    least, expected, most = (
        np.bincount(bins, values) / sizes
        for values in (as_written, confidences, np.maximum(as_written, as_lemma))
    )
    assert (least - 0.05 < expected).all()
    assert (expected < most + 0.05).all()


@pytest.mark.parametrize("basis", calibration.BASES)
def test_the_script_fits_the_models_that_ship(demo_model, glosses, basis, monkeypatch):
    monkeypatch.setattr(calibration, "QUERIES", 400)
    space = isogloss.load(demo_model[0])
    if basis == "vectors":
        space = isogloss.Space([space["en"], space["zh"]])
    half = calibration.label(space, "zh", "en", glosses, guessed=basis == "guessed")
    sample = calibration.join([half, half])
    fitted, shipped = calibration.fit(sample), load_weights(WEIGHTS_FILE)[basis]
    assert fitted.keys() == shipped.keys()
    new, old = (expit(weighted_sum(weights, sample.features)) for weights in (fitted, shipped))
    assert new.mean() == pytest.approx(sample.is_listed.mean(), rel=0.05)
    ranks = [calibration.mean_reciprocal_rank(sample, scores) for scores in (new, old, -old)]
    assert ranks[0] > ranks[1] - 0.02 > ranks[2] - 0.02
