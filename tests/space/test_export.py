"""The folder for sentence-transformers, as that library and model2vec load it."""

import json
import subprocess
import sys

import numpy as np
import pytest
from model2vec import StaticModel

import isogloss

FORMAT = "sentence-transformers"
WITHOUT_ISOGLOSS = """
import json, sys
sys.modules["isogloss"] = None
from sentence_transformers import SentenceTransformer
print(json.dumps(SentenceTransformer(sys.argv[1]).encode(json.load(sys.stdin)).tolist()))
"""


@pytest.fixture(scope="module")
def exported(demo_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    isogloss.load(demo_model[0]).export(folder, format=FORMAT)
    return folder


def one_hot(**words):
    """A model in which each word has a dimension of its own."""
    rows = iter(np.eye(sum(map(len, words.values()))))
    return isogloss.import_vectors(
        {lang: {word: next(rows) for word in listed} for lang, listed in words.items()}
    )


def encoder(space, folder):
    space.export(folder, format=FORMAT)
    return StaticModel.from_pretrained(folder).encode


@pytest.mark.slow
def test_it_finds_translations_nearly_as_well_as_the_model(demo_model, exported):
    def precision(queries, answers):
        return np.mean((queries @ answers.T).argmax(axis=1) == np.arange(len(queries)))

    space, static = isogloss.load(demo_model[0]), StaticModel.from_pretrained(exported)
    texts = dict(zip(space, map(list, zip(*demo_model[1], strict=True)), strict=True))
    wanted = precision(*(space.encode(texts[lang], lang, sentences=True) for lang in space))
    assert precision(*map(static.encode, texts.values())) > wanted - 0.04 > 0.4


@pytest.mark.slow
def test_both_libraries_give_the_same_vectors(exported):
    texts = ["I don't know Mr. Featherstone.", "我有3個iPhone。", "", "?!", "the " * 2000 + "dog"]
    command = sys.executable, "-c", WITHOUT_ISOGLOSS, exported
    done = subprocess.run(command, input=json.dumps(texts), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    vectors = StaticModel.from_pretrained(exported).encode(texts)
    np.testing.assert_allclose(json.loads(done.stdout), vectors, atol=1e-4)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), [1, 1, 0, 0, 1], atol=1e-4)


@pytest.mark.parametrize(
    ("lang", "words", "text"),
    [
        ("en", ["dog", "don't", "dogs"], "DOGS, (don’t) Ｄog!"),
        ("fr", ["l", "eau", "été"], "L'eau e\u0301te\u0301"),
        ("tr", ["ışık", "istanbul"], "IŞIK İstanbul"),
        ("el", ["λόγος", "και"], "ΛΟΓΟΣ και"),
        ("ar", ["كتاب", "احمد"], "كِتَاب أحمد"),
        ("hi", ["किताब", "पानी"], "पानी, किताब।"),
        ("de", ["donaudampfer", "donau"], "Donau\u00addampfer Donau"),
        ("zh", ["电脑", "喜欢", "linux"], "喜歡Linux電腦"),
    ],
)
def test_a_text_of_known_words_gets_the_models_vector(tmp_path, lang, words, text):
    space = one_hot(**{lang: words})
    wanted = space.sentence_encoder(lang)([text])
    assert wanted.all()
    np.testing.assert_allclose(encoder(space, tmp_path)([text]), wanted, atol=0.01)


def test_a_word_of_two_languages_gets_both_meanings(tmp_path):
    (vector,) = encoder(one_hot(en=["chat", "dog"], fr=["chat", "eau"]), tmp_path)(["chat"])
    np.testing.assert_allclose(vector, [0.5**0.5, 0, 0.5**0.5, 0], atol=0.01)


def test_only_an_earlier_export_is_replaced(tmp_path):
    encoder(one_hot(en=["cat"]), tmp_path)
    space = one_hot(en=["cat", "dog"])
    assert encoder(space, tmp_path)(["dog"]).argmax() == 1
    (tmp_path / "config.json").write_text("[1]")
    with pytest.raises(isogloss.IsoglossError, match=r"config\.json is not from an earlier export"):
        space.export(tmp_path, format=FORMAT)
    assert (tmp_path / "config.json").read_text() == "[1]"


def test_the_command_takes_the_format_and_refuses_it_as_binary(tmp_path, cli):
    one_hot(en=["cat"]).save(tmp_path / "model")
    command = "export", tmp_path / "model", "--format", FORMAT, "-o", tmp_path / "out"
    assert "--binary is only for" in cli(*command, "--binary", status=2).stderr
    assert not (tmp_path / "out").exists()
    cli(*command)
    assert StaticModel.from_pretrained(tmp_path / "out").encode(["cat"]).tolist() == [[1]]
