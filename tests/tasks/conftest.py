import json

import numpy as np
import pytest

from isogloss.corpus.vocabulary import Vocabulary
from isogloss.space.embedding import Embedding
from isogloss.space.space import Space
from isogloss.text.pipeline import TextPipeline


@pytest.fixture(scope="session")
def space_of():
    """Makes a Space from `lang={word: vector}`, or from `lang=words` with random vectors."""

    def make(*, seed=0, dim=12, **languages):
        random, embeddings = np.random.default_rng(seed), []
        for lang, words in languages.items():
            if not isinstance(words, dict):
                words = {word: random.normal(size=dim) for word in words}
            pipeline = TextPipeline.for_language(lang)
            by_key = {pipeline.fold(word): word for word in words}
            written, counts = list(by_key.values()), np.zeros(len(by_key), np.int64)
            vectors = np.array([words[word] for word in written], np.float32)
            embeddings.append(
                Embedding(Vocabulary(pipeline, list(by_key), written, counts), vectors)
            )
        return Space(embeddings)

    return make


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


@pytest.fixture
def saved(tmp_path):
    """Saves a Space and gives its folder."""

    def save(space, name="model"):
        space.save(tmp_path / name)
        return tmp_path / name

    return save


@pytest.fixture(scope="session")
def cli_json(cli):
    return lambda *arguments: json.loads(cli(*arguments, "--json").stdout)
