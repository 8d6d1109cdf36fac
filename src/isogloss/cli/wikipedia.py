"""isogloss wikipedia"""

from typing import Any

import click

from isogloss.cli.console import progress_display
from isogloss.cli.options import settings_options
from isogloss.core.settings import RunSettings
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
@settings_options(WikipediaSettings, RunSettings)
def wikipedia(dumps: tuple[str, ...], output: str, **options: Any) -> None:
    """Turn Wikipedia dumps into linked documents.

    \b
    DUMP is a file or a folder. For each language, give one of:
      svwiki_content-*.json.bz2                                    CirrusSearch
      svwiki-*-pages-articles*.xml.bz2 svwiki-*-page_props.sql.gz  XML
      extracted/ svwiki-*-page_props.sql.gz                        WikiExtractor

    The language comes from the file's name or content; sv=DUMP overrides it.
    """
    from isogloss.corpus.wikipedia.convert import convert

    with progress_display() as progress:
        convert(dumps, output, progress=progress, **options)
