"""From a shard of the corpus to the lessons that the kernel takes."""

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
from isogloss.methods.skipgram.noise import Lesson, Masses, Noise, TokenMasses, token_masses
from isogloss.methods.skipgram.sampling import SampledPairs, Sampler
from isogloss.methods.skipgram.schedule import Visit
from isogloss.methods.skipgram.update import Step, Tables, Update


class Text(NamedTuple):
    bitexts: list[Bitext]
    links: list[Links] | None


class Course(NamedTuple):
    """How a text is to be learnt."""

    sampler: Sampler
    rule: Rule
    update: Update
    step: Step
    shared_negatives: int
    in_rounds: bool

    def contexts(self, text: Text, visit: Visit, random: np.random.Generator) -> list[Contexts]:
        pairs = text.bitexts[visit.bitext].part(visit.span)
        links = text.links[visit.bitext].part(visit.span) if text.links else None
        first = self.sampler.subsample(pairs.langs[0], pairs.first, random)
        second = self.sampler.subsample(pairs.langs[1], pairs.second, random)
        return self.rule(SampledPairs(first, second, links, random))


@dataclass(frozen=True)
class Teacher:
    text: Text
    course: Course
    noise: Noise

    def lessons(self, visit: Visit) -> list[Lesson]:
        random = np.random.default_rng(visit.seed)
        contexts = self.course.contexts(self.text, visit, random)
        return [self.noise.lesson(own, random) for own in contexts]

    def teach(self, lessons: Sequence[Lesson], tables: Tables, visit: Visit) -> Floats:
        return self.course.update(lessons, tables, self.course.step._replace(rate=visit.rate))


@dataclass(frozen=True)
class Survey(Summation[Masses]):
    """The pass before training. Its result is the Teacher."""

    text: Text
    course: Course
    visits: Sequence[Visit]

    is_exact = True

    def term(self, number: int) -> list[TokenMasses]:
        visit = self.visits[number]
        contexts = self.course.contexts(self.text, visit, np.random.default_rng(visit.seed))
        return [token_masses(own, self.course.step.window) for own in contexts]

    def total(self, terms: Iterator[list[TokenMasses]], count: int) -> Masses:
        masses = Masses(self.course.sampler.row_count)
        for own in chain.from_iterable(terms):
            masses.add(own)
        return masses

    def merged(self, first: Masses, second: Masses) -> Masses:
        first.take_in(second)
        return first

    def result(self, total: Masses) -> Teacher:
        course = self.course
        noise = Noise(course.sampler, total, course.shared_negatives, pooled=course.in_rounds)
        return Teacher(self.text, course, noise)
