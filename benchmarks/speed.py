"""One epoch of bicin beside gensim's skip-gram, on 20,000 zh pairs at window 20."""

import dataclasses
import time

from benchmarks import gensim_peer
from benchmarks.harness import corpus, first_lines, report
from benchmarks.peak import peak_gflops
from benchmarks.stages import linked_corpus
from isogloss.core.executor import ThreadExecutor
from isogloss.core.run import Run
from isogloss.methods import bicin
from isogloss.methods.inputs import LinkedCorpus
from isogloss.methods.settings import SkipGramSettings
from isogloss.methods.skipgram.trainer import Trainer
from isogloss.methods.skipgram.update import CELLS

SETTINGS = SkipGramSettings(dim=300, negative=15, window=20, epochs=1)
PAIRS, REPEATS = 20_000, 3
PRODUCTS = 3


def epoch(data: LinkedCorpus, run: Run, threads: int) -> tuple[float, float]:
    """The seconds of the best of a few epochs, and the GFLOP in one's matrix products."""
    seconds = []
    for _ in range(REPEATS):
        trainer, started = Trainer(data, SETTINGS, bicin.contexts), time.perf_counter()
        tally = trainer.train(dataclasses.replace(run, executor=ThreadExecutor(threads)))
        seconds.append(time.perf_counter() - started)
    return min(seconds), tally[CELLS] * PRODUCTS * 2 * SETTINGS.dim / 1e9


def main() -> None:
    path = first_lines(corpus("zh"), PAIRS)
    with linked_corpus(path, "zh") as (data, run):
        (one, work), (two, _) = epoch(data, run, 1), epoch(data, run, 2)
    peak = peak_gflops()
    report("two threads over one", one / two, at_least=1.7, beside=f"{one:.2f} s, {two:.2f} s")
    report("GFLOP/s on one thread", work / one, beside=f"the core's peak is {peak:.0f}")
    report("share of the peak", work / one / peak, at_least=0.7)
    _, peer = gensim_peer.train(path, ("en", "zh"), window=SETTINGS.window, epochs=1, threads=2)
    beside = f"gensim {peer:.1f} s, bicin {two:.2f} s"
    report("times as fast as gensim, two threads each", peer / two, at_least=25, beside=beside)
