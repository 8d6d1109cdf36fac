"""isogloss eval TASK"""

import dataclasses
from typing import Any

import click

import isogloss
from isogloss.cli.console import echo_json
from isogloss.cli.options import direction_options, json_option, settings_options
from isogloss.core.catalogue import Entry
from isogloss.tasks.catalogue import TASKS


def _task_command(task: Entry) -> click.Command:
    @click.command(task.name, help=task.summary)
    @click.argument("model")
    @click.argument("data", nargs=-1, required=True)
    @direction_options
    @settings_options(task.settings)
    @json_option
    def command(model: str, data: tuple[str, ...], as_json: bool, **options: Any) -> None:
        score = isogloss.evaluate(task.name, model, data, **options)
        if as_json:
            echo_json(dataclasses.asdict(score))
            return
        click.echo(f"{score.task}, {score.source} to {score.target}")
        for name, value in {score.measure: score.score, **score.figures}.items():
            click.echo(f"{name:10}{value:.4f}")
        counts = f"{score.scored:,} of {score.total:,}"
        click.echo(f"{'coverage':10}{score.coverage:.4f}  ({counts}; {score.unknown_words})")

    return command


evaluate = click.Group(
    "eval", list(map(_task_command, TASKS.values())), help="Score a model on a test set."
)
