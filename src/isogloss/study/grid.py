"""Fills a study's cells: tunes on development data, trains, and scores."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.evaluation.catalogue import TASKS
from isogloss.evaluation.score import TaskData
from isogloss.evaluation.scoring import score_task
from isogloss.run import Run
from isogloss.study.cells import NOT_RUN, CacheKeys, Cell, CellResult, on_shared_items
from isogloss.study.models import ModelStore
from isogloss.study.plan import Family, Options, Plan, Row, Test, Tuning
from isogloss.transfer.inputs import Dataset

_JOINT_TASK = "alignment"
"""In its protocol, only words that all the compared models have can be picked."""

Choices = dict[tuple[str, str], tuple[Options, float]]
"""By row and tuning, the settings that won with the first seed, and their figure."""


class StudyGrid:
    def __init__(
        self, plan: Plan, folder: Path, models: ModelStore, keys: CacheKeys, run: Run
    ) -> None:
        self._plan, self._folder, self._models, self._keys = plan, folder, models, keys
        self._run = replace(run, learnt={})
        self._learnt_for = ""
        """The key of the model whose taggers and parsers the run keeps."""
        self.trials: dict[str, Cell] = {}
        """The cells of development data."""
        self.choices: Choices = {}
        self.rows: defaultdict[str, list[Row]] = defaultdict(list)
        """By name, as tuned, and with the first seed."""

    def cells(self) -> Iterator[Cell]:
        """Yield the cells as they are finished. Those that need every model come last."""
        rows = []
        for family in self._plan.families:
            for row, failure in self._tune_family(family):
                if not failure:
                    rows.append(row)
                for test in self._tests_of(row):
                    if failure or test.task != _JOINT_TASK:
                        yield self._cell(row, test, failure=failure)
        for row in rows:
            for test in self._tests_of(row):
                if test.task == _JOINT_TASK:
                    rivals = [rival for rival in rows if self._competes(rival, row, test)]
                    yield self._cell(row, test, rivals)

    def _tests_of(self, row: Row) -> list[Test]:
        return [test for test in self._plan.tests if row.tests is None or test.name in row.tests]

    def _competes(self, rival: Row, row: Row, test: Test) -> bool:
        is_other = rival is not row and rival.options["seed"] == row.options["seed"]
        return is_other and test in self._tests_of(rival) and bool(self._models.trained([rival]))

    def _tune_family(self, family: Family) -> Iterator[tuple[Row, str | None]]:
        """Yield each row with each seed, and the reason if it could not be tuned."""

        def with_settings(row: Row, options: Options, seed: int = self._plan.seeds[0]) -> Row:
            return replace(row, options=row.options | options | {"seed": seed})

        chosen, failure = {}, None
        if tuning := family.tuning:
            rows = [with_settings(family.rows[0], choice) for choice in tuning.choices]
            try:
                chosen = self._choose(tuning, [(row, tuning.test) for row in rows])
            except IsoglossError as error:
                failure = str(error)
        for row in family.rows:
            self.rows[row.name].append(with_settings(row, chosen))
            yield from ((with_settings(row, chosen, seed), failure) for seed in self._plan.seeds)

    def _choose(self, tuning: Tuning, trials: list[tuple[Row, Test]]) -> Options:
        """Run a trial for each of the tuning's choices, and return the choice that scores best."""
        cells = on_shared_items([self._cell(row, test) for row, test in trials])
        self.trials.update(zip(map(repr, trials), cells, strict=True))
        scores = [cell.figure(tuning.figure) for cell in cells]
        if not (known := [score for score in scores if score is not None]):
            cause = cells[0].error or f"its task has no figure {tuning.figure!r}"
            raise IsoglossError(f"tuning on {cells[0].test} failed: {cause}")
        best = scores.index(max(known))
        self.choices.setdefault((cells[0].row, cells[0].test), (tuning.choices[best], max(known)))
        return tuning.choices[best]

    def _cell(
        self, row: Row, test: Test, rivals: Sequence[Row] = (), failure: str | None = None
    ) -> Cell:
        names = row.name, row.method, row.corpus.name, row.options["seed"], test.name, test.task
        cell = Cell(*names, row.options)
        if test.not_run or failure:
            return replace(cell, error=NOT_RUN + test.not_run if test.not_run else failure)
        try:
            return replace(cell, result=self._result(row, self._tune_test(row, test), rivals))
        except Exception as error:
            cause = str(error) if isinstance(error, IsoglossError) else repr(error)
            log.warning("%s failed on %s: %s", row.name, test.name, cause)
            return replace(cell, error=cause)

    def _tune_test(self, row: Row, test: Test) -> Test:
        if not (tuning := test.tuning):
            return test
        # The vectors cannot be reduced to more dimensions than they have.
        dim = row.options.get("dim", math.inf)
        possible = [choice for choice in tuning.choices if choice.get("delta", 0) <= dim]
        tuning = replace(tuning, choices=possible or tuning.choices)
        dev = tuning.test
        trials = [(row, replace(dev, options=dev.options | choice)) for choice in tuning.choices]
        return replace(test, options=test.options | self._choose(tuning, trials))

    def _result(self, row: Row, test: Test, rivals: Sequence[Row]) -> CellResult:
        """Score a model, unless an earlier run has done so."""
        models = list(map(self._models.key, [row, *rivals]))
        key = self._keys.make(test.data, test.options, test.task, test.source, test.target, models)
        if kept := CellResult.load(self._folder / key):
            return kept
        space, others = self._models.space(row), tuple(map(self._models.space, rivals))
        if self._learnt_for != models[0]:
            self._run, self._learnt_for = replace(self._run, learnt={}), models[0]
        settings = TASKS[test.task].settings.pick({"seed": row.options["seed"]} | test.options)
        started = time.monotonic()
        data = TaskData(list(map(Dataset.parse, test.data)), test.source, test.target, others)
        score = score_task(test.task, space, data, settings, self._run)
        seconds = {"training": self._models.seconds(row), "scoring": time.monotonic() - started}
        result = CellResult.from_score(score, space.origin["settings"], seconds)
        result.save(self._folder / key)
        log.info("%s on %s: %.4f", row.name, test.name, score.score)
        return result
