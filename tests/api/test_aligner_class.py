import numpy as np
import pytest

import isogloss
from tests.toy import toy_pairs

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def aligner():
    return isogloss.Aligner.train(toy_pairs(), langs="en,de")


@pytest.mark.parametrize("name", ["joint", "fast-align", "hmm"])
def test_a_trained_and_a_loaded_aligner_give_the_links_of_align(name, tmp_path):
    pairs = toy_pairs(200)
    trained = isogloss.Aligner.train(pairs, langs="en,de", aligner=name)
    trained.save(tmp_path / "aligner")
    expected = list(isogloss.align(pairs, langs="en,de", aligner=name).pharaoh())
    for aligner in (trained, isogloss.Aligner.load(tmp_path / "aligner")):
        assert list(aligner.align(pairs).pharaoh()) == expected


def test_offsets_point_into_the_text_as_it_was_given(aligner):
    first, second = "  «E1», cafe\u0301 e\u00ad3!", "[d3] d1"
    (pair,) = aligner.align([(first, second)])
    assert (pair.first_text, pair.second_text) == (first, second)
    assert [first[a:b] for a, b in pair.first_offsets] == ["E1", "cafe\u0301", "e\u00ad3"]
    assert pair.second_offsets == [(1, 3), (5, 7)]


def test_offsets_of_a_message_count_its_markup(aligner, write):
    (pair,) = aligner.align(write("a.po", 'msgid "%s: <b>e</b>1  e3"\nmsgstr "_d1 d3"\n'))
    assert pair.first == ["e1", "e3"]
    assert [pair.first_text[a:b] for a, b in pair.first_offsets] == ["e</b>1", "e3"]
    assert (pair.second_text, pair.second_offsets) == ("_d1 d3", [(1, 3), (4, 6)])


def test_a_list_of_tokens_is_kept_as_it_is(aligner):
    tokens = ["e1", ",", "New York", "\n", "e3"]
    (pair,) = aligner.align([(tokens, np.array(["d1", "d3"]))])
    assert (pair.first, pair.second) == (tokens, ["d1", "d3"])
    assert {(0, 0), (4, 1)} <= set(pair.links)
    assert [pair.first_text[a:b] for a, b in pair.first_offsets] == tokens
    with pytest.raises(isogloss.IsoglossError, match="holds an empty one"):
        aligner.align([(["a", ""], "b")])


def test_token_lists_train_as_pretokenized_text_does():
    pairs, options = toy_pairs(200), {"langs": "en,km", "dim": 4, "threads": 1}
    listed = isogloss.train([(a.split(), b.split()) for a, b in pairs], **options)
    assert listed.fingerprint == isogloss.train(pairs, pretokenized=True, **options).fingerprint
    assert (listed.encode([["d1"]], "km") == listed["km"]["d1"]).all()
