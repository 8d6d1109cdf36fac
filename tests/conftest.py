import dataclasses
import json
import os
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import settings

import isogloss
from isogloss.api import demo
from isogloss.cli.main import commands
from isogloss.core.executor import ThreadExecutor
from isogloss.corpus.encoding import encode
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.run import Run, start_run
from isogloss.space.space import Space
from isogloss.text.pipeline import TextPipeline
from isogloss.vectors.embedding import Embedding
from tests.installed import need
from tests.toy import in_any_order, toy_pairs, toy_text

SCREENS = {
    "phone": {"viewport": {"width": 360, "height": 700}, "has_touch": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}, "has_touch": True},
}

SLOW_FIXTURES = {"browser", "data", "tiny_bert"}
"""A test that uses one of these is left out of the quick tier, as are those marked `slow`."""

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker("slow")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ISOGLOSS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def repeatable_training():
    """Lock-free threads give other vectors each time, so a test gets them only if it asks."""

    def start(settings, *arguments, repeatable, **options):
        if not (repeatable or settings.threads):
            settings = dataclasses.replace(settings, threads=1)
        return start_run(settings, *arguments, repeatable=repeatable, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("isogloss.training.pipeline.start_run", start)
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora and test sets, which may not be redistributed."""
    folder = Path(os.environ.get("ISOGLOSS_DATA", Path(__file__).parents[2] / "shared/data"))
    if not folder.is_dir():
        pytest.skip(f"{folder} does not hold the benchmarks' data")
    return folder


@pytest.fixture
def run(tmp_path_factory):
    return Run(ThreadExecutor(1), tmp_path_factory.mktemp("scratch"))


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes, exactly as given, to a new file."""

    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture(scope="session")
def cli():
    """Runs the command in this process and checks its exit status."""

    def invoke(*arguments, status=0, stdin=None):
        arguments = list(map(str, arguments))
        result = CliRunner().invoke(commands, arguments, input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    return invoke


@pytest.fixture(scope="session")
def space_of():
    """Makes a Space from `lang={word: vector}`, or from `lang=words` with random vectors."""

    def make(*, seed=0, dim=12, **languages):
        draw, embeddings = np.random.default_rng(seed), []
        for lang, words in languages.items():
            if not isinstance(words, dict):
                words = {word: draw.normal(size=dim) for word in words}
            pipeline = TextPipeline.for_language(lang)
            by_key = {pipeline.fold(word): word for word in words}
            written, counts = list(by_key.values()), np.zeros(len(by_key), np.int64)
            vectors = np.array([words[word] for word in written], np.float32)
            embeddings.append(
                Embedding(Vocabulary(pipeline, list(by_key), written, counts), vectors)
            )
        return Space(embeddings)

    return make


@pytest.fixture
def saved(tmp_path):
    """Saves a Space and gives its folder."""

    def save(space, name="model"):
        space.save(tmp_path / name)
        return tmp_path / name

    return save


@pytest.fixture(scope="session")
def cli_json(cli):
    return lambda *arguments: json.loads(cli(*arguments, "--json").stdout)


@pytest.fixture(scope="session")
def toy_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("study") / "model"
    isogloss.train(toy_text(), langs="en,zh", pretokenized=True, dim=24, threads=1, output=path)
    return path


@pytest.fixture(scope="session")
def toy_aligner(tmp_path_factory):
    path = tmp_path_factory.mktemp("toy") / "aligner"
    isogloss.align(in_any_order(toy_pairs()), langs="en,de", save=path)
    return path


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """Its weights are random, and it takes at most 40 pieces."""
    import torch
    import transformers

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", *(f"w{n}" for n in range(300))]
    sizes = {"hidden_size": 64, "num_hidden_layers": 6, "num_attention_heads": 2}
    sizes |= {"vocab_size": len(pieces), "intermediate_size": 32, "max_position_embeddings": 40}
    torch.manual_seed(0)
    model = transformers.BertModel(transformers.BertConfig(**sizes))
    model.embeddings.position_embeddings.weight.data *= 0.1
    model.save_pretrained(path := tmp_path_factory.mktemp("encoder"))
    (path / "vocab.txt").write_text("\n".join(pieces))
    return path


@pytest.fixture(scope="session")
def demo_pairs():
    """Real English and Chinese sentence pairs, in a fixed random order. No sentence recurs."""
    pairs = dict(demo.demo_pairs())
    pairs = list({chinese: (english, chinese) for english, chinese in pairs.items()}.values())
    random.Random(1).shuffle(pairs)
    return pairs


@pytest.fixture(scope="session")
def demo_model(demo_pairs, tmp_path_factory):
    """The folder of a small model of real text, and 600 pairs that it has not seen."""
    path = tmp_path_factory.mktemp("demo") / "model"
    isogloss.train(demo_pairs[:12_000], langs="en,zh", dim=64, epochs=8, threads=1, output=path)
    return path, demo_pairs[-600:]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    need("chromium", program := shutil.which("chromium"))
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture(params=SCREENS)
def visit(browser, request):
    """Opens a file or a URL on each screen. It must stay silent, offline and within the width."""
    screen, noise = SCREENS[request.param], []
    page = browser.new_page(**screen)
    page.set_default_timeout(10_000)
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda happening: noise.append(happening))

    def open_page(place):
        local = (url := place if isinstance(place, str) else place.as_uri(), "data:", "blob:")
        page.on("request", lambda sent: sent.url.startswith(local) or noise.append(sent.url))
        page.goto(url)
        return page

    yield open_page
    assert noise == []
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["viewport"]["width"]
    page.close()


@pytest.fixture
def read(write, run, caplog):
    """Reads a file as `align` and `train` do, and gives each line's two lists of words."""
    caplog.set_level("INFO", "isogloss")

    def words(name, content, langs="en,de", **options):
        settings = CorpusSettings(**options)
        corpus = encode(open_sources(write(name, content), langs, settings), settings, run)
        (text,) = corpus.written
        sides = list(zip(text.langs, (text.first, text.second), strict=True))
        return [
            tuple(
                " ".join(corpus.forms[lang][token] for token in side.sentence(line))
                for lang, side in sides
            )
            for line in range(len(text))
        ]

    return words


@pytest.fixture
def warnings_of(caplog):
    return lambda: [
        record.getMessage() for record in caplog.records if record.levelname == "WARNING"
    ]
