import re

import numpy as np
import pytest

import isogloss
from isogloss import IsoglossError
from isogloss.aligners.catalogue import ALIGNERS
from isogloss.aligners.settings import MAX_ALIGNED_TOKENS
from tests.toy import rewrite_part, toy_pairs

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pairs(demo_pairs):
    return [pair for pair in demo_pairs if re.search(r"\b(dog|cat)\b", pair[0])][:400]


@pytest.fixture(scope="module", params=ALIGNERS)
def saved(request, pairs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("aligner")
    return folder, isogloss.align(pairs, langs="en,zh", aligner=request.param, save=folder)


def test_a_loaded_aligner_repeats_its_links_in_any_company(saved, pairs):
    folder, trained = saved
    loaded = isogloss.align([("Unheard words", "前所未闻"), *pairs[::-1]], load=folder)
    assert loaded[:0:-1] == list(trained)


def test_known_words_are_linked_around_unknown_ones(saved):
    new = [(["I", "like", "xyzzy", "and", "dog"], ["我", "喜欢", "麒麟", "和", "狗"])]
    (pair,) = isogloss.align(new, load=saved[0])
    assert {(0, 0), (3, 3), (4, 4)} <= set(pair.links)
    assert all(0 < probability <= 1 for probability in pair.probabilities)


def test_the_table_gives_the_likeliest_translation_first(saved):
    rows = [row for row in saved[1].table() if row[0] == "dog"]
    assert rows[0][1] == "狗"
    assert 0.5 < sum(row[2] for row in rows) <= 1.001


@pytest.mark.parametrize("name", ALIGNERS)
def test_empty_and_overlong_pairs_keep_their_lines_and_are_reported(name, pairs, caplog):
    odd = [("", "leer"), ("word " * (MAX_ALIGNED_TOKENS + 1), "Wort"), ("?", "!")]
    alignment = isogloss.align(odd + pairs[:30], langs="en,zh", aligner=name)
    is_linked = [bool(pair.links) for pair in alignment]
    assert len(is_linked) == 33 and not any(is_linked[:3]) and sum(is_linked) > 25
    assert f"over {MAX_ALIGNED_TOKENS} tokens): 1" in caplog.text
    assert "no words on one side): 2" in caplog.text


@pytest.mark.parametrize("name", ALIGNERS)
def test_a_corpus_of_one_overlong_pair_has_no_links(name):
    (pair,) = isogloss.align([("word " * (MAX_ALIGNED_TOKENS + 1), "Wort")], aligner=name)
    assert pair.links == []


def test_a_loaded_aligner_takes_text_without_words(saved):
    assert [pair.links for pair in isogloss.align([("", ""), ("a", "")], load=saved[0])] == [[], []]
    assert len(isogloss.align([], load=saved[0])) == 0


def test_a_saved_aligner_ignores_the_case_of_language_codes(tmp_path):
    trained = isogloss.align([("a b", "c d")], langs="en,pt-BR", save=tmp_path)
    assert list(isogloss.align([("a b", "c d")], langs="EN,pt-br", load=tmp_path)) == list(trained)


def test_a_memory_names_its_languages(pairs, tmp_path):
    isogloss.convert(pairs[:20], tmp_path / "a.tmx", langs="en,zh")
    assert list(isogloss.align(tmp_path / "a.tmx")) == list(
        isogloss.align(pairs[:20], langs="en,zh")
    )


def test_training_takes_an_alignment_as_it_takes_its_file(write):
    options = {"langs": "en,de", "pretokenized": True}
    alignment = isogloss.align(pairs := toy_pairs(200), **options)
    options |= {"method": "bicin", "dim": 8, "epochs": 1, "deterministic": True}
    file = write("links.txt", "".join(f"{line}\n" for line in alignment.pharaoh()))
    expected = isogloss.train(pairs, links=file, **options).fingerprint
    assert isogloss.train(pairs, links=alignment, **options).fingerprint == expected
    with pytest.raises(IsoglossError, match="line 1: the link 0-99 is outside its pair"):
        isogloss.train(pairs, links=[[(0, 99)]] * 200, **options)


def test_new_text_is_read_with_the_saved_pipeline(tmp_path):
    isogloss.align([("a-b c", "d")], word_characters="-", save=tmp_path)
    assert isogloss.align([("x-y z", "d")], load=tmp_path)[0].first == ["x-y", "z"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"langs": "de,en"}, "aligns en,de, in that order, not de,en"),
        ({"aligner": "other"}, "aligner, not other"),
        ({"save": "elsewhere"}, "exclude each other"),
        ({"direction": "unoin"}, "did you mean 'union'"),
    ],
)
def test_a_request_that_does_not_fit_is_refused(tmp_path, options, message):
    isogloss.align([("a", "b")], langs="en,de", save=tmp_path)
    with pytest.raises(IsoglossError, match=message):
        isogloss.align([("a", "b")], load=tmp_path, **options)


@pytest.mark.parametrize(
    ("part", "damage"),
    [
        ("lexicon", lambda arrays: {**arrays, "seconds": arrays["seconds"] + 10**6}),
        ("lexicon", lambda arrays: {**arrays, "starts": arrays["starts"][::-1].copy()}),
        ("lexicon", lambda arrays: {**arrays, "pairs": arrays["pairs"] * np.nan}),
        ("model", lambda arrays: {name: array.ravel()[:1] for name, array in arrays.items()}),
    ],
)
def test_a_damaged_aligner_is_named(pairs, tmp_path, part, damage):
    isogloss.align(pairs[:20], langs="en,zh", save=tmp_path)
    rewrite_part(tmp_path, part, damage)
    with pytest.raises(IsoglossError, match="is damaged"):
        isogloss.align(pairs[:20], load=tmp_path)
