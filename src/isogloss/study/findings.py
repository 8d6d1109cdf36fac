"""A study's cells compared: ranks and significance, all on one set of items for each test."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from isogloss.evaluation.outcomes import LeadTest, Outcomes, paired_test
from isogloss.study.cells import Cell, on_shared_items
from isogloss.study.plan import MAIN_FIGURE


@dataclass(frozen=True, eq=False)
class Entrant:
    """One row of the tables on one test."""

    row: str
    method: str
    cells: list[Cell]
    """One for each seed."""

    @property
    def problem(self) -> str | None:
        """Why it has no score: the state of the first of its seeds that has none."""
        unscored = (cell for cell in self.cells if not cell.result)
        return next(("failed" if cell.has_failed else "not run" for cell in unscored), None)

    @property
    def measure(self) -> str:
        return next(cell.result.facts["measure"] for cell in self.cells if cell.result)

    def value(self, figure: str = MAIN_FIGURE) -> float | None:
        """Average a figure over the seeds. It is None unless every seed has it."""
        values = [value for cell in self.cells if (value := cell.figure(figure)) is not None]
        if len(values) < len(self.cells):
            return None
        # Counts stay whole numbers.
        return values[0] if len(set(values)) == 1 else fmean(values)

    def interval(self) -> tuple[float, float]:
        """Span the intervals of all the seeds."""
        results = filter(None, (cell.shared or cell.result for cell in self.cells))
        lows, highs = zip(*(result.facts["interval"] for result in results), strict=True)
        return min(lows), max(highs)

    def outcomes(self, figure: str = MAIN_FIGURE) -> list[Outcomes]:
        """List each seed's outcomes on the shared items; none if the figure has none."""
        shared = [cell.shared.outcomes for cell in self.cells if cell.shared]
        if figure != MAIN_FIGURE:
            shared = [seed.of_figure(figure) for seed in shared if figure in seed.means()]
        return shared if len(shared) == len(self.cells) else []

    def sign_against_baseline(self) -> int:
        """1 or -1 if every seed is significantly above or below the best baseline, or else 0."""
        tests = [cell.against for cell in self.cells]
        if not all(tests):
            return 0
        return common_sign(LeadTest(test["difference"], test["p_value"]) for test in tests)


def common_sign(tests: Iterable[LeadTest]) -> int:
    """Give the sign that the tests of all the seeds share, or else 0."""
    signs = {test.sign for test in tests}
    return signs.pop() if len(signs) == 1 else 0


def paired_tests(entrant: Entrant, rival: Entrant) -> list[LeadTest]:
    """Test the difference between two ranked entrants, seed by seed."""
    return list(map(paired_test, entrant.outcomes(), rival.outcomes()))


class Findings:
    def __init__(self, cells: Sequence[Cell], baselines: Sequence[str]) -> None:
        self._entrants: defaultdict[str, dict[str, Entrant]] = defaultdict(dict)
        """By test and row."""
        for test in dict.fromkeys(cell.test for cell in cells):
            for cell in on_shared_items([cell for cell in cells if cell.test == test]):
                blank = Entrant(cell.row, cell.method, [])
                self._entrants[test].setdefault(cell.row, blank).cells.append(cell)
            self._test_against_baseline(test, baselines)
        compared = {
            (cell.row, cell.test, cell.seed): cell
            for test in self._entrants
            for entrant in self.entrants(test)
            for cell in entrant.cells
        }
        self.cells = [compared[cell.row, cell.test, cell.seed] for cell in cells]

    def _test_against_baseline(self, test: str, baselines: Sequence[str]) -> None:
        ranking = self.rank_rows(test)
        if not (baseline := next((best for best in ranking if best.method in baselines), None)):
            return
        for entrant in (entrant for entrant in ranking if entrant is not baseline):
            for seed, lead in enumerate(paired_tests(entrant, baseline)):
                against = {
                    "row": baseline.row,
                    "difference": lead.excess,
                    "p_value": lead.p_value,
                    "significant": bool(lead.sign),
                }
                entrant.cells[seed] = replace(entrant.cells[seed], against=against)

    def entrants(self, test: str) -> list[Entrant]:
        return list(self._entrants[test].values())

    def entrant(self, row: str, test: str) -> Entrant | None:
        return self._entrants[test].get(row)

    def value(self, row: str, test: str, figure: str) -> float | None:
        entrant = self.entrant(row, test)
        return entrant.value(figure) if entrant else None

    def item_count(self, test: str) -> int:
        """Count the items that all the models of a test cover."""
        shared = (cell.shared for entrant in self.entrants(test) for cell in entrant.cells)
        return next((len(result.outcomes) for result in shared if result), 0)

    def coverage_differs(self, test: str) -> bool:
        return len({entrant.value("coverage") for entrant in self.entrants(test)} - {None}) > 1

    def rank_rows(self, test: str, figure: str = MAIN_FIGURE) -> list[Entrant]:
        """Rank the entrants that have a figure, best first; or none, if their items differ."""
        scored = [
            entrant
            for entrant in self.entrants(test)
            if entrant.value("coverage") and entrant.value(figure) is not None
        ]
        if not all(cell.is_comparable(figure) for entrant in scored for cell in entrant.cells):
            return []
        return sorted(scored, key=lambda entrant: -(entrant.value(figure) or 0))

    def rank_methods(self, test: str, figure: str = MAIN_FIGURE) -> list[Entrant]:
        """Rank the methods by their best rows."""
        best: dict[str, Entrant] = {}
        for entrant in self.rank_rows(test, figure):
            best.setdefault(entrant.method, entrant)
        return list(best.values())
