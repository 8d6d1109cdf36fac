import numpy as np
import pytest

import isogloss
from isogloss import IsoglossError
from isogloss.methods.barista import swapping

pytestmark = pytest.mark.slow

WORDS, SEEDS = 60, 45
SMALL = {"dim": 16, "window": 2, "negative": 5, "sample": 0, "epochs": 5, "threads": 1}


@pytest.fixture(scope="module")
def mono():
    """Separate walks through one graph of words: alike in structure, with no sentence shared."""
    random = np.random.default_rng(0)
    followers = random.integers(WORDS, size=(WORDS, 3))

    def lines(lang):
        walks = [random.integers(WORDS, size=2000)]
        for _ in range(9):
            walks.append(followers[walks[-1], random.integers(3, size=2000)])
        return [" ".join(f"{lang}{word}" for word in walk) for walk in np.transpose(walks)]

    return {lang: lines(lang) for lang in ("en", "de")}


@pytest.fixture
def dictionary(write):
    return write("seeds.txt", "".join(f"en{n} DE{n}\n" for n in range(SEEDS)))


def held_out_accuracy(space):
    best = {n: space.translate(f"en{n}", source="en")[0].word for n in range(SEEDS, WORDS)}
    return np.mean([word == f"de{n}" for n, word in best.items()])


@pytest.mark.parametrize(
    "options",
    [
        {"method": "xiao-guo"},
        {"method": "barista"},
        {"method": "barista", "deterministic": True},
        *({"method": "mapping", "fit": fit} for fit in ("procrustes", "least-squares", "cca")),
    ],
    ids=str,
)
def test_words_outside_the_dictionary_are_translated(mono, dictionary, options):
    space = isogloss.train(mono=mono, dictionary=dictionary, **SMALL, **options)
    assert held_out_accuracy(space) > 0.6


def test_xiao_guo_ties_unambiguous_pairs_only(mono, write):
    seeds = write("seeds.txt", "en1 de1\nen1 de1\nen2 de2\nen2 de3\nen4 de4\nen5 de4\nen6 absent\n")
    space = isogloss.train(mono=mono, method="xiao-guo", dictionary=seeds, **SMALL)
    en, de = space["en"], space["de"]
    assert [(a, b) for a in en.keys for b in de.keys if (en[a] == de[b]).all()] == [("en1", "de1")]


def test_barista_swaps_half_the_listed_words_evenly_among_equivalents():
    swap = swapping(np.array([[0, 2], [0, 3]]), 5, np.random.default_rng(0))
    shares = [np.bincount(swap(np.full(20_000, word)), minlength=5) / 20_000 for word in range(3)]
    expected = [[0.5, 0, 0.25, 0.25, 0], [0, 1, 0, 0, 0], [0.5, 0, 0.5, 0, 0]]
    np.testing.assert_allclose(shares, expected, atol=0.015)


def test_every_way_to_give_text_and_pairs_is_one_model(mono, dictionary, write, cli, tmp_path):
    options = {"method": "barista", **SMALL}
    expected = isogloss.train(mono=mono, dictionary=dictionary, **options).fingerprint
    files = {lang: write(f"{lang}.txt", "\n".join(lines)) for lang, lines in mono.items()}
    backwards = "".join(f"de{n}\ten{n}\n" for n in range(SEEDS))
    for seeds in (write("de-en.txt", backwards), write("x.tsv", "German\tEnglish\n" + backwards)):
        assert isogloss.train(mono=files, dictionary=seeds, **options).fingerprint == expected
    parallel = isogloss.train(list(files.values()), dictionary=dictionary, **options)
    assert parallel.fingerprint == expected
    flags = [f"--{name}={value}" for name, value in options.items()]
    flags += [f"--mono={lang}={file}" for lang, file in files.items()]
    cli("train", *flags, "--dictionary", dictionary, "-o", tmp_path / "model")
    assert isogloss.load(tmp_path / "model").fingerprint == expected


def test_the_code_of_monolingual_text_ignores_case(mono, dictionary):
    options = {"method": "barista", "dictionary": dictionary, **SMALL}
    space = isogloss.train(mono, mono={"EN": ["extra en1"] * 9}, **options)
    assert (list(space.languages), "extra" in space["en"].keys) == (["en", "de"], True)


def test_mapping_takes_a_space_a_model_or_vector_files(mono, dictionary, tmp_path):
    pairs, model = zip(*mono.values(), strict=True), tmp_path / "model"
    apart = isogloss.train(pairs, langs="en,de", method="mono", output=model, **SMALL)
    assert held_out_accuracy(apart) < 0.3
    files = [f"{path.stem}={path}" for path in apart.export(tmp_path / "vectors")]
    for corpus in (apart, model, files):
        space = isogloss.train(corpus, method="mapping", dictionary=dictionary)
        assert held_out_accuracy(space) > 0.6
    with pytest.raises(IsoglossError, match='"mapping" only'):
        isogloss.train(model, method="barista", dictionary=dictionary)
    with pytest.raises(IsoglossError, match='"mapping" only'):
        isogloss.train(model, langs="en,de")


def test_incomplete_requests_are_refused(mono, dictionary, write):
    for changes, cause in [
        ({"dictionary": None}, "give dictionary="),
        ({"mono": None}, "give a CORPUS"),
        ({"mono": {"en": mono["en"]}}, "needs two languages, but was given en"),
        ({"mono": ["a.txt"]}, "as in en=a.txt"),
        ({"mono": mono | {"de": ["..."]}}, "the de text has no words"),
        ({"method": "inverted"}, "inverted cannot use mono"),
        ({"dictionary": write("turned.txt", "de1 en1\n")}, "header row `de en`"),
        ({"dictionary": write("vague.txt", "en1 de1\nen1 de2\n")}, "shares a word"),
    ]:
        with pytest.raises(IsoglossError, match=cause):
            isogloss.train(
                **{"mono": mono, "method": "barista", "dictionary": dictionary} | changes
            )
