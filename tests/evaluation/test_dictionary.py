import numpy as np
import pytest

import isogloss


@pytest.fixture
def pets(space_of):
    return space_of(
        en={"dog": [1, 0], "cat": [0, 1], "taxi": [-1, 0]},
        zh={"狗": [1, 0], "犬": [1, 0.5], "猫": [1, 0.2], "taxi": [-1, 0]},
    )


@pytest.mark.parametrize(("pair", "way"), [("en-zh", "forward"), ("zh-en", "backward")])
def test_equals_the_yardstick(noisy_space, yardstick_scores, data, pair, way):
    path = data / f"dictionaries/{pair}.txt.xz"
    score = isogloss.evaluate("dictionary", noisy_space, path, skip_identical=True)
    assert 0.2 < score.score < 0.9
    assert score.scored == yardstick_scores[f"queries_{way}"]
    assert score.score == pytest.approx(yardstick_scores[f"mrr_{way}"], abs=1e-6)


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


def test_bands_split_the_queries_by_frequency(noisy_space, data):
    score = isogloss.evaluate("dictionary", noisy_space, data / "dictionaries/en-zh.0-5000.txt")
    rows = np.array([noisy_space["en"].index(word) for word in score.outcomes.items])
    assert score.figures["queries, words 1-1000"] == 1000
    assert score.figures["queries, words 1001-5000"] == score.scored - 1000
    expected = score.outcomes.values[rows >= 1000].mean()
    assert score.figures["MRR@10, words 1001-5000"] == pytest.approx(expected)


def test_no_usable_entry_is_an_error(pets, saved, write, cli):
    result = cli("eval", "dictionary", saved(pets), write("words.txt", "狗 dog\n"), status=2)
    assert "check --from and --to" in result.stderr
