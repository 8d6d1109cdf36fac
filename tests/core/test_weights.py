import numpy as np

from isogloss.core.weights import FittedWeights, load_weights, weighted_sum


def test_saved_weights_are_matched_to_features_by_name(tmp_path):
    path = tmp_path / "weights.json"
    features = {"length": np.array([1.0, 2.0]), "cosine": np.array([0.5, 0.0])}
    for bias, expected in ((1.0, [2.0, -1.0]), (0.0, [1.0, -2.0])):
        model = {"cosine": 4.0, "bias": bias, "length": -1.0}
        FittedWeights("python fit.py", {"Tatoeba": "CC BY 2.0"}, {"pairs": model}).save(path)
        assert weighted_sum(load_weights(path)["pairs"], features).tolist() == expected
