"""isogloss eval links"""

import dataclasses
from typing import Any

import click

import isogloss
from isogloss.cli.console import echo_json
from isogloss.cli.options import json_option, settings_options
from isogloss.text.settings import FileSettings


@click.command("links")
@click.argument("predicted")
@click.argument("gold")
@click.option("--links-base", type=int, help="Whether PREDICTED counts tokens from 0 or from 1.")
@click.option("--gold-base", type=int, help="The same for GOLD.  [default: 1 if no position is 0]")
@click.option("--swap", is_flag=True, help="GOLD names the two languages in the other order.")
@settings_options(FileSettings)
@json_option
def eval_links(predicted: str, gold: str, as_json: bool, **options: Any) -> None:
    """Score a file of word links against gold links: AER, precision and recall.

    Either file may be Pharaoh, bivec, GIZA++ A3, NAACL (.wa), RWTH, or two sentences and their
    links between tabs. PREDICTED may go on past the gold pairs.
    """
    score = isogloss.score_links(predicted, gold, **options)
    figures = dataclasses.asdict(score)
    if as_json:
        echo_json({"task": "links", "measure": "aer", "score": score.aer, **figures})
        return
    for name, value in figures.items():
        click.echo(f"{name:9}  {value:{',' if isinstance(value, int) else '.4f'}}")
