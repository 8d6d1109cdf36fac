"""The first paper's corpus size, killed runs, the cost of repeatability, and Dask.

`python -m benchmarks.scale PART...` runs some of size, kills, repeatability and cluster.
"""

import os
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from shutil import rmtree
from statistics import fmean
from tempfile import TemporaryDirectory

from scipy.sparse import csr_array

import isogloss
from benchmarks import harness
from benchmarks.dask_cluster import dask_cluster
from benchmarks.harness import WORK, corpus, first_lines, report, run_parts
from benchmarks.large_corpus import large_corpus
from benchmarks.models import yardstick_model
from benchmarks.stages import BICIN, linked_corpus, linked_corpus_of
from benchmarks.word_translation import reciprocal_ranks
from isogloss.core.cluster import connected
from isogloss.core.executor import ThreadExecutor
from isogloss.core.run import Run
from isogloss.methods import bicin, tandem
from isogloss.methods.settings import TandemSettings
from isogloss.methods.skipgram.rounds import SHARDS_PER_ROUND
from isogloss.methods.skipgram.trainer import Trainer
from isogloss.terms.evidence import stored_evidence

FOLDER = WORK / "scale"
PAPER_PAIRS, KILLED_PAIRS, KILLS = 2_200_000, 5000, 20
CHINESE = "--langs", "en,zh", "--pretokenized"
PAPER = "--method", "bicin", "--aligner", "fast-align", "--dim", 300, "--negative", 15


def size() -> None:
    costs = []
    for pairs in (PAPER_PAIRS // 10, PAPER_PAIRS):
        flags = *PAPER, "--window", 10, "--epochs", 5, "--threads", 2, "-o", FOLDER / "large"
        costs.append(cost := harness.isogloss("train", large_corpus(pairs), *CHINESE, *flags))
        beside = f"{cost.cpu_seconds:.0f} CPU s; {isogloss.load(FOLDER / 'large')}"
        report(f"{pairs:,} pairs: minutes", cost.seconds / 60, at_most=45, beside=beside)
        report(f"{pairs:,} pairs: peak GB", cost.peak_megabytes / 1000, at_most=4)
    report("time per token, whole / tenth", costs[1].seconds / costs[0].seconds / 10, at_most=1.3)


def kills() -> None:
    def files_after(seconds: float | None) -> dict[str, bytes] | None:
        """The model of a run killed after `seconds` and resumed; None if it ended before."""
        rmtree(model := FOLDER / "killed", ignore_errors=True)
        text = first_lines(corpus("zh"), KILLED_PAIRS)
        arguments = ["train", text, *CHINESE, "--deterministic", "--dim", "100", "--epochs", "10"]
        arguments += ["-o", model]
        with TemporaryDirectory() as cache:
            environment = {"ISOGLOSS_CACHE": cache}
            with suppress(subprocess.TimeoutExpired):
                command = [sys.executable, "-m", "isogloss", *arguments]
                subprocess.run(command, env=os.environ | environment, timeout=seconds)
                if seconds:
                    return None
            if seconds:
                harness.isogloss(*arguments, "--resume", "--threads", 1, env=environment)
        return {path.name: path.read_bytes() for path in model.iterdir()}

    files_after(None)
    started, unbroken = time.perf_counter(), files_after(None)
    seconds, moments, resumed = time.perf_counter() - started, random.Random(1), []
    while len(resumed) < KILLS:
        if files := files_after(moments.uniform(0, seconds)):
            resumed.append(files == unbroken)
    report("killed runs that end with the same bytes", sum(resumed), at_least=KILLS)


def repeatability() -> None:
    for method, settings in ((bicin, BICIN), (tandem, TandemSettings())):
        with linked_corpus(corpus("zh"), "zh", settings) as (data, run):
            on_two, seconds = Run(ThreadExecutor(2), run.scratch), Counter()
            # The first of each may compile.
            for deterministic in (False, True) * 2:
                own = type(settings).pick({"epochs": 1, "deterministic": deterministic})
                trainer, started = Trainer(data, own, method.contexts), time.perf_counter()
                trainer.train(on_two)
                seconds[deterministic] = time.perf_counter() - started
        name, beside = method.__name__.rpartition(".")[2], f"{seconds[False]:.1f} s lock-free"
        ratio = seconds[True] / seconds[False]
        report(f"{name}: an epoch in rounds / lock-free", ratio, at_most=1.5, beside=beside)


def _traffic(address: str) -> None:
    """Bytes by stage, through an epoch of bicin."""
    with connected(address, ThreadExecutor(1)) as executor:
        moved: dict[str, list[float]] = {}

        def note(event: isogloss.Progress) -> None:
            now = executor.sent, executor.received, time.process_time()
            own = moved.setdefault(event.stage, [*now, *now, 0])
            own[3:] = *now, event.total or 0

        settings = type(BICIN).pick(BICIN.as_dict() | {"epochs": 1, "deterministic": True})
        with TemporaryDirectory() as scratch:
            run = Run(executor, Path(scratch), note)
            bicin.learn(linked_corpus_of(corpus("zh"), "zh", settings, run), settings, run)
    for stage, (*ends, total) in moved.items():
        sent, received, seconds = (ends[3 + at] - ends[at] for at in range(3))
        beside = f"{received / 1e6:,.0f} MB back; {seconds:.1f} CPU s here"
        report(f"{stage}: MB sent", sent / 1e6, beside=beside)
        if stage == "Training":
            report("a round: MB sent", sent / 1e6 / total * SHARDS_PER_ROUND)


def cluster() -> None:
    def mrr(model: Path) -> float:
        return fmean(reciprocal_ranks(isogloss.load(model), "en", "zh").values())

    def link_weights(model: Path) -> csr_array:
        space = isogloss.load(model)
        sizes = len(space["en"]), len(space["zh"])
        return stored_evidence(space.parts, ("en", "zh"), sizes).word_weights()

    alone, flags = yardstick_model("zh"), (*CHINESE, "--min-count", 5)
    for workers in (2, 8):
        with dask_cluster(workers) as (address, _):
            model = FOLDER / f"on-{workers}"
            cost = harness.isogloss(
                "train", corpus("zh"), *flags, "--cluster", address, "-o", model
            )
            if workers == 2:
                _traffic(address)
        differing = (link_weights(model) != link_weights(alone)).nnz
        report(f"{workers} workers: word pairs with other links", differing, at_most=0)
        beside = f"{mrr(model):.4f} and {mrr(alone):.4f}; {cost.seconds:.0f} s"
        gap = abs(mrr(model) - mrr(alone))
        report(f"{workers} workers: MRR from one machine's", gap, at_most=0.01, beside=beside)


def main(*names: str) -> None:
    run_parts((size, kills, repeatability, cluster), names)


if __name__ == "__main__":
    main(*sys.argv[1:])
