import errno
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import isogloss
from isogloss import IsoglossError
from isogloss.store import checkpoint, folders, parts
from tests.toy import SCATTERED, as_tsv, files_in, toy_pairs

pytestmark = pytest.mark.slow

PAIRS = toy_pairs(offsets=SCATTERED)
OPTIONS = {"langs": "en,de", "dim": 24, "epochs": 4, "deterministic": True, "threads": 2}


@pytest.fixture(autouse=True)
def eager_checkpoints(monkeypatch, tmp_path):
    monkeypatch.setenv("ISOGLOSS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(checkpoint, "LEAST_SECONDS", 0)
    monkeypatch.setattr(checkpoint, "MOST_SECONDS", 0)
    monkeypatch.setattr(checkpoint, "_TIMES_THE_COST", 0)


@pytest.fixture
def corpus(write):
    return write("pairs.tsv", as_tsv(PAIRS))


def interrupted(corpus, output, stage="Training", share=0.6, **options):
    def press_control_c(event):
        if event.stage == stage and event.done >= share * event.total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        isogloss.train(corpus, output=output, progress=press_control_c, **OPTIONS | options)


def stages_of(corpus, **options):
    totals = {}
    isogloss.train(
        corpus, progress=lambda e: totals.update({e.stage: e.total}), **OPTIONS | options
    )
    return totals


@pytest.mark.parametrize(
    ("stage", "share"), [("Aligning", 0.5), ("Training", 0.2), ("Training", 0.5), ("Training", 1)]
)
def test_a_resumed_run_skips_what_was_done_and_ends_the_same(corpus, tmp_path, stage, share):
    interrupted(corpus, tmp_path / "broken", stage, share)
    resumed = stages_of(corpus, output=tmp_path / "broken", resume=True, threads=1)
    whole = stages_of(PAIRS, output=tmp_path / "whole")
    assert files_in(tmp_path / "broken") == files_in(tmp_path / "whole")
    assert "Reading" not in resumed
    if stage == "Training":
        assert list(resumed) == ["Training", "Sentences"]
        assert resumed["Training"] <= (1 - share) * whole["Training"]


@pytest.mark.parametrize(
    ("aligner", "stage", "iterations"),
    [("joint", "Aligning", 5), ("fast-align", "Aligning", 4), ("giza", "HMM", 5)],
)
def test_an_aligner_resumes_from_its_last_iteration(
    corpus, tmp_path, monkeypatch, aligner, stage, iterations
):
    monkeypatch.setattr("isogloss.aligners.shards._SHARD_CELLS", 4000)

    def run(folder, stop=False, **options):
        totals = {}

        def listen(event):
            totals[event.stage] = event.total
            if stop and event.stage == stage and event.done > 2.5 / iterations * event.total:
                raise KeyboardInterrupt

        found = isogloss.align(
            corpus, aligner=aligner, save=tmp_path / folder, progress=listen, **options
        )
        return list(found), totals

    with pytest.raises(KeyboardInterrupt):
        run("broken", stop=True)
    (resumed, rest), (unbroken, whole) = run("broken", resume=True), run("whole")
    assert resumed == unbroken
    assert files_in(tmp_path / "broken") == files_in(tmp_path / "whole")
    assert rest[stage] * iterations == whole[stage] * (iterations - 2)
    assert not {"Pairing words", "Word classes", "IBM Model 1"} & rest.keys()


def test_a_damaged_iteration_is_done_again(corpus, tmp_path):
    interrupted(corpus, tmp_path / "broken", "Aligning", 0.7)
    max(tmp_path.glob("broken/**/*.bin"), key=lambda path: path.stat().st_size).write_bytes(b"1234")
    stages_of(corpus, output=tmp_path / "broken", resume=True)
    stages_of(PAIRS, output=tmp_path / "whole")
    assert files_in(tmp_path / "broken") == files_in(tmp_path / "whole")


def test_a_killed_process_leaves_the_old_model_and_frees_the_folder(corpus, tmp_path):
    output = tmp_path / "model"
    old = isogloss.train(corpus, output=output, **OPTIONS | {"epochs": 1})
    script = f"""
import os, signal, isogloss, isogloss.store.checkpoint as checkpoint
checkpoint.MOST_SECONDS = checkpoint._TIMES_THE_COST = 0
def kill(event):
    if event.stage == "Training" and event.done > event.total / 2:
        os.kill(os.getpid(), signal.SIGKILL)
isogloss.train({str(corpus)!r}, output={str(output)!r}, progress=kill, **{OPTIONS!r})
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -signal.SIGKILL
    assert isogloss.load(output).fingerprint == old.fingerprint
    resumed = stages_of(corpus, output=output, resume=True)
    assert resumed["Training"] < stages_of(corpus, output=tmp_path / "whole")["Training"] / 2
    assert files_in(output) == files_in(tmp_path / "whole")


def test_a_full_disk_is_named_and_the_run_goes_on_later(corpus, tmp_path, monkeypatch):
    save_file, saves = parts.save_file, []

    def fill_up(arrays, path):
        saves.append(path)
        if len(saves) > 3:
            raise OSError(errno.ENOSPC, "No space left on device")
        save_file(arrays, path)

    with monkeypatch.context() as patch, pytest.raises(IsoglossError, match="No space left"):
        patch.setattr(parts, "save_file", fill_up)
        isogloss.train(corpus, output=tmp_path / "model", **OPTIONS)
    with pytest.raises(IsoglossError, match="has not finished; resume=True"):
        isogloss.load(tmp_path / "model")
    resumed = isogloss.train(corpus, output=tmp_path / "model", resume=True, **OPTIONS)
    assert resumed.fingerprint == isogloss.train(corpus, **OPTIONS).fingerprint


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"dim": 32}, "dim was 24 and is now 32"),
        ({"deterministic": False}, "deterministic was True and is now False"),
        ({"method": "bicin"}, "method was tandem and is now bicin"),
        ({"corpus": PAIRS[1:]}, r"the corpus was [\d,]+ tokens .* and is now"),
        ({"output": None}, "needs the output folder"),
    ],
)
def test_resuming_something_else_is_refused_and_loses_nothing(corpus, tmp_path, changes, message):
    interrupted(corpus, output := tmp_path / "model")
    before = files_in(output / folders.CHECKPOINT_FOLDER)
    with pytest.raises(IsoglossError, match=message):
        isogloss.train(**OPTIONS | {"corpus": corpus, "output": output, "resume": True} | changes)
    assert files_in(output / folders.CHECKPOINT_FOLDER) == before


def test_an_edited_links_file_is_another_input(corpus, write, tmp_path):
    options = {"pretokenized": True, "links": write("links", "0-0\n" * len(PAIRS))}
    interrupted(corpus, tmp_path / "model", **options)
    write("links", "1-1\n" * len(PAIRS))
    with pytest.raises(IsoglossError, match="links was a file with the digest"):
        isogloss.train(corpus, output=tmp_path / "model", resume=True, **OPTIONS | options)


def test_two_runs_cannot_share_an_output(corpus, tmp_path):
    refusals = []

    def start_another(event):
        if not refusals:
            with ThreadPoolExecutor(1) as pool:
                other = pool.submit(isogloss.train, corpus, output=tmp_path / "model", **OPTIONS)
            refusals.append(str(other.exception()))

    isogloss.train(corpus, output=tmp_path / "model", progress=start_another, **OPTIONS)
    assert "another run is writing to" in refusals[0]


def test_a_second_method_reads_and_aligns_nothing_unless_the_content_changes(corpus, write):
    assert {"Reading", "Aligning"} <= stages_of(corpus).keys()
    renamed = write("other.tsv", as_tsv(PAIRS))
    assert not {"Reading", "Aligning"} & stages_of(renamed, method="biskip").keys()
    write("other.tsv", as_tsv(PAIRS[::-1]))
    assert {"Reading", "Aligning"} <= stages_of(renamed).keys()
    assert "Aligning" in stages_of(corpus, aligner="fast-align")
    assert "Reading" in stages_of(corpus, word_characters="-")


def test_a_blank_line_shifts_the_cached_links_with_it(corpus, write):
    spaced = write("spaced.tsv", "\n" + as_tsv(PAIRS))
    first, second = (isogloss.train(text, **OPTIONS).fingerprint for text in (corpus, spaced))
    assert first == second


def test_training_needs_no_cache(corpus, monkeypatch, caplog):
    monkeypatch.setenv("ISOGLOSS_CACHE", str(corpus))
    assert "Training" in stages_of(corpus)
    assert "nothing is cached" in caplog.text
