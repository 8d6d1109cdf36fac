"""What the reader of every format gives."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

HEADING = "heading"
PARAGRAPH = "paragraph"
ITEM = "item"
CELL = "cell"
LINE = "line"
"""A line or subtitle, whose end need not be that of a sentence."""

_SPACES = re.compile("[\x00-\x20\x7f\x85\u2028\u2029]+")
_INVISIBLE = re.compile("[\xad\ufeff\ufffe\uffff]")


class Block(NamedTuple):
    text: str
    kind: str = PARAGRAPH
    place: str = ""
    """Such as `page 3`. Without one, a block is known by its number."""
    times: tuple[float, float] = (math.nan, math.nan)
    """In seconds."""


def single_spaced(text: str) -> str:
    """Collapse white space and drop invisible marks. No-break spaces are wording, and stay."""
    return _SPACES.sub(" ", _INVISIBLE.sub("", text)).strip()


def shared_time(times: tuple[float, float], parts: Sequence[str]) -> list[tuple[float, float]]:
    """Share a span of time among the parts of a text, by their lengths."""
    ends = list(accumulate(map(len, parts), initial=0))
    return list(pairwise(times[0] + (times[1] - times[0]) * end / (ends[-1] or 1) for end in ends))
