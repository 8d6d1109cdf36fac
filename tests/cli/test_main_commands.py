import json
import re
import subprocess
import sys

import pytest

import isogloss
from tests.toy import SCATTERED, toy_pairs

OPTIONS = ["--langs", "en,de", "--method", "interleave", "--dim", 24, "--sample", 0, "--window", 3]


@pytest.fixture(scope="module")
def model(cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("cli") / "model"
    text = "\n".join(map("\t".join, toy_pairs(offsets=SCATTERED)))
    result = cli("train", "-", "-o", path, *OPTIONS, "--threads", 1, stdin=text)
    assert result.stdout == ""
    assert "read 1,500 pairs" in result.stderr
    return path


def test_translate_prints_a_row_for_each_translation(cli, model):
    rows = [
        line.split("\t")
        for line in cli("translate", model, "E7", "d9", "-k", 2).stdout.splitlines()
    ]
    assert [row[:2] for row in rows[::2]] == [["E7", "d7"], ["d9", "e9"]]
    assert float(rows[0][2]) > float(rows[1][2])


def test_unknown_words_are_named_and_fail_only_if_none_is_known(cli, model):
    result = cli("translate", model, "e7", "zebra", "--rank", "csls", "--json")
    found = json.loads(result.stdout)
    assert (found["e7"][0]["word"], len(found["e7"]), found["zebra"]) == ("d7", 10, [])
    assert "'zebra' is not among" in result.stderr
    assert "'zebra' is not among" in cli("translate", model, "zebra", status=2).stderr


@pytest.mark.parametrize(("flags", "ending"), [([], "vec"), (["--binary"], "bin")])
def test_export_then_import_keeps_every_vector(cli, model, tmp_path, flags, ending):
    cli("export", model, "-o", tmp_path, *flags)
    cli(
        "import",
        *(f"{lang}={tmp_path}/{lang}.{ending}" for lang in ("en", "de")),
        "-o",
        tmp_path / "m",
    )
    assert isogloss.load(tmp_path / "m").fingerprint == isogloss.load(model).fingerprint


def test_info_shows_the_resolved_settings(cli, model):
    facts = json.loads(cli("info", model, "--json").stdout)
    assert (facts["words"], facts["corpus"]["pairs"]) == ({"en": 60, "de": 60}, 1500)
    assert (facts["settings"]["window"], facts["settings"]["negative"]) == (3, 15)
    assert "method: interleave\n" in cli("info", model).stdout


def test_an_occupied_output_is_refused_before_the_corpus_is_read(cli, write, tmp_path):
    result = cli("train", write("broken.tsv", "no tab\n"), "-o", tmp_path, *OPTIONS, status=2)
    assert "is not empty" in result.stderr


def test_bad_input_is_one_line_and_status_2(write, tmp_path):
    corpus = write("pairs.tsv", "a\tb\nc\n")
    command = [
        sys.executable,
        "-m",
        "isogloss",
        "train",
        corpus,
        "--langs=en,de",
        "-o",
        tmp_path / "m",
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 2
    assert result.stderr == f"Error: {corpus}, line 2: no tab or ||| between the two languages\n"
    assert not (tmp_path / "m").exists()


def modules_loaded_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "isogloss", *arguments]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in report.splitlines()}


def test_help_and_queries_load_no_more_than_they_need(model):
    heavy = {"numpy", "numba", "scipy", "sklearn", "rich"}
    assert modules_loaded_by("--help") & heavy == set()
    assert modules_loaded_by("translate", model, "e7") & heavy == {"numpy", "scipy"}


def test_every_public_name_exists():
    assert all(getattr(isogloss, name) for name in isogloss.__all__)


def test_help_groups_the_commands_by_job_and_cuts_no_summary(cli):
    assert re.search(r"Work with terms:\n  glossary +Extract terms", cli("--help").stdout)
    for group in ([], ["eval"], ["search"], ["classify"], ["tag"], ["parse"], ["plot"]):
        assert not re.search(r"[a-z,]\.\.\.", cli(*group, "--help").stdout)
