"""isogloss dictionary"""

import sys
from typing import Any

import click

from isogloss.cli.options import direction_options, settings_options
from isogloss.terms.settings import DictionarySettings, TableSettings
from isogloss.text.settings import FileSettings


@click.command()
@click.argument("model")
@direction_options
@click.option("--terms", metavar="FILE", help="Translate only these terms, one on each line.")
@click.option("-o", "--output", metavar="FILE", help="Write a .tsv, .csv or .tbx file.")
@settings_options(DictionarySettings, TableSettings, FileSettings)
def dictionary(
    model: str,
    source: str | None,
    target: str | None,
    terms: str | None,
    output: str | None,
    **options: Any,
) -> None:
    """Print term, translation and confidence, best first for each term."""
    from isogloss.api.dictionary import listing, write_listing

    entries, layout = listing(model, source, target, terms, options)
    write_listing(entries, layout, output or sys.stdout, options["format"])
