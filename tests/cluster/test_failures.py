"""Workers that die or join."""

import socket
import threading
from itertools import chain

import pytest
from distributed import Client

import isogloss
from benchmarks.dask_cluster import dask_cluster
from isogloss import IsoglossError
from tests.cluster.conftest import OPTIONS, PAIRS, alone
from tests.toy import as_tsv

pytestmark = pytest.mark.slow


def during(**actions):
    """A listener that does each stage's action once, a third of the way through."""

    def listen(event):
        if event.stage in actions and event.done >= max(event.total / 3, 1):
            actions.pop(event.stage)()

    return listen


def test_workers_that_die_one_by_one_change_nothing(write, caplog):
    with dask_cluster(workers=3) as cluster:
        # The second dies at no set moment of a round.
        soon = threading.Timer(0.02, cluster.kill, [2])
        listen = during(Aligning=lambda: cluster.kill(1), Training=soon.start)
        corpus = write("a.tsv", as_tsv(PAIRS))
        space = isogloss.train(corpus, cluster=cluster.address, progress=listen, **OPTIONS)
    assert caplog.text.count("lost the worker") == 2
    assert space.fingerprint == alone()


def test_a_run_takes_in_a_new_worker_and_outlives_all_workers(monkeypatch, caplog):
    caplog.set_level("INFO", "isogloss")
    monkeypatch.setattr("isogloss.cluster.actors.TIMES_THE_COST", 0)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = "--worker-port", str(free.getsockname()[1])
    with dask_cluster(workers=1) as cluster, Client(cluster.address, set_as_default=False) as spy:

        def count_actors():
            return sum(key.startswith("actor") for key in chain(*spy.has_what().values()))

        def join_and_then_die():
            yield cluster.add_workers(1, *port)
            while count_actors() < 2:
                yield
            yield
            cluster.kill(1, 2)
            # It has the address of a worker that had an actor.
            cluster.add_workers(1, *port)

        script = join_and_then_die()

        def listen(event):
            if event.stage == "Training" and event.done:
                next(script, None)

        space = isogloss.train(PAIRS, cluster=cluster.address, progress=listen, **OPTIONS)
        assert len(cluster.processes) == 4
    assert "training goes back" in caplog.text
    assert space.fingerprint == alone()


def test_a_cluster_without_workers_and_a_lost_scheduler_are_named(monkeypatch):
    with dask_cluster(workers=0) as cluster:
        with monkeypatch.context() as patch, pytest.raises(IsoglossError, match="no worker joined"):
            patch.setattr("isogloss.cluster.connection.SECONDS_FOR_FIRST_WORKER", 0)
            isogloss.align(PAIRS, cluster=cluster.address)
        with pytest.raises(IsoglossError, match="lost the Dask scheduler"):
            isogloss.align(PAIRS, cluster=cluster.address, progress=lambda _: cluster.kill(0))
