"""A study's tables, as rows of text and marks."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from isogloss.api.analogy import analogy
from isogloss.core.errors import IsoglossError
from isogloss.formats.paths import split_label
from isogloss.space.space import Space
from isogloss.study.findings import Entrant, Findings, common_sign, paired_tests
from isogloss.study.plan import MAIN_FIGURE, Column, Display, Plan, Test

BETTER = "▲"
WORSE = "▼"
NOTHING = "–"
DISPUTED_WORDS = 10
"""So many are shown in favour of each of the two best methods."""

SpacesOf = Callable[[str], list[Space]]
"""The models behind a row: several if it has one for each language pair, say."""


@dataclass(frozen=True)
class TableEntry:
    text: str
    is_best: bool = False
    mark: str = ""
    notes: Sequence[str] = ()
    """Small print, which only the report shows."""


@dataclass(frozen=True)
class ReportTable:
    title: str
    headings: list[str]
    rows: list[list[TableEntry]]
    is_numeric: bool = False
    note: str = ""


def make_table(
    display: Display, plan: Plan, findings: Findings, spaces_of: SpacesOf
) -> ReportTable:
    if display.kind == "scores":
        return _score_table(display, plan, findings)
    if display.kind == "ranking":
        return _ranking_table(display, findings)
    rows = [
        [TableEntry(words), *(_ask(spaces_of(row), words, display) for row in display.rows)]
        for words in display.words
    ]
    return ReportTable(display.title, ["Words", *display.rows], rows, note=display.note)


def note_with_counts(display: Display, findings: Findings) -> str:
    """Add to a display's note how many items each of its columns was scored on."""
    counts = []
    for column in display.columns:
        if ranking := findings.rank_rows(column.test, column.figure):
            seeds = ranking[0].outcomes(column.figure)
            whole = f"{findings.item_count(column.test):,} in its task"
            counts.append(f"{column.heading} ({f'{len(seeds[0]):,}' if seeds else whole})")
        elif any(row.value(column.figure) is not None for row in findings.entrants(column.test)):
            counts.append(f"{column.heading} (different ones for each model, so not ranked)")
    return f"{display.note} Items scored: {', '.join(counts)}.".strip() if counts else display.note


def _score_table(display: Display, plan: Plan, findings: Findings) -> ReportTable:
    names = list(map(TableEntry, display.rows))
    columns = [_score_column(column, display.rows, plan, findings) for column in display.columns]
    rows = [
        [name, *entries]
        for name, *entries in zip(names, *columns, strict=True)
        if any(entry.text != NOTHING for entry in entries)
    ]
    headings = ["Method", *(column.heading for column in display.columns)]
    note = note_with_counts(display, findings)
    if any(findings.coverage_differs(column.test) for column in display.columns):
        note += " After a score is the share of the whole test set that the model covers."
    return ReportTable(display.title, headings, rows, is_numeric=True, note=note)


def _score_column(
    column: Column, rows: list[str], plan: Plan, findings: Findings
) -> list[TableEntry]:
    test, figure = column.test, column.figure
    ranked = {
        entrant.row: entrant.value(figure)
        for entrant in findings.rank_rows(test, figure)
        if entrant.row in rows
    }
    best = next(iter(ranked.values()), None)
    is_contest = len(set(ranked.values())) > 1 and isinstance(best, float) and figure != "coverage"
    entries = []
    for row in rows:
        entry = _score_entry(findings.entrant(row, test), figure, findings.coverage_differs(test))
        notes = [*entry.notes, *_published_notes(plan, row, test, figure)]
        entries.append(replace(entry, is_best=is_contest and ranked.get(row) == best, notes=notes))
    return entries


def _score_entry(entrant: Entrant | None, figure: str, shows_coverage: bool) -> TableEntry:
    if entrant is None:
        return TableEntry(NOTHING)
    if (value := entrant.value(figure)) is None:
        return TableEntry(entrant.problem or NOTHING)
    if isinstance(value, int):
        return TableEntry(f"{value:,}")
    text, coverage = f"{value:.3f}", _coverage_text(entrant)
    if shows_coverage and figure != "coverage":
        text += f" ({coverage})"
    if figure != MAIN_FIGURE:
        return TableEntry(text)
    low, high = entrant.interval()
    note = f"{low:.3f}–{high:.3f}" if shows_coverage else f"{low:.3f}–{high:.3f} · {coverage}"
    mark = {1: BETTER, 0: "", -1: WORSE}[entrant.sign_against_baseline()]
    return TableEntry(text, mark=mark, notes=[note])


def _coverage_text(entrant: Entrant) -> str:
    share = entrant.value("coverage") or 0
    return "under 1%" if 0 < share < 0.01 else f"{share:.0%}"


def _published_notes(plan: Plan, row: str, test: str, figure: str) -> list[str]:
    published = plan.published.get((row, test, figure))
    return [] if published is None else [f"(paper: {published:.3f})"]


def _ranking_table(display: Display, findings: Findings) -> ReportTable:
    """Rank the methods. Equal scores share a place, and a single place is no ranking."""
    rows = []
    for column in display.columns:
        by_score = defaultdict(list)
        for entrant in findings.rank_methods(column.test, column.figure):
            if entrant.row in display.rows:
                by_score[entrant.value(column.figure)].append(entrant.method)
        places = list(map(" = ".join, by_score.values()))
        shown = [*places[:2], places[-1]] if len(places) > 1 else [NOTHING] * 3
        rows.append(list(map(TableEntry, (column.heading, *shown))))
    headings = ["Task", "Highest", "Next", "Lowest"]
    return ReportTable(display.title, headings, rows, note=note_with_counts(display, findings))


def winners_table(plan: Plan, findings: Findings) -> ReportTable:
    rows = [_winner_row(test, plan, findings) for test in plan.tests]
    return ReportTable(
        "Which method won each task", ["Task", "Result", "Highest", "Next", "Items"], rows
    )


def _winner_row(test: Test, plan: Plan, findings: Findings) -> list[TableEntry]:
    """Compare the two best methods; or the two best rows, if all are of one method."""
    methods = findings.rank_methods(test.name)
    leaders = (methods if len(methods) > 1 else findings.rank_rows(test.name))[:2]
    places = [TableEntry(NOTHING)] * 2
    for place, leader in enumerate(leaders):
        score = f"{leader.measure} {leader.value():.3f} · covers {_coverage_text(leader)}"
        published = _published_notes(plan, leader.row, test.name, MAIN_FIGURE)
        places[place] = TableEntry(leader.row, notes=[score, *published])
    entrants = findings.entrants(test.name)
    failed = [f"{entrant.row} failed" for entrant in entrants if entrant.problem == "failed"]
    result = replace(_contest_result(test, leaders, entrants), notes=failed)
    items = f"{findings.item_count(test.name):,}" if leaders else NOTHING
    return [TableEntry(test.name), result, *places, TableEntry(items)]


def _contest_result(test: Test, leaders: list[Entrant], entrants: list[Entrant]) -> TableEntry:
    if test.not_run:
        return TableEntry(f"Not run: {test.not_run}")
    if all(entrant.problem for entrant in entrants):
        return TableEntry("No model was scored")
    if not any(entrant.value("coverage") for entrant in entrants):
        return TableEntry("No model covers the test set")
    if not leaders:
        return TableEntry("No contest: the models have too few items in common")
    if len(leaders) == 1:
        return TableEntry("No contest: only one entrant has a score")
    if leaders[0].value() == leaders[1].value():
        return TableEntry("A tie")
    if common_sign(paired_tests(*leaders)) > 0:
        return TableEntry(f"{leaders[0].row} wins, significantly", is_best=True)
    return TableEntry("No significant difference")


def _ask(spaces: list[Space], words: str, display: Display) -> TableEntry:
    """Put a word or an analogy to the first of a row's models that can answer."""
    source, target = display.source, display.target
    for space in spaces:
        with suppress(IsoglossError):
            if display.kind == "analogies":
                a, a_star, b = words.split()
                answers = analogy(space, a, a_star, b, source=source, target=target, k=2)
            else:
                label, word = split_label(words)
                answers = space.translate(
                    word,
                    source=label or source,
                    target=target,
                    k=3,
                    rank="cosine",
                    guess=False,
                    examples=False,
                )
            return TableEntry(", ".join(answer.word for answer in answers))
    return TableEntry(NOTHING)


def times_table(plan: Plan, findings: Findings) -> ReportTable:
    """Sum each row's times, with its first seed."""
    seconds = defaultdict(list)
    for cell in findings.cells:
        if cell.result and cell.seed == plan.seeds[0]:
            seconds[cell.row].append(cell.result.facts["seconds"])
    rows = []
    for row, times in seconds.items():
        # A model's training time stands in each of its cells.
        training = sum({time["training"] or 0 for time in times})
        scoring = sum(time["scoring"] for time in times)
        rows.append(list(map(TableEntry, (row, f"{training:.0f}", f"{scoring:.0f}"))))
    return ReportTable("Seconds", ["Method", "Training", "Scoring"], rows, is_numeric=True)


def disagreement_table(test: str, findings: Findings, spaces_of: SpacesOf) -> ReportTable | None:
    """List the words of a dictionary task that one of the two best methods ranks far better."""
    leaders = findings.rank_methods(test)[:2]
    if len(leaders) < 2:
        return None
    first, second = (leader.outcomes()[0] for leader in leaders)
    gaps = first.values - second.values
    extremes = [np.argsort(side, kind="stable")[:DISPUTED_WORDS] for side in (-gaps, gaps)]
    langs = leaders[0].cells[0].as_dict()["task_settings"]
    query = Display(test, "translations", [], source=langs["from"], target=langs["to"])
    rows = []
    for row in dict.fromkeys(row for side in extremes for row in side if gaps[row]):
        word, wins = first.items[row], (gaps[row] > 0, gaps[row] < 0)
        answers = (
            replace(_ask(spaces_of(leader.row), word, query), is_best=has_won)
            for leader, has_won in zip(leaders, wins, strict=True)
        )
        rows.append([TableEntry(word), *answers])
    return ReportTable(test, ["Word", *(leader.row for leader in leaders)], rows)
