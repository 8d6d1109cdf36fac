"""The how-tos' commands, on a little real text, and the manual's links."""

import csv
import os
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path

import conllu
import pytest
from translate.storage import tmx

from isogloss import Glossary
from isogloss.study.plan_file import read_plan
from isogloss.text.files import InputFile
from tests.toy import as_tsv

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


@pytest.fixture
def follow(tmp_path):
    """Runs a how-to's blocks in turn, and gives each one's output."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "encoding": "utf-8"}
    return lambda page: [
        subprocess.check_output(["bash", "-eo", "pipefail", "-c", block], **options)
        for block in blocks(f"how-to/{page}.md", "sh")
    ]


def lines(path, count=None):
    return list(islice(InputFile(path).lines(), count))


@pytest.fixture(scope="module")
def captions(data):
    return [line.split("\t") for line in lines(data / "parallel/en-de/multi30k.tsv.xz", 2500)]


def entries(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {tuple(row[:2]) for row in csv.reader(file)}


def test_glossary(follow, write, captions, tmp_path):
    for name, pairs in ("memory.tmx", captions[:2200]), ("new-job.tmx", captions[2200:]):
        memory = tmx.tmxfile()
        for english, german in pairs:
            memory.addtranslation(english, "en-US", german, "de-DE")
        write(name, bytes(memory))
    write("terms.txt", "beach\n")
    _, lines, checked, *_ = follow("glossary")
    assert ("dog", "Hund") in terms(tmp_path / "glossary.xlsx")
    assert lines.startswith("Hemd\t")
    assert "findings.xlsx" in checked
    assert "<term>Strand</term>" in (tmp_path / "terms.tbx").read_text("utf-8")


def terms(path):
    return {(own.term, own.translation) for own in Glossary.load(path, langs="en,de")}


def test_documents(follow, write, captions, tmp_path):
    for side, lang in enumerate(("en", "de")):
        (tmp_path / lang).mkdir()
        for start in (0, 300):
            page = "".join(f"<p>{pair[side]}</p>" for pair in captions[start : start + 300])
            write(f"{lang}/{start}.html", page)
    follow("documents")
    units = tmx.tmxfile.parsefile(str(tmp_path / "memory.tmx")).units
    assert len({(own.source, own.target) for own in units} & set(map(tuple, captions))) > 570
    assert ("dog", "Hund") in terms(tmp_path / "glossary.xlsx")


def test_classifier(follow, write, captions, tmp_path):
    write("pairs.tsv", as_tsv(captions))
    labelled = [(*pair, "water" if "water" in pair[0] else "other") for pair in captions]
    labelled = sorted(labelled, key=lambda row: row[2] == "other")[:260]
    for side, name in enumerate(("english.csv", "german.csv")):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            rows = [(row[side], row[2]) for row in labelled[side::2]]
            csv.writer(file).writerows([("text", "label"), *rows])
    write("german.txt", "Ein Hund springt ins Wasser.\nEin Mann spielt Gitarre.\n")
    applied, scored = follow("classifier")
    assert [line.split("\t")[1] for line in applied.splitlines()] == ["water", "other"]
    assert float(re.search(r"F1\s+([\d.]+)", scored)[1]) > 0.7


def test_alignments(follow, write, captions, tmp_path):
    for lang, side in zip(("en", "de"), zip(*captions, strict=True), strict=True):
        write(f"corpus.{lang}", "\n".join(side) + "\n")
        write(f"new.{lang}", "\n".join(side[:9]) + "\n")
    _, piped, _ = follow("alignments")
    assert lines(tmp_path / "new.links") == lines(tmp_path / "corpus.links", 9)
    assert "1-1:" in piped
    assert (tmp_path / "links.svg").stat().st_size


def test_bible(follow, write, data, tmp_path):
    verses = [line.split("\t") for line in lines(data / "parallel/en-sv/bible.tsv.xz")[-2000:]]
    for side, lang in enumerate(("en", "sv")):
        numbered = [(f"NT {n}", verse[side]) for n, verse in enumerate(verses)]
        write(f"bible.{lang}", as_tsv(numbered[side:]))
    write("english.conllu", "\n".join(lines(data / "treebanks/ud/en_ewt-ud-dev.conllu.xz")) + "\n")
    _, tagged = follow("bible")
    assert ("ängel", "angel") in entries(tmp_path / "dictionary.csv")
    tags = [word["upos"] for word in conllu.parse(tagged)[0]]
    assert (tags[0], tags[3:]) == ("PRON", ["NOUN", "PUNCT"])


def test_the_study_in_the_manual_is_valid(write):
    plan = read_plan(write("study.toml", "\n".join(blocks("studies.md", "toml"))))
    assert len(plan.rows) == 4
    assert [test.name for test in plan.tests][1:] == ["MUSE de", "MUSE fr"]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", own).lower().replace(" ", "-") for own in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
