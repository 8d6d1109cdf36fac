import os
import subprocess
import sys

import pytest

import isogloss
from isogloss import IsoglossError
from tests.toy import SCATTERED, accuracy, toy_pairs

pytestmark = pytest.mark.slow

PAIRS = toy_pairs(offsets=SCATTERED)
# From 64 dimensions on, the kernel multiplies integers if the CPU gains by them.
SMALL = {"dim": 64, "sample": 0, "window": 3, "negative": 5, "epochs": 8, "threads": 1}


def train(corpus=PAIRS, method="interleave", **options):
    return isogloss.train(corpus, langs="en,de", method=method, **SMALL | options)


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("bicin", {"aligner": "fast-align"}),
        ("bicin", {"aligner": "fast-align", "direction": "reverse", "deterministic": True}),
        ("biskip", {"aligner": "fast-align", "direction": "forward"}),
        ("biskip", {"aligner": "fast-align", "direction": "reverse"}),
        ("interleave", {"threads": 2}),
        ("shuffle", {"window": 10}),
        ("concat", {"window": 10}),
        ("concat-reverse", {"window": 10}),
        ("bilbowa", {}),
    ],
)
def test_each_bilingual_method_finds_the_dictionary(method, options):
    assert accuracy(train(method=method, **options)) > 0.8


def test_mono_learns_each_language_but_no_dictionary():
    space = train(toy_pairs(), method="mono")
    assert accuracy(space) < 0.5
    for lang, mark in (("en", "e"), ("de", "d")):
        near = space.translate(f"{mark}30", source=lang, target=lang, k=5)
        assert all(abs(int(found.word[1:]) - 30) < 12 for found in near)


def test_three_languages_meet_through_the_one_they_share():
    corpora = {"en,de": PAIRS, ("fr", "en"): toy_pairs(seed=1, marks="fe", offsets=SCATTERED)}
    space = isogloss.train(corpora, method="interleave", **SMALL)
    assert space.languages == ("en", "de", "fr")
    assert accuracy(space, "de", "fr", marks="df") > 0.8


def test_deterministic_training_gives_the_same_bytes_at_any_thread_count():
    spaces = [train(deterministic=True, threads=threads, epochs=2) for threads in (1, 2, 5)]
    assert len({space.fingerprint for space in spaces}) == 1
    assert train(deterministic=True, epochs=2, seed=2).fingerprint != spaces[0].fingerprint


def test_a_new_process_gives_the_same_bytes_and_compiles_nothing(write, tmp_path):
    corpus = write("pairs.tsv", "".join(f"{a}\t{b}\n" for a, b in PAIRS))
    options = {"method": "bicin", "aligner": "fast-align", **SMALL}
    here = isogloss.train(corpus, langs="en,de", **options)
    script = f"""
import isogloss
from numba.core import event
with event.install_recorder("numba:run_pass") as passes:
    space = isogloss.train({str(corpus)!r}, langs="en,de", **{options!r})
print(space.fingerprint, len(passes.buffer))
"""
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.split() == [here.fingerprint, "0"]


@pytest.mark.parametrize("dim", [24, 64])
@pytest.mark.parametrize(("rate", "deterministic"), [(50, False), (1e38, False), (1e38, True)])
def test_divergence_is_an_error_and_leaves_the_old_model(tmp_path, rate, deterministic, dim):
    old = train(output=tmp_path / "model", epochs=1)
    with pytest.raises(IsoglossError, match=r"diverged in epoch \d; lower rate"):
        train(output=tmp_path / "model", rate=rate, deterministic=deterministic, dim=dim)
    assert isogloss.load(tmp_path / "model").fingerprint == old.fingerprint


def test_the_large_steps_of_a_wide_window_are_no_divergence():
    document = [tuple(map(" ".join, zip(*PAIRS[:300], strict=True)))]
    assert len(train(document, "shuffle", window=1000, epochs=2)["en"]) > 50


def test_outside_links_are_followed(write):
    # The German side is reversed, so only the links put a word beside its translation.
    pairs = [(a, " ".join(b.split()[::-1])) for a, b in PAIRS]
    lengths = [len(a.split()) for a, _ in pairs]
    lines = [" ".join(f"{i}-{n - 1 - i}" for i in range(n)) + "\n" for n in lengths]
    options = {"method": "bicin", "pretokenized": True, "window": 1}
    linked = train(pairs, links=write("links", "".join(lines)), **options)
    unlinked = train(pairs, links=write("empty", "\n" * len(pairs)), **options)
    assert accuracy(linked) > 0.8
    assert linked.fingerprint != unlinked.fingerprint
    assert unlinked.fingerprint == train(pairs, pretokenized=True, window=1).fingerprint


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "bicim"}, "unknown method 'bicim'; did you mean 'bicin'"),
        ({"epoch": 3}, "unknown option 'epoch'; did you mean 'epochs'"),
        ({"dim": 0}, "dim must be at least 1"),
        ({"min_count": 10**6}, "no en word is seen 1000000 times"),
        ({"method": "bicin", "links": "x"}, "links needs pretokenized=True"),
        ({"corpus": []}, "no pair has words on both sides"),
        ({"corpus": [("a", 3)]}, "pair 1 is not two strings"),
    ],
)
def test_impossible_requests_are_named(options, message):
    with pytest.raises(IsoglossError, match=message):
        train(**options)


def test_progress_runs_from_nothing_to_the_total():
    events = []
    train(progress=events.append, epochs=2)
    training = [event for event in events if event.stage == "Training"]
    assert [event.done for event in training] == sorted(event.done for event in training)
    assert (training[0].done, training[-2].done) == (0, training[0].total)


def test_real_text_gives_real_translations(demo_pairs):
    space = isogloss.train(
        demo_pairs[:12_000], langs="en,zh", method="interleave", dim=48, threads=1
    )
    found = [space.translate(word, source="en")[0].word for word in ("dog", "Teacher", "coffee")]
    assert found == ["狗", "老师", "咖啡"]
