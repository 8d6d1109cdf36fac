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
from isogloss.pictures.plots.projection import projected
from isogloss.pictures.settings import WordPlotSettings
from isogloss.space.space import Space

MOST_WORDS = 500

_LINES_AVOIDED = 60
_MARKERS = "os^Dv<>"
# Around a point, nearest first, in typographic points.
_LABEL_OFFSETS = [
    (reach * x, reach * y)
    for reach in (4, 12, 22)
    for x, y in ((1, 1), (1, -1), (-1, 1), (-1, -1), (1.4, 0), (-1.4, 0), (0, 1.4), (0, -1.4))
]

Word = tuple[str, str]
"""A language, and a word as it is shown."""


class _Scene:
    def __init__(self, space: Space) -> None:
        self._space = space
        self.vectors: dict[Word, Floats] = {}
        self.arrows: list[tuple[Word, Word]] = []
        self.lines: list[tuple[Word, Word]] = []

    def add(self, text: str, lang: str | None) -> Word:
        label, text = split_label(text.strip())
        side = self._space[label or lang or self._space.language_of(text)]
        vector = side[text] if text in side else side.guess_terms([text])[0]
        if not vector.any():
            raise unknown_word(text, side.lang)
        word = side.lang, side.words[side.index(text)] if text in side else f"{text}*"
        self.vectors[word] = vector
        return word

    def translate(self, word: Word, target: str | None, count: int) -> None:
        for lang in [self._space[target].lang] if target else self._space.languages:
            if lang != word[0]:
                found = self._space.translate(
                    word[1].rstrip("*"), source=word[0], target=lang, k=count
                )
                self.lines += [(word, self.add(own.word, lang)) for own in found]


def draw_words(
    space: Space,
    items: Sequence[str],
    path: StrPath | None,
    settings: WordPlotSettings,
    source: str | None = None,
    target: str | None = None,
) -> Any:
    """An item is a word, or words joined by colons, which get arrows: `Paris:France`."""
    check_picture_path(path)
    if len(items) > MOST_WORDS:
        raise IsoglossError(f"a plot takes up to {MOST_WORDS} words, not {len(items):,}")
    scene, failures = _Scene(space), []
    for item in items:
        try:
            scene.arrows += pairwise([scene.add(text, source) for text in item.split(":")])
        except IsoglossError as error:
            failures.append(error.message)
    for word in list(scene.vectors) if settings.translations or target else ():
        scene.translate(word, target, settings.translations or 1)
    if len(scene.vectors) < 2:
        raise IsoglossError("; ".join([*failures[:3], "a plot needs two words or more"]))
    if failures:
        log.warning("%s", listed(failures))

    vectors = unit_rows(np.array(list(scene.vectors.values())))
    points = dict(
        zip(scene.vectors, projected(vectors, settings.projection, settings.seed), strict=True)
    )
    with canvas(path, (8, 5.5), [settings.title, *(text for _, text in points)]) as figure:
        axes = figure.subplots()
        _draw(axes, points, scene, space.languages)
        axes.set_title(settings.title or "")
        figure.legend(loc="outside lower center", ncols=len(space.languages))
        _label(axes, points, scene.lines + scene.arrows, dict(zip(space.languages, cycle(COLOURS))))
    return figure


def _draw(axes: Any, points: dict[Word, Floats], scene: _Scene, langs: Sequence[str]) -> None:
    for start, end in scene.lines:
        axes.plot(*zip(points[start], points[end], strict=True), ":", color=LINE_COLOUR, zorder=1)
    for start, end in scene.arrows:
        arrow = {"arrowstyle": "-|>", "color": LINE_COLOUR, "shrinkA": 4, "shrinkB": 4}
        axes.annotate("", points[end], points[start], arrowprops=arrow, zorder=1)
    for lang, colour, marker in zip(langs, cycle(COLOURS), cycle(_MARKERS)):
        if own := [point for word, point in points.items() if word[0] == lang]:
            axes.scatter(*np.transpose(own), s=24, color=colour, marker=marker, label=lang)
    axes.margins(0.1)
    axes.set_axis_off()


def _label(
    axes: Any, points: dict[Word, Floats], lines: list[tuple[Word, Word]], colours: dict[str, str]
) -> None:
    """Each label takes the nearest place where it covers the fewest points, lines and labels."""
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

        def overlaps(offset: tuple[float, float], label: Any = label) -> int:
            x, y = np.sign(offset).astype(int)
            label.set(position=offset, ha=("center", "left", "right")[x])
            label.set(va=("center", "bottom", "top")[y])
            return label.get_window_extent().count_overlaps(taken)

        free = next((offset for offset in _LABEL_OFFSETS if not overlaps(offset)), None)
        overlaps(free or min(_LABEL_OFFSETS, key=overlaps))
        taken.append(label.get_window_extent())
