"""isogloss glossary and concordance"""

import sys
from typing import Any

import click

import isogloss
from isogloss.cli.console import progress_display
from isogloss.cli.options import direction_options, langs_option, pair_option, settings_options
from isogloss.core.settings import RunSettings
from isogloss.corpus.settings import CorpusSettings
from isogloss.lexicon.settings import ConcordanceSettings, GlossarySettings

_table_option = click.option("-o", "--output", metavar="FILE", help="Write .xlsx, .csv or .tsv.")


@click.command()
@click.argument("model", metavar="MODEL|CORPUS...", nargs=-1, required=True)
@direction_options
@langs_option
@click.option("-o", "--output", metavar="FILE", help="Write .xlsx, .csv, .tsv or .tbx.")
@click.option("--names", metavar="FILE", help="Write the names that are left untranslated.")
@click.option(
    "--reviewed", metavar="FILE", help="Keep the edits in this glossary.  [default: the output]"
)
@pair_option
@settings_options(GlossarySettings, CorpusSettings, RunSettings)
def glossary(model: tuple[str, ...], output: str | None, **options: Any) -> None:
    """Extract terms and their translations, the best first.

    Give a model, a corpus, or two documents or folders.
    """
    with progress_display() as progress:
        isogloss.glossary(model, output=output or sys.stdout, progress=progress, **options)


@click.command()
@click.argument("corpus", metavar="CORPUS...|MODEL", nargs=-1, required=True)
@click.argument("term")
@langs_option
@direction_options
@_table_option
@pair_option
@settings_options(ConcordanceSettings, CorpusSettings, RunSettings)
def concordance(corpus: tuple[str, ...], term: str, output: str | None, **options: Any) -> None:
    """Show a term's segments, grouped by its translation."""
    with progress_display() as progress:
        isogloss.concordance(
            corpus, term, output=output or sys.stdout, progress=progress, **options
        )
