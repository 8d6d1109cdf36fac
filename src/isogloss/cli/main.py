"""The `isogloss` command: its subcommands, and how their failures end."""

import io
import signal
import sys
from typing import Any

import click

from isogloss import IsoglossError, __version__
from isogloss.cli import (
    align,
    analogy,
    bitext,
    completion,
    demo,
    dictionary,
    evaluate,
    linked,
    models,
    plot,
    search,
    study,
    terminology,
    train,
    transfer,
    translate,
    wikipedia,
)
from isogloss.cli.console import showing_messages


class _Failure(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            with showing_messages():
                super().invoke(context)
            # Here, click still ends quietly if the reader of a pipe has gone.
            sys.stdout.flush()
        except IsoglossError as error:
            raise _Failure(error.with_flags) from error
        except MemoryError as error:
            raise _Failure(f"out of memory: {error}") from error
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise
            raise _Failure(
                f"{error.filename or 'input or output'}: {error.strerror or error}"
            ) from error


@click.group(
    cls=_Commands,
    commands=[
        demo.demo,
        bitext.pair,
        bitext.mine,
        bitext.clean,
        train.train,
        translate.translate,
        dictionary.dictionary,
        terminology.glossary,
        terminology.check,
        terminology.concordance,
        align.align,
        align.project,
        evaluate.evaluate,
        models.export,
        models.import_,
        models.info,
        wikipedia.wikipedia,
        linked.concepts,
        linked.fold_in,
        search.search,
        analogy.analogy,
        transfer.classify,
        transfer.tag,
        transfer.parse,
        study.study,
        study.explore,
        plot.plot,
        completion.completion,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="isogloss")
def commands() -> None:
    """Put the words of several languages into one vector space."""


def main() -> None:
    # Results are UTF-8 with LF line ends, whatever the system's locale.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # Unlike the default, an exception lets a run remove its drafts and working files.
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
        if signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    completion.suggest_files(commands)
    commands(prog_name="isogloss")
