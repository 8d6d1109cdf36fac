"""isogloss concepts and fold-in"""

import dataclasses
from typing import Any

import click

import isogloss
from isogloss.cli.console import echo_json, progress_display
from isogloss.cli.options import json_option, model_output_option, settings_options
from isogloss.methods.inverted.settings import ConceptSettings, FoldSettings


@click.command()
@click.argument("model")
@click.argument("word")
@click.option("--from", "lang", metavar="LANG", help="The word's language.")
@settings_options(ConceptSettings)
@json_option
def concepts(model: str, word: str, as_json: bool, **options: Any) -> None:
    """Print the concepts behind a word, strongest first.

    MODEL must come from linked documents, by --method inverted-weighted or inverted.
    """
    found = isogloss.concepts(model, word.strip(), **options)
    if as_json:
        echo_json(list(map(dataclasses.asdict, found)))
        return
    for concept in found:
        click.echo(f"{concept.name}\t{concept.score:.4f}")


@click.command("fold-in")
@click.argument("model")
@click.argument("corpus", nargs=-1, required=True)
@model_output_option
@click.option("--langs", metavar="A,...", help="Languages to add; all new ones by default.")
@settings_options(FoldSettings)
def fold_in(model: str, corpus: tuple[str, ...], output: str, **options: Any) -> None:
    """Add languages to a model of linked documents.

    CORPUS holds their documents on the model's concepts. The model's own vectors stay as they are.
    """
    with progress_display() as progress:
        isogloss.fold_in(model, corpus, output=output, progress=progress, **options)
    click.echo(f"saved {output}", err=True)
