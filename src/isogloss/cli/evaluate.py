"""isogloss eval TASK"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import isogloss
from isogloss.cli.console import echo_json, progress_display
from isogloss.cli.eval_links import eval_links
from isogloss.cli.options import direction_options, json_option, settings_options
from isogloss.core.catalogue import Entry
from isogloss.core.settings import RunSettings
from isogloss.evaluation.catalogue import TASKS
from isogloss.evaluation.settings import RunFileSettings

if TYPE_CHECKING:
    from isogloss.evaluation.outcomes import Comparison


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
    from isogloss.evaluation.retrieval.measures import score_run

    _print(score_run(run_file, qrels, RunFileSettings.pick(options)), run_file, as_json)


def _print(score: "isogloss.Score", title: str, as_json: bool) -> None:
    if as_json:
        echo_json(score.as_dict())
        return
    rows = list(_rows(score))
    width = max(len(name) for name, _ in rows)
    click.echo(title)
    for name, text in rows:
        click.echo(f"{name:{width}}  {text}")


def _rows(score: "isogloss.Score") -> Iterator[tuple[str, str]]:
    low, high = score.interval
    yield score.measure, f"{score.score:.4f}  (95% interval {low:.4f} to {high:.4f})"
    for name, value in score.figures.items():
        yield name, f"{value:,}" if isinstance(value, int) else f"{value:.4f}"
    counts = f"{score.scored:,} of {score.total:,}"
    yield "coverage", f"{score.coverage:.4f}  ({counts}; {score.unknown_words})"
    if score.guessed:
        yield "guessed words", f"{score.guessed:,}"
    if score.against:
        yield from _comparison_rows(score.against)
    yield "signature", score.signature


def _comparison_rows(against: "Comparison") -> Iterator[tuple[str, str]]:
    from isogloss.evaluation.outcomes import SIGNIFICANCE

    low, high = against.interval
    shared = f"on the {against.items:,} items that both cover"
    yield "against", f"{against.score:.4f} to the other's {against.other_score:.4f}, {shared}"
    yield "difference", f"{against.difference:+.4f}  (95% interval {low:+.4f} to {high:+.4f})"
    if counted := against.mcnemar:
        alone = f"{counted.only_model:,} to the other's {counted.only_other:,}"
        yield "right alone", f"{alone}  (McNemar, p = {counted.p_value:.2g})"
    verdict = "the models differ" if against.significant else "no significant difference"
    yield "verdict", f"{verdict} at p < {SIGNIFICANCE}  ({against.test}, p = {against.p_value:.2g})"


evaluate = click.Group(
    "eval",
    [*map(_task_command, TASKS.values()), eval_links, _run_command],
    help="Score a model on a test set.",
)
