"""Seconds that a user waits: for help, a translation, and the demo with nothing compiled."""

import sys
import tempfile

from benchmarks.harness import WORK, isogloss, measure, report
from benchmarks.models import tokenised_model

REPEATS = 5


def main() -> None:
    demo = WORK / "demo"
    with tempfile.TemporaryDirectory() as empty:
        cold = isogloss("demo", "-o", demo, env={"NUMBA_CACHE_DIR": empty})
    report("demo, compilation included", cold.seconds, at_most=120)

    python = min(measure(sys.executable, "-c", "pass").seconds for _ in range(REPEATS))
    seconds = min(isogloss("--help").seconds for _ in range(REPEATS))
    report("--help", seconds, at_most=0.4, beside=f"Python alone {python:.2f}")

    model = tokenised_model("zh")
    query = ("translate", model, "computer", "river", "--from", "en", "--to", "zh")
    seconds = min(isogloss(*query).seconds for _ in range(REPEATS))
    report("translate", seconds, at_most=1.5, beside=f"the {model.name} model")
