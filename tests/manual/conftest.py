"""Runs the manual's commands as a reader would, on the demo's sentences."""

import contextlib
import io
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from benchmarks.harness import ROOT
from isogloss.cli.main import commands
from isogloss.methods.settings import TandemSettings

BLOCK = re.compile(r"```(sh|python)\n(.*?)```(?:\n```text\n(.*?)```)?", re.S)
COMMAND = re.compile(
    r"^(?:(?P<input>.+) \| )?isogloss (?P<arguments>.+?)"
    r"(?: > (?P<file>\S+))?(?: \|\| (?P<on_failure>.+))?$",
    re.M,
)


def run_in_bash(code):
    bash = "bash", "-eo", "pipefail", "-c", code
    return subprocess.run(bash, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def run_shell_block(code):
    """Return a block's output and messages. isogloss runs in this process, to start only once."""
    output, messages, position = "", "", 0
    for command in COMMAND.finditer(code):
        output += run_in_bash(code[position : command.start()])
        position = command.end()
        arguments = shlex.split(command["arguments"], comments=True)
        piped = run_in_bash(command["input"] or "")
        result = CliRunner().invoke(commands, arguments, input=piped, catch_exceptions=False)
        messages += result.stderr
        if command["file"]:
            Path(command["file"]).write_text(result.stdout, "utf-8")
        else:
            output += result.stdout
        if result.exit_code:
            assert result.exit_code == 1 and command["on_failure"], result.stderr
            output += run_in_bash(command["on_failure"])
    return output + run_in_bash(code[position:]), messages


def run_python_block(code):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(code, {})
    return output.getvalue(), ""


def gist(text):
    """Numbers, and which of the weaker matches are marked, differ from one CPU to another."""
    return set(re.sub(r"[-+]?\d[\d.,]*(e-\d+)?|\[\[|]]", "", text).splitlines())


@pytest.fixture(scope="module")
def short_training():
    """The default method would make up to 20 passes over so little text. The pages need only 6."""
    adapted = TandemSettings.adapted
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            TandemSettings, "adapted", staticmethod(lambda tokens: adapted(tokens) | {"epochs": 6})
        )
        yield


@pytest.fixture(scope="module")
def demo_run(cli, short_training, tmp_path_factory):
    """The folder that `isogloss demo` writes, and what the command prints."""
    folder = tmp_path_factory.mktemp("tutorial") / "isogloss-demo"
    return folder, cli("demo", "-o", folder).stdout


@pytest.fixture
def with_demo_model(demo_run, tmp_path):
    (tmp_path / "isogloss-demo").symlink_to(demo_run[0])


@pytest.fixture
def follow(short_training, tmp_path, monkeypatch):
    """Runs a page's blocks in turn, checks the output that it shows, and lists their outputs."""
    monkeypatch.chdir(tmp_path)
    runners = {"sh": run_shell_block, "python": run_python_block}

    def run_page(page, skipping=()):
        outputs = []
        for language, code, shown in BLOCK.findall((ROOT / page).read_text("utf-8")):
            if not code.startswith(skipping):
                output, messages = runners[language](code)
                assert gist(shown) <= gist(output + messages)
                outputs.append(output)
        return outputs

    return run_page
