"""The first paper's corpus size, killed runs, and the cost of repeatability.

`python -m benchmarks.scale PART...` runs some of size, default, kills and repeatability.
"""

import os
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from shutil import rmtree
from tempfile import TemporaryDirectory

import isogloss
from benchmarks import harness
from benchmarks.corpora import corpus
from benchmarks.harness import WORK, first_lines, report, run_parts
from benchmarks.large_corpus import large_corpus
from benchmarks.stages import BICIN, linked_corpus
from isogloss.core.executor import ThreadExecutor
from isogloss.methods import bicin, tandem
from isogloss.methods.settings import TandemSettings
from isogloss.methods.skipgram.trainer import Trainer
from isogloss.run import Run

FOLDER = WORK / "scale"
PAPER_PAIRS = 2_200_000
KILLED_PAIRS = 5000
KILLS = 20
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


def default() -> None:
    flags = "--threads", 2, "-o", FOLDER / "default"
    cost = harness.isogloss("train", large_corpus(PAPER_PAIRS), *CHINESE, *flags)
    name, beside = f"{PAPER_PAIRS:,} pairs, the default method", f"{cost.cpu_seconds:.0f} CPU s"
    report(f"{name}: minutes", cost.seconds / 60, at_most=6, beside=beside)
    report(f"{name}: peak GB", cost.peak_megabytes / 1000, at_most=4)


def kills() -> None:
    def files_after(seconds: float | None) -> dict[str, bytes] | None:
        """Kill a run after `seconds`, resume it, and read its model; None if it ended before."""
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
    for method, settings in ((bicin, BICIN), (tandem, TandemSettings(min_count=5, epochs=5))):
        with linked_corpus(corpus("zh"), "zh", settings) as (data, run):
            on_two, seconds = Run(ThreadExecutor(2), run.scratch), Counter()
            # The first of each may compile.
            for deterministic in (False, True) * 2:
                one_epoch = type(settings).pick({"epochs": 1, "deterministic": deterministic})
                trainer, started = Trainer(data, one_epoch, method.contexts), time.perf_counter()
                trainer.train(on_two)
                seconds[deterministic] = time.perf_counter() - started
        name, beside = method.__name__.rpartition(".")[2], f"{seconds[False]:.1f} s lock-free"
        ratio = seconds[True] / seconds[False]
        report(f"{name}: an epoch in rounds / lock-free", ratio, at_most=1.5, beside=beside)


def main(*names: str) -> None:
    run_parts((size, default, kills, repeatability), names)


if __name__ == "__main__":
    main(*sys.argv[1:])
