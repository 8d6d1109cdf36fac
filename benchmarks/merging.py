"""Ways to merge 8 shards a round, beside lock-free updates: bicin on sv in 96 dimensions."""

import math
from statistics import fmean
from unittest import mock

from benchmarks.harness import corpus, report
from benchmarks.stages import linked_corpus
from benchmarks.word_translation import reciprocal_ranks
from isogloss import IsoglossError
from isogloss.methods import bicin
from isogloss.methods.settings import SkipGramSettings
from isogloss.methods.skipgram import rounds

OVERSHOOTS = {
    "lock-free": None,
    "in rounds": rounds.OVERSHOOT,
    "no overshoot": 1,
    "summed": math.inf,
}


def main() -> None:
    with linked_corpus(corpus("sv"), "sv") as (data, run):
        for name, overshoot in OVERSHOOTS.items():
            settings = SkipGramSettings(dim=96, deterministic=overshoot is not None)
            try:
                with mock.patch.object(rounds, "OVERSHOOT", overshoot):
                    space = bicin.learn(data, settings, run)
            except IsoglossError as error:
                print(f"  {name}: {error}")
                continue
            report(f"{name}: MRR en to sv", fmean(reciprocal_ranks(space, "en", "sv").values()))
