"""Progress events. The library reports them; only the command line draws them."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """`done` units of a stage's `total`, which is None while it is unknown."""

    stage: str
    done: float
    total: float | None


Listener = Callable[[Progress], None]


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
        if self._listener:
            self._listener(Progress(self._name, done, self._total))
