"""isogloss plot words|links"""

from typing import Any

import click

import isogloss
from isogloss.cli.options import direction_options, settings_options
from isogloss.pictures.settings import LinkPlotSettings, WordPlotSettings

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
def words(model: str, items: tuple[str, ...], output: str, **options: Any) -> None:
    """Draw words by PCA or t-SNE.

    Paris:France draws an arrow from one word to the other, and de=Gift names a word's language.
    --to or --translations adds each word's translations. A guessed word is marked with a star.
    """
    isogloss.plot_words(model, items, output=output, **options)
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
    if (load is not None and given is not None) or not (load or given or options["interleave"]):
        raise isogloss.IsoglossError("give either --load or --links")
    if load:
        (pair,) = isogloss.align(
            [(first, second)], load=load, direction=direction, pretokenized=pretokenized
        )
        isogloss.plot_links(pair, output=output, **options)
    else:
        isogloss.plot_links(first, second, given or "", output=output, **options)
    click.echo(f"wrote {output}", err=True)
