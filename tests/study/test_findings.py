import numpy as np
import pytest

from isogloss.evaluation.outcomes import Outcomes
from isogloss.study import plan
from isogloss.study.cells import NOT_RUN, Cell, CellResult
from isogloss.study.claims import judge
from isogloss.study.findings import Findings
from isogloss.study.tables import make_table, winners_table

pytestmark = pytest.mark.slow

TEST = plan.Test("test", "dictionary", [], None, None, {})
PLAN = plan.Plan("", [1], [], [], [TEST], [], [], [], {("a", "test", "score"): 0.25}, "", False)


def cell(row, right, covered=100, seed=1, test="test"):
    """Of 100 items, the model covers the first `covered`, and gets the first `right` right."""
    blank = Cell(row, row.split()[0], "corpus", seed, test, "dictionary", {})
    if isinstance(right, str):
        return Cell(**vars(blank) | {"error": right})
    correct = np.arange(covered or 100) < right
    items = list(map(str, range(len(correct))))
    outcomes = Outcomes(items, correct * 1.0, correct=correct, figures={"half": correct / 2})
    score = outcomes.score
    facts = {"measure": "P@1", "score": score, "interval": [score - 0.1, score + 0.1]}
    facts |= {"coverage": covered / 100, "figures": {**outcomes.means(), "bare": score}}
    return Cell(**vars(blank) | {"result": CellResult(facts, outcomes)})


def findings_of(**rows):
    return Findings([cell(row.replace("_", " "), *sizes) for row, sizes in rows.items()], ["a"])


def table_of(kind, figure="score", **rows):
    display = plan.Display("", kind, list(rows), [plan.Column("P@1", "test", figure)])
    table = make_table(display, PLAN, findings_of(**rows), None)
    return [entry.text + "!" * entry.is_best for row in table.rows for entry in row[1:]], table.note


def verdict_of(findings, subject, relation, other, margin=0, figure="score", tests=("test",)):
    other = plan.ClaimSide(other, tests, figure) if isinstance(other, list) else other
    subject = plan.ClaimSide([subject], tests, figure)
    return judge(plan.Claim("", subject, relation, other, margin), findings)


def test_intervals_and_marks_answer_for_every_seed():
    rows = {"baseline": (50, 50), "better": (90, 80), "worse": (10, 20), "lucky": (90, 10)}
    cells = [cell(row, right, seed=seed) for row in rows for seed, right in enumerate(rows[row])]
    entrants = Findings(cells, ["baseline"]).entrants("test")
    assert [entrant.sign_against_baseline() for entrant in entrants] == [0, 1, -1, 0]
    assert entrants[-1].interval() == (0, 1)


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
    ((_, shown, first, *_),) = winners_table(PLAN, findings_of(**rows)).rows
    assert (shown.text, shown.is_best, first.text) == (result, "wins" in result, highest)
    assert ("(paper: 0.250)" in first.notes) == (highest == "a")


def test_tables_rank_nobody_on_a_tie_or_without_coverage():
    assert table_of("ranking", a=[50], b=[50])[0] == ["–"] * 3
    assert table_of("ranking", a=[50], b=[50], c=[1])[0] == ["a = b", "c", "c"]
    assert table_of("scores", a=[50], b=[40]) == (["0.500!", "0.400"], "Items scored: P@1 (100).")
    assert table_of("scores", a=[50], b=[40], c=[90, 0])[0][::2] == ["0.500 (100%)!", "0.900 (0%)"]


def test_a_model_that_covers_only_the_easy_items_does_not_lead():
    """On its 50 items b scores .7 and a scores 1, though a scores .6 on all."""
    rows = {"a": [60], "b": [35, 50]}
    findings = findings_of(**rows)
    ((_, result, _, _, items),) = winners_table(PLAN, findings).rows
    assert (result.text, items.text) == ("a wins, significantly", "50")
    assert table_of("scores", **rows)[0] == ["1.000 (100%)!", "0.700 (50%)"]
    assert table_of("scores", "half", **rows)[0] == ["0.500 (100%)!", "0.350 (50%)"]
    assert table_of("ranking", **rows) == (["a", "b", "b"], "Items scored: P@1 (50).")
    assert verdict_of(findings, "a", "beats", ["b"]).verdict == "Holds"
    assert verdict_of(findings, "b", "beats", ["a"]).verdict == "Does not hold"
    first, second = (each.as_dict() for each in findings.cells)
    assert (first["score"], first["shared"]["score"], first["shared"]["items"]) == (0.6, 1, 50)
    assert second["against"]["difference"] == pytest.approx(-0.3)


def test_a_figure_that_is_known_only_on_different_items_ranks_nobody():
    texts, note = table_of("scores", "bare", a=[60], b=[35, 50])
    assert texts == ["0.600 (100%)", "0.700 (50%)"]
    assert "not ranked" in note
    assert table_of("scores", "bare", a=[60], b=[35])[1] == "Items scored: P@1 (100 in its task)."


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (("a", "beats", ["b"]), "Holds"),
        (("b", "beats", ["a"]), "Does not hold"),
        (("a", "beats", ["c"]), "Undecided"),
        (("a", "beats", ["b", "c"]), "Holds in part"),
        (("b", "beats", ["a", "a 2"]), "Does not hold"),
        (("a 2", "beats", ["b"]), "Does not hold"),
        (("a", "beats", ["d"]), "Not tested"),
        (("a", "beats", ["b", "d"]), "Holds in part"),
        (("a", "beats", ["b"], 0.38), "Undecided"),
        (("a", "beats", ["b"], 0, "half"), "Holds"),
        (("a", "beats", ["c"], 0, "half"), "Undecided"),
        (("a", "beats", ["b"], 0, "bare"), "Not tested"),
        (("a", "does not beat", ["c"]), "Undecided"),
        (("a", "does not beat", ["c"], 0.15), "Holds"),
        (("b", "does not beat", ["a"]), "Holds"),
        (("a", "does not beat", ["b"]), "Does not hold"),
        (("a", "beats", 0.5), "Holds"),
        (("a", "beats", 0.88), "Undecided"),
        (("b", "beats", 0.95), "Does not hold"),
        (("b", "varies less than", ["a"]), "Holds"),
        (("c", "varies less than", ["a"]), "Not tested"),
    ],
)
def test_claims_are_judged_by_significant_differences(claim, verdict):
    findings = findings_of(a_1=[90], a_2=[20], b_1=[50], b_2=[49], c=[88], d=["no memory"])
    assert verdict_of(findings, *claim).verdict == verdict


@pytest.mark.parametrize(("error", "word"), [("no file", "failed"), (NOT_RUN, "was not run")])
def test_a_claim_names_the_task_that_has_no_score(error, word):
    cells = [cell("a", 90), cell("b", 50), *(cell(row, error, test="other") for row in "ab")]
    judgement = verdict_of(Findings(cells, []), "a", "beats", ["b"], tests=["test", "other"])
    assert judgement.verdict == "Holds in part"
    assert judgement.missing == [f"On other, a {word}.", f"On other, b {word}."]
