import numpy as np
import pytest

import isogloss
from isogloss import IsoglossError, Space, Translation
from isogloss.store.parts import Arrays
from tests.toy import embedding


@pytest.fixture
def space():
    english = embedding("en", {"computer": [2, 0], "river": [0, 1], "PC": [4, 3], "nil": [0, 0]})
    chinese = embedding("zh-TW", {"河": [0, 3], "電腦": [1, 0], "computer": [3, 4]})
    return Space([english, chinese], {"method": "made up"}, {"extra": Arrays(a=np.arange(3))})


def test_translation_folds_the_query_and_shows_the_written_form(space):
    assert space.translate("Computer", source="en", target="zh", k=2) == [
        Translation("電腦", 1, "zh-TW", source_count=4, target_count=2),
        Translation("computer", pytest.approx(0.6), "zh-TW", source_count=4, target_count=1),
    ]


def test_languages_can_be_left_out(space):
    assert space.translate("电脑")[0] == Translation(
        "computer", 1, "en", source_count=2, target_count=4
    )
    assert space.translate("computer")[0].word == "電腦"
    assert space.translate("computer", target="en")[0].word == "PC"


def test_neighbours_leave_out_the_word_itself(space):
    found = space.translate("computer", source="en", target="en")
    assert [(each.word, round(each.score, 2)) for each in found] == [
        ("PC", 0.8),
        ("river", 0),
        ("nil", 0),
    ]


def test_unknown_words_and_languages_are_named(space):
    with pytest.raises(IsoglossError, match="'sea' is not among the model's en words"):
        space.translate("sea", source="en")
    with pytest.raises(IsoglossError, match="no language 'de'; it has en, zh-TW"):
        space.translate("river", target="de")
    three = Space([space["en"], space["zh"], embedding("de", {"Fluss": [0, 1]})])
    with pytest.raises(IsoglossError, match="name two with source= and target="):
        three.translate("river")


def test_texts_are_the_mean_of_their_known_words(space, caplog):
    vectors = space.encode(["The river, a Computer!", "nothing known"], "en")
    assert vectors.tolist() == [[1, 0.5], [0, 0]]
    assert "encoded as zeros: 1" in caplog.text
    assert space.encode(["电脑和河"], "zh").tolist() == [[0.5, 1.5]]
    assert space.encode([], "en").shape == (0, 2)


def test_gensim_gets_the_keys_vectors_and_counts(space):
    vectors = space.to_gensim("zh")
    assert (vectors["电脑"].tolist(), vectors.get_vecattr("电脑", "count")) == ([1, 0], 2)


def test_a_loaded_model_is_whole_even_when_saved_over_itself(space, tmp_path):
    space.save(tmp_path)
    isogloss.load(tmp_path).save(tmp_path)
    loaded = isogloss.load(tmp_path)
    assert (loaded.fingerprint, loaded.origin) == (space.fingerprint, space.origin)
    assert (loaded["zh"].words, loaded["zh"].counts.tolist()) == (space["zh"].words, [3, 2, 1])
    assert loaded["zh"].vocabulary.pipeline == space["zh"].vocabulary.pipeline
    assert {name: part["a"].tolist() for name, part in loaded.parts.items()} == {"extra": [0, 1, 2]}


def test_nan_is_never_saved(tmp_path):
    with pytest.raises(IsoglossError, match="NaN"):
        Space([embedding("en", {"a": [np.nan]})]).save(tmp_path / "model")
    assert not (tmp_path / "model").exists()
