"""isogloss suggest"""

import sys
from typing import Any

import click

import isogloss
from isogloss.cli.console import progress_display
from isogloss.cli.options import direction_options, json_option, settings_options
from isogloss.lexicon.settings import GlossaryFileSettings
from isogloss.terminology.suggesting.settings import MatchSettings
from isogloss.text.settings import FileSettings


@click.command()
@click.argument("model")
@click.argument("files", metavar="SOURCE...", nargs=-1, required=True)
@direction_options
@click.option("--glossary", metavar="FILE", help="Reviewed terms, which overrule the model.")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Write the terms (.xlsx, .csv, .tsv), the matches (.xlf, .po), .jsonl or a prompt (.txt).",
)
@json_option
@settings_options(MatchSettings, GlossaryFileSettings, FileSettings)
def suggest(
    model: str, files: tuple[str, ...], output: str | None, as_json: bool, **options: Any
) -> None:
    """Give a new source's terms and nearest past sentences.

    SOURCE is a document, a folder, a memory with empty targets, or - for standard input. By default
    a compact block is printed, to put into a prompt.
    """
    destination = output or (None if as_json else sys.stdout)
    with progress_display() as progress:
        found = isogloss.suggest(model, files, output=destination, progress=progress, **options)
    for suggestion in found if as_json else ():
        click.echo(suggestion.as_json())
