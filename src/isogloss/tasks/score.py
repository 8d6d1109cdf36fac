"""What every task takes and gives."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class TaskData:
    """A test set's files, and its languages as far as the user named them."""

    paths: list[str]
    source: str | None
    target: str | None


@dataclass(frozen=True, kw_only=True)
class Score:
    task: str
    measure: str
    """The name of the main figure."""
    score: float
    figures: dict[str, float]
    """Further figures by name."""
    coverage: float
    """The share of the test set's items that could be scored."""
    scored: int
    total: int
    unknown_words: str
    """What was done with words that the model lacks."""
    source: str
    target: str
    settings: dict[str, Any]
