"""isogloss wikipedia"""

from typing import Any

import click

import isogloss
from isogloss.cli.console import progress_display
from isogloss.cli.options import settings_options
from isogloss.corpus.wikipedia.settings import WikipediaSettings


@click.command()
@click.argument("dumps", nargs=-1, required=True, metavar="DUMP...")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="FILE",
    help="File to write, such as concepts.jsonl.xz.",
)
@settings_options(WikipediaSettings)
def wikipedia(dumps: tuple[str, ...], output: str, **options: Any) -> None:
    """Turn Wikipedia dumps into linked documents.

    \b
    DUMP is a file or a folder. For each language, give one of:
      svwiki_content-*.json.bz2                                    CirrusSearch
      svwiki-*-pages-articles*.xml.bz2 svwiki-*-page_props.sql.gz  XML
      extracted/ svwiki-*-page_props.sql.gz                        WikiExtractor

    The language comes from the file's name or content; sv=DUMP overrides it.
    """
    with progress_display() as progress:
        isogloss.wikipedia(dumps, output=output, progress=progress, **options)
