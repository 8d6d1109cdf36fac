"""Epochs over a corpus's shards, with a falling learning rate."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from isogloss.core.arrays import Floats
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.core.parts import Arrays
from isogloss.core.run import Run
from isogloss.core.simd import host_gains_by_bfloat16, host_width, lanes_of
from isogloss.methods.inputs import LinkedCorpus, frequent_words
from isogloss.methods.settings import SkipGramSettings
from isogloss.methods.skipgram.contexts import Rule
from isogloss.methods.skipgram.noise import Lesson, Masses, Noise
from isogloss.methods.skipgram.rounds import Assignment, Rounds, assignment_of, round_size
from isogloss.methods.skipgram.rows import aligned_zeros
from isogloss.methods.skipgram.sampling import Sampler
from isogloss.methods.skipgram.shard_passes import Reader, ShardPass, Teacher
from isogloss.methods.skipgram.update import (
    LENGTH,
    MAX_STEP,
    MISFIT,
    STEPS,
    TALLY_SIZE,
    WEIGHT,
    Step,
    Tables,
    Update,
    skip_gram,
)
from isogloss.space.space import Space
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.neighbours import row_blocks

_FINAL_RATE_SHARE = 1e-4
_SHARDS_WANTED, _SMALLEST_SHARD, _LARGEST_SHARD = 128, 1_000, 50_000
_UNTRAINED_LOSS = math.log(2)
_WILD_STEP = 150 * MAX_STEP
"""The widest window on a tiny vocabulary reaches a third of this at the default rate."""


def skip_gram_update(lessons: Sequence[Lesson], tables: Tables, step: Step) -> Floats:
    return np.sum([skip_gram(lesson, tables, step) for lesson in lessons], axis=0)


class Trainer:
    def __init__(
        self,
        data: LinkedCorpus,
        settings: SkipGramSettings,
        rule: Rule,
        update: Update = skip_gram_update,
    ) -> None:
        self._data, self._settings = data, settings
        lanes = lanes_of(host_width())
        self._step = Step(
            lanes, settings.window, settings.negative, settings.rate, host_gains_by_bfloat16()
        )
        self.vocabularies = frequent_words(data.corpus.vocabularies, settings.min_count)
        sampler = Sampler(self.vocabularies, settings.sample)
        self._reader, self._update = Reader(sampler, rule), update

        # The shards of a round do not see each other's changes, which smaller ones make up for.
        size = data.corpus.token_count / _SHARDS_WANTED / (2 if settings.deterministic else 1)
        size = min(max(size, _SMALLEST_SHARD), _LARGEST_SHARD)
        self._shards = [
            (number, span)
            for number, bitext in enumerate(data.corpus.bitexts)
            for span in bitext.spans(size)
        ]

        rows, dim = sampler.row_count, settings.dim
        padded = -(-dim // len(lanes)) * len(lanes)
        self.tables = Tables(aligned_zeros(rows, padded), aligned_zeros(rows, padded))
        random = np.random.default_rng(settings.seed)
        for block in row_blocks(rows, dim):
            start = self.tables.inputs[block, :dim]
            np.divide(random.random(start.shape, np.float32) - 0.5, dim, out=start)

    def train(self, run: Run) -> Floats:
        """Run every epoch, or those that a checkpoint lacks, and return the tally of the last."""
        count, epochs = len(self._shards), self._settings.epochs
        arrays = Arrays(self.tables._asdict())
        state = run.checkpoint and run.checkpoint.restore(arrays)
        done, tally = (
            (state["done"], np.array(state["tally"])) if state else (0, np.zeros(TALLY_SIZE))
        )
        if done:
            log.info("resuming at %.0f%% of the training", 100 * done / (epochs * count))
        rounds, teacher = Rounds(self.tables, self._update, run.executor), self._teacher(run)
        with run.stage("Training", epochs * count - done) as stage:
            for epoch in range(done // count, epochs):
                tally = tally if done % count else np.zeros(TALLY_SIZE)
                passes = self._passes(epoch, done % count)
                for finished, own_tally in self._steps(passes, done, teacher, rounds, run):
                    done, tally = done + finished, tally + own_tally
                    if done % count == 0:
                        self._check(epoch, tally)
                    if run.checkpoint:
                        run.checkpoint.save_if_due({"done": done, "tally": tally.tolist()}, arrays)
                    stage.advance(finished)
        return tally

    def space(self) -> Space:
        rows, dim = self._reader.sampler.rows, self._settings.dim
        return Space(
            Embedding(words, self.tables.inputs[rows[lang], :dim])
            for lang, words in self.vocabularies.items()
        )

    def _teacher(self, run: Run) -> Teacher:
        masses = Masses(len(self.tables.inputs))
        counted = run.executor.local.map(self._reader.masses, self._passes(0, 0))
        for own in chain.from_iterable(counted):
            masses.add(own)
        noise = Noise(self._reader.sampler, masses, self._settings.shared_negatives)
        return Teacher(self._reader, noise)

    def _passes(self, epoch: int, skipped: int) -> Iterator[ShardPass]:
        settings, links, count = self._settings, self._data.links, len(self._shards)
        # A fresh order mixes the language pairs, and a corpus that is sorted by source or length.
        order = np.random.default_rng((settings.seed, epoch + 1)).permutation(count).tolist()
        for done, shard in enumerate(order[skipped:], epoch * count + skipped):
            number, span = self._shards[shard]
            left = max(1 - (done + 0.5) / (settings.epochs * count), _FINAL_RATE_SHARE)
            yield ShardPass(
                self._data.corpus.bitexts[number].part(span),
                links[number].part(span) if links else None,
                (settings.seed, epoch + 1, shard + 1),
                self._step._replace(rate=settings.rate * left),
            )

    def _steps(
        self, passes: Iterator[ShardPass], done: int, teacher: Teacher, rounds: Rounds, run: Run
    ) -> Iterator[tuple[int, Floats]]:
        """Train. Wherever the tables may be saved, yield the passes finished and their tally."""

        def learn_in_place(own: ShardPass) -> tuple[int, Floats]:
            return 1, self._update(teacher.lessons(own), self.tables, own.step)

        def assignment(own: ShardPass) -> Assignment:
            return assignment_of(teacher.lessons(own), own.step, len(self.tables.inputs))

        local = run.executor.local
        if not self._settings.deterministic:
            yield from local.map(learn_in_place, passes)
            return
        while shards := list(islice(passes, round_size(done))):
            done += len(shards)
            yield len(shards), rounds.train(list(local.map(assignment, shards)))

    def _check(self, epoch: int, tally: Floats) -> None:
        # Clipped steps keep a diverging model finite for long, so its loss and steps are watched.
        fits = tally[MISFIT] <= _UNTRAINED_LOSS * tally[WEIGHT]
        fits &= tally[LENGTH] <= _WILD_STEP * tally[STEPS]
        if not (fits and all(np.isfinite(table).all() for table in self.tables)):
            raise IsoglossError(f"training diverged in epoch {epoch + 1}; lower --rate")


def train_skip_gram(
    data: LinkedCorpus,
    settings: SkipGramSettings,
    run: Run,
    rule: Rule,
    update: Update = skip_gram_update,
) -> Space:
    trainer = Trainer(data, settings, rule, update)
    trainer.train(run)
    return trainer.space()


def method_of(rule: Rule) -> Callable[[LinkedCorpus, SkipGramSettings, Run], Space]:
    """The method that trains plain skip-gram under `rule`."""
    return lambda data, settings, run: train_skip_gram(data, settings, run, rule)
