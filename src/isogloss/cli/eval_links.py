"""isogloss eval links"""

import dataclasses

import click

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
def eval_links(
    predicted: str,
    gold: str,
    links_base: int | None,
    gold_base: int | None,
    swap: bool,
    as_json: bool,
) -> None:
    """Score a file of word links against gold links: AER, precision and recall.

    Either file may be Pharaoh, bivec, GIZA++ A3, NAACL (.wa), RWTH, or two sentences and their
    links between tabs. PREDICTED may go on past the gold pairs.
    """
    from isogloss.aligners.gold import read_gold, score_file
    from isogloss.text.files import InputFile

    base = LinkFileSettings(links_base=links_base).links_base
    score = score_file(InputFile(predicted), read_gold(InputFile(gold), gold_base), base, swap=swap)
    figures = dataclasses.asdict(score)
    if as_json:
        echo_json({"task": "links", "measure": "aer", "score": score.aer, **figures})
        return
    for name, value in figures.items():
        click.echo(f"{name:9}  {value:{',' if isinstance(value, int) else '.4f'}}")
