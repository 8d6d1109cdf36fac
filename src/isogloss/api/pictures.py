"""Plots, and the page for exploring a model."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from isogloss.aligners.links import Link
from isogloss.api.alignment import AlignedPair
from isogloss.api.options import ExploreOptions, WordPlotOptions
from isogloss.api.public import public
from isogloss.core.progress import Listener
from isogloss.core.settings import OutputPath, StrPath
from isogloss.corpus.record_pairs import strings
from isogloss.formats.links import pharaoh_links
from isogloss.pictures.explore.content import write_explorer
from isogloss.pictures.plots.links import draw_links
from isogloss.pictures.plots.words import draw_words
from isogloss.pictures.settings import ExploreSettings, LinkPlotSettings, WordPlotSettings
from isogloss.run import start_run
from isogloss.space.space import Space, as_space

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@public(WordPlotSettings)
def plot_words(
    model: Space | StrPath,
    words: Iterable[str],
    *,
    source: str | None = None,
    target: str | None = None,
    output: OutputPath | None = None,
    **options: Unpack[WordPlotOptions],
) -> "Figure":
    """Draw words on a plane as a Matplotlib figure, and save it if `output` is a .svg or .png.

    `Paris:France` draws an arrow from one word to the other, and `de=Gift` names a word's
    language. With `target`, each word is joined to its translation.
    """
    items, settings = list(strings(words, "word")), WordPlotSettings.pick(options)
    return draw_words(as_space(model), items, output, settings, source, target)


@public()
def plot_links(
    first: AlignedPair | str | Sequence[str],
    second: str | Sequence[str] = (),
    links: str | Iterable[Link] = (),
    *,
    output: OutputPath | None = None,
    title: str | None = None,
    interleave: bool | None = None,
) -> "Figure":
    """Draw a sentence above its translation, with their links, as a Matplotlib figure.

    It takes an AlignedPair, or two sentences (cut at spaces) or token lists and their links. With
    `interleave`, each unlinked word is joined to its proportional place, as in bicin.
    """
    if isinstance(first, AlignedPair):
        second, links, first = first.second, first.links, first.first
    above, below = (
        text.split() if isinstance(text, str) else list(text) for text in (first, second)
    )
    pairs = pharaoh_links(links) if isinstance(links, str) else list(links)
    settings = LinkPlotSettings.pick({"title": title, "interleave": interleave})
    return draw_links(above, below, pairs, output, settings)


@public(ExploreSettings)
def explore(
    model: Space | StrPath,
    *,
    output: OutputPath,
    progress: Listener | None = None,
    **options: Unpack[ExploreOptions],
) -> Path:
    """Write an offline page for looking up words and seeing them on a map, and give its path."""
    space, settings = as_space(model), ExploreSettings.pick(options)
    title = "–".join(space) if isinstance(model, Space) else Path(model).resolve().name
    with start_run(settings, progress) as run:
        write_explorer(space, output, title, settings, run)
    return Path(output)
