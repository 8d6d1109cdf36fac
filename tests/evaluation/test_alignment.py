import numpy as np
import pytest

import isogloss
from isogloss.evaluation.alignment.gold_text import read_linked_pairs
from isogloss.formats.files import InputFile

GRACA = ["graca/1-100-final.en", "graca/1-100-final.es", "graca/en-es_1-100.wa"]


@pytest.fixture(scope="module")
def graca(data):
    """The paths, each side's sentences, and the links as (pair, English, Spanish, mark)."""
    paths = [data / "alignment" / name for name in GRACA]
    *sides, links = ([line.split() for line in p.read_text().splitlines() if line] for p in paths)
    sentences = [[tokens[2:-1] for tokens in side] for side in sides]
    return paths, sentences, [(int(n) - 1, int(i) - 1, int(j) - 1, mark) for n, i, j, mark in links]


def plain_precision(links, sentences, sides, known):
    hits = []
    for pair, token in {link[:2] for link in links}:
        word, others = sentences[0][pair][token], sentences[1][pair]
        if known(word):
            distances = [
                np.linalg.norm(sides[0][word] - sides[1][other]) if known(other) else np.inf
                for other in others
            ]
            hits.append((pair, token, np.argmin(distances)) in links and min(distances) < np.inf)
    return np.mean(hits)


@pytest.mark.parametrize("way", [1, -1])
def test_graca_equals_a_plain_version_over_the_shared_words(graca, space_of, way):
    paths, sentences, links = graca
    english, spanish = (sorted({word for tokens in side for word in tokens}) for side in sentences)
    space = space_of(en=english, es=spanish)
    for pair, token, other, _ in links[::3]:
        space["es"][sentences[1][pair][other]][:] += space["en"][sentences[0][pair][token]]

    def known(word):
        return len(word) != 5

    rival = space_of(en=filter(known, english), es=filter(known, spanish))
    langs = ["en", "es"][::way]
    score = isogloss.evaluate("alignment", space, paths, source=langs[0], against=rival)
    for marks, figure in (("S", score.score), ("SP", score.figures["P@1, all links"])):
        chosen = {(pair, *(i, j)[::way]) for pair, i, j, mark in links if mark in marks}
        expected = plain_precision(chosen, sentences[::way], [space[lang] for lang in langs], known)
        assert 0.2 < expected == pytest.approx(figure)
    assert (score.against.test, score.against.items) == ("McNemar", score.scored)
    assert score.against.significant


def test_lengths_and_repeats(space_of, write):
    space = space_of(en={"the": [1, 0], "cat": [0, 1]}, es={"la": [1, 0], "gata": [0, 9]})
    path = write("set.tsv", "the cat the\tla gata la\t0-0 1-1 2-2\n")
    options = [{}, {"normalize": True}, {"ties": "diagonal"}]
    marks = [isogloss.evaluate("alignment", space, path, **one).outcomes.values for one in options]
    assert np.array(marks, int).tolist() == [[1, 0, 0], [1, 1, 0], [1, 0, 1]]


def test_the_order_of_unnamed_sides_is_read_from_their_words(noisy_space, write):
    paths = [write("pairs", "d1 d2 d3 ||| e3 e1\n"), write("links", "0-1 2-0\n")]
    score = isogloss.evaluate("alignment", noisy_space, paths, source="en", normalize=True)
    assert (score.source, score.target, score.score, score.total) == ("en", "de", 1, 2)


@pytest.mark.parametrize(
    ("folder", "names", "pairs", "sure"),
    [
        ("awesome-align", "enfr.src-tgt enfr.gold", 447, 4038),
        ("hansards-naacl2003", "test.e test.f test.wa.nonullalign", 447, 4038),
        ("rwth-de-en", "de en alignmentDeEn.talp", 508, 9613),
        ("rwth-de-en", "de en alignmentDeEn", 508, 9612),  # One link is to null.
        ("graca", "1-100-final.en 1-100-final.fr en-fr_1-100.wa", 100, 1009),
        ("xl-wa", "en-es.test.tsv", 245, 4722),
        ("en-sv", "test.en.naacl test.sv.naacl test.ensv.naacl", 192, 3340),
    ],
)
def test_published_sets_are_read_whole(data, folder, names, pairs, sure):
    encoding = "latin-1" if folder == "rwth-de-en" else "utf-8"
    files = [InputFile(data / "alignment" / folder / name, encoding) for name in names.split()]
    read = read_linked_pairs(files)
    assert (len(read), sum(len(pair.gold.sure) for pair in read)) == (pairs, sure)


def test_sentences_in_the_wrong_order_are_refused(graca):
    english, spanish, links = map(InputFile, graca[0])
    with pytest.raises(isogloss.IsoglossError, match="pair 1 has a link beyond its 5 and 4 tokens"):
        read_linked_pairs([spanish, english, links])
