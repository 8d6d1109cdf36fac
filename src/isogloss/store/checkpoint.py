"""The state of an unfinished run, kept in its output folder so that it can be resumed."""

import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.messages import log, option
from isogloss.core.version import __version__, code_digest
from isogloss.store.folders import CHECKPOINT_FOLDER, MANIFEST, FolderFormat
from isogloss.store.parts import Arrays, damage_errors
from isogloss.store.records import DAMAGE, read_record, write_record
from isogloss.store.scratch import remove_folder

CHECKPOINT = FolderFormat("checkpoint", 1, is_input=False)

# Between saves lies this share of the training so far, but within the two bounds.
_SHARE_AT_RISK = 0.1
LEAST_SECONDS = 0.5
MOST_SECONDS = 600
# Training goes on for this many times as long as a save takes, so that saves cost about 3%.
_TIMES_THE_COST = 30
# For the cost of the first save, which is not yet measured.
_ASSUMED_BYTES_PER_SECOND = 2e8


class Checkpoint:
    """Saves skip-gram's tables and each aligner's last iteration, and gives them back."""

    def __init__(self, output: Path, *, resume: bool, least_seconds: float) -> None:
        """`least_seconds` lie between two saves, for an executor that must fetch the state."""
        self._output, self._folder = output, output / CHECKPOINT_FOLDER
        self._resume, self._least_seconds = resume, least_seconds
        self._plan: Mapping[str, Any] = {}
        self._stored: tuple[dict[str, Any], Arrays] | None = None
        self._started = self._saved = time.monotonic()
        self._cost: float | None = None

    def begin(self, plan: Mapping[str, Any]) -> None:
        """Load the unfinished run if it is to be resumed, or else start a new checkpoint.

        `plan` holds all that decides the result, under the names by which users know it.
        """
        plan = {**plan, "isogloss": f"{__version__} ({code_digest()})"}
        self._plan = plan
        exists = (self._folder / MANIFEST).exists()
        if exists and self._resume:
            manifest, parts = CHECKPOINT.open(self._folder)
            with damage_errors(self._folder):
                require_same(dict(manifest["plan"]), plan, f"the run in {self._output}")
                self._stored = (manifest["state"], parts["arrays"]) if parts else None
            return
        if exists:
            log.warning(
                f"the unfinished run in %s is dropped; {option('resume', True)} goes on",
                self._output,
            )
        elif self._resume:
            log.info("%s holds no unfinished run, so this one starts afresh", self._output)
        self.discard()
        CHECKPOINT.save(self._folder, {"plan": plan}, {})

    def restore(self, arrays: Arrays) -> dict[str, Any] | None:
        """Fill `arrays` as they were last saved, and return the state that went with them."""
        self._started = self._saved = time.monotonic()
        if self._stored is None:
            return None
        (state, stored), self._stored = self._stored, None
        with damage_errors(self._folder):
            for name, array in arrays.items():
                # Another CPU pads its rows to another width.
                width = min(array.shape[1], stored[name].shape[1])
                array[:, :width] = stored[name][:, :width]
        return state

    def save_if_due(
        self, state: dict[str, Any], arrays: Arrays, refresh: Callable[[], None]
    ) -> None:
        """Save if enough time has passed. `refresh` first brings `arrays` up to date."""
        now = time.monotonic()
        size = sum(array.nbytes for array in arrays.values())
        cost = self._cost or size / _ASSUMED_BYTES_PER_SECOND
        interval = min(max((now - self._started) * _SHARE_AT_RISK, LEAST_SECONDS), MOST_SECONDS)
        if now - self._saved >= max(interval, self._least_seconds, _TIMES_THE_COST * cost):
            refresh()
            CHECKPOINT.save(self._folder, {"plan": self._plan, "state": state}, {"arrays": arrays})
            self._saved = time.monotonic()
            self._cost = self._saved - now

    def last_iteration(self, name: str) -> tuple[int, Any] | None:
        """Return the number of iterations that a stage had done, and its state then."""
        for folder in self._iterations(name).glob("*"):
            with suppress(*DAMAGE):
                return int(folder.name), read_record(folder)
        return None

    def save_iteration(
        self, name: str, done: int, state: Callable[[], Any], *, is_last: bool
    ) -> None:
        if not is_last and time.monotonic() - self._saved < self._least_seconds:
            return
        folder = self._iterations(name) / str(done)
        with os_errors("write to", self._folder):
            folder.mkdir(parents=True, exist_ok=True)
            write_record(state(), folder)
            for earlier in set(folder.parent.iterdir()) - {folder}:
                remove_folder(earlier)
        self._saved = time.monotonic()

    def _iterations(self, name: str) -> Path:
        return self._folder / "iterations" / re.sub(r"\W+", "-", name)

    def discard(self) -> None:
        (self._folder / MANIFEST).unlink(missing_ok=True)
        remove_folder(self._folder)


def require_same(earlier: Mapping[str, Any], plan: Mapping[str, Any], what: str) -> None:
    """Refuse to resume a run whose plan differs from the `earlier` one."""
    differences = [
        f"{name} was {_shown(earlier.get(name))} and is now {_shown(value)}"
        for name, value in plan.items()
        if earlier.get(name) != value
    ]
    if differences:
        raise IsoglossError(
            f"cannot resume {what}: {'; '.join(differences[:3])}; without "
            f"{option('resume', True)} it starts again"
        )


def _shown(value: Any) -> str:
    return "not given" if value in (None, "") else str(value)
