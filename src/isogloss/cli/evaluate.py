"""isogloss eval TASK"""

from typing import Any

import click

import isogloss
from isogloss.cli.console import echo_json, progress_display
from isogloss.cli.eval_links import eval_links
from isogloss.cli.options import direction_options, json_option, settings_options
from isogloss.core.catalogue import Entry
from isogloss.core.settings import RunSettings
from isogloss.evaluation.catalogue import TASKS
from isogloss.evaluation.settings import RunFileSettings


def _task_command(task: Entry) -> click.Command:
    @click.command(task.name, help=task.summary)
    @click.argument("model")
    @click.argument("data", nargs=-1, required=True)
    @direction_options
    @click.option("--against", metavar="MODEL", help="Test whether this other model differs.")
    @settings_options(task.settings, RunSettings)
    @json_option
    def command(model: str, data: tuple[str, ...], as_json: bool, **options: Any) -> None:
        with progress_display() as progress:
            score = isogloss.evaluate(task.name, model, data, progress=progress, **options)
        _print(score, f"{score.task}, {score.source} to {score.target}", as_json)

    return command


@click.command("run")
@click.argument("run_file", metavar="RUN")
@click.argument("qrels")
@settings_options(RunFileSettings)
@json_option
def _run_command(run_file: str, qrels: str, as_json: bool, **options: Any) -> None:
    """Score a TREC run file against judgements, as trec_eval does."""
    _print(isogloss.score_run(run_file, qrels, **options), run_file, as_json)


def _print(score: "isogloss.Score", title: str, as_json: bool) -> None:
    if as_json:
        echo_json(score.as_dict())
        return
    rows = score.summary().items()
    width = max(len(name) for name, _ in rows)
    click.echo(title)
    for name, text in rows:
        click.echo(f"{name:{width}}  {text}")


evaluate = click.Group(
    "eval",
    [*map(_task_command, TASKS.values()), eval_links, _run_command],
    help="Score a model on a test set.",
)
