"""isogloss dictionary"""

import sys
from typing import Any

import click

import isogloss
from isogloss.cli.options import direction_options, settings_options
from isogloss.lexicon.settings import DictionarySettings


@click.command()
@click.argument("model")
@direction_options
@click.option("--terms", metavar="FILE", help="Translate only these terms, one on each line.")
@click.option("-o", "--output", metavar="FILE", help="Write .xlsx, .csv, .tsv or .tbx.")
@settings_options(DictionarySettings)
def dictionary(model: str, output: str | None, **options: Any) -> None:
    """Print term, translation and confidence, best first for each term."""
    isogloss.dictionary(model, output=output or sys.stdout, **options)
