"""isogloss pair"""

import sys
from typing import Any

import click

import isogloss
from isogloss.bitext.settings import PairSettings
from isogloss.cli.console import progress_display
from isogloss.cli.options import settings_options


@click.command()
@click.argument("first")
@click.argument("second")
@click.option("--langs", required=True, metavar="A,B", help="The two languages, such as en,de.")
@click.option("-o", "--output", metavar="FILE", help="Write .tmx, .xliff, .xlsx, .csv or .tsv.")
@click.option("--model", metavar="MODEL", help="Add what this model knows of the words.")
@click.option("--page", metavar="FILE", help="Write an .html page that shows both sides.")
@click.option("--unpaired", metavar="FILE", help="Write a table of the sentences left out.")
@click.option("--beads", metavar="DIR", help="Write the sentences' numbers to DIR/STEM.beads.")
@settings_options(PairSettings)
def pair(first: str, second: str, output: str | None, **options: Any) -> None:
    """Make a translation memory of two documents or folders.

    A document is text, Markdown, HTML, DOCX, ODT, EPUB, PDF, SRT or WebVTT.
    """
    with progress_display() as progress:
        isogloss.pair(first, second, output=output or sys.stdout, progress=progress, **options)
