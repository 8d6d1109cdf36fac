"""The state of an unfinished run, kept in its output folder so that it can be resumed."""

import shutil
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.folders import CHECKPOINT_FOLDER, MANIFEST, FolderFormat
from isogloss.core.messages import log
from isogloss.core.parts import Arrays, damage_errors

CHECKPOINT = FolderFormat("checkpoint", 1, is_input=False)

LEAST_SECONDS, MOST_SECONDS = 0.5, 600
"""Between saves. Within these, a kill loses a tenth of the training so far."""
_TIMES_THE_COST = 30
_ASSUMED_BYTES_PER_SECOND = 2e8


class Checkpoint:
    def __init__(self, output: Path, *, resume: bool) -> None:
        self._output, self._folder, self._resume = output, output / CHECKPOINT_FOLDER, resume
        self._plan: Mapping[str, Any] = {}
        self._stored: tuple[dict[str, Any], Arrays] | None = None
        self._started = self._saved = time.monotonic()
        self._cost: float | None = None

    def begin(self, plan: Mapping[str, Any]) -> None:
        """`plan` holds all that decides the result, under the names by which users know it."""
        self._plan, exists = plan, (self._folder / MANIFEST).exists()
        if exists and self._resume:
            manifest, parts = CHECKPOINT.open(self._folder)
            with damage_errors(self._folder):
                require_same(dict(manifest["plan"]), plan, f"the run in {self._output}")
                self._stored = (manifest["state"], parts["arrays"]) if parts else None
            return
        if exists:
            log.warning("the unfinished run in %s is dropped; --resume goes on", self._output)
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

    def save_if_due(self, state: dict[str, Any], arrays: Arrays) -> None:
        now = time.monotonic()
        size = sum(array.nbytes for array in arrays.values())
        cost = self._cost or size / _ASSUMED_BYTES_PER_SECOND
        patience = min(max((now - self._started) / 10, LEAST_SECONDS), MOST_SECONDS)
        if now - self._saved >= max(patience, _TIMES_THE_COST * cost):
            CHECKPOINT.save(self._folder, {"plan": self._plan, "state": state}, {"arrays": arrays})
            self._saved = time.monotonic()
            self._cost = self._saved - now

    def discard(self) -> None:
        (self._folder / MANIFEST).unlink(missing_ok=True)
        shutil.rmtree(self._folder, ignore_errors=True)


def require_same(earlier: Mapping[str, Any], plan: Mapping[str, Any], what: str) -> None:
    differences = [
        f"{name} was {_shown(earlier.get(name))} and is now {_shown(value)}"
        for name, value in plan.items()
        if earlier.get(name) != value
    ]
    if differences:
        raise IsoglossError(
            f"cannot resume {what}: {'; '.join(differences[:3])}; without --resume it starts again"
        )


def _shown(value: Any) -> str:
    return {None: "not given", "": "not given"}.get(value) or str(value)
