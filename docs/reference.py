"""A hook for MkDocs, which writes the reference of the commands and of the API from the code."""

import ast
import inspect
import re
from collections.abc import Iterator
from itertools import pairwise

import click

import isogloss
from isogloss.cli.main import JOBS, commands

_MODULES = re.compile(r"\b(?:[a-z_]+\.)+(?=[A-Z])")
_INTERNAL = {
    "direction",
    "encoder",
    "guess",
    "guess_terms",
    "language_of",
    "message",
    "texts",
    "with_flags",
}


def _command(command: click.Command, parent: click.Context, level: int) -> Iterator[str]:
    context = click.Context(command, parent, command.name, terminal_width=92)
    yield f"{'#' * level} {context.command_path}\n\n```text\n{command.get_help(context)}\n```"
    for subcommand in getattr(command, "commands", {}).values():
        yield from _command(subcommand, context, level + 1)


def _commands() -> Iterator[str]:
    root = click.Context(commands, info_name="isogloss")
    for job, members in JOBS.items():
        yield f"## {job}"
        for command in members:
            yield from _command(command, root, 3)


def _describe(name: str, value: object, level: int) -> Iterator[str]:
    yield f"{'#' * level} {name}"
    if inspect.isfunction(value) or inspect.ismethod(value):
        signature = inspect.signature(value)
        parameters = [
            parameter for parameter in signature.parameters.values() if parameter.name != "self"
        ]
        lines = [f"{name}(", *(f"    {parameter}," for parameter in parameters), ")"]
        is_keyword = [parameter.kind is parameter.KEYWORD_ONLY for parameter in parameters]
        if any(is_keyword):
            lines.insert(is_keyword.index(True) + 1, "    *,")
        result = inspect.formatannotation(signature.return_annotation)
        yield "```python\n" + _MODULES.sub("", "\n".join(lines) + f" -> {result}") + "\n```"
    text, _, options = (inspect.getdoc(value) or "").partition("\n\nOptions, for")
    yield text
    if options:
        yield f"```text\nOptions, for{options}\n```"


def _fields(kind: type) -> dict[str, str]:
    """Map each public field of a class to the string that follows it in the source."""
    (definition,) = ast.parse(inspect.getsource(kind)).body
    return {
        statement.target.id: " ".join(after.value.value.split())
        if isinstance(after, ast.Expr)
        else ""
        for statement, after in pairwise([*definition.body, None])
        if isinstance(statement, ast.AnnAssign) and not statement.target.id.startswith("_")
    }


def _class(name: str, kind: type) -> Iterator[str]:
    yield from _describe(name, kind, 3)
    if fields := _fields(kind):
        rows = (f"| `{field}` | {note} |" for field, note in fields.items())
        yield "\n".join(["| Field | Notes |", "|---|---|", *rows])
    parents = (parent for parent in kind.__mro__ if parent.__module__.startswith("isogloss"))
    for member in dict.fromkeys(member for parent in parents for member in vars(parent)):
        is_internal = member in _INTERNAL and name != "Aligner"
        is_public = not (member.startswith(("_", "set_")) or member in fields or is_internal)
        if is_public and _has_docstring(value := getattr(kind, member)):
            yield from _describe(f"{name}.{member}", value, 4)


def _has_docstring(value: object) -> bool:
    return bool((value.__doc__ or "").strip()) and value.__doc__ != type(value).__doc__


def _api() -> Iterator[str]:
    public = {name: getattr(isogloss, name) for name in isogloss.__all__}
    yield "## Functions"
    for name, value in public.items():
        if inspect.isfunction(value):
            yield from _describe(name, value, 3)
    yield "## Classes"
    for name, value in public.items():
        if inspect.isclass(value):
            yield from _class(name, value)


def on_page_markdown(markdown: str, **_: object) -> str:
    for mark, parts in (("<!-- commands -->", _commands), ("<!-- api -->", _api)):
        if mark in markdown:
            return markdown.replace(mark, "\n\n".join(parts()))
    return markdown
