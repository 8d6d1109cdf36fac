"""The public names, as Python's tools see them."""

import pydoc
import subprocess
import sys

import pandas as pd
import pytest

import isogloss
from isogloss.core.messages import option, with_flags, with_keywords
from tests.toy import HOSTILE, toy_pairs


def test_help_describes_an_option_by_its_keyword():
    page = pydoc.render_doc(isogloss.train, renderer=pydoc.plaintext)
    assert "min_count: Leave out words seen fewer times" in page
    assert "--" not in page


@pytest.mark.slow
def test_mypy_catches_a_misspelt_option_or_name(write, tmp_path):
    lines = [
        "import isogloss",
        'isogloss.train("a.tsv", min_count=3, dim=None)["en"].words',
        'isogloss.train("a.tsv", min_cuont=3)',
        'isogloss.Tagger.train("model", "a.conllu", passes="3")',
        'isogloss.trian("a.tsv")',
    ]
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--follow-imports=silent",
        write("use.py", "\n".join(lines)),
    ]
    found = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    assert [line.split(":")[1] for line in found if ": error:" in line] == ["3", "4", "5"]


@pytest.mark.parametrize(
    ("message", "flags", "keywords"),
    [
        (f"raise {option('min_count')}", "raise --min-count", "raise min_count"),
        (option("langs", ...), "--langs", "langs="),
        (option("langs", "en,pt-BR"), "--langs en,pt-BR", 'langs="en,pt-BR"'),
        (option("links_base", 1), "--links-base 1", "links_base=1"),
        (option("pretokenized", True), "--pretokenized", "pretokenized=True"),
        (option("examples", False), "--no-examples", "examples=False"),
        (option("source"), "--from", "source"),
        (option("lang", flag_of="target"), "--to", "lang"),
        ("no --dry-run in a--b.tsv", "no --dry-run in a--b.tsv", "no --dry-run in a--b.tsv"),
    ],
)
def test_each_interface_spells_options_and_nothing_else(message, flags, keywords):
    assert (with_flags(message), with_keywords(message)) == (flags, keywords)


def test_python_is_told_of_keywords_and_the_command_of_flags(cli, write, caplog, tmp_path):
    with pytest.raises(isogloss.IsoglossError, match=r"^min_count must be at least 1"):
        isogloss.train(toy_pairs(9), langs="en,de", min_count=0)
    isogloss.train(toy_pairs(99), langs="en,de", method="shuffle", dim=4, max_df=3)
    assert "shuffle does not use max_df" in caplog.text
    options = write("a.tsv", "a\tb\n"), "--langs", "en,de", "-o", tmp_path / "model"
    assert "--min-count must" in cli("train", *options, "--min-count", 0, status=2).stderr


def test_a_space_and_an_embedding_are_containers(space_of):
    space = space_of(**{"en": ["Dog", "cat"], "zh-TW": ["狗"]})
    assert (len(space), list(space)) == (2, ["en", "zh-TW"])
    assert ["en" in space, "zh" in space, "de" in space, 0 in space] == [True, True, False, False]
    english = space["en"]
    assert isinstance(english, isogloss.Embedding)
    assert (len(english), list(english), "dog" in english, 0 in english) == (
        2,
        ["Dog", "cat"],
        True,
        False,
    )
    for missing in (lambda: english["cow"], lambda: space["de"], lambda: space.translate("cow")):
        with pytest.raises(KeyError, match=r"^'cow' is not among|^the model has no") as caught:
            missing()
        assert isinstance(caught.value, isogloss.IsoglossError)


def test_results_go_into_data_frames_and_show_as_tables(toy_model, write):
    space = isogloss.load(toy_model)
    index = isogloss.Index.build(space, {HOSTILE: "e7"}, lang="en")
    alignment = isogloss.align([(f"a {HOSTILE}", "b")])
    entries = isogloss.dictionary(space, terms=[HOSTILE, "e1"], k=2)
    score = isogloss.evaluate("dictionary", space, write("words.txt", "e1 d1\ne2 d2\n"))
    for result, column in (
        (space.translate("電腦", k=3), "word"),
        (index.search("e7", source="en"), "opening"),
        (alignment, "links"),
    ):
        assert pd.DataFrame(result)[column].tolist() == [getattr(item, column) for item in result]
    assert pd.DataFrame(entries.rows())["term"].tolist() == [HOSTILE] * 2 + ["e1"] * 2
    assert pd.DataFrame([score])["score"].tolist() == [score.score]
    for result in (space.translate("電腦"), index.search("e7"), alignment, alignment[0], entries):
        page = result._repr_html_()
        assert "<script" not in page and "&lt;script&gt;" in page
    assert f"{score.score:.4f}" in score._repr_html_() and "<td" in space._repr_html_()


def test_analogies_plots_and_the_explorer(toy_model, cli, tmp_path):
    answers = isogloss.analogy(toy_model, "e1", "d1", "e5", k=2)
    assert [answer.word for answer in answers] == cli(
        "analogy", toy_model, "e1", "d1", "e5"
    ).stdout.split()[:4:2]
    figure = isogloss.plot_words(toy_model, ["e1", "e2"], target="zh", title="Two")
    assert {label.get_text() for label in figure.axes[0].texts} == {"e1", "e2", "d1", "d2"}
    assert figure._repr_png_().startswith(b"\x89PNG")
    links = isogloss.plot_links(["a", "b c"], "x y", [(0, 1), (1, 0)])
    assert (len(links.axes[0].lines), links.axes[0].texts[1].get_text()) == (2, "b c")
    page = isogloss.explore(isogloss.load(toy_model), output=tmp_path / "page.html", words=9)
    assert "<title>en–zh" in page.read_text("utf-8")


def test_links_are_scored_from_files_and_from_lists(write):
    predicted, gold = [[(0, 0), (1, 1)], [(0, 1)]], [[(0, 0)], [(0, 1), (1, 1)]]
    files = write("predicted.txt", "0-0 1-1\n0-1\n"), write("gold.txt", "0-0\n0-1 1-1\n")
    assert isogloss.score_links(predicted, gold).aer == pytest.approx(1 - 4 / 6)
    assert isogloss.score_links(predicted, gold) == isogloss.score_links(*files)
    with pytest.raises(isogloss.IsoglossError, match="1 pairs are predicted"):
        isogloss.score_links(predicted[:1], gold)
