"""isogloss eval links"""

import dataclasses
from typing import Any

import click

import isogloss
from isogloss.aligners.settings import LinkFileSettings
from isogloss.cli.console import echo_json
from isogloss.cli.options import json_option, settings_options


@click.command("links")
@click.argument("predicted")
@click.argument("gold")
@settings_options(LinkFileSettings)
@click.option(
    "--gold-base",
    type=click.IntRange(0, 1),
    help="The same for GOLD.  [default: 1 if no position is 0]",
)
@click.option("--swap", is_flag=True, help="GOLD names the two languages in the other order.")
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
