"""What the cells show when they are compared: significance, and the words that divide methods."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import fmean
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.evaluation.outcomes import SIGNIFICANCE, difference_test
from isogloss.study.cells import Cell


def _by_row_and_test(cells: Sequence[Cell]) -> dict[tuple[str, str], list[Cell]]:
    groups = defaultdict(list)
    for cell in cells:
        groups[cell.row, cell.test].append(cell)
    return dict(groups)


class Findings:
    def __init__(self, cells: Sequence[Cell], baselines: Sequence[str]) -> None:
        self._baselines = baselines
        self._cells = _by_row_and_test(cells)
        self.cells = list(map(self._compared, cells))
        self._cells = _by_row_and_test(self.cells)

    def first(self, row: str, test: str) -> Cell | None:
        """That of the first seed."""
        return next(iter(self._cells.get((row, test), ())), None)

    def interval(self, row: str, test: str) -> tuple[float, float]:
        """One that holds every seed's."""
        results = (cell.result for cell in self._cells[row, test])
        lows, highs = zip(*(own.facts["interval"] for own in results if own), strict=True)
        return min(lows), max(highs)

    def verdict(self, row: str, test: str) -> int:
        """1 or -1 if every seed is significantly above or below the best baseline, or else 0."""
        return _common_sign(cell.against for cell in self._cells[row, test])

    def value(self, row: str, test: str, figure: str = "score") -> float | None:
        """The mean over the seeds."""
        values = [cell.figure(figure) for cell in self._cells.get((row, test), ())]
        known = [value for value in values if value is not None]
        return known[0] if len(known) == 1 else fmean(known) if known else None

    def rows_by_rank(self, test: str, figure: str = "score") -> list[Cell]:
        """Best first. A model that covers none of the test set has no rank, whatever it scored."""
        scored = [
            (value, cells[0])
            for (row, own), cells in self._cells.items()
            if own == test and (value := self.value(row, test, figure)) is not None
            if self.value(row, test, "coverage") != 0
        ]
        return [cell for _, cell in sorted(scored, key=lambda pair: -pair[0])]

    def ranked(self, test: str, figure: str = "score") -> list[Cell]:
        """Each method's best row, best first."""
        best: dict[str, Cell] = {}
        for cell in self.rows_by_rank(test, figure):
            best.setdefault(cell.method, cell)
        return list(best.values())

    def differs(self, one: Cell, other: Cell) -> int:
        """1 or -1 if one's row is significantly above or below the other's for every seed."""
        tests = (self._against(own, other) for own in self._cells[one.row, one.test])
        return _common_sign(tests)

    def best_baseline(self, test: str) -> Cell | None:
        return next((cell for cell in self.ranked(test) if cell.method in self._baselines), None)

    def _compared(self, cell: Cell) -> Cell:
        baseline = self.best_baseline(cell.test)
        if not baseline or cell.row == baseline.row:
            return cell
        return replace(cell, against=self._against(cell, baseline))

    def _against(self, cell: Cell, rival: Cell) -> dict[str, Any]:
        """The test of a cell against the rival's row with the same seed."""
        if cell.against.get("row") == rival.row and cell.test == rival.test:
            return cell.against
        others = self._cells[rival.row, rival.test]
        other = next((own.result for own in others if own.seed == cell.seed), None)
        # The two may have too few items in common.
        with suppress(IsoglossError):
            if cell.result and other:
                difference, p_value = difference_test(cell.result.outcomes, other.outcomes)
                against = {"row": rival.row, "difference": difference, "p_value": p_value}
                return against | {"significant": p_value < SIGNIFICANCE}
        return {}


def _common_sign(tests: Iterable[dict[str, Any]]) -> int:
    signs = {(1 if own["difference"] > 0 else -1) if own.get("significant") else 0 for own in tests}
    return signs.pop() if len(signs) == 1 else 0
