"""isogloss pair, mine and clean"""

import sys
from typing import Any

import click

import isogloss
from isogloss.checking.settings import CleanSettings
from isogloss.cli.console import progress_display
from isogloss.cli.options import direction_options, langs_option, settings_options
from isogloss.core.settings import RunSettings
from isogloss.corpus.settings import TableSettings
from isogloss.mining.settings import MineSettings
from isogloss.pairing.settings import PairSettings


@click.command()
@click.argument("first")
@click.argument("second")
@click.option("--langs", required=True, metavar="A,B", help="The two languages, such as en,de.")
@click.option("-o", "--output", metavar="FILE", help="Write .tmx, .xliff, .xlsx, .csv or .tsv.")
@click.option("--model", metavar="MODEL", help="Add what this model knows of the words.")
@click.option("--page", metavar="FILE", help="Write an .html page on which to mend the pairs.")
@click.option("--unpaired", metavar="FILE", help="Write a table of the sentences left out.")
@click.option("--beads", metavar="DIR", help="Write the sentences' numbers to DIR/STEM.beads.")
@settings_options(PairSettings)
def pair(first: str, second: str, output: str | None, **options: Any) -> None:
    """Make a translation memory of two documents or folders.

    A document is text, Markdown, HTML, DOCX, PPTX, ODT, EPUB, PDF, SRT or WebVTT.
    """
    with progress_display() as progress:
        isogloss.pair(first, second, output=output or sys.stdout, progress=progress, **options)


@click.command()
@click.argument("model")
@click.argument("first")
@click.argument("second")
@direction_options
@click.option("-o", "--output", metavar="FILE", help="Write .tmx, .xliff, .xlsx, .csv or .tsv.")
@settings_options(MineSettings, RunSettings)
def mine(model: str, first: str, second: str, output: str | None, **options: Any) -> None:
    """Find the translations in two piles of text.

    A pile is a file with a sentence on each line, a folder of documents, or a .tsv or .jsonl file
    of texts with ids. Each pair is printed with the chance that it is a translation.
    """
    with progress_display() as progress:
        isogloss.mine(
            model, first, second, output=output or sys.stdout, progress=progress, **options
        )


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@langs_option
@click.option("--model", metavar="MODEL", help="Judge by this model, not by the corpus itself.")
@click.option("-o", "--output", metavar="FILE", help="Write the kept units here.")
@click.option("--rejected", metavar="FILE", help="Write the other units here.")
@click.option("--scores", is_flag=True, help="Print each pair's chance of being good, and why.")
@settings_options(CleanSettings, TableSettings, RunSettings)
def clean(corpus: tuple[str, ...], output: str | None, scores: bool, **options: Any) -> None:
    """Separate a corpus's good pairs from its bad ones.

    Both are written in the corpus's own format. For a corpus of two files, FILE is a table, or
    else the beginning of the two names FILE.A and FILE.B.
    """
    kept = output if scores else output or sys.stdout
    with progress_display() as progress:
        isogloss.clean(
            corpus, output=kept, scores=sys.stdout if scores else None, progress=progress, **options
        )
