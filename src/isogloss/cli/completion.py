"""isogloss completion"""

from collections.abc import Iterable

import click
from click.shell_completion import CompletionItem, get_completion_class


class Suggested(click.types.StringParamType):
    """Text that the library checks. The shell suggests `names` for it, or else files."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._names = list(names)

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        if not self._names:
            return [CompletionItem(incomplete, type="file")]
        return [CompletionItem(name) for name in self._names if name.startswith(incomplete)]


def suggest_files(command: click.Command) -> None:
    """For all text that has no suggestions yet; click would offer nothing."""
    for parameter in command.params:
        if parameter.type is click.STRING:
            parameter.type = Suggested()
    for subcommand in getattr(command, "commands", {}).values():
        suggest_files(subcommand)


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell.

    For bash, add this to ~/.bashrc: eval "$(isogloss completion bash)"
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(
        completer(context.find_root().command, {}, "isogloss", "_ISOGLOSS_COMPLETE").source()
    )
