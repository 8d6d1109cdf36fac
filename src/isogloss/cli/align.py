"""isogloss align"""

import sys
from typing import Any

import click

import isogloss
from isogloss.aligners.catalogue import ALIGNERS, DEFAULT_ALIGNER
from isogloss.aligners.settings import DEFAULT_DIRECTION, DIRECTIONS
from isogloss.cli.completion import Suggested
from isogloss.cli.console import progress_display
from isogloss.cli.options import langs_option, listing, settings_options
from isogloss.core.settings import TrainingRunSettings
from isogloss.corpus.settings import CorpusSettings


@click.command(epilog=listing("Aligners", ALIGNERS))
@click.argument("corpus", nargs=-1, required=True)
@langs_option
@click.option(
    "--aligner",
    type=Suggested(ALIGNERS),
    metavar="NAME",
    help=f"Listed below.  [default: {DEFAULT_ALIGNER}]",
)
@click.option(
    "--direction",
    type=Suggested(DIRECTIONS),
    metavar="NAME",
    help=f"One of {', '.join(DIRECTIONS)}.  [default: {DEFAULT_DIRECTION}]",
)
@click.option("--save", metavar="DIR", help="Keep the trained aligner in this folder.")
@click.option("--load", metavar="DIR", help="Use a saved aligner, and train nothing.")
@click.option(
    "--tokens", is_flag=True, help="Print both sides' tokens before the links, with tabs."
)
@click.option("--probabilities", is_flag=True, help="Print each link as i-j:probability.")
@click.option(
    "--table",
    metavar="FILE",
    help="Write the translation table: first, second, p(second|first), p(first|second).",
)
@settings_options(CorpusSettings, *ALIGNERS.settings(), TrainingRunSettings)
def align(corpus: tuple[str, ...], tokens: bool, probabilities: bool, **options: Any) -> None:
    """Print each line's word links as i-j, first language first."""
    with progress_display() as progress:
        alignment = isogloss.align(corpus, progress=progress, **options)
    detailed = (_line(pair, tokens, probabilities) for pair in alignment)
    lines = detailed if tokens or probabilities else alignment.pharaoh()
    sys.stdout.writelines(f"{line}\n" for line in lines)


def _line(pair: "isogloss.AlignedPair", tokens: bool, probabilities: bool) -> str:
    links = [f"{i}-{j}" for i, j in pair.links]
    if probabilities:
        links = list(map("{}:{:.3f}".format, links, pair.probabilities))
    columns = [pair.first, pair.second, links] if tokens else [links]
    return "\t".join(map(" ".join, columns))
