"""isogloss align"""

from typing import Any

import click

import isogloss
from isogloss.aligners.catalogue import ALIGNERS, DEFAULT_ALIGNER
from isogloss.aligners.settings import DIRECTIONS
from isogloss.cli.console import progress_display
from isogloss.cli.options import langs_option, listing, settings_options
from isogloss.core.settings import RunSettings
from isogloss.corpus.settings import CorpusSettings


@click.command(epilog=listing("Aligners", ALIGNERS))
@click.argument("corpus", nargs=-1, required=True)
@langs_option
@click.option("--aligner", metavar="NAME", help=f"Listed below.  [default: {DEFAULT_ALIGNER}]")
@click.option("--direction", metavar="NAME", help=f"One of {', '.join(DIRECTIONS)}.")
@settings_options(CorpusSettings, *ALIGNERS.settings(), RunSettings)
def align(corpus: tuple[str, ...], **options: Any) -> None:
    """Print each line's word links as i-j, first language first."""
    from isogloss.aligners.link_files import pharaoh

    with progress_display() as progress:
        pairs = isogloss.align(corpus, progress=progress, **options)
    for links in pairs:
        click.echo(pharaoh(links))
