"""MRR on the zh corpus after 5 epochs in 300 dimensions, and each run's cost."""

import isogloss
from benchmarks import harness
from benchmarks.corpora import corpus
from benchmarks.harness import WORK, report
from benchmarks.word_translation import vector_scores

DIRECTIONS = {"mrr_forward": "en to zh", "mrr_backward": "zh to en"}
BICIN = ("--method", "bicin", "--aligner", "fast-align")
RUNS = {"bicin": BICIN, "bicin-as-timed": (*BICIN, "--window", 20)}


def main() -> None:
    for name, options in RUNS.items():
        model = WORK / "zh" / name
        cost = harness.isogloss(
            "train", corpus("zh"), "--langs", "en,zh", "--pretokenized", "-o", model, *options
        )
        scores = vector_scores(isogloss.load(model), "zh")
        for key, direction in DIRECTIONS.items():
            report(f"{name}: MRR {direction}", scores[key], at_least=0.68)
        report(f"{name}: relatedness", scores["relatedness"])
        report(f"{name}: CPU seconds, text to saved model", cost.cpu_seconds)
        report(f"{name}: peak memory, MB", cost.peak_megabytes, at_most=1000)
