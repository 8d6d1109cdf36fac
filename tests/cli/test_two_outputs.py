"""No two outputs of a command may be one file, under any two names."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.toy import as_tsv, files_in, toy_pairs

PAIR = "pair a.txt b.txt --langs en,de"


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    pairs = toy_pairs(20)
    write("pairs.tsv", as_tsv(pairs))
    for name, side in zip(("a.txt", "b.txt"), zip(*pairs, strict=True), strict=True):
        write(name, "\n".join(side))


@pytest.mark.parametrize("spelling", ["same", "case", "dotted", "symbolic", "hard"])
@pytest.mark.parametrize(
    ("command", "ending"),
    [
        ("glossary pairs.tsv --langs en,de -o {} --names {}", "csv"),
        (PAIR + " -o {} --unpaired {}", "tsv"),
        (PAIR + " -o {} --page {}", "html"),
        (PAIR + " -o {} --beads {}", "tsv"),
        ("clean pairs.tsv --langs en,de -o {} --rejected {}", "tsv"),
        ("align pairs.tsv --langs en,de --table {} --save {}", "tsv"),
    ],
)
def test_two_flags(cli, tmp_path, command, ending, spelling):
    first, link = f"out.{ending}", f"link.{ending}"
    if spelling == "symbolic":
        Path(link).symlink_to(first)
    elif spelling == "hard":
        Path(first).write_text("earlier")
        os.link(first, link)
    names = {"same": first, "case": first.upper(), "dotted": f"../{tmp_path.name}/{first}"}
    before = files_in(tmp_path)
    result = cli(*command.format(first, names.get(spelling, link)).split(), status=2)
    assert "two outputs need a file each" in result.stderr
    assert files_in(tmp_path) == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "link", "target"),
    [
        ("clean en=a.txt de=b.txt -o kept", "kept.de", "kept.en"),
        ("clean en=a.txt de=b.txt -o kept --rejected lost", "lost.de", "kept.en"),
        ("export model -o .", "de.vec", "en.vec"),
    ],
)
def test_names_that_a_command_derives(cli, tmp_path, space_of, command, link, target):
    space_of(en=["tea"], de=["Tee"]).save("model")
    Path(link).symlink_to(target)
    before = files_in(tmp_path)
    result = cli(*command.split(), status=2)
    assert "need a file each" in result.stderr
    assert files_in(tmp_path) == before


@pytest.mark.slow
def test_redirected_standard_output():
    command = [sys.executable, "-m", "isogloss", "align", "pairs.tsv", "--table", "out.tsv"]
    with Path("out.tsv").open("w") as links:
        result = subprocess.run(command, stdout=links, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2 and "out.tsv and standard output" in result.stderr
