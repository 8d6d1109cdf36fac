"""A sentence pair, one above the other, with its links."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from isogloss.aligners.links import Link
from isogloss.core.errors import IsoglossError
from isogloss.core.settings import StrPath
from isogloss.pictures.plots.canvas import COLOURS, canvas
from isogloss.pictures.settings import LinkPlotSettings

MAX_TOKENS = 100

_MAX_LETTERS = 40
"""A longer token is cut."""
_INCHES_PER_LETTER = 0.1
_GAP_IN_LETTERS = 1.6


def _width(token: str) -> float:
    """Measure a token and its gap in letters, of which a Chinese character takes two."""
    letters = sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in token)
    return min(letters, _MAX_LETTERS) + _GAP_IN_LETTERS


def draw_links(
    first: Sequence[str],
    second: Sequence[str],
    links: Sequence[Link],
    path: StrPath | None,
    settings: LinkPlotSettings,
) -> Any:
    if not 0 < min(len(first), len(second)) <= max(len(first), len(second)) <= MAX_TOKENS:
        raise IsoglossError(f"a link diagram takes two sentences of 1 to {MAX_TOKENS} words")
    for i, j in links:
        if not (0 <= i < len(first) and 0 <= j < len(second)):
            sizes = f"{len(first)} and {len(second)} words, counted from 0"
            raise IsoglossError(f"the link {i}-{j} is outside the sentences, which have {sizes}")
    widths = [np.array(list(map(_width, tokens))) for tokens in (first, second)]
    centres = [(np.cumsum(side) - side / 2) / side.sum() for side in widths]
    inches = max(_INCHES_PER_LETTER * max(map(sum, widths)), 3)
    size = inches, 2.2 if settings.title else 1.9
    with canvas(path, size, [settings.title, *first, *second]) as figure:
        axes = figure.subplots()
        axes.set(xlim=(0, 1), ylim=(-0.3, 1.3), title=settings.title or "")
        axes.set_axis_off()
        for i, j in links:
            axes.plot([centres[0][i], centres[1][j]], [1, 0], "-o", color="#444444", lw=1, ms=2.5)
        for side, tokens in enumerate((first, second)):
            linked, others, y = {link[side] for link in links}, centres[1 - side], 1 - side
            style = {"ha": "center", "va": "center", "fontsize": 11, "color": COLOURS[side]}
            for place, (token, x) in enumerate(zip(tokens, centres[side], strict=True)):
                axes.text(x, 1.3 * y - 0.15, token[:_MAX_LETTERS], **style)
                if settings.interleave and place not in linked:
                    proportional = (place + 1) * len(others) / len(tokens) - 1
                    other_x = np.interp(proportional, range(len(others)), others)
                    axes.plot([x, other_x], [y, 1 - y], "--", color=COLOURS[side], lw=0.8)
    return figure
