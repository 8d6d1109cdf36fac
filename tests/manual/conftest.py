"""Runs the manual's commands as a reader would, on a little real text."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from translate.storage import tmx

import isogloss
from benchmarks.harness import ROOT, lines_of, rows_of
from tests.toy import as_tsv

BLOCK = re.compile(r"```(sh|python)\n(.*?)```(?:\n```text\n(.*?)```)?", re.S)


def _csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])


@pytest.fixture(scope="session")
def captions(data):
    return rows_of("parallel/en-de/multi30k.tsv")[:2500]


@pytest.fixture(scope="session")
def readers_files(captions, tmp_path_factory):
    folder, texts = tmp_path_factory.mktemp("reader"), {"pairs.tsv": as_tsv(captions)}
    for name, pairs in ("memory.tmx", captions[:2200]), ("new-job.tmx", captions[2200:]):
        memory = tmx.tmxfile()
        for english, german in pairs:
            memory.addtranslation(english, "en-US", german, "de-DE")
        texts[name] = bytes(memory).decode()
    labelled = [(*pair, "water" if "water" in pair[0] else "other") for pair in captions]
    labelled = sorted(labelled, key=lambda row: row[2] == "other")[:260]
    for side, (lang, name) in enumerate({"en": "english.csv", "de": "german.csv"}.items()):
        _csv(folder / name, [(row[side], row[2]) for row in labelled[side::2]])
        lines = [pair[side] for pair in captions]
        texts |= {f"corpus.{lang}": "\n".join(lines), f"new.{lang}": "\n".join(lines[:9])}
        for start in (0, 300):
            texts[f"{lang}/{start}.html"] = "".join(map("<p>{}</p>".format, lines[start:][:300]))
    texts["test.en-de.txt"] = "\n".join(lines_of("dictionaries/en-de.0-5000.txt"))
    for name, text in texts.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    isogloss.train(folder / "pairs.tsv", langs="en,de", threads=1, output=folder / "model")
    return folder


def _gist(text):
    """Numbers, and which of the weaker matches are marked, differ from one CPU to another."""
    return set(re.sub(r"[-+]?\d[\d.,]*(e-\d+)?|\[\[|]]", "", text).splitlines())


@pytest.fixture
def follow(readers_files, tmp_path):
    """Runs a page's blocks in turn, checks the output that it shows, and gives each one's own."""
    shutil.copytree(readers_files, tmp_path, dirs_exist_ok=True)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "encoding": "utf-8"}
    programs = {"sh": ["bash", "-eo", "pipefail", "-c"], "python": [sys.executable, "-c"]}

    def run(page, skipping=()):
        outputs = []
        for language, code, shown in BLOCK.findall((ROOT / page).read_text("utf-8")):
            if not code.startswith(skipping):
                done = subprocess.run([*programs[language], code], capture_output=True, **options)
                assert done.returncode == 0, done.stderr
                assert _gist(shown) <= _gist(done.stdout + done.stderr)
                outputs.append(done.stdout)
        return outputs

    return run
