"""isogloss serve"""

from typing import Any

import click

import isogloss
from isogloss.cli.options import settings_options
from isogloss.lexicon.settings import GlossaryFileSettings
from isogloss.server.settings import ServeSettings


@click.command()
@click.argument("model")
@click.option("--glossary", metavar="FILE", help="An .xlsx, .csv, .tsv or .tbx file.")
@click.option(
    "--mcp", is_flag=True, help="Speak the Model Context Protocol on standard input and output."
)
@settings_options(ServeSettings, GlossaryFileSettings)
def serve(model: str, **options: Any) -> None:
    """Offer a model to colleagues, translation tools and assistants.

    There is a page at /, JSON under /api with /openapi.json, and the tmserver protocol of Weblate
    and Virtaal under /tmserver. Ctrl+C stops the server.
    """
    isogloss.serve(model, **options)
