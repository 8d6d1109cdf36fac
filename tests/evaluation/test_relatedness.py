import numpy as np
import pytest
from scipy import stats
from scipy.spatial import distance

import isogloss
from isogloss.evaluation.relatedness.pairs import RatedPair, read_pairs
from isogloss.evaluation.relatedness.task import spearman
from isogloss.formats.files import InputFile

SIZES = {
    "wordsim353.tsv": 353, "simlex999.txt": 999, "wordsim-240.txt": 240, "wordsim-297.txt": 297,
    "bivec/rare.txt": 2034, "bivec/de.txt": 353, "bivec/zh.txt": 347,
    "muse/DE_WS-353.txt": 350, "muse/ES_WS-353.txt": 352, "muse/FR_RG-65.txt": 65,
    "semeval17/en-de-SEMEVAL17.txt": 914, "semeval17/ES_SEMEVAL17.txt": 500,
    "multilingual-wordpairs/sv-simlex.dataset": 999, "multilingual-wordpairs/zh-ws353.dataset": 353,
}  # fmt: skip


def test_spearman_equals_scipys_with_ties():
    values = np.random.default_rng(0).integers(6, size=(80, 2)).astype(float)
    assert spearman(values) == pytest.approx(stats.spearmanr(values).statistic)


def rated_pairs(mark):
    random = np.random.default_rng(0)
    rows, ratings = random.integers(1600, size=(200, 2)), random.integers(10, size=200)
    return [
        (f"{mark}{a}", f"{mark}{b}", rating) for (a, b), rating in zip(rows, ratings, strict=True)
    ]


def test_one_language_equals_gensim(noisy_space, write):
    path = write("set.tsv", "".join("{}\t{}\t{}\n".format(*pair) for pair in rated_pairs("e")))
    pearson, expected, unknown = noisy_space.to_gensim("en").evaluate_word_pairs(str(path))
    score = isogloss.evaluate("relatedness", noisy_space, path)
    assert (score.source, score.target) == ("en", "en")
    assert score.score == pytest.approx(expected.statistic, abs=1e-6)
    assert score.figures["Pearson"] == pytest.approx(pearson.statistic, abs=1e-6)
    assert score.coverage == pytest.approx(1 - unknown / 100)


def test_two_languages_equal_scipy_on_the_cosines(noisy_space):
    english, german = noisy_space["en"], noisy_space["de"]
    rows = [
        (1 - distance.cosine(english[word], german[other]), rating)
        for (word, _, rating), (_, other, _) in zip(rated_pairs("e"), rated_pairs("d"), strict=True)
        if word in english and other in german
    ]
    sets = {"de": rated_pairs("d"), "en": rated_pairs("e")}
    score = isogloss.evaluate("relatedness", noisy_space, sets, source="en")
    assert score.figures["Spearman, en-de"] == pytest.approx(stats.spearmanr(rows).statistic)


def test_bilingual_pairs_go_both_ways_without_repeats(space_of, write):
    space = space_of(en=["law", "lawyer", "tiger", "cat"], de=["Recht", "Anwalt", "Tiger", "Katze"])
    english = write("a.txt", "law lawyer 8\ntiger tiger 10\nlaw cat 1\n")
    german = write("b.txt", "Recht Anwalt 7\nTiger Tiger 10\nRecht Katze 1\n")
    score = isogloss.evaluate("relatedness", space, [english, german])
    pairs = ["law Anwalt", "tiger Tiger", "law Katze", "lawyer Recht", "cat Recht"]
    cosines = [
        space["en"].unit_vectors[space["en"].index(word)]
        @ space["de"].unit_vectors[space["de"].index(other)]
        for word, other in map(str.split, pairs)
    ]
    expected = np.column_stack([cosines, [8, 10, 1, 8, 1]])
    assert score.outcomes.values == pytest.approx(expected, abs=1e-6)


def test_phrases_are_left_out_unless_asked_for(space_of, write):
    space = space_of(en=["ice", "cream", "cold", "milk"], de=["Eis", "Milch"])
    path = write("en-de.tsv", "ice\tEis\t4\ncold\tEis\t3\nmilk\tEis\t1\nice cream\tMilch\t2\n")
    counts = [
        isogloss.evaluate("relatedness", space, path, phrases=on).scored for on in (False, True)
    ]
    assert counts == [3, 4]


@pytest.mark.parametrize(("name", "size"), SIZES.items())
def test_published_sets_are_read_whole(data, name, size):
    assert len(read_pairs(InputFile(data / "similarity" / name))) == size


@pytest.mark.parametrize(
    "text",
    [
        "Word 1,Word 2,Human (mean)\nold,new,1.58\n",
        "word1\tword2\tPOS\tSimLex999\tconc\nold\tnew\tA\t1.58\t2.72\n",
        "\ufeffRatings;;\r\nold;new;1,58\r\n",
        "old,new,１．５８\n",
        "#id;word1;word2;score;\n7;old;new;1.58;\n",
    ],
)
def test_layouts(write, text):
    assert list(read_pairs(InputFile(write("a.txt", text))).values()) == [
        RatedPair("old", "new", 1.58)
    ]


def test_sets_that_do_not_match_are_refused(noisy_space):
    sets = {"en": rated_pairs("e"), "de": rated_pairs("d")[::-1]}
    with pytest.raises(isogloss.IsoglossError, match="their ratings disagree"):
        isogloss.evaluate("relatedness", noisy_space, sets)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b 1\na c nan\n", "line 2: expected two words and a rating"),
        ("a b 1\nx y 2\nx z 3\n", "fewer than 3 pairs"),
        ("a b 1\na c 1\nb c 1\n", "all score alike"),
    ],
)
def test_unusable_sets_are_refused(space_of, write, text, message):
    with pytest.raises(isogloss.IsoglossError, match=message):
        isogloss.evaluate("relatedness", space_of(en="abc"), write("set.txt", text))
