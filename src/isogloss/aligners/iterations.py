"""Runs iterations of EM. Between two of them, the model is saved; it stays on any workers."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from isogloss.aligners.shards import Shards
from isogloss.core.messages import log
from isogloss.core.summation import Summation
from isogloss.run import Run

State = TypeVar("State")


def run_iterations(
    name: str,
    iteration: type[Summation[Any]],
    count: int,
    start: Callable[[], State],
    shards: Shards,
    run: Run,
    constants: Any = None,
    samples: Sequence[Sequence[int]] | None = None,
) -> State:
    """Run `count` sums `iteration(shards, state, number, constants)`, each giving the next state.

    Each sees all the shards, or those whose numbers are its entry in `samples`. A run that resumes
    in this stage or after it never calls `start`.
    """
    executor, checkpoint = run.executor, run.checkpoint
    label = " ".join([*shards.bitext.langs, name])
    done, state = (checkpoint and checkpoint.last_iteration(label)) or (0, start())
    if done:
        log.info("%s: resuming after iteration %s of %s", name, done, count)
    if done == count:
        return state
    samples = samples or [range(len(shards))] * count
    with run.stage(name, sum(map(len, samples[done:]))) as stage:
        state, constants = executor.keep(state), executor.keep(constants)
        for number in range(done, count):
            if number == done or samples[number] != samples[number - 1]:
                text = shards.hand_out(executor, samples[number])
            state = executor.sum(iteration, text, stage, state, number, constants)
            if checkpoint and number + 1 < count:
                checkpoint.save_iteration(
                    label, number + 1, partial(executor.fetch, state), is_last=False
                )
        state = executor.fetch(state)
        if checkpoint:
            checkpoint.save_iteration(label, count, lambda: state, is_last=True)
    return state
