"""Epochs over a corpus's shards, with a falling learning rate."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from isogloss.core.arrays import Floats, aligned_zeros
from isogloss.core.errors import IsoglossError
from isogloss.core.executor import Executor, LazyList
from isogloss.core.messages import log, option
from isogloss.core.simd import host_width, lanes_of
from isogloss.methods.inputs import LinkedCorpus, frequent_words
from isogloss.methods.settings import SkipGramSettings
from isogloss.methods.skipgram.contexts import Rule
from isogloss.methods.skipgram.gradient import LENGTH, MISFIT, STEPS, TALLY_SIZE, WEIGHT
from isogloss.methods.skipgram.noise import Batch
from isogloss.methods.skipgram.operands import host_operands
from isogloss.methods.skipgram.rounds import RowOwner
from isogloss.methods.skipgram.rows import MAX_STEP
from isogloss.methods.skipgram.sampling import Sampler
from isogloss.methods.skipgram.schedule import Schedule, ShardPass
from isogloss.methods.skipgram.shard_passes import MassCount, Objective, TrainingShard
from isogloss.methods.skipgram.update import Step, Tables, Update, skip_gram
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.store.parts import Arrays
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.neighbours import row_blocks

# The loss of a score of zero.
_UNTRAINED_LOSS = math.log(2)
_WILD_STEP = 150 * MAX_STEP
"""The widest window on a tiny vocabulary reaches a third of this at the default rate."""


_Epoch = Callable[[int, int], Iterator[tuple[int, Floats]]]
"""Trains an epoch, but for its first so many shards. Wherever the tables may be saved, it yields
the number of shards just finished and their tally."""


def skip_gram_update(batches: Sequence[Batch], tables: Tables, step: Step) -> Floats:
    return np.sum([skip_gram(batch, tables, step) for batch in batches], axis=0)


class Trainer:
    """Holds the two tables of all languages' words, and trains them."""

    def __init__(
        self,
        data: LinkedCorpus,
        settings: SkipGramSettings,
        rule: Rule,
        update: Update = skip_gram_update,
    ) -> None:
        self._bitexts, self._links, self._settings = data.corpus.bitexts, data.links, settings
        self._schedule = Schedule(data.corpus.bitexts, settings)
        self.vocabularies = frequent_words(data.corpus.vocabularies, settings.min_count)
        sampler, lanes = Sampler(self.vocabularies, settings.sample), lanes_of(host_width())
        step = Step(
            lanes, settings.window, settings.negative, settings.rate, host_operands(settings.dim)
        )
        sharing = settings.shared_negatives, settings.most_tokens_for_a_draw
        self._objective = Objective(sampler, rule, update, step, *sharing, settings.deterministic)

        rows, dim = sampler.row_count, settings.dim
        padded = -(-dim // len(lanes)) * len(lanes)
        self.tables = Tables(aligned_zeros(rows, padded), aligned_zeros(rows, padded))
        random = np.random.default_rng(settings.seed)
        for block in row_blocks(rows, dim):
            start = self.tables.inputs[block, :dim]
            np.divide(random.random(start.shape, np.float32) - 0.5, dim, out=start)

    def train(self, run: Run) -> Floats:
        """Run every epoch, or those that a checkpoint lacks, and return the tally of the last."""
        count, epochs = len(self._schedule), self._settings.epochs
        arrays, checkpoint = Arrays(self.tables._asdict()), run.checkpoint
        state = checkpoint and checkpoint.restore(arrays)
        done, tally = (
            (state["done"], np.array(state["tally"])) if state else (0, np.zeros(TALLY_SIZE))
        )
        if done:
            log.info("resuming at %.0f%% of the training", 100 * done / (epochs * count))
        with (
            run.stage("Training", epochs * count - done) as stage,
            self._start(run.executor) as (train_epoch, collect),
        ):
            for epoch in range(done // count, epochs):
                tally = tally if done % count else np.zeros(TALLY_SIZE)
                for finished, new_tally in train_epoch(epoch, done % count):
                    done, tally = done + finished, tally + new_tally
                    if done % count == 0:
                        _check_convergence(epoch, tally)
                    if checkpoint:
                        state = {"done": done, "tally": tally.tolist()}
                        checkpoint.save_if_due(state, arrays, collect)
                    stage.advance(finished)
            collect()
        if not all(np.isfinite(table).all() for table in self.tables):
            raise _divergence(epochs - 1)
        return tally

    def space(self) -> Space:
        rows, dim = self._objective.sampler.rows, self._settings.dim
        return Space(
            Embedding(words, self.tables.inputs[rows[lang], :dim])
            for lang, words in self.vocabularies.items()
        )

    def _cut_shard(self, shard_pass: ShardPass) -> TrainingShard:
        _, bitext, span, seed, rate = shard_pass
        links = self._links[bitext].part(span) if self._links else None
        return TrainingShard(self._bitexts[bitext].part(span), links, seed, rate)

    @contextmanager
    def _start(self, executor: Executor) -> Iterator[tuple[_Epoch, Callable[[], None]]]:
        """Give a function that trains an epoch, and one that brings `tables` up to date."""
        schedule = self._schedule
        shards = LazyList(self._cut_shard, list(schedule.passes(0)))
        learner = executor.sum(MassCount, shards, None, self._objective)

        def train_in_place(shard_pass: ShardPass) -> tuple[int, Floats]:
            batches = learner.draw_batches(self._cut_shard(shard_pass))
            return 1, learner.update(batches, self.tables, shard_pass.rate)

        def train_lock_free(epoch: int, skipped: int) -> Iterator[tuple[int, Floats]]:
            return executor.map(train_in_place, schedule.passes(epoch, skipped))

        def train_in_rounds(epoch: int, skipped: int) -> Iterator[tuple[int, Floats]]:
            for passes in schedule.rounds(epoch, skipped):
                yield len(passes), np.sum(team.step(list(map(self._cut_shard, passes))), axis=0)

        if self._settings.deterministic:
            with executor.team(RowOwner, self.tables, learner) as team:
                yield train_in_rounds, team.collect
        else:
            yield train_lock_free, lambda: None


def _check_convergence(epoch: int, tally: Floats) -> None:
    # Clipped steps keep a diverging model finite for long, so its loss and steps are watched.
    fits = tally[MISFIT] <= _UNTRAINED_LOSS * tally[WEIGHT]
    if not (fits and tally[LENGTH] <= _WILD_STEP * tally[STEPS]):
        raise _divergence(epoch)


def _divergence(epoch: int) -> IsoglossError:
    return IsoglossError(f"training diverged in epoch {epoch + 1}; lower {option('rate')}")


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
    """Make the method that trains plain skip-gram under `rule`."""
    return lambda data, settings, run: train_skip_gram(data, settings, run, rule)
