"""Checks that need only the pair itself. Each module has `find(pair) -> Fault | None`."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from isogloss.checking.catalogue import CHECKS
from isogloss.core.catalogue import imported
from isogloss.corpus.pairs import Origin
from isogloss.formats.units import TaggedText
from isogloss.text.offsets import Span


class TextPair(NamedTuple):
    """Two sides as they were written, with their placeholders."""

    first: str
    second: str
    langs: tuple[str, str]
    origin: Origin | None = None
    tagged: tuple[TaggedText, TaggedText] | None = None
    """The sides of a pair from two documents, with their formatting."""
    around: Sequence[tuple[str, str]] = ()
    """The pairs near it in a delivery."""


class Fault(NamedTuple):
    chance: float
    """That the pair is bad for this reason. It is set by judgement, not fitted."""
    first: Sequence[Span] = ()
    """Where it is in the first side."""
    second: Sequence[Span] = ()
    term: str | None = None
    """The source's words, if the spans do not give them."""
    expected: str = ""
    found: str | None = None
    """The translation's words, if the spans do not give them."""
    remark: str = ""

    def in_order(self, order: int) -> "Fault":
        """Exchange the two sides if `order` is -1."""
        return self if order > 0 else self._replace(first=self.second, second=self.first)


@functools.cache
def load_rules() -> dict[str, Callable[[TextPair], Fault | None]]:
    names = (name for name, check in CHECKS.items() if check.has_rule)
    return {name: imported(f"{__name__}.{name}:find") for name in names}
