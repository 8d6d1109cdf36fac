"""isogloss translate"""

import dataclasses
from typing import Any

import click

import isogloss
from isogloss.cli.console import echo_json
from isogloss.cli.options import direction_options, json_option, settings_options
from isogloss.space.settings import TranslateSettings


@click.command()
@click.argument("model")
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@direction_options
@settings_options(TranslateSettings)
@json_option
def translate(model: str, words: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Print word, translation and score, best first for each word.

    With two languages, --from and --to can be left out. Give both the same language for a word's
    neighbours. Words that the model lacks are named on standard error.
    """
    space = isogloss.load(model)
    found, failures = {}, []
    for word in words:
        try:
            found[word] = space.translate(word.strip(), **options)
        except isogloss.IsoglossError as error:
            found[word] = []
            failures.append(str(error))
    if len(failures) == len(words):
        raise isogloss.IsoglossError("; ".join(dict.fromkeys(failures)))
    for failure in failures:
        click.echo(f"warning: {failure}", err=True)
    if as_json:
        echo_json({word: list(map(dataclasses.asdict, best)) for word, best in found.items()})
        return
    for word, best in found.items():
        for translation in best:
            click.echo(f"{word}\t{translation.word}\t{translation.score:.4f}")
