"""isogloss classify, isogloss tag and isogloss parse"""

import dataclasses
from typing import Any

import click

import isogloss
from isogloss.cli.console import echo_json, progress_display
from isogloss.cli.options import Decorator, settings_options
from isogloss.core.settings import RunSettings, Settings
from isogloss.transfer.settings import (
    AnnotationSettings,
    ClassifierSettings,
    DocumentSettings,
    ParserSettings,
    TaggerSettings,
)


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
        click.option("--from", "lang", metavar="LANG", help="The language of DATA."),
        settings_options(settings, RunSettings),
    )


def _applying_options(kind: str, *settings: type[Settings]) -> Decorator:
    return _stacked(
        click.argument("model"),
        click.argument("folder", metavar=kind.upper()),
        click.argument("text", metavar="[[LANG=]TEXT]", default="-"),
        click.option("--to", "lang", metavar="LANG", help="The language of TEXT."),
        settings_options(*settings),
    )


classify = click.Group(
    "classify", help="Learn classes of documents in one language, use them in any."
)
tag = click.Group("tag", help="Learn parts of speech in one language, tag text in any.")
parse = click.Group("parse", help="Learn dependency trees in one language, parse text in any.")


@classify.command("train")
@_training_options("classifier", ClassifierSettings)
def train_classifier(model: str, data: tuple[str, ...], **options: Any) -> None:
    """Train on a CSV or TSV file of texts and labels, or on a folder with a folder per class."""
    with progress_display() as progress:
        isogloss.Classifier.train(model, data, progress=progress, **options)


@classify.command("apply")
@_applying_options("classifier", DocumentSettings, RunSettings)
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
def apply_classifier(model: str, folder: str, text: str, as_json: bool, **options: Any) -> None:
    """Print each document's line or path, its class and the probability of that class.

    TEXT is a folder of documents, a CSV or TSV file, or a file with one document on each line;
    by default standard input. A document with no known word gets no class.
    """
    with progress_display() as progress:
        found = isogloss.Classifier.load(folder, model).apply(text, progress=progress, **options)
    for prediction in found:
        if as_json:
            echo_json(dataclasses.asdict(prediction))
        elif prediction.label is None:
            click.echo(f"{prediction.document}\t\t")
        else:
            click.echo(f"{prediction.document}\t{prediction.label}\t{prediction.probability:.4f}")


@tag.command("train")
@click.option("--to", "target", metavar="LANG", help="The language that --parallel leads to.")
@_training_options("tagger", TaggerSettings)
def train_tagger(model: str, data: tuple[str, ...], **options: Any) -> None:
    """Train on CoNLL-U or CoNLL-X treebanks of one or several languages."""
    with progress_display() as progress:
        isogloss.Tagger.train(model, data, progress=progress, **options)


@tag.command("apply")
@_applying_options("tagger", AnnotationSettings)
def apply_tagger(model: str, folder: str, text: str, **options: Any) -> None:
    """Tag raw text or a CoNLL file, by default standard input, and print CoNLL-U."""
    for sentence in isogloss.Tagger.load(folder, model).apply(text, **options):
        click.echo(sentence.conllu, nl=False)


@parse.command("train")
@_training_options("parser", ParserSettings)
def train_parser(model: str, data: tuple[str, ...], **options: Any) -> None:
    """Train a parser, and a tagger for it, on CoNLL-U or CoNLL-X treebanks."""
    with progress_display() as progress:
        isogloss.Parser.train(model, data, progress=progress, **options)


@parse.command("apply")
@_applying_options("parser", AnnotationSettings)
@click.option(
    "--tagger", help="Tag the text with this tagger, not with the one saved with the parser."
)
def apply_parser(model: str, folder: str, text: str, **options: Any) -> None:
    """Parse raw text or a CoNLL file, by default standard input, and print CoNLL-U.

    Sentences without tags are tagged first.
    """
    for sentence in isogloss.Parser.load(folder, model).apply(text, **options):
        click.echo(sentence.conllu, nl=False)
