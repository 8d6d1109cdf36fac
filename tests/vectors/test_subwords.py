import numpy as np
import pytest

import isogloss
from isogloss import IsoglossError, Space
from tests.toy import embedding


@pytest.fixture
def space():
    english = embedding("en", {"computer": [1, 0, 0], "river": [0, 1, 0], "Obama": [0, 0, 1]})
    chinese = embedding("zh", {"电脑": [1, 0, 0], "河流": [0, 1, 0], "总统": [0, 0, 1]})
    return Space([english, chinese], guesses=True)


@pytest.mark.parametrize(
    ("word", "lang", "translation"),
    [("computers", "en", "电脑"), ("河水", "zh", "river"), ("obama", "zh", "Obama")],
)
def test_an_unknown_word_takes_after_those_spelt_like_it(space, word, lang, translation):
    best = space.translate(word, source=lang)[0]
    assert (best.word, best.guessed) == (translation, True)


def test_guessing_can_be_turned_off_and_may_find_nothing(space):
    for word, options in (("computers", {"guess": False}), ("zzz", {})):
        with pytest.raises(IsoglossError, match="is not among"):
            space.translate(word, source="en", **options)


def test_guesses_reach_texts_and_survive_saving(space, tmp_path):
    space.save(tmp_path)
    np.testing.assert_allclose(isogloss.load(tmp_path).encode(["rivers zzz"], "en"), [[0, 1, 0]])


def test_scores_mark_guessed_words_or_leave_them_out(space, write):
    entries = write("en-zh.txt", "computer 电脑\nrivers 河流\n")
    without, guessing = (
        isogloss.evaluate("dictionary", space, entries, guess=guess) for guess in (False, True)
    )
    assert (without.scored, without.guessed) == (1, 0)
    assert (guessing.scored, guessing.guessed, guessing.score) == (2, 1, 1)
