"""Runs the benchmarks named on the command line, or all of them."""

import importlib
import sys

from benchmarks.harness import DATA

# Each is a module of this package with a function `main`.
BENCHMARKS = (
    "speed",
    "quality",
    "negatives",
    "startup",
    "release",
    "merging",
    "aligners",
    "tandem",
    "ablation",
    "dictionaries",
    "calibration",
    "pairing",
    "terminology",
    "sentences",
    "fitting",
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
if not DATA.is_dir():
    sys.exit(f"no data at {DATA}; set ISOGLOSS_DATA")
for name in names:
    module = importlib.import_module(f"benchmarks.{name}")
    print(f"\n{name}: {module.__doc__.splitlines()[0]}", flush=True)
    module.main()
