"""Runs the benchmarks named on the command line, or all of them."""

import importlib
import sys

from benchmarks.harness import DATA
from isogloss import IsoglossError

# Each is a module of this package with a function `main`.
BENCHMARKS = (
    "quick",
    "pipeline",
    "speed",
    "quality",
    "negatives",
    "startup",
    "release",
    "merging",
    "aligners",
    "groups",
    "projection",
    "tandem",
    "ablation",
    "frontier",
    "dictionaries",
    "calibration",
    "families",
    "search_weights",
    "span_weights",
    "pairing",
    "terminology",
    "suggestion_weights",
    "suggestions",
    "queries",
    "server",
    "sentences",
    "small_languages",
    "fitting",
    "fidelity_weights",
    "checking",
    "plain_faults",
    "inverted",
    "comparisons",
    "dumps",
    "word_tasks",
    "transfer_tasks",
    "scale",
    "cluster",
    "transformer",
)

names = sys.argv[1:] or BENCHMARKS
if unknown := set(names) - set(BENCHMARKS):
    sys.exit(f"unknown benchmark {unknown.pop()!r}; choose from {', '.join(BENCHMARKS)}")
if names != ["quick"] and not DATA.is_dir():
    sys.exit(f"no data at {DATA}; run `make data`, or `make bench ONLY=quick`, which needs none")
for name in names:
    module = importlib.import_module(f"benchmarks.{name}")
    print(f"\n{name}: {module.__doc__.splitlines()[0]}", flush=True)
    try:
        module.main()
    except IsoglossError as error:
        sys.exit(f"{error}\n`make data` fetches the data sets, and says how to get the others")
