"""What the review page shows: every segment, with the doubts about it."""

from collections.abc import Sequence
from typing import NamedTuple

from isogloss.formats.units import Unit

DOUBTFUL_PAIR = "doubtful"
"""The problem that the page takes as settled once a row is paired anew."""

Spans = Sequence[tuple[int, int]]


class Doubt(NamedTuple):
    """A reason to look at a row."""

    problem: str
    confidence: float | None = None
    message: str = ""
    spans: tuple[Spans, Spans] = (), ()
    """The words at fault on each side, as offsets in `texts`."""
    texts: tuple[str, str] = "", ""
    """The two sides as they were checked, with or without their tags."""


class ReviewRow(NamedTuple):
    unit: Unit
    document: str
    """The heading that it stands under. Rows of different documents cannot be merged."""
    doubts: Sequence[Doubt] = ()
