"""What every task takes and gives."""

import dataclasses
import functools
from dataclasses import dataclass
from typing import Any

from isogloss.core.version import __version__
from isogloss.evaluation.outcomes import INTERVAL_RESAMPLES, SEED, Comparison, Outcomes
from isogloss.space.space import Space


@dataclass(frozen=True)
class TaskData:
    """A test set's files, and its languages as far as the user named them."""

    paths: list[str]
    """As given, so perhaps with a label: `en=FILE`."""
    source: str | None
    target: str | None
    rivals: tuple[Space, ...] = ()
    """The spaces that this one is compared with."""
    is_rival: bool = False
    """Whether this space is scored only for comparison, and so writes no files."""


@dataclass(frozen=True, kw_only=True)
class Score:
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

    def as_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        facts = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        del facts["outcomes"]
        return facts | {
            "against": self.against and dataclasses.asdict(self.against),
            "interval": self.interval,
            "signature": self.signature,
            "outcomes": dict(zip(self.outcomes.items, self.outcomes.values.tolist(), strict=True)),
        }
