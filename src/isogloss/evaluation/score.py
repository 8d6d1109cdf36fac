"""What every task takes and gives."""

import dataclasses
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from isogloss.core.display import html_table
from isogloss.core.messages import listed
from isogloss.core.version import __version__
from isogloss.evaluation.outcomes import (
    INTERVAL_RESAMPLES,
    SEED,
    SIGNIFICANCE,
    Comparison,
    Outcomes,
)
from isogloss.space.space import Space
from isogloss.transfer.inputs import Dataset


@dataclass(frozen=True)
class TaskData:
    """The parts of a test set, and its languages as far as the user named them."""

    datasets: list[Dataset]
    source: str | None
    target: str | None
    rivals: tuple[Space, ...] = ()
    """The spaces that this one is compared with."""
    is_rival: bool = False
    """Whether this space is scored only for comparison, and so writes no files."""

    def __str__(self) -> str:
        return listed(dict.fromkeys(map(str, self.datasets)))


@dataclass(frozen=True, kw_only=True)
class Score:
    """A model's result on a test set."""

    task: str
    measure: str
    """The name of the main figure."""
    score: float
    figures: dict[str, float]
    """Further figures by name."""
    outcomes: Outcomes
    coverage: float
    """The share of the test set that the model's words cover: `scored` of `total`."""
    scored: int
    total: int
    unknown_words: str
    """What was done with words that the model lacks."""
    guessed: int = 0
    """How many distinct words got a guessed vector."""
    source: str
    target: str
    settings: dict[str, Any]
    against: Comparison | None = None

    @functools.cached_property
    def interval(self) -> tuple[float, float]:
        """The 95% bootstrap interval of `score`."""
        return self.outcomes.interval()

    @property
    def signature(self) -> str:
        """All that must be equal for two scores on one test set to be comparable."""
        facts = {
            "task": self.task,
            "from": self.source,
            "to": self.target,
            **self.settings,
            "bootstrap": f"{INTERVAL_RESAMPLES},seed={SEED}",
            "version": __version__,
        }
        return "|".join(
            f"{name}:{value}" for name, value in facts.items() if value not in (None, "")
        )

    def summary(self) -> dict[str, str]:
        """Put the figures in words, as `isogloss eval` prints them."""
        return dict(_rows(self))

    def _repr_html_(self) -> str:
        rows = [{self.task: name, "": text} for name, text in self.summary().items()]
        return html_table(rows, len(rows))

    def as_dict(self) -> dict[str, Any]:
        """Give plain values, ready for JSON."""
        facts = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        del facts["outcomes"]
        return facts | {
            "against": self.against and dataclasses.asdict(self.against),
            "interval": self.interval,
            "signature": self.signature,
            "outcomes": dict(zip(self.outcomes.items, self.outcomes.values.tolist(), strict=True)),
        }


def make_score(*, outcomes: Outcomes, scored: int, total: int, **facts: Any) -> Score:
    """Make a Score, working out its main figure and its coverage."""
    facts |= {"score": outcomes.score, "coverage": scored / total}
    return Score(outcomes=outcomes, scored=scored, total=total, **facts)


def _rows(score: Score) -> Iterator[tuple[str, str]]:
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


def _comparison_rows(against: Comparison) -> Iterator[tuple[str, str]]:
    low, high = against.interval
    shared = f"on the {against.items:,} items that both cover"
    yield "against", f"{against.score:.4f} to the other's {against.other_score:.4f}, {shared}"
    yield "difference", f"{against.difference:+.4f}  (95% interval {low:+.4f} to {high:+.4f})"
    if counted := against.mcnemar:
        alone = f"{counted.only_model:,} to the other's {counted.only_other:,}"
        yield "right alone", f"{alone}  (McNemar, p = {counted.p_value:.2g})"
    verdict = "the models differ" if against.significant else "no significant difference"
    yield "verdict", f"{verdict} at p < {SIGNIFICANCE}  ({against.test}, p = {against.p_value:.2g})"
