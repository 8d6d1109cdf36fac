import functools
import gzip

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors, Word2Vec

from isogloss import IsoglossError, Space, import_vectors
from tests.toy import embedding

WORDS = ["the", "\u00a0", "a\u3000b", "x\u2028y", "电脑", "1.5"]
VECTORS = np.random.default_rng(0).normal(size=(6, 3)).astype(np.float32)


@pytest.mark.parametrize("binary", [False, True])
def test_gensim_reads_our_files_and_we_read_its(tmp_path, binary):
    space = Space([embedding("en", dict(zip(WORDS, VECTORS, strict=True)))])
    (ours,) = space.export(tmp_path, binary=binary)
    peer = KeyedVectors.load_word2vec_format(ours, binary=binary)
    peer.save_word2vec_format(tmp_path / "theirs", binary=binary)
    assert peer.index_to_key == WORDS
    np.testing.assert_array_equal(peer.vectors, VECTORS)
    for path in (ours, tmp_path / "theirs"):
        assert import_vectors({"en": path}, binary=binary).fingerprint == space.fingerprint


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.vec", "2 2\nDog 1 2\nNew York 3 4\n"),
        ("a.vec", "\ufeff2 2 \r\nDog 1.0 2e0 \r\nNew York 3 4 \r\n\r\n"),
        ("glove.txt", "Dog 1 2\nNew York 3 4"),
        ("a.vec.gz", gzip.compress(b"3 2\nDog 1 2\ndog 9 9\nNew York 3 4\n", mtime=0)),
    ],
)
def test_text_files_as_found_in_the_wild(write, name, content):
    english = import_vectors({"en": write(name, content)})["en"]
    assert english.words == ["Dog", "New York"]
    assert (english["dog"].tolist(), english["new york"].tolist()) == ([1, 2], [3, 4])


@pytest.mark.parametrize("model", [Word2Vec, functools.partial(FastText, bucket=50)])
def test_gensims_vectors_come_and_go_with_their_counts(model):
    sentences = [["the", "Dog", "saw", "the", "cat"], ["the", "Dog"]]
    theirs = model(sentences, vector_size=4, min_count=1, workers=1).wv
    space = import_vectors({"en": theirs})
    assert (space["en"].words[:2], space["en"].counts.tolist()) == (["the", "Dog"], [3, 2, 1, 1])
    back = space.to_gensim("en")
    assert (back["dog"].tolist(), back.get_vecattr("dog", "count")) == (theirs["Dog"].tolist(), 2)


def test_a_mapping_and_gensims_copy_equal_the_file(write):
    file = write("a.vec", "2 2\nDog 1 2\ncat 3 4\n")
    expected = import_vectors({"en": file, "de": file})
    given = {"en": {"Dog": [1, 2], "cat": (3, 4)}, "de": KeyedVectors.load_word2vec_format(file)}
    space = import_vectors(given)
    assert space.fingerprint == expected.fingerprint
    assert not space["de"].counts.any()


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        ({"a": [1, 2], "b": [1]}, r"'b' has the shape \(1,\), not \(2,\)"),
        ({"a": 1}, "'a' has the shape"),
        ({"a": []}, "'a' has the shape"),
        ({"a": ["x"]}, "'a' is not numbers"),
        ({"a": [1e99]}, "NaN or infinity"),
        ({7: [1]}, "expected a word, not 7"),
        ({}, "holds no vectors"),
        (VECTORS, "mapping from words to vectors, not ndarray"),
    ],
)
def test_what_is_no_table_of_vectors_is_named(vectors, message):
    with pytest.raises(IsoglossError, match=message):
        import_vectors({"en": vectors})


def test_words_that_fold_together_are_counted(write, caplog):
    import_vectors({"zh": write("a.vec", "電腦 1 2\n电脑 3 4\n")})
    assert "rows left out (an earlier word differs only in case or script): 1" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.vec", "3 2\na 1 2\nb 3 4\n", "promises 3 words, but there are 2"),
        ("a.vec", "2 2\na 1 2\nb 3\n", "line 3: 1 numbers where 2 were expected"),
        ("a.vec", "2 2\na 1 2 3\nb 3 4 5\n", "line 2: 3 numbers where 2"),
        ("a.vec", "2 2\na 1 2\nb -0.3 4 5\n", "line 3: 3 numbers where 2"),
        ("a.vec", "a 1 2\nb 3,5 4\n", "line 2: could not convert"),
        ("a.vec", "a 1 nan\n", "'a' holds NaN or infinity"),
        ("a.vec", "a 1 1e99\n", "'a' holds NaN or infinity"),
        ("a.vec", "a\t1\t2\n", "separated by spaces"),
        ("a.vec", "", "holds no vectors"),
        ("a.bin", b"2 1\na \0\0\0\0b \0\0", "promises 2 words, but there are 1: it is cut short"),
        ("a.bin", b"1 1\na \0\0\0\0b \0\0\0\0", "there are more"),
        ("a.bin", b"1 99999999999\n", "dimension of up to"),
        ("a.bin", b"1 1\n\xe9 \0\0\0\0", "not valid utf-8: 1 .word 1"),
        ("a.bin", b"\xba\x16\x4f\x2f\x0c\0\0\0", "fastText model"),
    ],
)
def test_broken_files_are_named(write, name, content, message):
    with pytest.raises(IsoglossError, match=message):
        import_vectors({"en": write(name, content)})


def test_languages_must_share_a_dimension(write):
    with pytest.raises(IsoglossError, match="en has 2, de has 1"):
        import_vectors({"en": write("a", "a 1 2\n"), "de": write("b", "b 1\n")})
