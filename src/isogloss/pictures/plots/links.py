"""A sentence pair, one above the other, with its links."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from isogloss.aligners.links import Link
from isogloss.core.arrays import Floats
from isogloss.core.errors import IsoglossError
from isogloss.core.settings import StrPath
from isogloss.pictures.plots.canvas import COLOURS, canvas
from isogloss.pictures.settings import LinkPlotSettings

MOST_TOKENS = 100

_INCHES_PER_LETTER, _GAP_IN_LETTERS = 0.1, 1.6


def _widths(tokens: Sequence[str]) -> Floats:
    """In letters, of which a Chinese character takes two."""
    wide = (sum(1 + (unicodedata.east_asian_width(own) in "WF") for own in t) for t in tokens)
    return np.minimum(np.fromiter(wide, float), 40) + _GAP_IN_LETTERS


def draw_links(
    first: Sequence[str],
    second: Sequence[str],
    links: Sequence[Link],
    path: StrPath | None,
    settings: LinkPlotSettings,
) -> Any:
    if not 0 < min(len(first), len(second)) <= max(len(first), len(second)) <= MOST_TOKENS:
        raise IsoglossError(f"a link diagram takes two sentences of 1 to {MOST_TOKENS} words")
    for i, j in links:
        if not (0 <= i < len(first) and 0 <= j < len(second)):
            sizes = f"{len(first)} and {len(second)} words, counted from 0"
            raise IsoglossError(f"the link {i}-{j} is outside the sentences, which have {sizes}")
    widths = [_widths(first), _widths(second)]
    places = [(np.cumsum(own) - own / 2) / own.sum() for own in widths]
    inches = max(_INCHES_PER_LETTER * max(own.sum() for own in widths), 3)
    size = inches, 2.2 if settings.title else 1.9
    with canvas(path, size, [settings.title, *first, *second]) as figure:
        axes = figure.subplots()
        axes.set(xlim=(0, 1), ylim=(-0.3, 1.3), title=settings.title or "")
        axes.set_axis_off()
        for i, j in links:
            axes.plot([places[0][i], places[1][j]], [1, 0], "-o", color="#444444", lw=1, ms=2.5)
        for side, tokens in enumerate((first, second)):
            linked, other, height = {link[side] for link in links}, places[1 - side], 1 - side
            style = {"ha": "center", "va": "center", "fontsize": 11, "color": COLOURS[side]}
            for at, (token, place) in enumerate(zip(tokens, places[side], strict=True)):
                axes.text(place, 1.3 * height - 0.15, token[:40], **style)
                if settings.interleave and at not in linked:
                    facing = np.interp(
                        (at + 1) * len(other) / len(tokens) - 1, range(len(other)), other
                    )
                    axes.plot([place, facing], [height, side], "--", color=COLOURS[side], lw=0.8)
    return figure
