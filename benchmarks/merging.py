"""Ways to merge 8 shards a round, beside lock-free updates: bicin on sv in 96 dimensions."""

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


def merging_by(name: str):
    if name not in NAIVE_SCALES:
        return nullcontext()
    return mock.patch.object(
        rounds, "damping", lambda parts, _: np.full_like(parts, NAIVE_SCALES[name])
    )


def main() -> None:
    with linked_material(corpus("sv"), "sv") as (material, run):
        for name in ("lock-free", "damped", *NAIVE_SCALES):
            settings = SkipGramSettings(dim=96, deterministic=name != "lock-free")
            try:
                with merging_by(name):
                    scores = vector_scores(bicin.learn(material, settings, run), "sv")
            except IsoglossError as error:
                print(f"  {name}: {error}")
                continue
            beside = f"sv to en {scores['mrr_backward']:.4f}"
            report(f"{name}: MRR en to sv", scores["mrr_forward"], beside=beside)
