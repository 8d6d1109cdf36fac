"""Two made-up languages that share no spelling, so that only vectors can connect them."""

import numpy as np
import pytest

WORDS = {
    "en": {"NOUN": ["cat", "dog", "cow"], "VERB": ["saw", "bit", "fed"], "ADJ": ["big", "old"]},
    "de": {"NOUN": ["kuh", "ziu", "eul"], "VERB": ["sah", "gab", "mag"], "ADJ": ["alt", "neu"]},
}


def vectors_by_tag(seed):
    random = np.random.default_rng(seed)
    return {
        lang: {
            word: random.normal(centre, 0.02)
            for centre, words in zip(np.eye(3, 6), classes.values(), strict=True)
            for word in words
        }
        for lang, classes in [*WORDS.items(), ("fr", WORDS["de"])]
    }


@pytest.fixture(scope="session")
def space(space_of):
    return space_of(**vectors_by_tag(0))


@pytest.fixture(scope="session")
def model(space, tmp_path_factory):
    space.save(folder := tmp_path_factory.mktemp("model"))
    return folder


@pytest.fixture
def other_model(space_of, saved):
    return saved(space_of(**vectors_by_tag(1)))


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
