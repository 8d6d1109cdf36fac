"""Text that a user keeps private, or asks us not to keep, does not get out."""

import os
import stat
from pathlib import Path

import pytest

import isogloss
from tests.toy import as_tsv, toy_pairs

pytestmark = pytest.mark.slow

SECRET = "e1 e2 e3 e1 e2 e4"
QUICK = "--dim 4 --epochs 1 --no-sentences --threads 1"
TRAIN = f"train pairs.tsv --langs en,de {QUICK}"


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ISOGLOSS_CACHE", str(tmp_path / "cache"))
    write("pairs.tsv", as_tsv([*toy_pairs(200), (SECRET, "d1 d2 d3 d1 d2 d4")]))
    write("more.tsv", as_tsv(toy_pairs(50, seed=1)))
    write("docs.tsv", f"a\t{SECRET}\nb\te5 e6\n")
    umask = os.umask(0o022)
    yield
    os.umask(umask)


def modes(name):
    """The permissions of group and others on a file, or on a folder and all that it holds."""
    paths = [Path(name), *Path(name).rglob("*")]
    return {stat.S_IMODE(path.stat().st_mode) & 0o044 for path in paths}


def holds(folder, text):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return any(text.encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize(
    ("private", "command", "output"),
    [
        ("pairs.tsv", f"{TRAIN} -o", "out"),
        ("pairs.tsv", "align pairs.tsv --langs en,de --save", "out"),
        ("pairs.tsv", "align pairs.tsv --langs en,de --table", "out.tsv"),
        ("pairs.tsv", "clean pairs.tsv --langs en,de -o", "out.tsv"),
        ("pairs.tsv", "glossary pairs.tsv --langs en,de -o", "out.xlsx"),
        ("more.tsv", "train more.tsv --update model -o", "out"),
        ("docs.tsv", "search index model docs.tsv -o", "out"),
        ("model", "train more.tsv --update model -o", "out"),
        ("model", "dictionary model -o", "out.tsv"),
        ("model", "export model -o", "out/en.vec"),
        ("model", "explore model -o", "out.html"),
    ],
)
def test_an_output_is_no_more_readable_than_its_input(cli, private, command, output):
    if "model" in command:
        cli(*TRAIN.split(), "-o", "model")
        assert modes("model") == {0o044}
    Path(private).chmod(0o700)
    cli(*command.split(), Path(output).parts[0])
    assert modes(output) == {0}


@pytest.mark.parametrize(("mode", "expected"), [(0o644, 0o044), (0o640, 0o040), (0o600, 0)])
def test_a_model_remembers_its_corpus_until_it_is_saved(mode, expected):
    Path("pairs.tsv").chmod(mode)
    isogloss.train("pairs.tsv", langs="en,de", method="shuffle", dim=4).save("first")
    isogloss.load("first").save("second")
    assert modes("first") == modes("second") == {expected}


def test_a_closed_folder_makes_its_files_private(cli):
    Path("closed").mkdir(0o700)
    Path("pairs.tsv").rename("closed/pairs.tsv")
    cli("train", "closed/pairs.tsv", "--langs", "en,de", *QUICK.split(), "-o", "model")
    assert modes("model") == {0}


def test_private_documents_close_the_index_that_they_join(cli, write):
    cli(*TRAIN.split(), "-o", "model")
    cli("search", "index", "model", write("open.tsv", "c\te7 e8\n"), "-o", "index")
    assert modes("index") == {0o044}
    Path("docs.tsv").chmod(0o600)
    cli("search", "add", "model", "index", "docs.tsv")
    assert holds("index", SECRET) and modes("index") == {0}


def test_the_cache_is_private(cli):
    cli(*TRAIN.split(), "-o", "model")
    assert holds("cache", SECRET)
    assert {entry.stat().st_mode & 0o077 for entry in Path("cache/stages").iterdir()} == {0}


def test_the_summary_says_whether_the_sentences_are_stored(cli):
    assert "holds the corpus's sentences" in cli(*TRAIN.split(), "-o", "model").stderr
    assert "holds" not in cli(*TRAIN.split(), "--no-examples", "-o", "bare").stderr
    assert holds("model", SECRET) and not holds("bare", SECRET)
    index = cli("search", "index", "model", "docs.tsv", "-o", "index")
    assert "holds the documents' text" in index.stderr


def test_an_update_without_examples_stores_no_sentence(cli):
    cli(*TRAIN.split(), "-o", "model")
    update = "train", "more.tsv", "--update", "model", "-o"
    assert "holds" in cli(*update, "full").stderr
    messages = cli(*update, "bare", "--no-examples").stderr
    assert "holds" not in messages and "does not use" not in messages
    new_sentence = max((first for first, _ in toy_pairs(50, seed=1)), key=len)
    for sentence in (SECRET, new_sentence):
        assert holds("full", sentence) and not holds("bare", sentence)
    full, bare = isogloss.load("full"), isogloss.load("bare")
    assert not any(name.startswith(("examples", "index")) for name in bare.parts)
    assert bare.fingerprint == full.fingerprint


@pytest.mark.parametrize(
    ("command", "status"),
    [
        (f"{TRAIN} -o model", 0),
        (f"{TRAIN} -o model --min-count 9999", 2),
        ("glossary pairs.tsv --langs en,de -o terms.csv", 0),
        ("concordance pairs.tsv e1 --langs en,de", 0),
    ],
)
def test_a_cache_of_size_zero_keeps_nothing(cli, monkeypatch, command, status):
    cli("train", "more.tsv", "--langs", "en,de", *QUICK.split(), "-o", "earlier")
    monkeypatch.setenv("ISOGLOSS_CACHE_SIZE", "0")
    cli(*command.split(), status=status)
    assert not list(Path("cache/stages").iterdir())


def test_nor_does_it_after_an_interrupt(monkeypatch):
    def interrupt(event):
        if event.stage == "Counting links":
            assert holds("cache", SECRET)
            raise KeyboardInterrupt

    monkeypatch.setenv("ISOGLOSS_CACHE_SIZE", "0")
    with pytest.raises(KeyboardInterrupt):
        isogloss.train("pairs.tsv", langs="en,de", output="model", progress=interrupt)
    assert not holds("model", SECRET) and not list(Path("cache/stages").iterdir())
