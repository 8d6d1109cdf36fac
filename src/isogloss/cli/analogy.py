"""isogloss analogy"""

import dataclasses
from typing import Any

import click

import isogloss
from isogloss.cli.console import echo_json
from isogloss.cli.options import direction_options, json_option, settings_options
from isogloss.search.settings import AnalogySettings


@click.command()
@click.argument("model")
@click.argument("words", metavar="A A* B", nargs=3)
@direction_options
@settings_options(AnalogySettings)
@json_option
def analogy(model: str, words: tuple[str, str, str], as_json: bool, **options: Any) -> None:
    """A is to A* as B is to what? Print the best answers and their scores.

    Each word is taken from the language in which it is commonest, unless --from or a label such
    as de=Gift names one. --to names the language of the answers.
    """
    answers = isogloss.analogy(model, *words, **options)
    if as_json:
        echo_json(list(map(dataclasses.asdict, answers)))
        return
    for answer in answers:
        click.echo(f"{answer.word}\t{answer.score:.4f}")
