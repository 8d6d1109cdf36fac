"""isogloss convert"""

from typing import Any

import click

import isogloss


@click.command()
@click.argument("file")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="FILE",
    help="Write .tmx, .xliff, .po, .tbx, .xlsx, .csv or .tsv.",
)
@click.option("--langs", metavar="A,B", help="The source and the target, if FILE does not say.")
@click.option("--approved", is_flag=True, help="Leave out drafts and what is not translated.")
@click.option("--format", metavar="NAME", help="For a glossary: tbx-basic is the TBX of 2019.")
@click.option("--columns", metavar="A,B", help="A table's two columns of text, by number or name.")
@click.option("--encoding", metavar="NAME", help="The encoding of FILE, if it is not UTF-8.")
def convert(file: str, output: str, **options: Any) -> None:
    """Write a memory or a glossary in another format.

    Nothing is learnt or added. It says what the new format cannot hold.
    """
    isogloss.convert(file, output, **options)
