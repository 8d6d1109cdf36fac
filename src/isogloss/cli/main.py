"""The `isogloss` command: its subcommands, and how their failures end."""

import atexit
import gc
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
    check,
    completion,
    convert,
    demo,
    dictionary,
    evaluate,
    linked,
    models,
    plot,
    search,
    serve,
    study,
    suggest,
    terminology,
    train,
    transfer,
    translate,
    wikipedia,
)
from isogloss.cli.console import showing_messages

JOBS: dict[str, list[click.Command]] = {
    "Start here": [demo.demo, train.train, translate.translate, study.explore],
    "Make and clean sentence pairs": [bitext.pair, bitext.mine, bitext.clean, convert.convert],
    "Check a translation": [check.check],
    "Work with terms": [
        terminology.glossary,
        suggest.suggest,
        serve.serve,
        terminology.concordance,
        dictionary.dictionary,
    ],
    "Link words and carry annotations": [align.align, align.project],
    "Search and label across languages": [
        search.search,
        transfer.classify,
        transfer.tag,
        transfer.parse,
    ],
    "Learn from linked articles": [wikipedia.wikipedia, linked.concepts, linked.fold_in],
    "Measure and compare": [evaluate.evaluate, study.study, analogy.analogy, plot.plot],
    "Manage models and the shell": [
        models.info,
        models.export,
        models.import_,
        completion.completion,
    ],
}


class _Failure(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for job, members in JOBS.items():
            with formatter.section(job):
                rows = [(f"{member.name:{width}}", member.short_help or "") for member in members]
                formatter.write_dl(rows)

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
    commands=[command for members in JOBS.values() for command in members],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="isogloss")
def commands() -> None:
    """Put the words of several languages into one vector space."""


def _summarise(group: click.Group) -> None:
    """Make each command's whole first paragraph its summary. click would cut that to one line."""
    for command in group.commands.values():
        command.short_help = " ".join((command.help or "").split("\n\n")[0].split())
        if isinstance(command, click.Group):
            _summarise(command)


_summarise(commands)


def main() -> None:
    # By default the collector runs every 700 objects, which takes a twentieth of a short command.
    gc.set_threshold(50_000)
    # Nor is there any need to collect what Numba leaves when the process ends.
    atexit.register(gc.freeze)
    # Results are UTF-8 with LF line ends, whatever the system's locale.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # Unlike the default, an exception lets a run remove its drafts and working files.
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
        if signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    completion.suggest_files(commands)
    commands(prog_name="isogloss")
