"""Scores as bars: a panel for each column, and a bar for each method."""

from collections.abc import Mapping, Sequence
from itertools import cycle

from isogloss.core.errors import IsoglossError
from isogloss.core.settings import StrPath
from isogloss.pictures.plots.canvas import COLOURS, canvas


def plot_bars(
    rows: Sequence[str], columns: Mapping[str, Sequence[float | None]], path: StrPath
) -> None:
    """Draw each column's scores, which has one or None for each of the `rows`."""
    shown = [
        row
        for row in range(len(rows))
        if any(scores[row] is not None for scores in columns.values())
    ]
    if not shown:
        raise IsoglossError("there is no score to show")
    size = 2.8 + 1.5 * len(columns), 0.6 + 0.24 * len(shown)
    with canvas(path, size, [*rows, *columns]) as figure:
        (panels,) = figure.subplots(1, len(columns), sharex=True, sharey=True, squeeze=False)
        for axes, (heading, values), colour in zip(panels, columns.items(), cycle(COLOURS)):
            scores = [values[row] for row in shown]
            bars = axes.barh(range(len(shown)), [score or 0 for score in scores], 0.7, color=colour)
            labels = ["" if score is None else f"{score:.3f}" for score in scores]
            axes.bar_label(bars, labels, padding=2, fontsize=8)
            axes.set_title(heading, fontsize=10, loc="left")
            axes.margins(x=0.4, y=0.01)
            axes.spines["bottom"].set_visible(False)
            axes.tick_params(left=False, bottom=False, labelbottom=False)
        panels[0].set_yticks(range(len(shown)), [rows[row] for row in shown], fontsize=9)
        panels[0].invert_yaxis()
