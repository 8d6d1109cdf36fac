"""The yardstick's MRR on the zh corpus at window 10 and 5 epochs, and each run's cost."""

import isogloss
from benchmarks import gensim_peer, harness
from benchmarks.harness import WORK, corpus, report, yardstick
from benchmarks.stages import vector_scores

DIRECTIONS = {"mrr_forward": "en to zh", "mrr_backward": "zh to en"}
BICIN = ("--method", "bicin", "--aligner", "fast-align")
RUNS = {
    "bicin": BICIN,
    "interleave": ("--method", "interleave"),
    "shuffle": ("--method", "shuffle"),
    "bicin-in-rounds": (*BICIN, "--deterministic"),
}


def main() -> None:
    peer = yardstick("vectors", "zh", gensim_peer.zh_vectors("shuffled", window=10))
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
