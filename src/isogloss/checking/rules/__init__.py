"""Checks that need only the pair itself. Each module has `find(pair) -> Fault | None`."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from isogloss.checking.catalogue import CHECKS
from isogloss.core.catalogue import imported
from isogloss.corpus.pairs import Origin
from isogloss.text.offsets import Span


class TextPair(NamedTuple):
    """Two sides as they were written, with their placeholders."""

    first: str
    second: str
    langs: tuple[str, str]
    origin: Origin | None = None


class Fault(NamedTuple):
    chance: float
    """That the pair is bad for this reason. It is set by judgement, not fitted."""
    first: Sequence[Span] = ()
    """Where it is in the first side."""
    second: Sequence[Span] = ()
    wordings: tuple[str, str, str] | None = None
    """The term, the expected translation and the one found, if the spans do not give them."""


@functools.cache
def load_rules() -> dict[str, Callable[[TextPair], Fault | None]]:
    names = (name for name, check in CHECKS.items() if check.has_rule)
    return {name: imported(f"{__name__}.{name}:find") for name in names}
