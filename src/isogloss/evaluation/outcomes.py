"""What a model did on each item of a test set, and how far a score of those can be trusted."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from isogloss.core.arrays import Array, Bools, Ints
from isogloss.core.errors import IsoglossError

SEED = 1
INTERVAL_RESAMPLES = 1000
TEST_RESAMPLES = 5000
SIGNIFICANCE = 0.001
"""The level used by Yen et al. 2019."""


def mean(values: Array) -> float:
    return float(np.mean(values))


@dataclass(frozen=True, eq=False, repr=False)
class Outcomes:
    items: Sequence[str]
    """A distinct name for each scored item, the same under any model."""
    values: Array
    """A value or a row for each item. Floats are grades; other types go with `correct`."""
    statistic: Callable[[Array], float] = mean
    """The main figure of any selection of `values`; NaN where it is undefined."""
    correct: Bools | None = None
    """Whether each item was answered rightly."""
    groups: Ints | None = None
    """Items with one number, such as the words of a sentence, are resampled together."""

    def __len__(self) -> int:
        return len(self.items)

    def __repr__(self) -> str:
        return f"<Outcomes of {len(self):,} items>"

    @property
    def are_grades(self) -> bool:
        return self.values.dtype.kind == "f"

    def interval(self) -> tuple[float, float]:
        """The 95% percentile bootstrap interval of the main figure."""
        draws = self._resamples(INTERVAL_RESAMPLES)
        return _central([self.statistic(self.values[rows]) for rows in draws])

    def _resamples(self, count: int) -> Iterator[Ints]:
        random, rows = np.random.default_rng(SEED), np.arange(len(self))
        if self.groups is None:
            yield from (random.integers(len(self), size=len(self)) for _ in range(count))
            return
        names, groups = np.unique(self.groups, return_inverse=True)
        for _ in range(count):
            drawn = np.bincount(random.integers(len(names), size=len(names)), minlength=len(names))
            yield np.repeat(rows, drawn[groups])

    def _only(self, items: list[str]) -> "Outcomes":
        places = {item: row for row, item in enumerate(self.items)}
        rows = np.array([places[item] for item in items])
        return dataclasses.replace(
            self,
            items=items,
            values=self.values[rows],
            correct=None if self.correct is None else self.correct[rows],
            groups=None if self.groups is None else self.groups[rows],
        )


@dataclass(frozen=True)
class McNemar:
    only_model: int
    """Items that the model got right and the other model got wrong."""
    only_other: int
    p_value: float


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Two models on the items that both could be scored on."""

    items: int
    score: float
    other_score: float
    difference: float
    interval: tuple[float, float]
    """The 95% paired bootstrap interval of the difference."""
    test: str
    """`McNemar` for outcomes that are right or wrong, `paired bootstrap` for grades."""
    p_value: float
    significant: bool
    mcnemar: McNemar | None
    """Also given for grades, if the first answer is right or wrong."""


def mcnemar(correct: Bools, other: Bools) -> McNemar:
    """The exact two-sided test."""
    from scipy.special import bdtr

    wins, losses = int(np.sum(correct & ~other)), int(np.sum(other & ~correct))
    tail = float(bdtr(min(wins, losses), wins + losses, 0.5))
    return McNemar(wins, losses, min(2 * tail, 1.0))


def _on_shared_items(outcomes: Outcomes, other: Outcomes) -> tuple[Outcomes, Outcomes, float]:
    """And the difference between their main figures there."""
    others = set(other.items)
    shared = [item for item in outcomes.items if item in others]
    if not shared:
        raise IsoglossError("the two models have no item of the test set in common")
    outcomes, other = outcomes._only(shared), other._only(shared)
    difference = outcomes.statistic(outcomes.values) - other.statistic(other.values)
    if np.isnan(difference):
        raise IsoglossError("the two models have too few items of the test set in common")
    return outcomes, other, difference


def _resampled_differences(outcomes: Outcomes, other: Outcomes) -> Iterator[float]:
    for rows in outcomes._resamples(TEST_RESAMPLES):
        yield outcomes.statistic(outcomes.values[rows]) - other.statistic(other.values[rows])


def _counted(outcomes: Outcomes, other: Outcomes) -> McNemar | None:
    if outcomes.correct is None or other.correct is None:
        return None
    return mcnemar(outcomes.correct, other.correct)


def difference_test(outcomes: Outcomes, other: Outcomes) -> tuple[float, float]:
    """The difference and p-value of `compare`, sooner: resampling stops once p is plainly large."""
    outcomes, other, difference = _on_shared_items(outcomes, other)
    if not outcomes.are_grades and (counted := _counted(outcomes, other)):
        return difference, counted.p_value
    resampled = _resampled_differences(outcomes, other)
    differences = list(islice(resampled, TEST_RESAMPLES // 10))
    if _bootstrap_p(np.array(differences), difference) < 20 * SIGNIFICANCE:
        differences += resampled
    return difference, _bootstrap_p(np.array(differences), difference)


def compare(outcomes: Outcomes, other: Outcomes) -> Comparison:
    outcomes, other, difference = _on_shared_items(outcomes, other)
    differences, counted = list(_resampled_differences(outcomes, other)), _counted(outcomes, other)
    if counted and not outcomes.are_grades:
        test, p_value = "McNemar", counted.p_value
    else:
        test, p_value = "paired bootstrap", _bootstrap_p(np.array(differences), difference)
    return Comparison(
        items=len(outcomes),
        score=outcomes.statistic(outcomes.values),
        other_score=other.statistic(other.values),
        difference=difference,
        interval=_central(differences),
        test=test,
        p_value=p_value,
        significant=p_value < SIGNIFICANCE,
        mcnemar=counted,
    )


def _bootstrap_p(differences: Array, observed: float) -> float:
    """Two-sided: how often the resamples, moved to a mean of zero, stray as far as `observed`."""
    defined = differences[~np.isnan(differences)]
    as_far = np.count_nonzero(np.abs(defined - observed) >= abs(observed))
    return float((as_far + 1) / (len(defined) + 1))


def _central(figures: list[float]) -> tuple[float, float]:
    low, high = np.nanpercentile(figures, [2.5, 97.5])
    return float(low), float(high)
