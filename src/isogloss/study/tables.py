"""A study's tables, as rows of text and marks."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from isogloss.api.analogy import analogy
from isogloss.core.errors import IsoglossError
from isogloss.formats.paths import split_label
from isogloss.space.space import Space
from isogloss.study.findings import Findings
from isogloss.study.grid import NOT_RUN
from isogloss.study.plan import Column, Display, Plan

BETTER, WORSE, NOTHING = "▲", "▼", "–"
DISPUTED_WORDS = 10

SpacesOf = Callable[[str], list[Space]]
"""The models behind a row: several if it has one for each language pair, say."""


@dataclass(frozen=True)
class TableEntry:
    text: str
    is_best: bool = False
    mark: str = ""
    note: str = ""
    paper: str = ""
    """These two are shown in the report only."""


@dataclass(frozen=True)
class Table:
    title: str
    headings: list[str]
    rows: list[list[TableEntry]]
    is_numeric: bool = False
    note: str = ""


def paper_note(plan: Plan, row: str, test: str, figure: str = "score") -> str:
    published = plan.published.get((row, test, figure))
    return "" if published is None else f" (paper: {published:.3f})"


def table_of(display: Display, plan: Plan, findings: Findings, spaces_of: SpacesOf) -> Table:
    if display.kind == "scores":
        return _scores(display, plan, findings)
    if display.kind == "ranking":
        return _ranking(display, findings)
    answers = _translations if display.kind == "translations" else _analogy
    rows = [
        [
            TableEntry(words),
            *(_asked(answers, spaces_of, row, words, display) for row in display.rows),
        ]
        for words in display.words
    ]
    return Table(display.title, ["Words", *display.rows], rows, note=display.note)


def _shown(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"


def _scores(display: Display, plan: Plan, findings: Findings) -> Table:
    def entries(column: Column) -> list[TableEntry]:
        values = [findings.value(row, column.test, column.figure) for row in display.rows]
        entrants = {own.row for own in findings.rows_by_rank(column.test, column.figure)}
        known = {own for row, own in zip(display.rows, values, strict=True) if row in entrants}
        is_contest = len(known) > 1 and column.figure != "coverage"
        best = max((own for own in known if isinstance(own, float) and is_contest), default=None)
        return [
            replace(
                _score_entry(findings, row, column, value),
                is_best=value == best and row in entrants,
                paper=paper_note(plan, row, column.test, column.figure),
            )
            for row, value in zip(display.rows, values, strict=True)
        ]

    columns = [list(map(TableEntry, display.rows)), *map(entries, display.columns)]
    rows = [list(row) for row in zip(*columns, strict=True)]
    rows = [row for row in rows if any(entry.text != NOTHING for entry in row[1:])]
    headings = ["Method", *(column.heading for column in display.columns)]
    return Table(display.title, headings, rows, is_numeric=True, note=display.note)


def _score_entry(findings: Findings, row: str, column: Column, value: float | None) -> TableEntry:
    cell = findings.first(row, column.test)
    if value is None or cell is None:
        error = cell and cell.error
        return TableEntry(
            NOTHING if not error else "not run" if error.startswith(NOT_RUN) else "failed"
        )
    if column.figure != "score" or not cell.result:
        return TableEntry(_shown(value))
    (low, high), coverage = findings.interval(row, column.test), cell.result.facts["coverage"]
    mark = {1: BETTER, 0: "", -1: WORSE}[findings.verdict(row, column.test)]
    return TableEntry(_shown(value), mark=mark, note=f"{low:.3f}–{high:.3f} · {coverage:.0%}")


def _ranking(display: Display, findings: Findings) -> Table:
    """Methods with equal scores share a place. Where all do, or one is alone, nobody is ranked."""
    rows = []
    for column in display.columns:
        by_score = defaultdict(list)
        for cell in findings.ranked(column.test, column.figure):
            if cell.row in display.rows:
                by_score[findings.value(cell.row, column.test, column.figure)].append(cell.method)
        places = list(map(" = ".join, by_score.values()))
        shown = [*places[:2], places[-1]] if len(places) > 1 else [NOTHING] * 3
        rows.append(list(map(TableEntry, (column.heading, *shown))))
    return Table(display.title, ["Task", "Highest", "Next", "Lowest"], rows, note=display.note)


def _asked(
    answers: Callable[[Space, str, Display], list[str]],
    spaces_of: SpacesOf,
    row: str,
    words: str,
    display: Display,
) -> TableEntry:
    for space in spaces_of(row):
        with suppress(IsoglossError):
            return TableEntry(", ".join(answers(space, words, display)))
    return TableEntry(NOTHING)


def _translations(space: Space, word: str, display: Display) -> list[str]:
    label, word = split_label(word)
    langs = {"source": label or display.source, "target": display.target}
    found = space.translate(word, k=3, rank="cosine", guess=False, examples=False, **langs)
    return [own.word for own in found]


def _analogy(space: Space, question: str, display: Display) -> list[str]:
    a, a_star, b = question.split()
    found = analogy(space, a, a_star, b, source=display.source, target=display.target, k=2)
    return [own.word for own in found]


def times(plan: Plan, findings: Findings) -> Table:
    rows = []
    for row in dict.fromkeys(own.name for own in plan.rows):
        cells = (findings.first(row, test.name) for test in plan.tests)
        if results := [cell.result.facts for cell in cells if cell and cell.result]:
            scoring = sum(own["seconds"]["scoring"] for own in results)
            training = sum({own["seconds"]["training"] or 0 for own in results})
            texts = row, f"{training:.0f}", f"{scoring:.0f}"
            rows.append(list(map(TableEntry, texts)))
    return Table("Seconds", ["Method", "Training", "Scoring"], rows, is_numeric=True)


def disagreements(test: str, findings: Findings, spaces_of: SpacesOf) -> Table | None:
    """Of a dictionary task: the words that one of the two best methods ranks far better."""
    cells = findings.ranked(test)[:2]
    results = [cell.result for cell in cells if cell.result]
    if len(results) < 2:
        return None
    first, second = (dict(zip(r.outcomes.items, r.outcomes.values, strict=True)) for r in results)
    words = [word for word in first if first[word] != second.get(word, first[word])]
    gaps = np.array([first[word] - second[word] for word in words])
    chosen = [*np.argsort(-gaps, kind="stable")[:DISPUTED_WORDS]]
    chosen += [at for at in np.argsort(gaps, kind="stable")[:DISPUTED_WORDS] if at not in chosen]
    langs = results[0].facts["task_settings"]
    asking = Display(test, "translations", [], source=langs["from"], target=langs["to"])
    rows = [
        [
            TableEntry(words[at]),
            *(
                replace(_asked(_translations, spaces_of, cell.row, words[at], asking), is_best=wins)
                for cell, wins in zip(cells, (gaps[at] > 0, gaps[at] < 0), strict=True)
            ),
        ]
        for at in chosen
    ]
    return Table(test, ["Word", *(cell.row for cell in cells)], rows)
