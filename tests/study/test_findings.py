import numpy as np

from isogloss.evaluation.outcomes import Outcomes, mean
from isogloss.study.cells import Cell, Result
from isogloss.study.findings import Findings

RIGHT_OF_100 = {"baseline": (50, 50), "better": (90, 80), "worse": (10, 20), "lucky": (90, 10)}


def cell(row, seed, right):
    correct, score = np.arange(100) < right, right / 100
    outcomes = Outcomes(list(range(100)), values=correct * 1.0, correct=correct, statistic=mean)
    facts = {"score": score, "interval": [score - 0.1, score + 0.1]}
    return Cell(row, row, "corpus", seed, "test", "dictionary", {}, Result(facts, outcomes))


def test_intervals_and_marks_answer_for_every_seed():
    cells = [cell(row, *own) for row, counts in RIGHT_OF_100.items() for own in enumerate(counts)]
    findings = Findings(cells, ["baseline"])
    assert [findings.verdict(row, "test") for row in RIGHT_OF_100] == [0, 1, -1, 0]
    assert findings.interval("lucky", "test") == (0, 1)
