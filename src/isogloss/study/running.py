"""A whole study, from its file to its report."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from isogloss.api.options import StudyOptions
from isogloss.api.public import public
from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.messages import log
from isogloss.core.progress import Listener
from isogloss.core.settings import OutputPath, StrPath
from isogloss.run import start_run
from isogloss.store.locks import locked
from isogloss.study.cells import CacheKeys
from isogloss.study.findings import Findings
from isogloss.study.grid import StudyGrid
from isogloss.study.models import ModelStore
from isogloss.study.plan_file import read_plan
from isogloss.study.report import write_report, write_results
from isogloss.study.settings import StudySettings

_CELLS = "cells"
_LOCK = ".lock"


@public(StudySettings)
def run_study(
    file: StrPath | Mapping[str, Any],
    *,
    output: OutputPath,
    progress: Listener | None = None,
    **options: Unpack[StudyOptions],
) -> list[dict[str, Any]]:
    """Run the study that a TOML file describes, and return the cells of `results.json`.

    `file` may be the tables themselves, whose paths then count from the working folder. What
    `output` holds from an earlier run is used again.
    """
    settings, folder = StudySettings.pick(options), Path(output)
    plan = read_plan(file, quick=settings.quick)
    with locked(folder, _LOCK), start_run(settings, progress) as run:
        _require_study_folder(folder)
        # A local cluster is started once, and serves every model.
        cluster = run.executor.client
        run_options: dict[str, Any] = {"threads": settings.threads, "memory": settings.memory}
        run_options |= {"cluster": cluster, "progress": progress}
        keys = CacheKeys()
        models = ModelStore(folder / "models", keys, run_options)
        grid = StudyGrid(
            plan, folder / _CELLS, models, keys, replace(run, executor=run.executor.local)
        )
        cells = list(grid.cells())
        findings = Findings(cells, plan.baselines)
        write_results(findings.cells, folder / "results.json")
        write_results(list(grid.trials.values()), folder / "tuning.json")
        write_report(
            plan, findings, grid.choices, lambda row: models.trained(grid.rows[row]), folder
        )

    failed = [cell for cell in cells if cell.has_failed]
    if failed and not any(cell.result for cell in cells):
        raise IsoglossError(f"every cell failed, the first because {failed[0].error}")
    if failed:
        log.warning("%s of %s cells failed; a new run tries them again", len(failed), len(cells))
    return [cell.as_dict() for cell in findings.cells]


def _require_study_folder(folder: Path) -> None:
    with os_errors("write", folder):
        names = {path.name for path in folder.iterdir()} - {_LOCK}
        if names and _CELLS not in names:
            raise IsoglossError(f"{folder} is not empty and holds no study; choose another folder")
        (folder / _CELLS).mkdir(exist_ok=True)
