"""The yardstick's MRR on the zh corpus at window 10 and 5 epochs, and each run's cost."""

import os

import gensim

import isogloss
from benchmarks import gensim_peer, harness
from benchmarks.harness import WORK, corpus, report, yardstick
from benchmarks.material import vector_scores

DIRECTIONS = {"mrr_forward": "en to zh", "mrr_backward": "zh to en"}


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
    for method in ("bicin", "interleave", "shuffle"):
        model = WORK / "zh" / method
        aligner = ["--aligner", "fast-align"] if method == "bicin" else []
        cost = harness.isogloss(
            *("train", corpus("zh"), "--langs", "en,zh", "--pretokenized", "-o", model),
            *("--method", method, *aligner, "--window", 10, "--epochs", 5, "--threads", 2),
        )
        scores = vector_scores(isogloss.load(model), "zh")
        for key, direction in DIRECTIONS.items():
            target = peer[key] if method == "shuffle" else 0.64
            beside = f"gensim on shuffled pairs {peer[key]:.3f}"
            report(f"{method}: MRR {direction}", scores[key], at_least=target, beside=beside)
        report(f"{method}: CPU seconds, text to saved model", cost.cpu_seconds)
        report(f"{method}: peak memory, MB", cost.peak_megabytes, at_most=1000)
