import numpy as np
import pytest

import isogloss


@pytest.fixture
def pets(space_of):
    return space_of(
        en={"dog": [1, 0], "cat": [0, 1], "taxi": [-1, 0]},
        zh={"狗": [1, 0], "犬": [1, 0.5], "猫": [1, 0.2], "taxi": [-1, 0]},
    )


@pytest.mark.parametrize("way", [1, -1])
def test_the_score_equals_a_full_sort_of_cosines(noisy_space, way):
    (source, target), (mark, other_mark) = ["en", "de"][::way], "ed"[::way]
    right = {row: [row, row + 300] for row in range(300)}
    pairs = [(f"{mark}{row}", f"{other_mark}{other}") for row in right for other in right[row]]
    cosines = noisy_space[source].unit_vectors @ noisy_space[target].unit_vectors.T
    ranks = np.array([np.sum(cosines[row] >= cosines[row, right[row]].max()) for row in right])
    score = isogloss.evaluate("dictionary", noisy_space, pairs, source=source)
    assert 0.2 < score.score < 0.9
    assert score.score == pytest.approx(np.mean((ranks <= 10) / ranks))
    assert score.figures["P@5"] == np.mean(ranks <= 5)


def test_identical_entries_can_be_skipped(pets):
    pairs = [("dog", "狗"), ("Taxi", "taxi")]
    assert isogloss.evaluate("dictionary", pets, pairs).total == 2
    assert isogloss.evaluate("dictionary", pets, pairs, skip_identical=True).total == 1


def test_any_translation_counts_and_unknown_words_lower_coverage(pets, write):
    path = write("pets.txt", "Dog 犬\ndog 狗\ncat 貓\ncat 喵\nbird 鸟\n")
    score = isogloss.evaluate("dictionary", pets, path)
    assert score.as_dict()["outcomes"] == {"dog": 1, "cat": 1 / 2}
    assert (score.score, score.scored, score.total) == (0.75, 2, 3)
    assert (score.figures["P@1"], score.figures["P@5"]) == (0.5, 1)
    assert score.figures["MRR@10 by entry"] == pytest.approx((1 + 1 / 3 + 1 / 2) / 3)


def test_a_file_can_be_read_backwards(pets, write):
    named, plain = write("en-zh.txt", "cat 犬\n"), write("plain.txt", "cat 犬\n")
    for path in (named, f"en,zh={plain}"):
        score = isogloss.evaluate("dictionary", pets, path, source="zh")
        assert score.as_dict()["outcomes"] == {"犬": 1 / 2}


def test_bands_split_the_queries_by_frequency(noisy_space):
    pairs = zip(noisy_space["en"].words, noisy_space["de"].words, strict=True)
    score = isogloss.evaluate("dictionary", noisy_space, pairs)
    rows = np.array([noisy_space["en"].index(word) for word in score.outcomes.items])
    assert score.figures["queries, words 1-1000"] == 1000
    assert score.figures["queries, words 1001-5000"] == score.scored - 1000
    expected = score.outcomes.values[rows >= 1000].mean()
    assert score.figures["MRR@10, words 1001-5000"] == pytest.approx(expected)


def test_no_usable_entry_is_an_error(pets, saved, write, cli):
    result = cli("eval", "dictionary", saved(pets), write("words.txt", "狗 dog\n"), status=2)
    assert "check --from and --to" in result.stderr
