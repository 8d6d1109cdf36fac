from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.image import imread
from sklearn.decomposition import PCA

import isogloss
from isogloss.pictures.plots.plane import to_plane
from tests.installed import need
from tests.toy import HOSTILE, toy_pairs


@pytest.fixture
def no_fonts(monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)


def texts_of(path):
    return [node.text for node in ElementTree.parse(path).iterfind(".//{*}text")]


def test_pca_is_scikit_learns():
    vectors = np.random.default_rng(0).random((9, 5))
    expected = PCA(2).fit_transform(vectors)
    np.testing.assert_allclose(np.abs(to_plane(vectors, "pca", 1)), np.abs(expected))


@pytest.mark.parametrize("projection", ["pca", "tsne"])
def test_words_and_translations_are_drawn_as_text(cli, toy_model, tmp_path, no_fonts, projection):
    words = "e1:e2", "电脑", HOSTILE, "qqq"
    options = "--translations", 1, "--projection", projection, "--title", "$5 or $6"
    result = cli("plot", "words", toy_model, *words, *options, "-o", tmp_path / "a.svg")
    assert {"e1", "d1", "d2", "電腦", HOSTILE, "$5 or $6"} <= set(texts_of(tmp_path / "a.svg"))
    assert "'qqq' is not among" in result.stderr


def test_a_png_draws_each_chinese_character_as_itself(cli, tmp_path):
    need("a Chinese font", any("CJK" in path for path in font_manager.findSystemFonts()))
    for word in "河山":
        cli("plot", "links", "a", word, "--links", "0-0", "-o", tmp_path / f"{word}.png")
    assert (imread(tmp_path / "河.png") != imread(tmp_path / "山.png")).any()


def test_a_png_without_its_font_is_refused(cli, tmp_path, no_fonts):
    result = cli("plot", "links", "a", "河", "--interleave", "-o", tmp_path / "a.png", status=2)
    assert "no installed font has '河'" in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_saved_aligner_gives_the_picture_of_its_links(cli, tmp_path):
    isogloss.align(toy_pairs(), save=tmp_path / "aligner")
    ways = {"found": ("--load", tmp_path / "aligner"), "given": ("--links", "0-0 1-1")}
    for name, way in ways.items():
        cli("plot", "links", "e1 e3", "d1 d3", *way, "-o", tmp_path / f"{name}.svg")
    assert (tmp_path / "found.svg").read_bytes() == (tmp_path / "given.svg").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--links", "0-5", "-o", "a.svg"], "outside the sentences"),
        (["--links", "0 0", "-o", "a.svg"], "pairs such as 0-1"),
        (["--links", "0-0", "-o", "a.gif"], ".svg or .png"),
        (["-o", "a.svg"], "either --load or --links"),
    ],
)
def test_bad_requests_are_named(cli, options, message):
    assert message in cli("plot", "links", "a b", "c d", *options, status=2).stderr
