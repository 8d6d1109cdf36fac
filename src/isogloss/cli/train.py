"""isogloss train"""

import time
from typing import Any

import click

import isogloss
from isogloss.cli.completion import Suggested
from isogloss.cli.console import progress_display
from isogloss.cli.options import (
    langs_option,
    listing,
    model_output_option,
    pair_option,
    settings_options,
)
from isogloss.core.settings import TrainingRunSettings
from isogloss.corpus.settings import CorpusSettings
from isogloss.methods.catalogue import DEFAULT_FOR_DOCUMENTS, DEFAULT_METHOD, METHODS


@click.command(epilog=listing("Methods", METHODS))
@click.argument("corpus", nargs=-1)
@model_output_option
@langs_option
@click.option(
    "--method",
    type=Suggested(METHODS),
    metavar="NAME",
    help=f"Listed below.  [default: {DEFAULT_METHOD}; for documents, {DEFAULT_FOR_DOCUMENTS}]",
)
@click.option(
    "--mono", metavar="LANG=FILE", multiple=True, help="Monolingual text to learn from as well."
)
@pair_option
@click.option(
    "--update", metavar="MODEL", help="Add the corpus to this model; its old files are not needed."
)
@settings_options(CorpusSettings, *METHODS.settings(), TrainingRunSettings)
def train(corpus: tuple[str, ...], output: str, **options: Any) -> None:
    """Learn vectors from translated sentences, linked documents or a dictionary.

    \b
    CORPUS is plain or compressed text:
      pairs.tsv --langs en,zh       columns separated by tabs or |||
      memory.tmx --langs en,zh      or .csv, .xlsx, .jsonl, .po, .xlf, or OPUS's .zip
      corpus.en corpus.zh           two files that match line by line, or by id
      a.pdf b.pdf --langs en,de     two documents, or two folders with --pair
      en,de=a.tsv en,fr=b.tsv       several language pairs
      concepts.jsonl                linked documents: concept, lang and text
      en=DIR de=DIR                 linked documents with matching file names
      en=a.vec de=b.vec, or MODEL   finished vectors, for --method mapping
    """
    started_at = time.monotonic()
    with progress_display() as progress:
        isogloss.train(corpus or None, output=output, progress=progress, **options)
    click.echo(f"saved {output} after {time.monotonic() - started_at:.0f} s", err=True)
