"""isogloss export, import and info"""

from collections.abc import Iterator, Mapping
from typing import Any

import click

import isogloss
from isogloss.cli.console import echo_json
from isogloss.cli.options import json_option, model_output_option, settings_options
from isogloss.space.settings import ExportSettings
from isogloss.text.settings import FileSettings


@click.command()
@click.argument("model")
@click.option("-o", "--output", required=True, metavar="DIR", help="Folder for the files.")
@settings_options(ExportSettings)
def export(model: str, output: str, **options: Any) -> None:
    """Write a model's vectors for other programs."""
    for path in isogloss.load(model).export(output, **options):
        click.echo(f"wrote {path}", err=True)


@click.command("import")
@click.argument("files", metavar="LANG=FILE...", nargs=-1, required=True)
@model_output_option
@click.option("--binary", is_flag=True, help="Read the binary format; implied by the ending .bin.")
@settings_options(FileSettings)
def import_(files: tuple[str, ...], output: str, binary: bool, **options: Any) -> None:
    """Make a model from word2vec files, one for each language."""
    isogloss.import_vectors(files, binary=binary, output=output, **options)
    click.echo(f"saved {output}", err=True)


@click.command()
@click.argument("model")
@json_option
def info(model: str, as_json: bool) -> None:
    """Describe a model: its languages, size, settings and corpus."""
    space = isogloss.load(model)
    facts = {
        "languages": list(space.languages),
        "words": {lang: len(space[lang]) for lang in space.languages},
        "dim": space.dim,
        **space.origin,
    }
    if as_json:
        echo_json(facts)
    else:
        click.echo("\n".join(_outline(facts)))


def _outline(facts: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in facts.items():
        if value in (None, "", {}):
            continue
        if isinstance(value, Mapping):
            yield f"{indent}{name}:"
            yield from _outline(value, indent + "  ")
        else:
            shown = ", ".join(map(str, value)) if isinstance(value, list) else value
            yield f"{indent}{name}: {shown}"
