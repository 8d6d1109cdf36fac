"""isogloss check"""

import sys
from typing import Any

import click

import isogloss
from isogloss.checking.settings import CheckSettings
from isogloss.cli.console import progress_display
from isogloss.cli.options import pair_option, settings_options
from isogloss.core.settings import RunSettings
from isogloss.corpus.settings import CorpusSettings
from isogloss.lexicon.settings import GlossaryFileSettings


@click.command()
@click.argument("corpus", metavar="CORPUS...|SOURCE TRANSLATION", nargs=-1, required=True)
@click.option("--langs", metavar="A,B", help="The source's and the translation's, such as zh,en.")
@click.option("--model", metavar="MODEL", help="Add what this model knows of the words.")
@click.option("--glossary", metavar="FILE", help="An .xlsx, .csv, .tsv or .tbx file.")
@click.option("-o", "--output", metavar="FILE", help="Write .xlsx, .csv, .tsv or .jsonl.")
@click.option("--json", "as_json", is_flag=True, help="Give each finding as a line of JSON.")
@click.option("--page", metavar="FILE", help="Write an .html page on which to mend the faults.")
@pair_option
@settings_options(CheckSettings, GlossaryFileSettings, CorpusSettings, RunSettings)
def check(corpus: tuple[str, ...], output: str | None, **options: Any) -> None:
    """Find what a translation left out, made up or changed.

    Give a memory, or two documents or folders. A row has the segment's id or line, its file, the
    problem, the source's words, the expected translation, the words found, both sentences, the
    confidence and the place in a document. The status is 1 if there is any.
    """
    with progress_display() as progress:
        found = isogloss.check(corpus, output=output or sys.stdout, progress=progress, **options)
    if found:
        sys.stdout.flush()
        sys.exit(1)
