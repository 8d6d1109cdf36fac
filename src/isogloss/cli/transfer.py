"""isogloss classify, isogloss tag and isogloss parse"""

import dataclasses
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

import isogloss
from isogloss.cli.console import echo_json, progress_display
from isogloss.cli.options import Decorator, settings_options
from isogloss.core.settings import RunSettings, Settings
from isogloss.transfer.classification.settings import ClassifyTrainSettings, DocumentSettings
from isogloss.transfer.parsing.settings import ParseApplySettings, ParseTrainSettings
from isogloss.transfer.tagging.settings import TagApplySettings, TagTrainSettings

if TYPE_CHECKING:
    from isogloss.core.run import Run
    from isogloss.transfer.stored import LanguagePath


def _stacked(*decorators: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _training_options(kind: str, settings: type[Settings]) -> Decorator:
    return _stacked(
        click.argument("model"),
        click.argument("data", metavar="[LANG=]DATA...", nargs=-1, required=True),
        click.option("-o", "--output", required=True, metavar="DIR", help=f"Save the {kind} here."),
        click.option("--from", "source", metavar="LANG", help="The language of DATA."),
        settings_options(settings, RunSettings),
    )


def _applying_options(kind: str, *settings: type[Settings]) -> Decorator:
    return _stacked(
        click.argument("model"),
        click.argument("folder", metavar=kind.upper()),
        click.argument("text", metavar="[[LANG=]TEXT]", default="-"),
        click.option("--to", "target", metavar="LANG", help="The language of TEXT."),
        settings_options(*settings),
    )


@contextmanager
def _running(options: dict[str, Any]) -> Iterator["Run"]:
    from isogloss.core.run import start_run

    with progress_display() as progress, start_run(RunSettings.pick(options), progress) as run:
        yield run


def _sources(options: dict[str, Any]) -> tuple["isogloss.Space", list["LanguagePath"], str]:
    from isogloss.transfer.stored import part

    space = isogloss.load(options["model"])
    parts = [part(space, path, options["source"], "--from") for path in options["data"]]
    return space, parts, options["output"]


def _text(options: dict[str, Any]) -> tuple["isogloss.Space", str, "LanguagePath"]:
    from isogloss.transfer.stored import part

    space = isogloss.load(options["model"])
    return space, options["folder"], part(space, options["text"], options["target"], "--to")


def _echo_sentences(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        click.echo(sentence, nl=False)


classify = click.Group(
    "classify", help="Learn classes of documents in one language, use them in any."
)
tag = click.Group("tag", help="Learn parts of speech in one language, tag text in any.")
parse = click.Group("parse", help="Learn dependency trees in one language, parse text in any.")


@classify.command("train")
@_training_options("classifier", ClassifyTrainSettings)
def train_classifier(**options: Any) -> None:
    """Train on a CSV or TSV file of texts and labels, or on a folder with a folder per class."""
    from isogloss.evaluation.classification import train

    with _running(options) as run:
        train(*_sources(options), ClassifyTrainSettings.pick(options), run)


@classify.command("apply")
@_applying_options("classifier", DocumentSettings, RunSettings)
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
def apply_classifier(as_json: bool, **options: Any) -> None:
    """Print each document's line or path, its class and the probability of that class.

    TEXT is a folder of documents, a CSV or TSV file, or a file with one document on each line;
    by default standard input. A document with no known word gets no class.
    """
    from isogloss.evaluation.classification import apply

    with _running(options) as run:
        for found in apply(*_text(options), DocumentSettings.pick(options), run):
            if as_json:
                echo_json(dataclasses.asdict(found))
            elif found.label is None:
                click.echo(f"{found.document}\t\t")
            else:
                click.echo(f"{found.document}\t{found.label}\t{found.probability:.4f}")


@tag.command("train")
@click.option("--to", "target", metavar="LANG", help="The language that --parallel leads to.")
@_training_options("tagger", TagTrainSettings)
def train_tagger(target: str | None, **options: Any) -> None:
    """Train on CoNLL-U or CoNLL-X treebanks of one or several languages."""
    from isogloss.evaluation.tagging import train

    with _running(options) as run:
        train(*_sources(options), TagTrainSettings.pick(options), run, target)


@tag.command("apply")
@_applying_options("tagger", TagApplySettings)
def apply_tagger(**options: Any) -> None:
    """Tag raw text or a CoNLL file, by default standard input, and print CoNLL-U."""
    from isogloss.evaluation.tagging import apply

    _echo_sentences(apply(*_text(options), TagApplySettings.pick(options)))


@parse.command("train")
@_training_options("parser", ParseTrainSettings)
def train_parser(**options: Any) -> None:
    """Train a parser, and a tagger for it, on CoNLL-U or CoNLL-X treebanks."""
    from isogloss.evaluation.parsing import train

    with _running(options) as run:
        train(*_sources(options), ParseTrainSettings.pick(options), run)


@parse.command("apply")
@_applying_options("parser", ParseApplySettings)
def apply_parser(**options: Any) -> None:
    """Parse raw text or a CoNLL file, by default standard input, and print CoNLL-U.

    Sentences without tags are tagged first.
    """
    from isogloss.evaluation.parsing import apply

    _echo_sentences(apply(*_text(options), ParseApplySettings.pick(options)))
