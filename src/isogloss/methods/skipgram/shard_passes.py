"""From a shard of the corpus to the lessons that the kernel takes."""

from dataclasses import dataclass

import numpy as np

from isogloss.aligners.links import Links
from isogloss.corpus.encoded import Bitext
from isogloss.methods.skipgram.contexts import Contexts, Rule
from isogloss.methods.skipgram.noise import Lesson, Noise, TokenMasses, token_masses
from isogloss.methods.skipgram.sampling import SampledPairs, Sampler
from isogloss.methods.skipgram.update import Step


@dataclass(frozen=True)
class ShardPass:
    """One shard in one epoch: with the tables, all that decides its result."""

    pairs: Bitext
    links: Links | None
    seed: tuple[int, int, int]
    step: Step


@dataclass(frozen=True)
class Reader:
    sampler: Sampler
    rule: Rule

    def texts(self, shard_pass: ShardPass, random: np.random.Generator) -> list[Contexts]:
        pairs = shard_pass.pairs
        first = self.sampler.subsample(pairs.langs[0], pairs.first, random)
        second = self.sampler.subsample(pairs.langs[1], pairs.second, random)
        return self.rule(SampledPairs(first, second, shard_pass.links, random))

    def masses(self, shard_pass: ShardPass) -> list[TokenMasses]:
        texts = self.texts(shard_pass, np.random.default_rng(shard_pass.seed))
        return [token_masses(own, shard_pass.step.window) for own in texts]


@dataclass(frozen=True)
class Teacher:
    reader: Reader
    noise: Noise

    def lessons(self, shard_pass: ShardPass) -> list[Lesson]:
        random = np.random.default_rng(shard_pass.seed)
        return [self.noise.lesson(own, random) for own in self.reader.texts(shard_pass, random)]
