"""Ways to merge the work of 8 parts, beside lock-free updates: bicin on sv in 96 dimensions."""

import math
from dataclasses import replace
from statistics import fmean
from unittest import mock

import numpy as np
from scipy.linalg import orthogonal_procrustes

from benchmarks.corpora import corpus
from benchmarks.harness import report
from benchmarks.stages import linked_corpus
from benchmarks.word_translation import reciprocal_ranks
from isogloss import IsoglossError, Space
from isogloss.methods import bicin
from isogloss.methods.inputs import LinkedCorpus
from isogloss.methods.settings import SkipGramSettings
from isogloss.methods.skipgram import changes
from isogloss.methods.skipgram.trainer import Trainer
from isogloss.run import Run

LOCK_FREE = SkipGramSettings(dim=96)
PARTS = 8
SHARD_TOKENS = 2000
ROTATIONS = 3
"""How many times the parts are turned towards their mean."""


def in_rounds(data: LinkedCorpus, run: Run, overshoot: float) -> Space:
    with mock.patch.object(changes, "OVERSHOOT", overshoot):
        return bicin.learn(data, replace(LOCK_FREE, deterministic=True, parts=PARTS), run)


def apart_and_rotated(data: LinkedCorpus, run: Run) -> Space:
    """Anand et al. (2019): a model for each part, all turned towards their mean."""
    (bitext,), (links,), tables = data.corpus.bitexts, data.links, []
    for part in range(PARTS):
        spans = bitext.spans(SHARD_TOKENS)[part::PARTS]
        text = replace(data.corpus, bitexts=list(map(bitext.part, spans)))
        trainer = Trainer(
            LinkedCorpus(text, list(map(links.part, spans))), LOCK_FREE, bicin.contexts
        )
        trainer.train(run)
        tables.append(trainer.tables.inputs)
    # A word that a part never saw keeps a tiny vector there, and so has no say.
    mean = tables[0]
    for _ in range(ROTATIONS):
        mean = np.mean([table @ orthogonal_procrustes(table, mean)[0] for table in tables], axis=0)
    trainer.tables.inputs[:] = mean
    return trainer.space()


WAYS = {
    "lock-free": lambda data, run: bicin.learn(data, LOCK_FREE, run),
    "in rounds": lambda data, run: in_rounds(data, run, changes.OVERSHOOT),
    "in rounds, plainly summed": lambda data, run: in_rounds(data, run, math.inf),
    "trained apart and rotated": apart_and_rotated,
}


def main() -> None:
    with linked_corpus(corpus("sv"), "sv") as (data, run):
        for name, learn in WAYS.items():
            try:
                ranks = reciprocal_ranks(learn(data, run), "en", "sv")
            except IsoglossError as error:
                print(f"  {name}: {error}")
                continue
            report(f"{name}: MRR en to sv", fmean(ranks.values()))
