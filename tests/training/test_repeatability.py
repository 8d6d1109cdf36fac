"""Stored results have the same bytes on any number of threads, at sizes where BLAS uses them."""

import pytest

import isogloss
from isogloss.methods.catalogue import METHODS
from isogloss.methods.seeded.settings import SeededSettings
from tests.toy import files_in

pytestmark = pytest.mark.slow

# These differ from `shuffle` only in the contexts that they give to one kernel.
LIKE_SHUFFLE = {"bicin", "biskip", "interleave", "concat", "concat-reverse", "mono"}
WORDS = {"I": "我", "you": "你", "he": "他", "she": "她", "very": "很", "not": "不", "is": "是"}


@pytest.fixture(autouse=True)
def no_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("ISOGLOSS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("ISOGLOSS_CACHE_SIZE", "0")


@pytest.fixture
def assert_repeatable(tmp_path):
    def check(store):
        for threads in (1, 2):
            store(tmp_path / str(threads), threads)
        first, second = files_in(tmp_path / "1"), files_in(tmp_path / "2")
        assert first.keys() == second.keys() and first == second

    return check


@pytest.mark.parametrize("method", [name for name in METHODS if name not in LIKE_SHUFFLE])
def test_each_method(demo_pairs, assert_repeatable, method):
    settings = METHODS[method].settings
    options = {"method": method, "dim": 100, "min_count": 1, "deterministic": True}
    if "epochs" in settings.names():
        options["epochs"] = 1
    if issubclass(settings, SeededSettings):
        options["dictionary"] = WORDS
    assert_repeatable(
        lambda folder, threads: isogloss.train(
            demo_pairs[:1500], langs="en,zh", output=folder, threads=threads, **options
        )
    )


def test_an_update_of_a_model_without_its_text(demo_pairs, assert_repeatable):
    model = isogloss.train(demo_pairs[:1500], langs="en,zh", dim=100, epochs=1, examples=False)
    unseen = demo_pairs[-600:]
    assert_repeatable(
        lambda folder, threads: isogloss.train(unseen, update=model, output=folder, threads=threads)
    )


def test_an_aligner(demo_pairs, assert_repeatable):
    assert_repeatable(
        lambda folder, threads: isogloss.align(
            demo_pairs[:1500], langs="en,zh", save=folder, threads=threads
        )
    )


def test_folding_in(demo_pairs, assert_repeatable):
    documents = [
        {"concept": number, "lang": lang, "text": text}
        for number, (english, chinese) in enumerate(demo_pairs[:1500])
        for lang, text in (("en", english), ("zh", chinese), ("de", english[::-1]))
    ]
    model = isogloss.train(documents, langs="en,zh", dim=100, min_count=1)
    assert_repeatable(
        lambda folder, threads: isogloss.fold_in(model, documents, output=folder, threads=threads)
    )
