"""Writes what a study found: JSON, tables, figures and the report."""

import base64
import json
from collections.abc import Sequence
from pathlib import Path

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.evaluation.outcomes import SIGNIFICANCE
from isogloss.formats.output import writing
from isogloss.pictures.page import write_page
from isogloss.pictures.plots.bars import plot_bars
from isogloss.pictures.plots.words import draw_words
from isogloss.pictures.settings import WordPlotSettings
from isogloss.study import markup, tables, verdicts
from isogloss.study.cells import Cell
from isogloss.study.findings import Findings
from isogloss.study.grid import NOT_RUN, Choices
from isogloss.study.plan import Display, Plan
from isogloss.study.tables import SpacesOf, Table, TableEntry
from isogloss.study.terms import explained

RESULTS, REPORT = "results.json", "report.html"


def write_results(cells: Sequence[Cell], path: Path) -> None:
    _write(path, json.dumps([cell.as_dict() for cell in cells], indent=1) + "\n")


def write_report(
    plan: Plan, findings: Findings, choices: Choices, spaces_of: SpacesOf, folder: Path
) -> None:
    shown = [tables.table_of(display, plan, findings, spaces_of) for display in plan.tables]
    _write(folder / "tables.md", "\n".join(map(markup.markdown, shown)))
    _write(folder / "tables.tex", "\n".join(map(markup.latex, shown)))
    figures = [
        (display, _figure(display, findings, spaces_of, folder / f"figure-{number}.svg"))
        for number, display in enumerate(plan.figures, 1)
    ]
    dictionaries = (test.name for test in plan.tests if test.task == "dictionary")
    measures = [cell.result.facts["measure"] for cell in findings.cells if cell.result]
    displays = (*plan.tables, *plan.figures)
    headings = [f"{own.heading} {own.figure}" for each in displays for own in each.columns]
    problems = [
        cell for cell in findings.cells if cell.error and not cell.error.startswith(NOT_RUN)
    ]
    write_page(
        "isogloss.study",
        "report.html",
        folder / REPORT,
        plan=plan,
        level=SIGNIFICANCE,
        winners=verdicts.winners(plan, findings),
        claims=[verdicts.judged(own, findings) for own in plan.claims],
        terms=explained(" ".join(measures + headings)),
        tables=shown,
        figures=figures,
        disputes=[
            own for test in dictionaries if (own := tables.disagreements(test, findings, spaces_of))
        ],
        times=tables.times(plan, findings),
        tuning=_tuning(choices),
        problems=sorted({(cell.test, cell.error) for cell in problems}),
    )


def _write(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text)


def _figure(display: Display, findings: Findings, spaces_of: SpacesOf, path: Path) -> str | None:
    """As a data address; None if it cannot be drawn."""
    try:
        if display.kind == "bars":
            values = {
                own.heading: [findings.value(row, own.test, own.figure) for row in display.rows]
                for own in display.columns
            }
            plot_bars(display.rows, values, path)
        elif spaces := spaces_of(display.rows[0]):
            settings = WordPlotSettings.pick(display.options | {"title": None})
            langs = display.source, display.target
            draw_words(spaces[0], display.words, path, settings, *langs)
        else:
            raise IsoglossError(f"{display.rows[0]} could not be trained")
    except IsoglossError as error:
        log.warning("%s is not drawn: %s", display.title, error)
        return None
    return "data:image/svg+xml;base64," + base64.b64encode(path.read_bytes()).decode()


def _tuning(choices: Choices) -> Table:
    rows = []
    for (row, tuning), (settings, figure) in choices.items():
        chosen = ", ".join(f"{key} {value}" for key, value in settings.items())
        rows.append(list(map(TableEntry, (row, tuning, chosen, f"{figure:.3f}"))))
    return Table("Chosen on development data", ["Method", "Tuning", "Chosen", "Score"], rows)
