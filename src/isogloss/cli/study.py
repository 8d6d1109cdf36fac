"""isogloss study and explore"""

from pathlib import Path
from typing import Any

import click

import isogloss
from isogloss.cli.console import progress_display
from isogloss.cli.options import settings_options
from isogloss.core.settings import RunSettings
from isogloss.study.settings import ExploreSettings, StudySettings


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
@settings_options(ExploreSettings, RunSettings)
def explore(model: str, output: str, **options: Any) -> None:
    """Write an offline page for looking up words and seeing them on a map."""
    from isogloss.core.run import start_run
    from isogloss.pictures.explore.content import write_explorer

    space, settings = isogloss.load(model), ExploreSettings.pick(options)
    with progress_display() as progress, start_run(RunSettings.pick(options), progress) as run:
        write_explorer(space, output, Path(model).resolve().name, settings, run)
    click.echo(f"wrote {output}", err=True)
