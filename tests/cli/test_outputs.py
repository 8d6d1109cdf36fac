"""No command destroys an input or a finished result, or changes what its output is."""

import os
import shutil
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

import isogloss
from tests.toy import as_tsv, toy_pairs

pytestmark = pytest.mark.slow

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-1"
CONLL = "1\ttea\t_\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
FILES = {
    "terms.csv": "term,note\ntea,keep\n",
    "topics.tsv": "1\ttea\n",
    "qrels": "1 0 a 1\n",
    "docs.tsv": "a\t茶\n",
    "en.vec": "tea 1 0\n",
    "labels.csv": "text,label\ntea,a\nfox,b\n",
    "en.conllu": CONLL,
    "more.jsonl": '{"concept": "tea", "lang": "de", "text": "Tee"}\n',
    "svwiki.json": '{"index": {"_id": "1"}}\n{"text": "ord", "wikibase_item": "Q1"}\n',
}
RETRIEVAL = "eval retrieval model topics.tsv qrels docs.tsv --write-run"


@pytest.fixture
def folder(tmp_path, monkeypatch, write):
    shutil.copytree(
        FIXTURES, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("aligner-*")
    )
    for name, text in FILES.items():
        write(name, text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(path):
    return {file: file.read_bytes() for file in (path, *path.rglob("*")) if file.is_file()}


@pytest.mark.parametrize("spelling", ["same", "dotted", "link"])
@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("align pairs.tsv --langs en,zh --table", "pairs.tsv"),
        ("align en,zh=pairs.tsv --save", "pairs.tsv"),
        ("align pairs.tsv --load aligner --table", "aligner/isogloss.json"),
        ("dictionary model --terms terms.csv -o", "terms.csv"),
        ("dictionary model -o", "model/words.a3b930e41355.json"),
        ("explore model -o", "model/isogloss.json"),
        ("train pairs.tsv --langs en,zh -o", "pairs.tsv"),
        ("train model --method mapping --dictionary words.en-zh.txt -o", "model"),
        ("import en=en.vec -o", "en.vec"),
        ("wikipedia svwiki.json -o", "svwiki.json"),
        *((RETRIEVAL, name) for name in ("topics.tsv", "qrels", "docs.tsv")),
        ("search index model docs.tsv -o", "model"),
        ("classify train model en=labels.csv -o", "labels.csv"),
        ("tag train model en.conllu -o", "model"),
        ("parse train model en.conllu -o", "en.conllu"),
        ("study study.toml -o", "study.toml"),
    ],
)
def test_no_input_can_be_an_output(cli, folder, command, name, spelling):
    before = contents(folder / name)
    Path("link").symlink_to(name)
    output = {"same": name, "dotted": f"model/../{name}", "link": "link"}[spelling]
    assert len(cli(*command.split(), output, status=2).stderr.splitlines()) == 1
    assert contents(folder / name) == before


def test_nor_can_a_hard_link_or_standard_input(cli, folder):
    os.link("pairs.tsv", "same.tsv")
    assert "it is the input" in cli("align", "pairs.tsv", "--table", "same.tsv", status=2).stderr
    with Path("pairs.tsv").open("rb") as pairs:
        command = [sys.executable, "-m", "isogloss", "align", "-", "--table", "pairs.tsv"]
        assert subprocess.run(command, stdin=pairs, capture_output=True).returncode == 2


def test_nor_can_a_file_that_a_command_names_itself(cli, folder):
    shutil.copy("pairs.tsv", "study/results.json")
    Path("study.toml").write_text(
        Path("study.toml").read_text().replace("pairs.tsv", "study/results.json")
    )
    assert "it is the input" in cli("study", "study.toml", "-o", "study", status=2).stderr
    assert Path("study/results.json").read_bytes() == Path("pairs.tsv").read_bytes()


def test_resuming_a_finished_model_changes_nothing(cli, write, tmp_path):
    def train(count, *more, status=0):
        text = write("pairs.tsv", as_tsv(toy_pairs(count)))
        options = "--langs", "en,de", "--method", "shuffle", "--dim", 4, "-o", tmp_path / "m"
        return cli("train", text, *options, *more, status=status).stderr

    train(99)
    before = contents(tmp_path / "m")
    assert "nothing to do" in train(99, "--resume")
    assert "the corpus was" in train(98, "--resume", status=2)
    assert "--seed was 1 and is now 2" in train(99, "--resume", "--seed", 2, status=2)
    assert contents(tmp_path / "m") == before


@pytest.mark.parametrize(
    "command", ["dictionary model -o", "align pairs.tsv --langs en,zh --table", RETRIEVAL]
)
def test_a_replaced_file_keeps_its_mode_and_links_and_a_pipe_is_refused(cli, folder, command):
    (real := Path("real.tsv")).touch(0o600)
    Path("link.tsv").symlink_to(real)
    cli(*command.split(), "link.tsv")
    assert Path("link.tsv").is_symlink() and real.read_bytes()
    assert stat.S_IMODE(real.stat().st_mode) == 0o600
    os.mkfifo("pipe.tsv")
    assert "not an ordinary file" in cli(*command.split(), "pipe.tsv", status=2).stderr
    assert Path("pipe.tsv").is_fifo()


def test_a_replaced_model_stays_private(folder):
    Path("model/isogloss.json").chmod(0o600)
    isogloss.load("imported").save("model")
    assert {stat.S_IMODE(file.stat().st_mode) for file in Path("model").iterdir()} == {0o600}


def test_working_files_do_not_outlive_their_run_for_long(write, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    (scratch / "isogloss-demo").mkdir()
    command = [sys.executable, "-m", "isogloss", "align"]
    options = {"env": os.environ | {"TMPDIR": str(scratch)}, "stdin": subprocess.PIPE}
    folders, runs = [], []
    for _ in range(3):
        runs.append(subprocess.Popen([*command, "-"], **options))
        while not (new := {file.parent for file in scratch.glob("*/*.bin")} - set(folders)):
            assert runs[-1].poll() is None
            time.sleep(0.05)
        folders += new
    for process, number in zip(runs, (signal.SIGTERM, signal.SIGKILL), strict=False):
        process.send_signal(number)
        process.wait()
    assert [folder.exists() for folder in folders] == [False, True, True]
    subprocess.run([*command, write("a.tsv", "a\tb\n")], check=True, **options)
    assert set(scratch.iterdir()) == {scratch / "isogloss-demo", folders[2]}
    runs[2].communicate(b"a\tb\n")


def test_a_value_that_is_no_path_is_named(folder):
    alignment = isogloss.align("pairs.tsv", langs="en,zh")
    with pytest.raises(isogloss.IsoglossError, match="folder that save= writes, not Alignment"):
        isogloss.align([("a", "b")], load=alignment)
    space = isogloss.load("model")
    for call in (
        lambda: isogloss.load(3),
        lambda: isogloss.align("pairs.tsv", save=True),
        lambda: isogloss.train("pairs.tsv", langs="en,zh", output=alignment),
        lambda: isogloss.dictionary(alignment),
        lambda: isogloss.dictionary(space, output=3),
        lambda: isogloss.import_vectors({"en": space}),
        lambda: isogloss.run_study(3, output="s"),
        lambda: isogloss.Tagger.load(space, space),
        lambda: isogloss.score_run(None, "qrels"),
        lambda: space.save(None),
        lambda: space.export(None),
        lambda: isogloss.load("a\0b"),
    ):
        with pytest.raises(isogloss.IsoglossError, match=r"(expected|must be) .*path"):
            call()
