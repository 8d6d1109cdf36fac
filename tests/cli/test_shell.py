import os
import subprocess
import sys

import pytest

from tests.toy import as_tsv, toy_pairs

pytestmark = pytest.mark.slow

ISOGLOSS = [sys.executable, "-m", "isogloss"]


def test_a_closed_pipe_ends_quietly(write):
    corpus = write("pairs.tsv", as_tsv(toy_pairs(20_000)))
    command = [*ISOGLOSS, "align", corpus, "--aligner", "fast-align", "--tokens"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read().splitlines()[-1].startswith(b"found ")


def test_results_are_utf_8_on_a_legacy_console(write):
    command = [*ISOGLOSS, "align", write("a.tsv", "river\t河\n"), "--langs", "en,zh", "--tokens"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert subprocess.check_output(command, env=environment).decode().startswith("river\t河\t")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("tran", "plain,translate"), ("train --method tan", "plain,tandem"), ("info mo", "file,mo")],
)
def test_completion_offers_commands_names_and_files(typed, offered):
    words = {"COMP_WORDS": f"isogloss {typed}", "COMP_CWORD": str(len(typed.split()))}
    environment = os.environ | words | {"_ISOGLOSS_COMPLETE": "bash_complete"}
    assert subprocess.check_output(ISOGLOSS, env=environment, text=True).split() == [offered]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_each_shell_has_a_script(cli, shell):
    assert f"_ISOGLOSS_COMPLETE={shell}_complete" in cli("completion", shell).stdout
