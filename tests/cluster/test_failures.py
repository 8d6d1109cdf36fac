"""Workers that die or join."""

import socket
import threading

import pytest

import isogloss
from benchmarks.dask_cluster import dask_cluster
from isogloss import IsoglossError
from isogloss.cluster.roster import Roster
from tests.cluster.conftest import OPTIONS, PAIRS, alone
from tests.toy import as_tsv


def during(**actions):
    """A listener that does each stage's action once, a third of the way through."""

    def listen(event):
        if event.stage in actions and event.done >= max(event.total / 3, 1):
            actions.pop(event.stage)()

    listen.left = actions
    return listen


def killer(*processes):
    return lambda: [(process.kill(), process.wait()) for process in processes]


def test_workers_that_die_one_by_one_change_nothing(write, caplog):
    with dask_cluster(workers=4) as cluster:
        first, second, third, _ = cluster.processes[1:]
        # The last dies at no set moment of a round.
        soon = threading.Timer(0.02, killer(third))
        listen = during(Reading=killer(first), Aligning=killer(second), Training=soon.start)
        corpus, options = write("a.tsv", as_tsv(PAIRS)), OPTIONS | {"epochs": 12}
        space = isogloss.train(corpus, cluster=cluster.address, progress=listen, **options)
    assert caplog.text.count("lost the worker") == 3
    assert space.fingerprint == alone(epochs=12)


def test_a_worker_that_joins_takes_over_and_so_does_one_that_is_started_again(monkeypatch):
    monkeypatch.setattr("isogloss.cluster.coordinator.WATCH_SECONDS", 0.05)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = "--worker-port", str(free.getsockname()[1])
    with dask_cluster(workers=1) as cluster:

        def start_again():
            killer(cluster.processes[2])()
            cluster.add_workers(1, *port)

        listen = during(
            Aligning=lambda: cluster.add_workers(1, *port),
            Linking=start_again,
            Training=killer(cluster.processes[1]),
        )
        space = isogloss.train(PAIRS, cluster=cluster.address, progress=listen, **OPTIONS)
    assert not listen.left
    assert space.fingerprint == alone()


def test_losing_both_copies_or_the_scheduler_is_named_and_the_run_can_resume(tmp_path, caplog):
    caplog.set_level("INFO", "isogloss")
    with dask_cluster(workers=1) as cluster:

        def replace_the_worker():
            killer(cluster.processes[1])()
            cluster.add_workers(1)

        options = OPTIONS | {"cluster": cluster.address, "output": tmp_path / "model"}
        with pytest.raises(IsoglossError, match="every worker that held"):
            isogloss.train(PAIRS, progress=during(Training=replace_the_worker), **options)
        assert isogloss.train(PAIRS, resume=True, **options).fingerprint == alone()
        assert "Aligning: resuming after iteration 5 of 5" in caplog.text
        with pytest.raises(IsoglossError, match="lost the Dask scheduler"):
            listen = during(Aligning=killer(cluster.processes[0]))
            isogloss.train(PAIRS, progress=listen, **options)


def test_a_second_copy_goes_to_another_machine():
    workers = {f"tcp://{host}:{port}": 1 for host in "abc" for port in (1, 2)}
    roster = Roster.empty().of_survivors(workers).with_copies()
    assert all(first[:7] != second[:7] for first, second in roster.shelves)
    one_machine_fewer = roster.of_survivors({own: 1 for own in workers if "b" not in own})
    assert all(len(holders) == 2 for holders in one_machine_fewer.with_copies().shelves)
