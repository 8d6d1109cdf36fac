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
from isogloss.methods.skipgram.contexts import Contexts, Rule
from isogloss.methods.skipgram.noise import Batch, Masses, Noise, TokenMasses, token_masses
from isogloss.methods.skipgram.sampling import SampledPairs, Sampler
from isogloss.methods.skipgram.schedule import ShardPass
from isogloss.methods.skipgram.update import Step, Tables, Update


class Text(NamedTuple):
    bitexts: list[Bitext]
    links: list[Links] | None


class Objective(NamedTuple):
    """How a text is to be learnt."""

    sampler: Sampler
    rule: Rule
    update: Update
    step: Step
    shared_negatives: int
    in_rounds: bool

    def contexts(
        self, text: Text, shard_pass: ShardPass, random: np.random.Generator
    ) -> list[Contexts]:
        pairs = text.bitexts[shard_pass.bitext].part(shard_pass.span)
        links = text.links[shard_pass.bitext].part(shard_pass.span) if text.links else None
        first = self.sampler.subsample(pairs.langs[0], pairs.first, random)
        second = self.sampler.subsample(pairs.langs[1], pairs.second, random)
        return self.rule(SampledPairs(first, second, links, random))


@dataclass(frozen=True)
class Learner:
    text: Text
    objective: Objective
    noise: Noise

    def batches(self, shard_pass: ShardPass) -> list[Batch]:
        random = np.random.default_rng(shard_pass.seed)
        contexts = self.objective.contexts(self.text, shard_pass, random)
        return [self.noise.draw_batch(own, random) for own in contexts]

    def update(self, batches: Sequence[Batch], tables: Tables, shard_pass: ShardPass) -> Floats:
        return self.objective.update(
            batches, tables, self.objective.step._replace(rate=shard_pass.rate)
        )


@dataclass(frozen=True)
class MassCount(Summation[Masses]):
    """The pass before training. Its result is the Learner."""

    text: Text
    objective: Objective
    passes: Sequence[ShardPass]

    is_exact = True

    def term(self, number: int) -> list[TokenMasses]:
        shard_pass = self.passes[number]
        contexts = self.objective.contexts(
            self.text, shard_pass, np.random.default_rng(shard_pass.seed)
        )
        return [token_masses(own, self.objective.step.window) for own in contexts]

    def total(self, terms: Iterator[list[TokenMasses]], count: int) -> Masses:
        masses = Masses(self.objective.sampler.row_count)
        for own in chain.from_iterable(terms):
            masses.add(own)
        return masses

    def merged(self, first: Masses, second: Masses) -> Masses:
        first.merge(second)
        return first

    def result(self, total: Masses) -> Learner:
        objective = self.objective
        noise = Noise(
            objective.sampler, total, objective.shared_negatives, pooled=objective.in_rounds
        )
        return Learner(self.text, objective, noise)
