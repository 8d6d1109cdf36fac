"""The default method's time and quality on French, with each setting cheaper or dearer.

`python -m benchmarks.frontier PAIRS...` trains on samples of those sizes. The time is that of the
word vectors alone, since the text is read and linked once.
"""

import sys
import time
from dataclasses import replace
from typing import Any

from benchmarks.ablation import HEADINGS, row_of_scores
from benchmarks.corpora import corpus
from benchmarks.harness import written
from benchmarks.stages import linked_corpus
from isogloss.methods import tandem
from isogloss.methods.settings import TandemSettings

SIZES = 5000, 40_000, 240_000
MIN_COUNT = 5


def variants(default: TandemSettings) -> list[dict[str, Any]]:
    return [
        {},
        {"epochs": default.epochs // 2},
        {"epochs": default.epochs * 2},
        {"dim": default.dim // 2},
        {"shared_negatives": default.shared_negatives * 3},
        {"sample": default.sample * 10},
        {"rate": default.rate / 2},
    ]


def compare(pairs: int) -> None:
    lines = corpus("fr").read_text("utf-8").splitlines()
    text = written(f"fr/sample-{pairs}.txt", lines[:: max(len(lines) // pairs, 1)])
    with linked_corpus(text, "fr", TandemSettings(min_count=MIN_COUNT)) as (data, run):
        adapted = TandemSettings.adapted(data.corpus.token_count)
        default = TandemSettings(**adapted | {"min_count": MIN_COUNT})
        # Compile the kernels before anything is timed.
        tandem.learn(data, replace(default, epochs=1), run)
        print(f"  {f'{data.corpus.pair_count:,} pairs':24}CPU s   {HEADINGS}")
        for changes in variants(default):
            started = time.process_time()
            space = tandem.learn(data, replace(default, **changes), run)
            seconds = time.process_time() - started
            name = ", ".join(f"{key} {value:g}" for key, value in changes.items()) or "the default"
            print(f"  {name:24}{seconds:<8.1f}{row_of_scores(space)}", flush=True)


def main(*sizes: int) -> None:
    for pairs in sizes or SIZES:
        compare(pairs)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
