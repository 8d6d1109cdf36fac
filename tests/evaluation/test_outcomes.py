import numpy as np
import pytest
from scipy import stats

import isogloss
from isogloss.evaluation.outcomes import Outcomes, compare, mcnemar
from isogloss.space.space import Space


def outcomes(values, **more):
    return Outcomes(list(map(str, range(len(values)))), np.array(values), **more)


def marks(values):
    return outcomes(np.array(values, bool), correct=np.array(values, bool))


@pytest.mark.parametrize(("wins", "losses"), [(0, 1), (5, 5), (3, 20), (480, 390)])
def test_mcnemar_equals_scipys_binomial_test(wins, losses):
    first = np.repeat([True, False, True, False], [wins, losses, 7, 9])
    second = np.repeat([False, True, True, False], [wins, losses, 7, 9])
    counted = mcnemar(first, second)
    assert (counted.only_model, counted.only_other) == (wins, losses)
    assert counted.p_value == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


def test_the_level_is_one_in_a_thousand():
    ten, eleven = (compare(marks([1] * count), marks([0] * count)) for count in (10, 11))
    assert (ten.test, ten.significant, eleven.significant) == ("McNemar", False, True)


def test_the_interval_agrees_with_scipy():
    values = np.random.default_rng(0).exponential(size=400)
    expected = stats.bootstrap((values,), np.mean, method="percentile", random_state=0)
    assert outcomes(values).interval() == pytest.approx(expected.confidence_interval, abs=0.015)


def test_copies_within_a_group_do_not_narrow_the_interval():
    values = np.random.default_rng(0).normal(size=100)
    copied = outcomes(np.repeat(values, 9), groups=np.repeat(np.arange(100), 9))
    assert copied.interval() == pytest.approx(outcomes(values).interval())


@pytest.mark.parametrize("shift", [0, 0.01, 0.1])
def test_the_paired_bootstrap_agrees_with_a_paired_t_test(shift):
    random = np.random.default_rng(3)
    first = random.normal(size=500)
    second = first + shift + 0.1 * random.normal(size=500)
    comparison, expected = (
        compare(outcomes(first), outcomes(second)),
        stats.ttest_rel(first, second),
    )
    assert comparison.test == "paired bootstrap"
    assert comparison.p_value == pytest.approx(expected.pvalue, abs=0.02)
    assert comparison.significant == (expected.pvalue < 0.001)
    assert comparison.interval == pytest.approx(expected.confidence_interval(), abs=0.001)


def test_items_are_paired_by_name():
    first = Outcomes(["a", "b", "c"], np.array([1.0, 2.0, 4.0]))
    comparison = compare(first, Outcomes(["d", "c", "b"], np.array([9.0, 4.0, 2.0])))
    assert (comparison.items, comparison.score, comparison.p_value) == (2, 3, 1)
    with pytest.raises(isogloss.IsoglossError, match="no item"):
        compare(first, Outcomes(["d"], np.array([1.0])))


def test_against_tells_a_worse_model_from_a_reordered_one(space_of, saved, write, cli, cli_json):
    words = [f"w{number}" for number in range(60)]
    vectors = dict(zip(words, np.random.default_rng(0).normal(size=(60, 12)), strict=True))
    good, bad = space_of(en=vectors, de=vectors), space_of(en=words, de=words[:50])
    arguments = (
        "eval",
        "dictionary",
        saved(good),
        write("list.txt", "".join(f"{w} {w}\n" for w in words)),
    )

    result = cli_json(*arguments, "--against", saved(bad, "bad"))
    assert (result["score"], result["interval"], len(result["outcomes"])) == (1, [1, 1], 60)
    assert (result["against"]["items"], result["against"]["significant"]) == (50, True)
    assert result["against"]["mcnemar"]["only_model"] > 40
    assert "from:en|to:de|" in result["signature"]
    reordered = saved(Space([good["de"], good["en"]]), "reordered")
    assert "no significant difference" in cli(*arguments, "--against", reordered).stdout
