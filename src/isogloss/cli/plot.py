"""isogloss plot words|links"""

import re
from typing import Any

import click

import isogloss
from isogloss.cli.options import direction_options, settings_options
from isogloss.study.settings import LinkPlotSettings, WordPlotSettings

_output_option = click.option(
    "-o", "--output", required=True, metavar="FILE", help="A .svg or .png file to write."
)

plot = click.Group("plot", help="Draw words on a plane, or the links of a sentence pair.")


@plot.command()
@click.argument("model")
@click.argument("items", metavar="WORD...", nargs=-1, required=True)
@_output_option
@direction_options
@settings_options(WordPlotSettings)
def words(
    model: str,
    items: tuple[str, ...],
    output: str,
    source: str | None,
    target: str | None,
    **options: Any,
) -> None:
    """Draw words by PCA or t-SNE.

    Paris:France draws an arrow from one word to the other, and de=Gift names a word's language.
    --to or --translations adds each word's translations. A guessed word is marked with a star.
    """
    from isogloss.pictures.plots.words import plot_words

    plot_words(isogloss.load(model), items, output, WordPlotSettings.pick(options), source, target)
    click.echo(f"wrote {output}", err=True)


@plot.command()
@click.argument("first")
@click.argument("second")
@_output_option
@click.option("--load", metavar="DIR", help="Link the words with this saved aligner.")
@click.option("--direction", metavar="NAME", help="As for `isogloss align`.")
@click.option("--pretokenized", is_flag=True, help="For --load: cut the text at spaces only.")
@click.option("--links", "given", metavar="'0-0 1-2'", help="Draw these links instead.")
@settings_options(LinkPlotSettings)
def links(
    first: str,
    second: str,
    output: str,
    load: str | None,
    direction: str | None,
    pretokenized: bool,
    given: str | None,
    **options: Any,
) -> None:
    """Draw a sentence above its translation, with their links.

    Without --load, the sentences are cut at spaces.
    """
    from isogloss.pictures.plots.links import plot_links

    settings = LinkPlotSettings.pick(options)
    if (load is not None and given is not None) or not (load or given or settings.interleave):
        raise isogloss.IsoglossError("give either --load or --links")
    if load:
        (pair,) = isogloss.align(
            [(first, second)], load=load, direction=direction, pretokenized=pretokenized
        )
        plot_links(pair.first, pair.second, pair.links, output, settings)
    else:
        plot_links(first.split(), second.split(), _pharaoh(given or ""), output, settings)
    click.echo(f"wrote {output}", err=True)


def _pharaoh(text: str) -> list[tuple[int, int]]:
    found = []
    for link in text.split():
        if not (match := re.fullmatch(r"(\d{1,9})[-p?](\d{1,9})(:[\d.]+)?", link)):
            raise isogloss.IsoglossError(f"--links takes pairs such as 0-1, not {link!r}")
        found.append((int(match[1]), int(match[2])))
    return found
