"""A program written against a release keeps working, and its stored folders answer as they did."""

import json
import re

import pytest

import isogloss
from tests.released import program, program_2, program_2_tools, program_3

pytestmark = pytest.mark.slow

PROGRAMS = {
    "format-1": program,
    "format-2": program_2,
    "format-2-tools": program_2_tools,
    "format-3": program_3,
}


@pytest.fixture(params=PROGRAMS)
def folder(request):
    return program.FIXTURES / request.param


@pytest.fixture
def recorded(folder):
    return json.loads((folder / "program.json").read_bytes())


def test_every_command_keeps_its_flags_and_arguments(recorded):
    today = program.flags()
    for command, old in recorded["flags"].items():
        assert set(old["flags"]) <= set(today[command]["flags"]), command
        assert old["arguments"] == today[command]["arguments"], command


def test_every_name_keeps_its_parameters(recorded):
    today = program.signatures()
    for name, old in recorded["signatures"].items():
        positional = [parameter for parameter in old if parameter[1] != "KEYWORD_ONLY"]
        assert today[name][: len(positional)] == positional, name
        assert all(parameter in today[name] for parameter in old), name


@pytest.mark.parametrize(
    "name", ["train", "align", "dictionary", "fold_in", "run_study", "evaluate"]
)
def test_every_flag_is_still_a_keyword(recorded, name):
    command = {"fold_in": "fold-in", "run_study": "study", "evaluate": "eval (?!links|run)"}
    keywords = {key for key, _ in program.signatures()[name]} | {"o", "from", "to", "json"}
    flags = [
        flag.lstrip("-").removeprefix("no-").replace("-", "_")
        for words, old in recorded["flags"].items()
        if re.match(command.get(name, name), words)
        for flag in old["flags"]
    ]
    assert flags and set(flags) <= keywords | {"tokens", "probabilities"}


def leaves(value):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return [(key, *leaf) for key, item in items for leaf in leaves(item)]
    is_printed_number = isinstance(value, str) and re.fullmatch(r"-?\d\.\d+", value)
    return [(float(value) if is_printed_number else value,)]


def test_every_kind_of_folder_gives_its_answers(recorded, folder, tmp_path):
    found = json.loads(json.dumps(PROGRAMS[folder.name].answers(folder, tmp_path)))
    for name, answer in recorded["answers"].items():
        for new, old in zip(leaves(found[name]), leaves(answer), strict=True):
            assert new == pytest.approx(old, abs=2e-4), name


def test_a_misspelt_option_is_still_an_isogloss_error():
    with pytest.raises(isogloss.IsoglossError, match="did you mean 'min_count'"):
        isogloss.train([], min_cuont=3)
