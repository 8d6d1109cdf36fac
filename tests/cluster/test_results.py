"""A cluster gives what one machine gives, and leaves the coordinator out of it."""

import lzma
import socket

import cloudpickle
import numpy as np
import pytest
from distributed import Client, LocalCluster, get_task_stream

import isogloss
from isogloss import IsoglossError
from isogloss.formats.files import InputFile
from tests.cluster.conftest import OPTIONS, PAIRS, UNLINKED, alone, comes_true
from tests.toy import as_tsv, files_in, toy_pairs

pytestmark = pytest.mark.slow


@pytest.fixture
def traffic(monkeypatch):
    """All the bytes that the coordinator has put into tasks or taken from them."""
    passed, submit, gather = bytearray(), Client.submit, Client.gather

    def noting_submit(client, function, *arguments, **options):
        passed.extend(b"".join(call for call in arguments if isinstance(call, bytes)))
        return submit(client, function, *arguments, **options)

    def noting_gather(client, futures):
        passed.extend(cloudpickle.dumps(results := gather(client, futures)))
        return results

    monkeypatch.setattr(Client, "submit", noting_submit)
    monkeypatch.setattr(Client, "gather", noting_gather)
    return passed


# The last one trains the IBM models and the HMM on its way.
@pytest.mark.parametrize("name", ["joint", "fast-align", "tsinghua"])
def test_links_are_those_of_one_machine(cluster, name):
    here, there = (
        isogloss.align(PAIRS, aligner=name, cluster=where) for where in (None, cluster.address)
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


@pytest.mark.parametrize("method", ["bilbowa", "inverted-weighted"])
def test_vectors_are_those_of_one_machine(cluster, method):
    space = isogloss.train(PAIRS, method=method, cluster=cluster.address, **OPTIONS)
    assert space.fingerprint == alone(method=method)


def test_the_model_folder_is_that_of_one_machine(cluster, write, tmp_path):
    corpus, more = write("a.tsv", as_tsv(PAIRS)), write("b.tsv", as_tsv(toy_pairs(300, seed=1)))
    options = OPTIONS | {"mono": {"en": write("c.txt", "e1 e2 e3\n" * 50)}}
    for name, where in (("here", None), ("there", cluster.address)):
        isogloss.train(corpus, output=tmp_path / name, deterministic=True, cluster=where, **options)
        isogloss.train(more, update=tmp_path / name, output=tmp_path / f"{name}2", cluster=where)
    assert files_in(tmp_path / "there") == files_in(tmp_path / "here")
    assert files_in(tmp_path / "there2") == files_in(tmp_path / "here2")


def test_an_update_trains_again_as_on_one_machine(cluster):
    model, more = isogloss.train(PAIRS, **OPTIONS), toy_pairs(50, seed=1)
    here, there = (isogloss.train(more, update=model, cluster=at) for at in (None, cluster.address))
    assert here.fingerprint == there.fingerprint


def test_cbow_on_text_of_one_language_at_a_time(cluster, write):
    words = write("words.txt", "".join(f"e{n} d{n}\n" for n in range(30)))
    options = {"method": "barista", "dictionary": words}
    space = isogloss.train(PAIRS, cluster=cluster.address, **OPTIONS | options)
    assert space.fingerprint == alone(**options)


@pytest.mark.parametrize("name", ["a.tsv", "a.tsv.xz", "file://{}/a.tsv"])
def test_text_that_workers_can_read_never_passes_through_the_coordinator(
    cluster, write, tmp_path, monkeypatch, traffic, name
):
    write("a.tsv", as_tsv(PAIRS))
    (tmp_path / "a.tsv.xz").write_bytes(lzma.compress(as_tsv(PAIRS).encode()))
    monkeypatch.chdir(tmp_path)
    space = isogloss.train(name.format(tmp_path), cluster=cluster.address, **OPTIONS | UNLINKED)
    assert not any(first.encode() in traffic for first, _ in PAIRS)
    assert space.fingerprint == alone(**UNLINKED)


def test_several_files_keep_their_order_and_a_pruned_vocabulary_is_the_same(
    cluster, write, tmp_path, caplog
):
    words = np.random.default_rng(0).zipf(1.2, size=(1500, 2, 6))
    pairs = [(" ".join(f"e{n}" for n in a), " ".join(f"d{n}" for n in b)) for a, b in words]
    (packed := tmp_path / "b.tsv.xz").write_bytes(lzma.compress(as_tsv(pairs[:50]).encode()))
    files = [write("a.tsv", as_tsv(pairs)), packed, write("c.tsv", as_tsv(pairs[:99]))]
    options = OPTIONS | UNLINKED | {"memory": "1M", "dim": 8}
    space = isogloss.train(files, cluster=cluster.address, **options)
    assert "pruned the vocabulary" in caplog.text
    assert space.fingerprint == alone(files, **options)


def test_other_text_is_sent_once(cluster, write, monkeypatch, traffic, caplog):
    caplog.set_level("INFO", "isogloss")
    opened = InputFile.__init__

    def as_if_another_file(file, *arguments):
        opened(file, *arguments)
        file.stamp = "other"

    monkeypatch.setattr(InputFile, "__init__", as_if_another_file)
    corpus = write("a.tsv", as_tsv([*PAIRS, ("a rare sentence", "ein seltener Satz")]))
    isogloss.train(corpus, cluster=cluster.address, **OPTIONS | UNLINKED)
    assert traffic.count(b"a rare sentence") == 1
    assert "out of the workers' reach" in caplog.text


def test_further_epochs_send_no_vectors_through_the_coordinator(cluster, traffic):
    def bytes_passed(dim):
        traffic.clear()
        isogloss.train(PAIRS, cluster=cluster.address, **OPTIONS | UNLINKED | {"dim": dim})
        return len(traffic)

    # Two tables of 120 words go out once and come back once.
    assert bytes_passed(16 + 320) - bytes_passed(16) < 1.1 * 4 * (120 * 320 * 4)


def test_a_client_sees_every_stage_as_tasks_and_nothing_is_left_behind(cluster, write):
    with Client(cluster.address, set_as_default=False) as client:
        with get_task_stream(client) as stream:
            isogloss.train(write("a.tsv", as_tsv(PAIRS)), cluster=client, **OPTIONS)
        for stage in ("reading:tokenize", "aligning:add", "linking:link", "training:step"):
            workers = {task["worker"] for task in stream.data if task["key"].startswith(stage)}
            assert workers == client.nthreads().keys(), stage
        assert comes_true(lambda: not any(client.has_what().values()))


def test_errors_and_warnings_of_a_worker_reach_the_user(cluster, write, caplog):
    with pytest.raises(IsoglossError, match="has no segmenter"):
        isogloss.train([("a", "ສະບາຍດີ")], langs="en,lo", cluster=cluster.address)
    with pytest.raises(IsoglossError, match=r"a\.tsv, line 1501: no tab"):
        isogloss.align(write("a.tsv", as_tsv(PAIRS) + "alone\n"), cluster=cluster.address)
    isogloss.align([(first, first) for first, _ in PAIRS], cluster=cluster.address)
    assert "identical in most pairs" in caplog.text


def test_a_worker_of_another_release_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("isogloss.cluster.tasks.code_digest", lambda: "another")
    with pytest.raises(IsoglossError, match="another release"):
        isogloss.align(PAIRS, cluster=cluster.address)


def test_a_local_cluster_is_started_for_the_run():
    space = isogloss.train(PAIRS, cluster="local", threads=1, **OPTIONS | UNLINKED)
    assert space.fingerprint == alone(**UNLINKED)


def test_an_adaptive_cluster_that_has_no_workers_yet_completes_a_training():
    with LocalCluster(n_workers=0, processes=False, dashboard_address="127.0.0.1:0") as threads:
        threads.adapt(minimum=0, maximum=3, interval="100ms", target_duration="100ms")
        with Client(threads, set_as_default=False) as client:
            space = isogloss.train(PAIRS, cluster=client, **OPTIONS)
    assert space.fingerprint == alone()


def test_an_unreachable_scheduler_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(IsoglossError, match=r"cannot reach a Dask scheduler at 127\.0\.0\.1"):
            isogloss.align(PAIRS, cluster=f"127.0.0.1:{unused.getsockname()[1]}")
