import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import isogloss
from benchmarks import fitting
from benchmarks.spoiling import spoilt
from isogloss.checking import verdicts
from isogloss.core.weights import load_weights, weighted_sum
from isogloss.mining import choice

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("command", ["mine", "clean"])
def test_the_script_fits_the_models_that_ship(demo_model, command):
    space, pairs = isogloss.load(demo_model[0]), demo_model[1]
    if command == "mine":
        samples = list(fitting.mining_samples(space, ("en", "zh"), *zip(*pairs, strict=True)))
        fitted, shipped = fitting.fit(samples, fitting.MINING_FEATURES), choice.WEIGHTS_FILE
    else:
        rows = spoilt(pairs, ["Das ist ein ganz anderer Satz."])
        samples = [fitting.cleaning_sample(rows, "zh", 1, space)]
        fitted, shipped = fitting.fit(samples, fitting.CLEANING_FEATURES), verdicts.WEIGHTS_FILE
    features, labels, _ = samples[0]
    assert fitted.keys() == load_weights(shipped).keys()
    for label, weights in fitted.items():
        assert weights.keys() == load_weights(shipped)[label].keys()
        judged = np.isin(labels, [label, fitting.GOOD])
        assert roc_auc_score(labels[judged] == label, weighted_sum(weights, features)[judged]) > 0.9
