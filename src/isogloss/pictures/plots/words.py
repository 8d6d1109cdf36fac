"""Chosen words on a plane, with lines to their translations and arrows for analogies."""

from collections.abc import Sequence
from itertools import cycle, pairwise
from typing import Any

import numpy as np

from isogloss.core.arrays import Floats, unit_rows
from isogloss.core.errors import IsoglossError, unknown_word
from isogloss.core.messages import listed, log
from isogloss.core.settings import StrPath
from isogloss.formats.paths import split_label
from isogloss.pictures.plots.canvas import COLOURS, LINE_COLOUR, canvas, check_picture_path
from isogloss.pictures.plots.plane import to_plane
from isogloss.pictures.settings import WordPlotSettings
from isogloss.space.space import Space

MAX_WORDS = 500

_LINES_AVOIDED = 60
"""Labels keep clear of only so many lines, since each takes time."""
_MARKERS = "os^Dv<>"
# Around a point, nearest first, in typographic points.
_LABEL_OFFSETS = [
    (reach * x, reach * y)
    for reach in (4, 12, 22)
    for x, y in ((1, 1), (1, -1), (-1, 1), (-1, -1), (1.4, 0), (-1.4, 0), (0, 1.4), (0, -1.4))
]

Word = tuple[str, str]
"""A language, and a word as it is shown."""


class _Graph:
    """The words to draw, and the lines and arrows between them."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self.vectors: dict[Word, Floats] = {}
        self.arrows: list[tuple[Word, Word]] = []
        self.lines: list[tuple[Word, Word]] = []

    def add(self, text: str, lang: str | None) -> Word:
        """Add a word as the model writes it. One that it has to guess gets a star."""
        label, text = split_label(text.strip())
        side = self._space[label or lang or self._space.language_of(text)]
        vector = side[text] if text in side else side.guess_terms([text])[0]
        if not vector.any():
            raise unknown_word(text, side.lang)
        word = side.lang, side.words[side.index(text)] if text in side else f"{text}*"
        self.vectors[word] = vector
        return word

    def add_translations(self, word: Word, target: str | None, count: int) -> None:
        source, text = word[0], word[1].rstrip("*")
        for lang in [self._space[target].lang] if target else self._space.languages:
            if lang != source:
                found = self._space.translate(text, source=source, target=lang, k=count)
                self.lines += [(word, self.add(answer.word, lang)) for answer in found]


def draw_words(
    space: Space,
    items: Sequence[str],
    path: StrPath | None,
    settings: WordPlotSettings,
    source: str | None = None,
    target: str | None = None,
) -> Any:
    """Draw the items: words, or words joined by colons, which get arrows (`Paris:France`)."""
    check_picture_path(path)
    if len(items) > MAX_WORDS:
        raise IsoglossError(f"a plot takes up to {MAX_WORDS} words, not {len(items):,}")
    graph, failures = _Graph(space), []
    for item in items:
        try:
            graph.arrows += pairwise([graph.add(text, source) for text in item.split(":")])
        except IsoglossError as error:
            failures.append(error.message)
    for word in list(graph.vectors) if settings.translations or target else ():
        graph.add_translations(word, target, settings.translations or 1)
    if len(graph.vectors) < 2:
        raise IsoglossError("; ".join([*failures[:3], "a plot needs two words or more"]))
    if failures:
        log.warning("%s", listed(failures))

    vectors = unit_rows(np.array(list(graph.vectors.values())))
    plane = to_plane(vectors, settings.projection, settings.seed)
    points = dict(zip(graph.vectors, plane, strict=True))
    with canvas(path, (8, 5.5), [settings.title, *(text for _, text in points)]) as figure:
        axes = figure.subplots()
        _draw_graph(axes, points, graph, space.languages)
        axes.set_title(settings.title or "")
        figure.legend(loc="outside lower center", ncols=len(space.languages))
        _draw_labels(
            axes, points, graph.lines + graph.arrows, dict(zip(space.languages, cycle(COLOURS)))
        )
    return figure


def _draw_graph(axes: Any, points: dict[Word, Floats], graph: _Graph, langs: Sequence[str]) -> None:
    for start, end in graph.lines:
        axes.plot(*zip(points[start], points[end], strict=True), ":", color=LINE_COLOUR, zorder=1)
    for start, end in graph.arrows:
        arrow = {"arrowstyle": "-|>", "color": LINE_COLOUR, "shrinkA": 4, "shrinkB": 4}
        axes.annotate("", points[end], points[start], arrowprops=arrow, zorder=1)
    for lang, colour, marker in zip(langs, cycle(COLOURS), cycle(_MARKERS)):
        if members := [point for word, point in points.items() if word[0] == lang]:
            axes.scatter(*np.transpose(members), s=24, color=colour, marker=marker, label=lang)
    axes.margins(0.1)
    axes.set_axis_off()


def _draw_labels(
    axes: Any, points: dict[Word, Floats], lines: list[tuple[Word, Word]], colours: dict[str, str]
) -> None:
    """Put each label in the nearest place where it covers the fewest points, lines and labels."""
    from matplotlib.transforms import Bbox

    axes.figure.draw_without_rendering()
    axes.figure.set_layout_engine("none")
    pixels = dict(zip(points, axes.transData.transform(list(points.values())), strict=True))
    taken = [Bbox([centre - 4, centre + 4]) for centre in pixels.values()]
    for start, end in lines[:_LINES_AVOIDED]:
        steps = int(np.linalg.norm(pixels[end] - pixels[start]) / 12) + 2
        taken += [
            Bbox([dot - 1, dot + 1]) for dot in np.linspace(pixels[start], pixels[end], steps)
        ]
    for (lang, text), point in points.items():
        label = axes.annotate(text, point, (0, 0), textcoords="offset points", color=colours[lang])
        overlaps = {}
        for offset in _LABEL_OFFSETS:
            overlaps[offset] = _move_label(label, offset).count_overlaps(taken)
            if not overlaps[offset]:
                break
        taken.append(_move_label(label, min(overlaps, key=overlaps.__getitem__)))


def _move_label(label: Any, offset: tuple[float, float]) -> Any:
    """Move a label to this offset from its point, facing away from it, and return its box."""
    x, y = np.sign(offset).astype(int)
    label.set(position=offset, ha=("center", "left", "right")[x], va=("center", "bottom", "top")[y])
    return label.get_window_extent()
