"""From a shard of the corpus to the batches that the kernel takes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from isogloss.aligners.links import Links
from isogloss.core.arrays import Floats
from isogloss.core.summation import Summation
from isogloss.corpus.encoded import Bitext
from isogloss.methods.skipgram.cbow import cbow_update
from isogloss.methods.skipgram.contexts import Contexts, Rule
from isogloss.methods.skipgram.noise import (
    Batch,
    Masses,
    Noise,
    TextMasses,
    text_masses,
    tokens_for_a_draw,
)
from isogloss.methods.skipgram.sampling import SampledPairs, Sampler
from isogloss.methods.skipgram.update import Step, Tables, Update


class TrainingShard(NamedTuple):
    """A shard's text, with the seed and the learning rate of one pass over it."""

    pairs: Bitext
    links: Links | None
    seed: tuple[int, ...]
    rate: float


class Objective(NamedTuple):
    """What a method predicts from what, and how it takes a step."""

    sampler: Sampler
    rule: Rule
    update: Update
    step: Step
    shared_negatives: int
    most_tokens_for_a_draw: int
    in_rounds: bool

    @property
    def writes_negatives(self) -> bool:
        """CBOW writes its negative contexts, but no update writes any other negative."""
        return self.update is cbow_update

    def contexts(self, shard: TrainingShard, random: np.random.Generator) -> list[Contexts]:
        """Subsample the shard's words, and give the others their windows."""
        pairs = shard.pairs
        first = self.sampler.subsample(pairs.langs[0], pairs.first, random)
        second = self.sampler.subsample(pairs.langs[1], pairs.second, random)
        return self.rule(SampledPairs(first, second, shard.links, random))


@dataclass(frozen=True)
class Learner:
    """An objective with its noise distributions."""

    objective: Objective
    noise: Noise

    def draw_batches(self, shard: TrainingShard) -> list[Batch]:
        random = np.random.default_rng(shard.seed)
        contexts = self.objective.contexts(shard, random)
        return [self.noise.draw_batch(texts, random) for texts in contexts]

    def update(self, batches: Sequence[Batch], tables: Tables, rate: float) -> Floats:
        """Train on the batches in place, and return the kernel's tally."""
        return self.objective.update(batches, tables, self.objective.step._replace(rate=rate))


@dataclass(frozen=True)
class MassCount(Summation[Masses]):
    """The pass before training, which counts how much context each word has."""

    shards: Sequence[TrainingShard]
    objective: Objective

    def term(self, number: int) -> list[TextMasses]:
        shard = self.shards[number]
        contexts = self.objective.contexts(shard, np.random.default_rng(shard.seed))
        window, table_rows = self.objective.step.window, self.objective.sampler.row_count
        return [text_masses(texts, window, table_rows) for texts in contexts]

    def total(self, terms: Iterator[list[TextMasses]], count: int) -> Masses:
        total = Masses(self.objective.sampler.row_count)
        for masses in chain.from_iterable(terms):
            total.add(masses)
        return total

    def merged(self, first: Masses, second: Masses) -> Masses:
        first.merge(second)
        return first

    def result(self, total: Masses) -> Learner:
        objective = self.objective
        shared, pooled = objective.shared_negatives, objective.in_rounds
        most = 1 if objective.writes_negatives else objective.most_tokens_for_a_draw
        tokens = tokens_for_a_draw(shared, objective.step.window, total.tokens, most)
        return Learner(objective, Noise(objective.sampler, total, shared, tokens, pooled))
