"""What merging 8 shards a round costs bicin, beside lock-free updates and two naive merges."""

import time
from contextlib import nullcontext
from unittest import mock

import numpy as np

from benchmarks.harness import corpus, report
from benchmarks.material import linked_material, vector_scores
from isogloss import IsoglossError
from isogloss.methods import bicin
from isogloss.methods.settings import SkipGramSettings
from isogloss.methods.skipgram import rounds

NAIVE_SCALES = {"summed": 1, "averaged": 1 / rounds.SHARDS_PER_ROUND}
MERGES = {"sv": ("lock-free", "damped", *NAIVE_SCALES), "zh": ("lock-free", "damped")}


def merging_by(name: str):
    if name not in NAIVE_SCALES:
        return nullcontext()
    return mock.patch.object(
        rounds, "damping", lambda parts, _: np.full_like(parts, NAIVE_SCALES[name])
    )


def main() -> None:
    for lang, merges in MERGES.items():
        with linked_material(corpus(lang), lang) as (material, run):
            for name in merges:
                settings, started = (
                    SkipGramSettings(deterministic=name != "lock-free"),
                    time.process_time(),
                )
                try:
                    with merging_by(name):
                        space = bicin.learn(material, settings, run)
                except IsoglossError as error:
                    print(f"  {lang}, {name}: {error}")
                    continue
                seconds, scores = time.process_time() - started, vector_scores(space, lang)
                beside = f"into en {scores['mrr_backward']:.4f}; {seconds:.0f} CPU s"
                report(f"{lang}, {name}: MRR from en", scores["mrr_forward"], beside=beside)
