"""Writes what a study found: JSON, tables, figures and the report."""

import base64
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.evaluation.outcomes import SIGNIFICANCE
from isogloss.formats.output import writing
from isogloss.formats.page import write_page
from isogloss.pictures.plots.bars import plot_bars
from isogloss.pictures.plots.words import draw_words
from isogloss.pictures.settings import WordPlotSettings
from isogloss.study import markup, tables
from isogloss.study.cells import Cell
from isogloss.study.claims import judge
from isogloss.study.findings import Findings
from isogloss.study.grid import Choices
from isogloss.study.plan import Display, Plan
from isogloss.study.tables import ReportTable, SpacesOf, TableEntry

_MEANINGS = {
    "MRR": "Mean reciprocal rank. A right answer earns 1 in first place, ½ in second, and so on.",
    "MAP": "Mean average precision: how near the top the relevant documents are ranked.",
    "P@k": "Precision at k. P@1 is the share of first answers that are right.",
    "acc@k": "The share of questions whose right answer is among the first k.",
    "F1": "The harmonic mean of precision and recall, averaged over the classes.",
    "Spearman": "The rank correlation between the model's cosines and people's ratings.",
    "UAS": "Unlabelled attachment score: the share of words that get the right head.",
    "LAS": "Labelled attachment score: the share that get the right head and relation.",
    "b's translation": "How often the answer to “a is to a* as b is to b*” only translates b.",
    "EECC": "In such a pattern, the letters are the languages of the four words of “a is to a* as "
    "b is to b*”. E is the source language and C is the target.",
}
_TERM_PATTERNS = {"P@k": r"P@\d+", "acc@k": r"acc@\d+", "EECC": "[EC]{4}"}


def write_results(cells: Sequence[Cell], path: Path) -> None:
    _write(path, json.dumps([cell.as_dict() for cell in cells], indent=1) + "\n")


def write_report(
    plan: Plan, findings: Findings, choices: Choices, spaces_of: SpacesOf, folder: Path
) -> None:
    shown = [tables.make_table(display, plan, findings, spaces_of) for display in plan.tables]
    _write(folder / "tables.md", "\n".join(map(markup.markdown, shown)))
    _write(folder / "tables.tex", "\n".join(map(markup.latex, shown)))
    figures = [
        (
            replace(display, note=tables.note_with_counts(display, findings)),
            _draw(display, findings, spaces_of, folder / f"figure-{number}.svg"),
        )
        for number, display in enumerate(plan.figures, 1)
    ]
    disputes = (
        tables.disagreement_table(test.name, findings, spaces_of)
        for test in plan.tests
        if test.task == "dictionary"
    )
    write_page(
        "isogloss.study",
        "report.html",
        folder / "report.html",
        plan=plan,
        level=SIGNIFICANCE,
        winners=tables.winners_table(plan, findings),
        claims=[judge(claim, findings) for claim in plan.claims],
        terms=_explain_terms(plan, findings),
        tables=shown,
        figures=figures,
        disputes=list(filter(None, disputes)),
        times=tables.times_table(plan, findings),
        tuning=_tuning_table(choices),
        problems=sorted({(cell.test, cell.error) for cell in findings.cells if cell.has_failed}),
    )


def _write(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text)


def _draw(display: Display, findings: Findings, spaces_of: SpacesOf, path: Path) -> str | None:
    """Draw a figure in `path` and return it as a data URL, or warn and return None."""
    try:
        if display.kind == "bars":
            bars = {
                column.heading: [
                    findings.value(row, column.test, column.figure) for row in display.rows
                ]
                for column in display.columns
            }
            plot_bars(display.rows, bars, path)
        elif spaces := spaces_of(display.rows[0]):
            settings = WordPlotSettings.pick(display.options | {"title": None})
            draw_words(spaces[0], display.words, path, settings, display.source, display.target)
        else:
            raise IsoglossError(f"{display.rows[0]} could not be trained")
    except IsoglossError as error:
        log.warning("%s is not drawn: %s", display.title, error)
        return None
    return "data:image/svg+xml;base64," + base64.b64encode(path.read_bytes()).decode()


def _explain_terms(plan: Plan, findings: Findings) -> dict[str, str]:
    """Give the meaning of each abbreviation that the report uses."""
    used = [cell.result.facts["measure"] for cell in findings.cells if cell.result]
    for display in (*plan.tables, *plan.figures):
        used += [f"{column.heading} {column.figure}" for column in display.columns]
    return {
        term: meaning
        for term, meaning in _MEANINGS.items()
        if re.search(rf"\b{_TERM_PATTERNS.get(term, term)}\b", " ".join(used))
    }


def _tuning_table(choices: Choices) -> ReportTable:
    rows = []
    for (row, tuning), (settings, figure) in choices.items():
        chosen = ", ".join(f"{key} {value}" for key, value in settings.items())
        rows.append(list(map(TableEntry, (row, tuning, chosen, f"{figure:.3f}"))))
    return ReportTable("Chosen on development data", ["Method", "Tuning", "Chosen", "Score"], rows)
