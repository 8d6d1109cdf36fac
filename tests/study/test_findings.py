import numpy as np
import pytest

from isogloss.evaluation.outcomes import Outcomes, mean
from isogloss.study import plan, verdicts
from isogloss.study.cells import Cell, Result
from isogloss.study.findings import Findings
from isogloss.study.tables import table_of

RIGHT_OF_100 = {"baseline": (50, 50), "better": (90, 80), "worse": (10, 20), "lucky": (90, 10)}


def cell(row, seed, right, coverage=1):
    correct, score = np.arange(100) < right, right / 100
    outcomes = Outcomes(list(range(100)), values=correct * 1.0, correct=correct, statistic=mean)
    facts = {"measure": "P@1", "coverage": coverage, "figures": {"half": score / 2}}
    facts |= {"score": score, "interval": [score - 0.1, score + 0.1]}
    result = Result(facts, outcomes)
    return Cell(row, row.split()[0], "corpus", seed, "test", "dictionary", {}, result)


def test_intervals_and_marks_answer_for_every_seed():
    cells = [cell(row, *own) for row, counts in RIGHT_OF_100.items() for own in enumerate(counts)]
    findings = Findings(cells, ["baseline"])
    assert [findings.verdict(row, "test") for row in RIGHT_OF_100] == [0, 1, -1, 0]
    assert findings.interval("lucky", "test") == (0, 1)


TEST = plan.Test("test", "dictionary", [], None, None, {})
PLAN = plan.Plan("", [1], [], [], [TEST], [], [], [], {("a", "test", "score"): 0.25}, "", False)


def findings_of(**rows):
    return Findings([cell(row.replace("_", " "), 1, *own) for row, own in rows.items()], [])


@pytest.mark.parametrize(
    ("rows", "result", "highest"),
    [
        ({"a": [90], "b": [50]}, "a wins, significantly", "a"),
        ({"a": [50], "b": [52]}, "No significant difference", "b"),
        ({"a": [50], "b": [50], "c": [1]}, "A tie", "a"),
        ({"a": [50]}, "No contest: only one entrant has a score", "a"),
        ({"a": [50], "b": [90, 0]}, "No contest: only one entrant has a score", "a"),
        ({"a": [50, 0], "b": [90, 0]}, "No model covers the test set", "–"),
        ({"a_1": [90], "a_2": [89], "b": [50]}, "a 1 wins, significantly", "a 1"),
        ({"a_1": [50], "a_2": [90]}, "a 2 wins, significantly", "a 2"),
    ],
)
def test_a_winner_is_named_only_after_a_contest(rows, result, highest):
    ((_, shown, first, _),) = verdicts.winners(PLAN, findings_of(**rows)).rows
    assert (shown.text, shown.is_best, first.text) == (result, "wins" in result, highest)
    assert first.note.endswith("(paper: 0.250)") == (highest == "a")


def test_tables_rank_nobody_on_a_tie_or_without_coverage():
    def texts(kind, **rows):
        display = plan.Display("", kind, list(rows), [plan.Column("P@1", "test")])
        table = table_of(display, PLAN, findings_of(**rows), None)
        return [own.text + "!" * own.is_best for row in table.rows for own in row[1:]]

    assert texts("ranking", a=[50], b=[50]) == ["–"] * 3
    assert texts("ranking", a=[50], b=[50], c=[1]) == ["a = b", "c", "c"]
    assert texts("scores", a=[50], b=[40], c=[90, 0]) == ["0.500!", "0.400", "0.900"]


@pytest.mark.parametrize(
    ("subject", "relation", "other", "verdict"),
    [
        ("a", "beats", ["b"], "Holds"),
        ("b", "beats", ["a"], "Does not hold"),
        ("a", "beats", ["c"], "Undecided"),
        ("a", "beats", ["b", "c"], "Holds in part"),
        ("b", "beats", ["a", "a 2"], "Does not hold"),
        ("a 2", "beats", ["b"], "Does not hold"),
        ("a", "beats", ["failed"], "Not tested"),
        ("a", "does not beat", ["c"], "Holds"),
        ("a", "does not beat", ["b"], "Does not hold"),
        ("a", "beats", 0.95, "Does not hold"),
        ("b", "varies less than", ["a"], "Holds"),
        ("c", "varies less than", ["a"], "Not tested"),
    ],
)
def test_claims_are_judged_by_significant_differences(subject, relation, other, verdict):
    findings = findings_of(a_1=[90], a_2=[20], b_1=[50], b_2=[49], c=[88])
    other = plan.Side(other, ["test"]) if isinstance(other, list) else other
    claim = plan.Claim("", plan.Side([subject], ["test"]), relation, other, 0)
    assert verdicts.judged(claim, findings).verdict == verdict
