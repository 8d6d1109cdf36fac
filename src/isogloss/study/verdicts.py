"""What a reader wants first: which method won each task, and which claims held."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from isogloss.study.cells import Cell
from isogloss.study.claim_file import DOES_NOT_BEAT, VARIES_LESS
from isogloss.study.findings import Findings
from isogloss.study.grid import NOT_RUN
from isogloss.study.plan import Claim, Plan, Side, Test
from isogloss.study.tables import NOTHING, Table, TableEntry, paper_note

_WORDS = {1: "agrees", 0: "decides nothing", -1: "disagrees"}


def winners(plan: Plan, findings: Findings) -> Table:
    rows = [[TableEntry(test.name), *_contest(test, plan, findings)] for test in plan.tests]
    return Table("Which method won each task", ["Task", "Result", "Highest", "Next"], rows)


def _contest(test: Test, plan: Plan, findings: Findings) -> list[TableEntry]:
    """Between methods; or between rows, if they are all of one method."""
    by_method = findings.ranked(test.name)
    entrants = (by_method if len(by_method) > 1 else findings.rows_by_rank(test.name))[:2]
    scores = [findings.value(own.row, test.name) for own in entrants]
    is_won = len(set(scores)) > 1 and findings.differs(*entrants) > 0
    if not entrants:
        is_scored = any(own.result for own in findings.cells if own.test == test.name)
        lack = "No model covers the test set" if is_scored else "No model was scored"
        result = (NOT_RUN + test.not_run).replace("n", "N", 1) if test.not_run else lack
    elif len(entrants) == 1:
        result = "No contest: only one entrant has a score"
    elif scores[0] == scores[1]:
        result = "A tie"
    else:
        result = f"{entrants[0].row} wins, significantly" if is_won else "No significant difference"
    shown = []
    for own, score in zip(entrants, scores, strict=True):
        paper = paper_note(plan, own.row, test.name)
        shown.append(TableEntry(own.row, note=f"{_measure(own)} {score:.3f}{paper}"))
    return [TableEntry(result, is_won), *shown, *[TableEntry(NOTHING)] * (2 - len(shown))]


def _measure(cell: Cell) -> str:
    return cell.result.facts["measure"] if cell.result else ""


class _Check(NamedTuple):
    sign: int
    """1 if it agrees with the claim, -1 if it disagrees, and 0 if chance could explain it."""
    text: str


class Judged(NamedTuple):
    text: str
    verdict: str
    summary: str
    evidence: list[str]


def judged(claim: Claim, findings: Findings) -> Judged:
    checks = list(_checks(claim, findings))
    counts = Counter(own.sign for own in checks)
    if counts[1] > counts[-1]:
        verdict = "Holds" if counts[1] == len(checks) else "Holds in part"
    else:
        verdict = "Does not hold" if counts[-1] else "Undecided" if checks else "Not tested"
    tally = f"{counts[1]} for, {counts[-1]} against and {counts[0]} not significant"
    evidence = [f"{own.text}. This {_WORDS[own.sign]}." for own in checks]
    return Judged(claim.text, verdict, f"Comparisons: {tally}", evidence)


def _rows(name: str, test: str, side: Side, findings: Findings) -> list[tuple[Cell, float]]:
    """Those of a method, or the one of that name, best first."""
    ranked = findings.rows_by_rank(test, side.figure)
    cells = (own for own in ranked if name in (own.method, own.row))
    return [(own, findings.value(own.row, test, side.figure) or 0) for own in cells]


def _checks(claim: Claim, findings: Findings) -> Iterator[_Check]:
    subject, other = claim.subject, claim.other
    for (at, test), name in product(enumerate(subject.tests), subject.methods):
        if not (ours := _rows(name, test, subject, findings)):
            continue
        (cell, value), place = ours[0], f"On {test}, "
        own = f"{cell.row} has {_figure(cell, subject)} {value:.3f}"
        if not isinstance(other, Side):
            yield _Check(_agreement(claim, value - other), f"{place}{own}, beside {other:g}")
            continue
        # A method is compared with itself only if the other side names no others.
        for rival_name in [name] if other.methods == subject.methods else other.methods:
            if not (theirs := _rows(rival_name, other.tests[at], other, findings)):
                continue
            rival, rival_value = theirs[0]
            if claim.relation != VARIES_LESS:
                is_testable = subject.figure == other.figure == "score"
                tested = findings.differs(cell, rival) if is_testable else None
                its = f"{rival.row} has {_figure(rival, other)} {rival_value:.3f}"
                its += f" on {rival.test}" * (rival.test != test)
                its += ", with no test of significance" * (not is_testable)
                sign = _agreement(claim, value - rival_value, tested)
                yield _Check(sign, f"{place}{own} and {its}")
            elif min(len(ours), len(theirs)) > 1:
                spread, rival_spread = value - ours[-1][1], rival_value - theirs[-1][1]
                text = f"{name} varies by {spread:.3f} and {rival_name} by {rival_spread:.3f}"
                yield _Check(_agreement(claim, rival_spread - spread), place + text)


def _figure(cell: Cell, side: Side) -> str:
    return _measure(cell) if side.figure == "score" else side.figure


def _agreement(claim: Claim, lead: float, tested: int | None = None) -> int:
    """`tested` is the result of a significance test, where one is possible."""
    sign = (1 if lead > claim.margin else -1) if tested is None else tested
    sign = -1 if sign > 0 and lead <= claim.margin else sign
    return (-1 if sign > 0 else 1) if claim.relation == DOES_NOT_BEAT else sign
