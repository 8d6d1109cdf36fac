"""isogloss translate"""

import dataclasses
import sys
from typing import Any

import click

import isogloss
from isogloss.cli.console import echo_json
from isogloss.cli.options import direction_options, json_option, settings_options
from isogloss.core.messages import listed, log
from isogloss.lexicon.settings import TranslateSettings


@click.command()
@click.argument("model")
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@direction_options
@settings_options(TranslateSettings)
@click.option("--counts", is_flag=True, help="Add the links and both words' occurrences.")
@json_option
def translate(
    model: str,
    words: tuple[str, ...],
    guess: bool | None,
    counts: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Print word, translation and score, best first for each word.

    With two languages, --from and --to can be left out. Give both the same language for a word's
    neighbours. Words that the model lacks are named on standard error.
    """
    space = isogloss.load(model).guessing(guess)
    found, failures = {}, []
    for word in words:
        try:
            found[word] = space.translate(word.strip(), **options)
        except isogloss.IsoglossError as error:
            found[word] = []
            failures.append(error.with_flags)
    if len(failures) == len(words):
        raise isogloss.IsoglossError(listed(dict.fromkeys(failures)))
    guessed = [word for word, best in found.items() if best and best[0].guessed]
    if failures:
        log.warning("%s", listed(failures))
    if guessed:
        log.warning("the model lacks %s; this is a guess", listed(map(repr, guessed)))
    if as_json:
        echo_json({word: list(map(dataclasses.asdict, best)) for word, best in found.items()})
    else:
        examples = bool(options["examples"])
        isogloss.Dictionary(found.items()).save(sys.stdout, counts=counts, examples=examples)
