"""A cluster gives what one machine gives, and leaves the coordinator out of it."""

import lzma
import socket
import time

import numpy as np
import pytest
from distributed import Client, LocalCluster

import isogloss
from isogloss import IsoglossError
from isogloss.aligners.catalogue import ALIGNERS
from isogloss.cluster import coordinator
from isogloss.cluster.coordinator import Coordinator
from isogloss.formats.files import InputFile
from tests.cluster.conftest import OPTIONS, PAIRS, alone
from tests.toy import as_tsv, files_in, toy_pairs


@pytest.fixture
def traffic(monkeypatch):
    """All the bytes that have passed through the coordinator."""
    passed, unpacked, packed = bytearray(), Coordinator.unpacked, Coordinator.packed

    def noted(frames):
        passed.extend(b"".join(frame.tobytes() for frame in frames))
        return frames

    monkeypatch.setattr(Coordinator, "packed", lambda node, value: noted(packed(node, value)))
    monkeypatch.setattr(Coordinator, "unpacked", lambda node, frames: unpacked(node, noted(frames)))
    return passed


@pytest.mark.parametrize("name", ALIGNERS)
def test_links_are_those_of_one_machine(cluster, name):
    here, there = (
        isogloss.align(PAIRS, aligner=name, cluster=own) for own in (None, cluster.address)
    )
    assert list(there) == list(here)
    assert list(there.table()) == list(here.table())


def test_a_pruned_table_and_a_loaded_aligner_give_the_same_too(cluster, caplog):
    words = np.random.default_rng(0).integers(400, size=(600, 2, 8))
    pairs = [(" ".join(f"e{n}" for n in a), " ".join(f"d{n}" for n in b)) for a, b in words]
    there = isogloss.Aligner.train(pairs, memory="1M", cluster=cluster.address)
    assert caplog.text.count("pruned the translation table") == 1
    here = isogloss.Aligner.train(pairs, memory="1M")
    assert list(there.align(PAIRS, cluster=cluster.address)) == list(here.align(PAIRS))


@pytest.mark.parametrize("method", ["bilbowa", "inverted-weighted", "klementiev"])
def test_vectors_are_those_of_one_machine(cluster, method):
    space = isogloss.train(PAIRS, method=method, cluster=cluster.address, **OPTIONS)
    assert space.fingerprint == alone(method=method)


@pytest.mark.parametrize("parts", [None, 2])
def test_the_model_folder_is_that_of_one_machine(cluster, write, tmp_path, parts):
    corpus, more = write("a.tsv", as_tsv(PAIRS)), write("b.tsv", as_tsv(toy_pairs(300, seed=1)))
    options = OPTIONS | {"parts": parts, "mono": {"en": write("c.txt", "e1 e2 e3\n" * 50)}}
    for name, where in (("here", None), ("there", cluster.address)):
        isogloss.train(corpus, output=tmp_path / name, deterministic=True, cluster=where, **options)
        isogloss.train(more, update=tmp_path / name, output=tmp_path / f"{name}2", cluster=where)
    assert files_in(tmp_path / "there") == files_in(tmp_path / "here")
    assert files_in(tmp_path / "there2") == files_in(tmp_path / "here2")


def test_cbow_on_text_of_one_language_at_a_time(cluster, write):
    words = write("words.txt", "".join(f"e{n} d{n}\n" for n in range(30)))
    options = {"method": "barista", "dictionary": words}
    space = isogloss.train(PAIRS, cluster=cluster.address, **OPTIONS | options)
    assert space.fingerprint == alone(**options)


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_text_that_workers_can_read_never_passes_through_the_coordinator(
    cluster, tmp_path, monkeypatch, traffic, scheme
):
    (path := tmp_path / "a.tsv.xz").write_bytes(lzma.compress(as_tsv(PAIRS).encode()))
    monkeypatch.chdir(tmp_path)
    name = f"{scheme}{path}" if scheme else path.name
    space = isogloss.train(name, examples=False, cluster=cluster.address, **OPTIONS)
    assert not any(first.encode() in traffic for first, _ in PAIRS)
    assert space.fingerprint == alone(examples=False)


def test_other_text_is_sent_once(cluster, write, monkeypatch, traffic, caplog):
    caplog.set_level("INFO", "isogloss")
    opened = InputFile.__init__

    def as_if_another_file(file, *arguments):
        opened(file, *arguments)
        file.stamp = "other"

    monkeypatch.setattr(InputFile, "__init__", as_if_another_file)
    corpus = write("a.tsv", as_tsv([*PAIRS, ("a rare sentence", "ein seltener Satz")]))
    isogloss.train(corpus, examples=False, cluster=cluster.address, **OPTIONS)
    assert traffic.count(b"a rare sentence") == 1
    assert "out of the workers' reach" in caplog.text


def test_further_epochs_send_no_vectors_through_the_coordinator(cluster, traffic):
    def bytes_passed(epochs):
        traffic.clear()
        options = OPTIONS | {"epochs": epochs, "dim": 300, "method": "interleave"}
        isogloss.train(PAIRS, cluster=cluster.address, **options)
        return len(traffic)

    one_table = 120 * 300 * 4
    assert bytes_passed(12) - bytes_passed(2) < one_table


def test_every_worker_trains_and_keeps_nothing_after_the_run(cluster):
    def roles(dask_worker):
        members = [own.__self__ for name, own in dask_worker.handlers.items() if "isogloss" in name]
        return [name for member in members for _, name in member._derived]

    seen = []
    with Client(cluster.address, set_as_default=False) as client:

        def look(event):
            if event.stage == "Training" and event.done > 0.9 * event.total and not seen:
                seen.extend(client.run(roles).values())

        isogloss.train(PAIRS, method="mono", cluster=cluster.address, progress=look, **OPTIONS)
        assert ["bench" in own for own in seen] == [True] * 3
        for _ in range(100):
            time.sleep(0.05 * bool(left := list(cluster.folder.rglob("isogloss-*"))))
        assert not left


def test_errors_and_warnings_of_a_worker_reach_the_user(cluster, write, caplog):
    with pytest.raises(IsoglossError, match="has no segmenter"):
        isogloss.train([("a", "ສະບາຍດີ")], langs="en,lo", cluster=cluster.address)
    with pytest.raises(IsoglossError, match=r"a\.tsv, line 1501: no tab"):
        isogloss.align(write("a.tsv", as_tsv(PAIRS) + "alone\n"), cluster=cluster.address)
    isogloss.align([(first, first) for first, _ in PAIRS], cluster=cluster.address)
    assert "identical in most pairs" in caplog.text


def test_a_worker_of_another_release_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(coordinator, "code_digest", lambda: "another")
    with pytest.raises(IsoglossError, match="another release"):
        isogloss.align(PAIRS, cluster=cluster.address)


def test_a_local_cluster_is_started_for_the_run():
    space = isogloss.train(PAIRS, method="interleave", cluster="local", threads=2, **OPTIONS)
    assert space.fingerprint == alone(method="interleave")


def test_workers_may_be_threads_of_this_process():
    with LocalCluster(n_workers=2, processes=False, dashboard_address="127.0.0.1:0") as threads:
        space = isogloss.train(PAIRS, cluster=threads.scheduler_address, **OPTIONS)
    assert space.fingerprint == alone()


def test_an_unreachable_scheduler_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(IsoglossError, match=r"cannot reach a Dask scheduler at 127\.0\.0\.1"):
            isogloss.align(PAIRS, cluster=f"127.0.0.1:{unused.getsockname()[1]}")
