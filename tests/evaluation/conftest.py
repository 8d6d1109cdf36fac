import numpy as np
import pytest


@pytest.fixture(scope="session")
def noisy_space(space_of, data, yardstick):
    """Real English and Chinese words, with translations near each other but often not nearest."""
    random = np.random.default_rng(0)
    pairs = [
        yardstick.simplify(line).split()
        for line in yardstick.lines(data / "dictionaries/en-zh.0-5000.txt")
    ]
    english = {word: random.normal(size=48) for word, _ in pairs}
    chinese = {other: english[word] + 1.5 * random.normal(size=48) for word, other in pairs}
    # WordSim-353 has this word in traditional script once, which the yardstick does not fold.
    del chinese["车"]
    return space_of(en=english, zh=chinese)


@pytest.fixture(scope="session")
def yardstick_scores(noisy_space, yardstick, tmp_path_factory):
    folder = tmp_path_factory.mktemp("vectors")
    noisy_space.export(folder)
    return yardstick.score_vectors("zh", folder)
