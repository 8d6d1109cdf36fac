"""Refuses a training run that cannot fit in memory or on disk, before the long work."""

from pathlib import Path

import numpy as np

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.core.resources import machine_memory, require_disk
from isogloss.core.sizes import shown_size
from isogloss.methods.settings import MethodSettings
from isogloss.run import Run
from isogloss.training.inputs import Prepared

_ADVICE = f"raise {option('min_count')} or lower {option('dim')}"
# Two checkpoints of two tables each, for the moment when one replaces the other.
_TABLES_ON_DISK = 4


def require_room(prepared: Prepared, output: Path | None, run: Run) -> None:
    settings = prepared.settings
    assert isinstance(settings, MethodSettings)
    words = sum(
        int(np.count_nonzero(own.counts >= settings.min_count))
        for own in prepared.vocabularies.values()
    )
    table, what = 4 * words * settings.dim, f"{words:,} words of {settings.dim} dimensions"
    needed = settings.tables_held * table + settings.bytes_per_token * prepared.facts.get(
        "tokens", 0
    )
    for limit, owner in (
        (run.memory, f"{option('memory')} is"),
        (machine_memory(), "this machine gives"),
    ):
        if limit and needed > limit:
            raise IsoglossError(
                f"training {what} needs about {shown_size(needed)} of memory, "
                f"but {owner} {shown_size(limit)}; {_ADVICE}"
            )
    if output is not None:
        require_disk(
            output, _TABLES_ON_DISK * table, f"saving {what}", f"free some space, {_ADVICE}"
        )
