"""Progress events, and two ways to show them."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

_SECONDS_BETWEEN_LINES = 30
# Before this share of a stage is done, its pace says too little of the rest.
_SHARE_FOR_AN_ESTIMATE = 0.02


@dataclass(frozen=True)
class Progress:
    """`done` units of a stage's `total`, which is None while it is unknown."""

    stage: str
    done: float
    total: float | None


Listener = Callable[[Progress], None] | bool
"""A function that receives the events. A public call turns True into `progress_bars`."""


class Stage:
    """Counts the work done in one stage; leaving it without an error reports it complete."""

    def __init__(self, name: str, total: float | None, listener: Listener | None) -> None:
        self._name, self._total, self._listener = name, total, listener
        self._done = 0.0

    def __enter__(self) -> "Stage":
        self.reach(0)
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type is None:
            self._total = self._total or self._done
            self.reach(self._total)

    def advance(self, amount: float = 1) -> None:
        self.reach(self._done + amount)

    def reach(self, done: float) -> None:
        self._done = done
        if callable(self._listener):
            self._listener(Progress(self._name, done, self._total))


_compiling_lines: list[Callable[[bool], None]] = []
"""For each set of bars that is being drawn, what shows or hides its line `Compiling`."""


def show_compiling(is_compiling: bool) -> None:
    """Show or hide a line that explains the wait. Any thread may compile, in any stage."""
    for show in tuple(_compiling_lines):
        show(is_compiling)


@contextmanager
def progress_bars() -> Iterator[Callable[[Progress], None]]:
    """Yield a listener that draws a bar for each stage, on standard error or in a notebook."""
    from rich import console, progress

    bars = progress.Progress(
        progress.TextColumn("{task.description:14}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=console.Console(stderr=True),
        redirect_stdout=False,
    )
    tasks: dict[str, progress.TaskID] = {}

    def draw(event: Progress) -> None:
        # A stage that starts again gets a new bar.
        if event.stage not in tasks or bars.tasks[tasks[event.stage]].completed > event.done:
            tasks[event.stage] = bars.add_task(event.stage, total=event.total)
        bars.update(tasks[event.stage], completed=event.done, total=event.total)

    compiling = bars.add_task("Compiling", total=None, visible=False)
    _compiling_lines.append(
        show := lambda shown: bars.update(compiling, visible=shown, refresh=True)
    )
    try:
        with bars:
            yield draw
    finally:
        _compiling_lines.remove(show)


class ProgressLines:
    """A listener for log files, which prints an occasional line with the time left."""

    def __init__(self) -> None:
        self._printed_at = time.monotonic()
        self._first_step: tuple[float, float] | None = None

    def __call__(self, event: Progress) -> None:
        now = time.monotonic()
        # The first step may include compiling, so the pace is measured from its end.
        if not event.done or self._first_step is None:
            self._first_step = (now, event.done) if event.done else None
            return
        started_at, done_at_start = self._first_step
        total = event.total or 0
        is_due = now - self._printed_at >= _SECONDS_BETWEEN_LINES
        if is_due and done_at_start + _SHARE_FOR_AN_ESTIMATE * total <= event.done < total:
            left = (now - started_at) * (total - event.done) / (event.done - done_at_start)
            self._printed_at = now
            sys.stderr.write(f"{event.stage}: {event.done / total:.0%}, about {left:.0f} s left\n")
