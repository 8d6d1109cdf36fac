"""One epoch of bicin beside gensim's skip-gram, on 20,000 zh pairs at window 20."""

import dataclasses
import time
from unittest import mock

from benchmarks import gensim_peer
from benchmarks.corpora import corpus
from benchmarks.harness import first_lines, report
from benchmarks.peak import peak_gflops
from benchmarks.stages import linked_corpus
from isogloss.core.executor import ThreadExecutor
from isogloss.methods import bicin
from isogloss.methods.inputs import LinkedCorpus
from isogloss.methods.settings import SkipGramSettings
from isogloss.methods.skipgram import trainer
from isogloss.methods.skipgram.gradient import TERMS
from isogloss.methods.skipgram.operands import FLOATS
from isogloss.run import Run

SETTINGS = SkipGramSettings(dim=300, negative=15, window=20)
PAIRS = 20_000
REPEATS = 2


def epoch(data: LinkedCorpus, run: Run, threads: int) -> tuple[float, float]:
    """Return an epoch's share of a training's seconds, and the GFLOP in its matrix products."""
    seconds = []
    for _ in range(REPEATS):
        training, started = trainer.Trainer(data, SETTINGS, bicin.contexts), time.perf_counter()
        tally = training.train(dataclasses.replace(run, executor=ThreadExecutor(threads)))
        seconds.append(time.perf_counter() - started)
    return min(seconds) / SETTINGS.epochs, tally[TERMS] * 2 * SETTINGS.dim / 1e9


def main() -> None:
    path = first_lines(corpus("zh"), PAIRS)
    with linked_corpus(path, "zh") as (data, run):
        (one, work), (two, _) = epoch(data, run, 1), epoch(data, run, 2)
        with mock.patch.object(trainer, "host_operands", return_value=FLOATS):
            in_floats, _ = epoch(data, run, 2)
    report("two threads over one", one / two, at_least=1.75, beside=f"{one:.2f} s, {two:.2f} s")
    report("GFLOP/s on one thread", work / one, beside=f"the peak in floats is {peak_gflops():.0f}")
    _, peer = gensim_peer.train(path, "shuffle", window=SETTINGS.window, epochs=1, threads=2)
    beside = f"gensim {peer:.1f} s, bicin {two:.2f} s"
    report("times as fast as gensim, two threads each", peer / two, at_least=40, beside=beside)
    report("the same in floats", peer / in_floats)
