"""Dask workers on the loopback address beside one machine: CPU time, bytes, quality and a kill.

`python -m benchmarks.cluster PART [CORPUS]` runs one of iteration, epoch, traffic, parts and kill.
"""

import os
import pickle
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest import mock

import numpy as np
import psutil
from distributed import Client

import isogloss
from benchmarks.corpora import corpus
from benchmarks.dask_cluster import Cluster, dask_cluster
from benchmarks.harness import first_lines, report
from benchmarks.large_corpus import large_corpus
from benchmarks.word_translation import reciprocal_ranks
from isogloss.aligners.fast_align import UPDATES
from isogloss.aligners.joint.model import DIAGONAL_PASSES
from isogloss.core.executor import batches
from isogloss.corpus import batching
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources

CORPORA = {"zh": lambda: corpus("zh"), "million": lambda: large_corpus(1_000_000)}
MARKOV_PASSES = 1
"""The others would cost the same."""
ITERATIONS = {"joint": DIAGONAL_PASSES + MARKOV_PASSES, "fast-align": UPDATES}
EPOCHS = {"zh": 3, "million": 1}
BICIN = {"langs": "en,zh", "pretokenized": True, "method": "bicin", "min_count": 5, "threads": 1}


class Spent(NamedTuple):
    seconds: float
    coordinator: float
    """CPU seconds of this process and the scheduler."""
    everyone: float
    megabytes: float
    """Over the loopback address."""


class Meter:
    """A listener that notes what has been spent at each event."""

    def __init__(self, cluster: Cluster | None) -> None:
        self._others = [psutil.Process(own.pid) for own in cluster.processes] if cluster else []
        self._events: dict[str, list[tuple[float, Spent]]] = defaultdict(list)
        self._own_cost = 0.0

    def __call__(self, event: isogloss.Progress) -> None:
        started, others = time.process_time(), [sum(own.cpu_times()[:2]) for own in self._others]
        here, sent = started - self._own_cost, psutil.net_io_counters(pernic=True)["lo"].bytes_sent
        spent = Spent(time.perf_counter(), here + sum(others[:1]), here + sum(others), sent / 1e6)
        self._events[event.stage].append((event.done / (event.total or 1), spent))
        self._own_cost += time.process_time() - started

    def stages(self) -> dict[str, Spent]:
        return {
            name: Spent(*np.subtract(own[-1][1], own[0][1])) for name, own in self._events.items()
        }

    def step(self, stage: str, steps: int) -> Spent:
        """The mean of a stage's steps, without what is sent before them and fetched afterwards.

        Of several steps, the first is left out too, since its start cannot be seen.
        """
        events = self._events[stage]
        share, start = next(own for own in events if own[0] >= (1 / steps if steps > 1 else 1e-9))
        stop = next(spent for done, spent in events if done >= 1)
        return Spent(*np.subtract(stop, start) / (steps * (1 - share)))


def metered(text: Path, cluster: Cluster | None, **options: object) -> Meter:
    """From the text to a saved model, by default in one epoch, once the kernels are loaded."""
    options = BICIN | {"epochs": 1, "cluster": cluster and cluster.address} | options
    meter = Meter(cluster)
    with (
        TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, ISOGLOSS_CACHE=folder),
        # These few epochs stand for the default five, so they get the same rounds.
        mock.patch("isogloss.methods.skipgram.schedule._FEWEST_ROUNDS_IN_ALL", 0),
    ):
        with mock.patch("isogloss.aligners.shards._SHARD_CELLS", 100_000):
            isogloss.train(first_lines(corpus("zh"), 1000), **options)
        with mock.patch("isogloss.aligners.joint.model.MARKOV_PASSES", MARKOV_PASSES):
            isogloss.train(text, progress=meter, output=Path(folder, "model"), **options)
    return meter


def iteration(name: str) -> None:
    for aligner in ITERATIONS if name == "zh" else ["joint"]:
        # The epoch is not reported, so it is a short one.
        meters = _both(name, aligner=aligner, examples=False, dim=16)
        _compare(f"{name}, {aligner}", *meters, "Aligning", ITERATIONS[aligner])
        for stage, own in meters[1].stages().items():
            beside = f"{own.everyone:.1f} in all; {own.megabytes:,.0f} MB"
            report(f"all of {stage}: coordinator's CPU s", own.coordinator, beside=beside)


def epoch(name: str) -> None:
    """`interleave` needs no links, and its epoch is otherwise that of `bicin`."""
    meters = _both(name, method="interleave", epochs=EPOCHS[name])
    _compare(f"{name}, epoch", *meters, "Training", EPOCHS[name])


def _both(name: str, **options: object) -> tuple[Meter, Meter]:
    alone = metered(CORPORA[name](), None, **options)
    with dask_cluster(workers=2) as cluster:
        return alone, metered(CORPORA[name](), cluster, **options)


def _compare(name: str, alone: Meter, shared: Meter, stage: str, steps: int) -> None:
    one, two = alone.step(stage, steps), shared.step(stage, steps)
    beside = f"one machine takes {one.everyone:.1f} CPU s"
    report(
        f"{name}: coordinator's share", two.coordinator / one.everyone, at_most=0.03, beside=beside
    )
    report(f"{name}: all processes", two.everyone / one.everyone, at_most=1.5)
    report(f"{name}: MB that a worker sends", two.megabytes / 2)
    target = 1.5 if name == "million, epoch" else None
    report(f"{name}: times as soon", one.seconds / two.seconds, at_least=target)


def traffic(name: str) -> None:
    """With eight workers, few of which hold the rows that they need, and the largest batches."""
    text = CORPORA[name]()
    with dask_cluster(workers=8) as cluster:
        with Client(cluster.address, set_as_default=False) as client:
            client.run(_read_largest_batches)
        for own in (first_lines(text, 25_000), text) if name == "zh" else [text]:
            meter = metered(own, cluster, method="interleave")
            tokens = sum(len(line.split()) - 1 for line in own.open(encoding="utf-8"))
            megabytes = meter.step("Training", 1).megabytes
            beside = f"{megabytes * 1e6 / tokens:,.0f} bytes a token"
            report(f"{tokens:,} tokens: MB that a worker sends", megabytes / 8, beside=beside)
    report(f"{name}, reading: coordinator's CPU s", meter.stages()["Reading"].coordinator)
    started = time.process_time()
    for rows in batches(open_sources(text, "en,zh", CorpusSettings())[0].rows, 30_000):
        pickle.dumps(rows)
    report(f"{name}, reading: CPU s of the one that reads", time.process_time() - started)


def _read_largest_batches() -> None:
    batching.SHARD_CHARACTERS = batching._MOST_CHARACTERS


def parts(name: str) -> None:
    """A model depends on its parts and not on any workers, so one machine shows what they cost."""
    brief = {"method": "interleave", "dim": 64, "epochs": 2}
    options, scores = BICIN | (brief if name == "million" else {"examples": False}), {}
    for count in (None, 32, 8, 2):
        space = isogloss.train(CORPORA[name](), parts=count, **options)
        scores[count] = fmean(reciprocal_ranks(space, "en", "zh").values())
        if count:
            gap, beside = scores[None] - scores[count], f"{scores[count]:.4f}, {scores[None]:.4f}"
            report(
                f"{name}, {count} parts: MRR below one machine's", gap, at_most=0.01, beside=beside
            )


def kill(name: str) -> None:
    text, options = (
        CORPORA[name](),
        BICIN | {"method": "interleave", "epochs": 1, "dim": 32, "parts": 8},
    )
    with TemporaryDirectory() as folder, dask_cluster(workers=3) as cluster:

        def kill_a_worker(event: isogloss.Progress) -> None:
            if event.stage == "Training" and event.done > event.total / 2:
                cluster.processes[1].kill()

        here, there = Path(folder, "here"), Path(folder, "there")
        isogloss.train(text, output=here, **options)
        isogloss.train(
            text, output=there, cluster=cluster.address, progress=kill_a_worker, **options
        )
        files = [{own.name: own.read_bytes() for own in model.iterdir()} for model in (here, there)]
    differing = len(files[0].items() ^ files[1].items())
    report(f"{name}, a worker killed: files unlike one machine's", differing, at_most=0)


def main(*names: str) -> None:
    for part in (iteration, epoch, traffic, parts, kill):
        for name in CORPORA:
            if {*names} <= {part.__name__, name}:
                part(name)


if __name__ == "__main__":
    main(*sys.argv[1:])
