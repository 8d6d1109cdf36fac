import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import isogloss
from tests.toy import SCATTERED, as_tsv, toy_pairs

HOSTILE = "<script>alert(1)</script>"

STUDY = f"""
title = "{HOSTILE}"
baselines = "shuffle"

[settings]
dim = 4
epochs = 1
sample = 0

[corpora.toy]
files = "pairs.tsv"
langs = "en,de"
pretokenized = true

[tunings.window]
choose = {{ window = [1, 3] }}
task = "dictionary"
data = "dev.en-de.txt"

[[methods]]
method = "shuffle"

[[methods]]
method = "bicin"
aligner = "fast-align"
direction = ["forward", "reverse"]
tune = "window"

[[tasks]]
name = "words_&_{HOSTILE}"
task = "dictionary"
data = "test.en-de.txt"
"""


def toy_text():
    pairs = toy_pairs(offsets=SCATTERED)
    return [(f"{a} {HOSTILE}", f"{b} 電腦") if "e7" in a.split() else (a, b) for a, b in pairs]


@pytest.fixture
def study(write):
    """Writes a study file, with changes, beside its data."""
    write("pairs.tsv", as_tsv(toy_text()))
    for name, numbers in (("dev", range(20)), ("test", range(20, 60))):
        write(f"{name}.en-de.txt", "".join(f"e{n} d{n}\n" for n in numbers))
    return lambda old="", new="", more="": write("study.toml", STUDY.replace(old, new) + more)


@pytest.fixture(scope="session")
def toy_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("study") / "model"
    isogloss.train(toy_text(), langs="en,zh", pretokenized=True, dim=24, threads=1, output=path)
    return path


def need(what, is_there):
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


@pytest.fixture(scope="module")
def browser():
    need("chromium", program := shutil.which("chromium"))
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a file at a phone's width. Afterwards, it must have been silent and offline."""
    page, noise = browser.new_page(viewport={"width": 380, "height": 700}), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda happening: noise.append(happening))

    def open_file(path):
        local = (path.as_uri(), "data:", "blob:")
        page.on("request", lambda own: own.url.startswith(local) or noise.append(own.url))
        page.goto(path.as_uri())
        return page

    yield open_file
    assert noise == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
