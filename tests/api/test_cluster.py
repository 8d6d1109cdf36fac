import socket

import pytest
from distributed import Client

import isogloss
from benchmarks.dask_cluster import dask_cluster
from isogloss import IsoglossError
from isogloss.aligners.catalogue import ALIGNERS
from isogloss.core import cluster
from isogloss.core.executor import ThreadExecutor
from tests.toy import SCATTERED, toy_pairs

PAIRS = toy_pairs(offsets=SCATTERED)
OPTIONS = {"langs": "en,de", "dim": 40, "epochs": 2}


@pytest.fixture(scope="module")
def address():
    with dask_cluster(workers=2) as (scheduler, _):
        yield scheduler


@pytest.fixture(autouse=True)
def many_shards_and_no_cache(monkeypatch, tmp_path):
    monkeypatch.setattr("isogloss.aligners.shards._SHARD_CELLS", 8000)
    monkeypatch.setenv("ISOGLOSS_CACHE", str(tmp_path))
    monkeypatch.setenv("ISOGLOSS_CACHE_SIZE", "0")


def alone(**options):
    return isogloss.train(PAIRS, deterministic=True, **OPTIONS | options).fingerprint


@pytest.mark.parametrize("name", ALIGNERS)
def test_links_are_those_of_one_machine(address, name):
    here, there = (isogloss.align(PAIRS, aligner=name, cluster=own) for own in (None, address))
    assert list(there) == list(here)


@pytest.mark.parametrize("method", ["tandem", "bilbowa", "inverted-weighted"])
def test_vectors_are_those_of_one_machine(address, method):
    space = isogloss.train(PAIRS, method=method, cluster=address, **OPTIONS)
    assert space.fingerprint == alone(method=method)


def test_every_worker_gets_work(address):
    def tasks_done():
        with Client(address) as client:
            return client.run(lambda dask_worker: dask_worker.state.executed_count)

    before = tasks_done()
    isogloss.train(PAIRS, method="interleave", cluster=address, **OPTIONS)
    assert all(count >= before[worker] + 5 for worker, count in tasks_done().items())


def test_an_error_on_a_worker_reaches_the_user(address):
    with pytest.raises(IsoglossError, match="has no segmenter"):
        isogloss.train([("a", "ສະບາຍດີ")], langs="en,lo", cluster=address)


def test_a_worker_of_another_release_is_refused(address, monkeypatch):
    monkeypatch.setattr(cluster, "code_digest", lambda: "another")
    with (
        cluster.connected(address, ThreadExecutor(1)) as executor,
        pytest.raises(IsoglossError, match="another release"),
    ):
        list(executor.map(abs, [1]))


def test_a_killed_worker_changes_nothing_and_a_killed_scheduler_is_named():
    def kill(process, stage):
        return lambda event: event.stage == stage and event.done and process.kill()

    with dask_cluster(workers=3) as (address, (scheduler, *workers)):
        for worker, stage in zip(workers, ("Aligning", "Training"), strict=False):
            space = isogloss.train(PAIRS, cluster=address, progress=kill(worker, stage), **OPTIONS)
            assert worker.wait(5)
            assert space.fingerprint == alone()
        with pytest.raises(IsoglossError, match="lost the Dask scheduler"):
            isogloss.train(PAIRS, cluster=address, progress=kill(scheduler, "Aligning"), **OPTIONS)


def test_a_local_cluster_is_started_for_the_run():
    space = isogloss.train(PAIRS, method="interleave", cluster="local", threads=2, **OPTIONS)
    assert space.fingerprint == alone(method="interleave")


def test_an_unreachable_scheduler_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(IsoglossError, match=r"cannot reach a Dask scheduler at 127\.0\.0\.1"):
            isogloss.align(PAIRS, cluster=f"127.0.0.1:{unused.getsockname()[1]}")
