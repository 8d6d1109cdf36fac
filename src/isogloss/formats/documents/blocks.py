"""What the reader of every format gives."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

HEADING, PARAGRAPH, ITEM, CELL = "heading", "paragraph", "item", "cell"
LINE = "line"
"""A line or subtitle, whose end need not be that of a sentence."""

_SPACES = re.compile("[\x00-\x20\x7f\x85\u2028\u2029]+")
_UNSEEN = re.compile("[\xad\ufeff\ufffe\uffff]")


class Block(NamedTuple):
    text: str
    kind: str = PARAGRAPH
    place: str = ""
    """Such as `page 3`. Without one, a block is known by its number."""
    times: tuple[float, float] = (math.nan, math.nan)
    """In seconds."""


def single_spaced(text: str) -> str:
    """No-break spaces are a part of the wording, and stay."""
    return _SPACES.sub(" ", _UNSEEN.sub("", text)).strip()


def shared_time(times: tuple[float, float], parts: Sequence[str]) -> list[tuple[float, float]]:
    """When each part of a text is spoken, by its length."""
    ends = list(accumulate(map(len, parts), initial=0))
    return list(pairwise(times[0] + (times[1] - times[0]) * own / (ends[-1] or 1) for own in ends))
