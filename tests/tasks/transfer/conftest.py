"""Two made-up languages whose words share no spelling, so that only vectors can carry a lesson."""

import numpy as np
import pytest

from isogloss.corpus.vocabulary import Vocabulary
from isogloss.space.embedding import Embedding
from isogloss.space.space import Space
from isogloss.text.pipeline import TextPipeline

WORDS = {
    "en": {"NOUN": ["cat", "dog", "cow"], "VERB": ["saw", "bit", "fed"], "ADJ": ["big", "old"]},
    "de": {"NOUN": ["kuh", "ziu", "eul"], "VERB": ["sah", "gab", "mag"], "ADJ": ["alt", "neu"]},
}


def space_of(seed):
    random, embeddings = np.random.default_rng(seed), []
    for lang, classes in [*WORDS.items(), ("fr", WORDS["de"])]:
        words = [word for members in classes.values() for word in members]
        centres = np.repeat(np.eye(3, 6), list(map(len, classes.values())), axis=0)
        vocabulary = Vocabulary(TextPipeline.for_language(lang), words, words, np.ones(8, int))
        embeddings.append(Embedding(vocabulary, centres + random.normal(0, 0.02, centres.shape)))
    return Space(embeddings)


@pytest.fixture(scope="session")
def space():
    return space_of(0)


@pytest.fixture(scope="session")
def model(space, tmp_path_factory):
    space.save(folder := tmp_path_factory.mktemp("model"))
    return folder


@pytest.fixture
def other_model(tmp_path):
    space_of(1).save(tmp_path / "other")
    return tmp_path / "other"


@pytest.fixture(scope="session")
def clauses():
    """Sentences as rows of (form, tag, head, relation), with a varying number of adjectives."""

    def make(lang, count):
        random = np.random.default_rng(0)
        for before, after in random.integers(3, size=(count, 2)).tolist():
            subject, verb, last = before + 1, before + 2, before + after + 3
            rows = [("ADJ", subject, "amod")] * before + [("NOUN", verb, "nsubj:pass")]
            rows += [("VERB", 0, "root"), *[("ADJ", last, "amod")] * after, ("NOUN", verb, "obj")]
            words = [(str(random.choice(WORDS[lang][row[0]])), *row) for row in rows]
            yield [*words, (".", "PUNCT", verb, "punct")]

    return make


@pytest.fixture(scope="session")
def treebank(clauses, tmp_path_factory):
    def make(name, lang, count=60, stop="PUNCT"):
        lines = []
        for sentence in clauses(lang, count):
            for number, (form, tag, head, label) in enumerate(sentence, 1):
                shown = tag.replace("PUNCT", stop)
                lines.append(f"{number}\t{form}\t_\t{shown}\t_\t_\t{head}\t{label}\t_\t_\n")
            lines.append("\n")
        path = tmp_path_factory.mktemp("treebank") / name
        path.write_text("".join(lines))
        return path

    return make
