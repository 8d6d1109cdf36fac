"""isogloss study and explore"""

from pathlib import Path
from typing import Any

import click

import isogloss
from isogloss.cli.console import progress_display
from isogloss.cli.options import settings_options
from isogloss.pictures.settings import ExploreSettings
from isogloss.study.settings import StudySettings


@click.command()
@click.argument("file", metavar="FILE.toml")
@click.option("-o", "--output", required=True, metavar="DIR", help="Folder for models and results.")
@settings_options(StudySettings)
def study(file: str, output: str, **options: Any) -> None:
    """Compare methods on tasks; write tables and a report.

    Run it again to go on with a study that was stopped or changed.
    """
    with progress_display() as progress:
        isogloss.run_study(file, output=output, progress=progress, **options)
    click.echo(f"wrote {Path(output, 'report.html')}", err=True)


@click.command()
@click.argument("model")
@click.option("-o", "--output", required=True, metavar="PAGE.html", help="File to write.")
@settings_options(ExploreSettings)
def explore(model: str, output: str, **options: Any) -> None:
    """Write an offline page for looking up words and seeing them on a map."""
    with progress_display() as progress:
        isogloss.explore(model, output=output, progress=progress, **options)
    click.echo(f"wrote {output}", err=True)
