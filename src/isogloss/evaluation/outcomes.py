"""What a model did on each item of a test set, and how far a score of those can be trusted."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Array, Bools, Ints
from isogloss.core.errors import IsoglossError

SEED = 1
INTERVAL_RESAMPLES = 1000
TEST_RESAMPLES = 5000
SIGNIFICANCE = 0.001
"""The level used by Yen et al. 2019."""
_FIRST_RESAMPLES = 500
_HOPELESS_P = 0.02
"""A p-value above this after the first resamples will not fall to SIGNIFICANCE with more."""

Lead = Callable[[Ints], float]
"""How far one model is ahead, on a selection of the items."""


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
    figures: Mapping[str, Array] = field(default_factory=dict)
    """The items' values of each further figure that is a mean; NaN where one does not count."""

    def __len__(self) -> int:
        return len(self.items)

    def __repr__(self) -> str:
        return f"<Outcomes of {len(self):,} items>"

    @property
    def score(self) -> float:
        return self.statistic(self.values)

    def score_of(self, rows: Ints) -> float:
        return self.statistic(self.values[rows])

    def means(self) -> dict[str, float]:
        """Work out each of `figures` for which any item counts."""
        counted = {name: values[~np.isnan(values)] for name, values in self.figures.items()}
        return {name: mean(values) for name, values in counted.items() if len(values)}

    def interval(self) -> tuple[float, float]:
        """Estimate the 95% percentile bootstrap interval of the main figure."""
        return _central_interval(list(map(self.score_of, self.resamples(INTERVAL_RESAMPLES))))

    def resamples(self, count: int) -> Iterator[Ints]:
        """Draw the rows of `count` bootstrap samples."""
        random, rows = np.random.default_rng(SEED), np.arange(len(self))
        if self.groups is None:
            yield from (random.integers(len(self), size=len(self)) for _ in range(count))
            return
        names, groups = np.unique(self.groups, return_inverse=True)
        for _ in range(count):
            drawn = np.bincount(random.integers(len(names), size=len(names)), minlength=len(names))
            yield np.repeat(rows, drawn[groups])

    def select(self, items: list[str]) -> "Outcomes":
        """Keep only these items, in their order."""
        row_of = {item: row for row, item in enumerate(self.items)}
        rows = np.array([row_of[item] for item in items], int)
        return replace(
            self,
            items=items,
            values=self.values[rows],
            correct=None if self.correct is None else self.correct[rows],
            groups=None if self.groups is None else self.groups[rows],
            figures={name: values[rows] for name, values in self.figures.items()},
        )

    def of_figure(self, name: str) -> "Outcomes":
        """Make one of `figures` the main figure, over the items that count for it."""
        values = self.figures[name].astype(float)
        outcomes = Outcomes(self.items, values, groups=self.groups)
        return outcomes.select(list(compress(self.items, ~np.isnan(values))))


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


def shared_items(outcomes: Sequence[Outcomes]) -> list[str]:
    """List the items that every model was scored on, in the first model's order."""
    first, *others = outcomes
    shared = set(first.items).intersection(*(other.items for other in others))
    return [item for item in first.items if item in shared]


def compare(outcomes: Outcomes, other: Outcomes) -> Comparison:
    """Test whether two models differ on the items that they share."""
    if not (items := shared_items([outcomes, other])):
        raise IsoglossError("the two models have no item of the test set in common")
    outcomes, other = outcomes.select(items), other.select(items)
    if np.isnan(difference := outcomes.score - other.score):
        raise IsoglossError("the two models have too few items of the test set in common")
    differences = list(map(_lead_over(outcomes, other), outcomes.resamples(TEST_RESAMPLES)))
    counts = None
    if outcomes.correct is not None and other.correct is not None:
        counts = mcnemar(outcomes.correct, other.correct)
    if counts and not _are_grades(outcomes):
        test, p_value = "McNemar", counts.p_value
    else:
        test, p_value = "paired bootstrap", _bootstrap_p(differences, difference, 0, len(items))
    return Comparison(
        items=len(items),
        score=outcomes.score,
        other_score=other.score,
        difference=difference,
        interval=_central_interval(differences),
        test=test,
        p_value=p_value,
        significant=p_value < SIGNIFICANCE,
        mcnemar=counts,
    )


def mcnemar(correct: Bools, other: Bools) -> McNemar:
    """Run the exact two-sided test."""
    from scipy.special import bdtr

    wins, losses = int(np.sum(correct & ~other)), int(np.sum(other & ~correct))
    tail = float(bdtr(min(wins, losses), wins + losses, 0.5))
    return McNemar(wins, losses, min(2 * tail, 1.0))


class LeadTest(NamedTuple):
    excess: float
    """The lead, less the margin that it was tested against."""
    p_value: float

    @property
    def sign(self) -> int:
        """1 or -1 if the lead is significantly above or below the margin, or else 0."""
        return int(np.sign(self.excess)) if self.p_value < SIGNIFICANCE else 0


def paired_test(outcomes: Outcomes, other: Outcomes, margin: float = 0) -> LeadTest:
    """Test whether one model's lead over another, on the same items, differs from `margin`."""
    if margin or _are_grades(outcomes) or outcomes.correct is None or other.correct is None:
        return bootstrap_test(_lead_over(outcomes, other), outcomes, margin)
    return LeadTest(outcomes.score - other.score, mcnemar(outcomes.correct, other.correct).p_value)


def bootstrap_test(lead: Lead, outcomes: Outcomes, margin: float) -> LeadTest:
    """Test whether a lead differs from `margin`, by resampling the items of `outcomes`."""
    observed = lead(np.arange(len(outcomes)))
    resampled = map(lead, outcomes.resamples(TEST_RESAMPLES))
    leads = list(islice(resampled, _FIRST_RESAMPLES))
    if _bootstrap_p(leads, observed, margin, len(outcomes)) < _HOPELESS_P:
        leads += resampled
    return LeadTest(observed - margin, _bootstrap_p(leads, observed, margin, len(outcomes)))


def _are_grades(outcomes: Outcomes) -> bool:
    return outcomes.values.dtype.kind == "f"


def _lead_over(outcomes: Outcomes, other: Outcomes) -> Lead:
    return lambda rows: outcomes.score_of(rows) - other.score_of(rows)


def _bootstrap_p(leads: list[float], observed: float, margin: float, item_count: int) -> float:
    """Find how often the resampled leads stray as far from `observed` as `margin` lies."""
    defined, gap = np.array(leads)[~np.isnan(leads)], abs(observed - margin)
    p_value = (np.count_nonzero(np.abs(defined - observed) >= gap) + 1) / (len(defined) + 1)
    # Resamples of a few items that all agree never stray. So p is at least the chance that all
    # favour one side, and with a margin, that all miss a share of the items as large as the gap.
    least = 2 * 0.5**item_count
    if margin:
        least = max(least, (1 - min(gap, 1)) ** item_count)
    return float(max(p_value, least))


def _central_interval(figures: list[float]) -> tuple[float, float]:
    low, high = np.nanpercentile(figures, [2.5, 97.5])
    return float(low), float(high)
