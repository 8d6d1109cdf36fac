"""The yardstick's MRR on the zh corpus at window 10 and 5 epochs, and each run's cost."""

import os

import gensim

import isogloss
from benchmarks import gensim_peer, harness
from benchmarks.harness import WORK, corpus, report, yardstick
from benchmarks.material import vector_scores

DIRECTIONS = {"mrr_forward": "en to zh", "mrr_backward": "zh to en"}
BICIN = ("--method", "bicin", "--aligner", "fast-align")
RUNS = {
    "bicin": BICIN,
    "interleave": ("--method", "interleave"),
    "shuffle": ("--method", "shuffle"),
    "bicin-in-rounds": (*BICIN, "--deterministic"),
}


def gensim_scores() -> dict[str, float]:
    # Half an hour of training, and no time is taken from it, so its vectors are kept.
    folder, langs = WORK / "zh" / f"gensim-{gensim.__version__}", ("en", "zh")
    if not (folder / "zh.vec").exists():
        model, _ = gensim_peer.train(
            corpus("zh"), langs, window=10, epochs=5, threads=os.cpu_count()
        )
        gensim_peer.export(model, langs, folder)
    return yardstick("vectors", "zh", folder)


def main() -> None:
    peer = gensim_scores()
    for name, options in RUNS.items():
        model = WORK / "zh" / name
        cost = harness.isogloss(
            *("train", corpus("zh"), "--langs", "en,zh", "--pretokenized", "-o", model),
            *(*options, "--window", 10, "--epochs", 5, "--threads", 2),
        )
        scores = vector_scores(isogloss.load(model), "zh")
        for key, direction in DIRECTIONS.items():
            target = {"bicin": 0.64, "interleave": 0.64, "shuffle": peer[key]}.get(name)
            beside = f"gensim on shuffled pairs {peer[key]:.3f}"
            report(f"{name}: MRR {direction}", scores[key], at_least=target, beside=beside)
        report(f"{name}: CPU seconds, text to saved model", cost.cpu_seconds)
        report(f"{name}: peak memory, MB", cost.peak_megabytes, at_most=1000)
