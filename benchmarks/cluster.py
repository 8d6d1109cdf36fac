"""Dask workers beside one machine: the same bytes, CPU time, speed and an estimate for scale.

`python -m benchmarks.cluster` runs failures, adaptive, namespaces and speed. Name any of those,
or estimate or parts, to run just that.
"""

import functools
import os
import pickle
import signal
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest import mock

import numpy as np
import psutil
from distributed import Client, LocalCluster, get_task_stream

import isogloss
from benchmarks.corpora import corpus
from benchmarks.dask_cluster import LOOPBACK, Cluster, dask_cluster
from benchmarks.harness import first_lines, report
from benchmarks.large_corpus import PAIR_TOKENS, large_corpus
from benchmarks.word_translation import reciprocal_ranks
from isogloss.aligners.shards import Shards
from isogloss.core.mapped import digest_of, pieces
from isogloss.core.settings import ScaleSettings
from isogloss.corpus.batching import read_batches
from isogloss.corpus.checks import first_line_out_of_step
from isogloss.corpus.counting import FormCounter
from isogloss.corpus.encoding import encode, tokenize_shard
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources
from isogloss.run import start_run
from isogloss.text.pipeline import TextPipeline

READING = {"langs": "en,zh", "pretokenized": True, "threads": 1}
BICIN = READING | {"method": "bicin", "min_count": 5}
BRIEF = READING | {"dim": 32, "epochs": 2, "parts": 8}
"""The default method, with all its stages, for comparing bytes."""
BRIEF_PAIRS = 2000
TIMED_PAIRS = 1_000_000

MACHINES = 64
CORES = 16
BYTES_PER_SECOND = 1.25e9
"""Of each machine's network, at 10 Gbit/s."""
EPOCHS = 5
PASSES = 5 + EPOCHS
"""Shards are cut for aligning, linking, symmetrising, two counts and each epoch."""
MEASURED_PAIRS = 160_000
"""These make eight shards of the size that a large corpus has."""
SCALE = 1e9 / MEASURED_PAIRS
FULL_SIZE_TASKS = {
    "corpus.batching.SHARD_CHARACTERS": 8_000_000,
    "aligners.link_model._TASKS_WANTED": 1,
    "methods.skipgram.schedule._ROUNDS_WANTED": 1,
    "methods.skipgram.schedule._FEWEST_ROUNDS_IN_ALL": 0,
}

SUBNET = "10.77.0"
"""It exists only within the benchmark's own network namespaces."""


def model_files(**options: object) -> dict[str, bytes]:
    with TemporaryDirectory() as folder:
        model = Path(folder, "model")
        isogloss.train(brief_text(), output=model, **BRIEF, **options)
        return {file.name: file.read_bytes() for file in model.iterdir()}


@functools.cache
def brief_text() -> Path:
    return first_lines(corpus("zh"), BRIEF_PAIRS)


files_of_one_machine = functools.cache(model_files)


def compare(case: str, **options: object) -> None:
    differing = len(model_files(**options).items() ^ files_of_one_machine().items())
    report(f"{case}: files unlike one machine's", differing, at_most=0)


def during_training(action: Callable[[], object]) -> Callable[[isogloss.Progress], None]:
    """Make a listener that acts once, a third of the way through the training."""
    once = functools.cache(action)

    def listen(event: isogloss.Progress) -> None:
        if event.stage == "Training" and event.done > event.total / 3:
            once()

    return listen


def failures() -> None:
    with dask_cluster(workers=2) as cluster, Client(cluster.address) as client:

        def replace_all_workers() -> None:
            cluster.kill(2, 3)
            cluster.add_workers(1)

        def compare_during(case: str, action: Callable[[], object]) -> list[dict]:
            with get_task_stream(client) as stream:
                compare(case, cluster=client, progress=during_training(action))
            return stream.data

        tasks = compare_during("undisturbed", int)
        for stage in ("reading", "aligning", "linking", "training"):
            count = sum(task["key"].startswith(stage) for task in tasks)
            report(f"tasks of {stage} in the task stream", count, at_least=1)
        compare_during("one worker dies", lambda: cluster.kill(1))
        # The training is too short for moving its tables to pay.
        with mock.patch("isogloss.cluster.actors.TIMES_THE_COST", 0):
            tasks = compare_during("one joins", lambda: cluster.add_workers(1))
        trainers = {task["worker"] for task in tasks if task["key"].startswith("training:step")}
        report("workers that then trained", len(trainers), at_least=2)
        compare_during("all die", replace_all_workers)


def adaptive() -> None:
    options = {"threads_per_worker": 1, "host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0"}
    with LocalCluster(n_workers=0, **options) as cluster, Client(cluster) as client:
        cluster.adapt(minimum=0, maximum=2)
        compare("an adaptive cluster", cluster=client)


def namespaces() -> None:
    """Run `_in_namespaces` where it can make networks without touching this machine's."""
    command = sys.executable, "-m", "benchmarks.cluster", _in_namespaces.__name__
    subprocess.run(["unshare", "--map-root-user", "--net", *command], check=True)


def _in_namespaces() -> None:
    def ip(command: str, *prefix: str) -> None:
        subprocess.run([*prefix, "ip", *command.split()], check=True)

    ip("link set lo up")
    ip("link add bridge up type bridge")
    ip(f"address add {SUBNET}.1/24 dev bridge")
    with ExitStack() as stack, dask_cluster(workers=0, host=f"{SUBNET}.1") as cluster:
        for number in (2, 3):
            # This process keeps the namespace until its input is closed.
            command = "unshare", "--net", "sh", "-c", "echo; cat"
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            keeper = stack.enter_context(subprocess.Popen(command, **pipes))
            keeper.stdout.readline()
            inside = "nsenter", "--target", str(keeper.pid), "--net"
            ip(f"link add port{number} type veth peer name eth0 netns {keeper.pid}")
            ip(f"link set port{number} master bridge up")
            for step in (f"address add {SUBNET}.{number}/24 dev eth0", "link set eth0 up"):
                ip(step, *inside)
            ip("link set lo up", *inside)
            cluster.add_workers(1, host=f"{SUBNET}.{number}", prefix=inside)
        compare("a network namespace for each worker", cluster=cluster.address)


class Spent(NamedTuple):
    seconds: float
    coordinator: float
    """CPU seconds of this process and the scheduler."""
    everyone: float
    megabytes: float
    """Over the loopback address."""


class StageEndedError(Exception):
    pass


class Meter:
    """A listener that notes what has been spent at each event, and stops the run after a stage."""

    def __init__(self, cluster: Cluster | None, last_stage: str) -> None:
        self._others = [psutil.Process(other.pid) for other in cluster.processes] if cluster else []
        self._last_stage, self._overhead = last_stage, 0.0
        self.events: dict[str, list[tuple[float, Spent]]] = defaultdict(list)
        """By stage, with the share of it that was done."""

    def __call__(self, event: isogloss.Progress) -> None:
        started = time.process_time()
        here, others = started - self._overhead, [sum(p.cpu_times()[:2]) for p in self._others]
        sent = psutil.net_io_counters(pernic=True)["lo"].bytes_sent
        spent = Spent(time.perf_counter(), here + sum(others[:1]), here + sum(others), sent / 1e6)
        self.events[event.stage].append((event.done / (event.total or 1), spent))
        self._overhead += time.process_time() - started
        if event.stage == self._last_stage and event.done == event.total:
            raise StageEndedError

    def spent(self, stage: str) -> Spent:
        return Spent(*np.subtract(self.events[stage][-1][1], self.events[stage][0][1]))

    def spent_in_steps(self, stage: str) -> Spent:
        """Leave out the first step, which sends the tables, and scale the others to the whole."""
        (share, start), (_, stop) = self.events[stage][1], self.events[stage][-1]
        return Spent(*np.subtract(stop, start) / (1 - share))


def metered(text: Path, cluster: Cluster | None, last_stage: str, **options: object) -> Meter:
    """Train for one epoch, up to the end of a stage, once the kernels are loaded."""
    options = {"epochs": 1, "cluster": cluster and cluster.address} | options
    # The one epoch stands for the default five, so it gets the same rounds.
    with mock.patch("isogloss.methods.skipgram.schedule._FEWEST_ROUNDS_IN_ALL", 0):
        for path in (brief_text(), text):
            meter = Meter(cluster, last_stage)
            with suppress(StageEndedError):
                isogloss.train(path, progress=meter, **options)
    return meter


def speed() -> None:
    """`interleave` needs no links, and its epoch is otherwise that of `bicin`."""
    text, options = large_corpus(TIMED_PAIRS), BICIN | {"method": "interleave"}
    raw = options | {"pretokenized": False}
    with dask_cluster(workers=1) as cluster:
        by_one = [metered(text, cluster, "Reading", **kind) for kind in (options, raw)]
        cluster.add_workers(1)
        trained = metered(text, cluster, "Training", **options)
        by_two = trained, metered(text, cluster, "Reading", **raw)
    for name, *meters in zip(("reading tokens", "reading raw text"), by_one, by_two, strict=True):
        slow, fast = (meter.spent("Reading").seconds for meter in meters)
        report(f"{name}: two workers over one", slow / fast, at_least=1.6, beside=f"{slow:.1f} s")

    one = metered(text, None, "Training", **options).spent_in_steps("Training")
    two, beside = trained.spent_in_steps("Training"), f"one thread takes {one.everyone:.1f} CPU s"
    report("epoch: coordinator's share", two.coordinator / one.everyone, at_most=0.05)
    report("epoch: all processes", two.everyone / one.everyone, at_most=1.5, beside=beside)
    report("epoch: two workers over one thread", one.seconds / two.seconds, at_least=1.6)
    report("epoch: bytes sent for a token", two.megabytes * 1e6 / TIMED_PAIRS / PAIR_TOKENS)


def estimate() -> None:
    """Scale up what the workers, the network and the coordinator spend, and add the three.

    Stages that work on a sample are left out. The translation table and the vocabulary are taken
    not to grow, as under `--memory`.
    """
    text = large_corpus(MEASURED_PAIRS)
    with ExitStack() as stack:
        for name, value in FULL_SIZE_TASKS.items():
            stack.enter_context(mock.patch(f"isogloss.{name}", value))
        cluster = stack.enter_context(dask_cluster(workers=2))
        seconds = coordinator_seconds(text, cluster)
        meter = metered(text, cluster, "Training", examples=False, **BICIN)
    for stage in ("Reading", "Aligning", "Linking", "Counting links", "Training"):
        spent = meter.spent(stage)
        times = SCALE / MACHINES * (EPOCHS if stage == "Training" else 1)
        seconds[f"workers, {stage}"] = times * (spent.everyone - spent.coordinator) / CORES
        seconds[f"network, {stage}"] = times * spent.megabytes * 1e6 / BYTES_PER_SECOND
    for name, value in seconds.items():
        report(f"{name}: minutes", value / 60)
    hours = sum(seconds.values()) / 3600
    report(f"a billion pairs on {MACHINES} machines of {CORES} cores: hours", hours, at_most=3)


def coordinator_seconds(text: Path, cluster: Cluster) -> dict[str, float]:
    """Time each job of the coordinator and scheduler that grows with the text, and scale it up.

    In a whole run on this little text, their fixed costs would hide these.
    """
    scheduler = psutil.Process(cluster.processes[0].pid)

    def cost(job: Callable[[], object], repeats: int = 5) -> float:
        started = time.process_time() + sum(scheduler.cpu_times()[:2])
        for _ in range(repeats):
            job()
        return (time.process_time() + sum(scheduler.cpu_times()[:2]) - started) / repeats

    settings = CorpusSettings(pretokenized=True)
    with start_run(ScaleSettings(cluster=cluster.address)) as run:
        executor, counter = run.executor, FormCounter(TextPipeline.for_language("en", ""))
        (bitext,) = encode(open_sources(text, "en,zh", settings), settings, run).bitexts
        batches = list(read_batches(open_sources(text, "en,zh", settings), run))
        pipelines = [[counter.pipeline] * 2]
        shards = list(executor.map_leaving(tokenize_shard, batches, pipelines, True, None))
        sides = [pickle.dumps((s.forms, s.counts)) for shard in shards for s in shard.sides]

        def merge_vocabularies() -> None:
            for forms, counts in map(pickle.loads, sides):
                executor.keep(counter.add(forms, counts).astype(np.int32))

        def read_tokens() -> None:
            for side in (bitext.first, bitext.second):
                digest_of(*executor.map(np.asarray, pieces(side.tokens)))

        # A batch takes three tasks, and so do 16 shards when they are linked or symmetrised.
        tasks = 3 * SCALE * (len(batches) + 2 * len(Shards(bitext)) / 16)
        per_task = cost(lambda: list(executor.map(abs, range(200))), 1) / 200
        per_pass = cost(lambda: Shards(bitext).hand_out(executor))
        return {
            "coordinator, tasks": tasks * per_task,
            "coordinator, vocabulary": SCALE * cost(merge_vocabularies),
            "coordinator, fingerprint": SCALE * cost(read_tokens),
            "coordinator, checks": SCALE * cost(lambda: first_line_out_of_step(bitext)),
            "coordinator, cutting shards": SCALE * PASSES * per_pass,
        }


def parts() -> None:
    """A model depends on its parts and not on any workers, so one machine shows what they cost."""
    cases = {
        "zh": (corpus("zh"), {"examples": False}),
        "million": (large_corpus(1_000_000), {"method": "interleave", "dim": 64, "epochs": 2}),
    }
    for name, (text, options) in cases.items():
        for count in (None, 8, 32):
            space = isogloss.train(text, parts=count, **BICIN | options)
            score = fmean(reciprocal_ranks(space, "en", "zh").values())
            report(f"{name}, {count or 'no'} parts: MRR", score)


def main(*names: str) -> None:
    usual = [failures, adaptive, namespaces, speed]
    by_name = {part.__name__: part for part in (*usual, estimate, parts, _in_namespaces)}
    with mock.patch.dict(os.environ, ISOGLOSS_CACHE_SIZE="0"):
        for part in [by_name[name] for name in names] or usual:
            part()


if __name__ == "__main__":
    # Leaving by an exception kills the workers.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    main(*sys.argv[1:])
