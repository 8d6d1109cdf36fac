"""Command-line options derived from settings classes."""

import dataclasses
from collections.abc import Callable
from typing import Any

import click

from isogloss.cli.completion import Suggested
from isogloss.core.catalogue import Catalogue
from isogloss.core.messages import flag, with_flags
from isogloss.core.settings import Settings, described, fields_by_name, value_type

Decorator = Callable[[Any], Any]

langs_option = click.option("--langs", metavar="A,B", help="The corpus's languages, such as en,zh.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
pair_option = click.option(
    "--pair", is_flag=True, help="The two files or folders are translated documents."
)
model_output_option = click.option(
    "-o", "--output", required=True, metavar="MODEL", help="Folder to save the model in."
)


def direction_options(command: Any) -> Any:
    command = click.option("--to", "target", metavar="LANG", help="Target language.")(command)
    return click.option("--from", "source", metavar="LANG", help="Source language.")(command)


def settings_options(*classes: type[Settings]) -> Decorator:
    """An option for each field. One that is left out is passed as None, to mean its default."""

    def decorate(command: Any) -> Any:
        for namesakes in reversed(fields_by_name(classes).values()):
            command = _option(namesakes)(command)
        return command

    return decorate


def _option(namesakes: list[dataclasses.Field[Any]]) -> Decorator:
    field = namesakes[0]
    name = f"-{field.name}" if len(field.name) == 1 else flag(field.name)
    about, choices = with_flags(described(namesakes)), field.metadata["choices"]
    if value_type(field) is bool:
        name += f"/{flag('no_' + field.name)}" if field.default is not False else ""
        return click.option(name, is_flag=True, default=None, help=about)
    if choices:
        return click.option(name, type=Suggested(choices), metavar="NAME", help=about)
    return click.option(name, type=value_type(field), help=about)


def listing(title: str, catalogue: Catalogue) -> str:
    """A table of names for the end of a command's help."""
    width = max(map(len, catalogue))
    rows = (f"  {entry.name:{width}}  {entry.summary}" for entry in catalogue.values())
    return "\n".join(["\b", f"{title}:", *rows])
