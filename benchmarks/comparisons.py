"""The papers' comparison methods, each at its defaults on the Spanish corpus.

`python -m benchmarks.comparisons LANG METHOD...` runs some of them, in any language.
"""

import sys
import time
from statistics import fmean

from benchmarks.corpora import corpus
from benchmarks.harness import DATA, WORK, isogloss, report
from benchmarks.word_translation import reciprocal_ranks
from isogloss import Space, load, train
from isogloss.core.messages import flag
from isogloss.methods.seeded.settings import FITS, MappingSettings
from isogloss.methods.settings import SkipGramSettings

PARALLEL = ("klementiev", "chandar")
SEEDED = ("xiao-guo", "barista", "barista --ambiguous", "mapping")
LEAST_MRR = 0.15
MOST_SECONDS = 15 * 60
COMMON = 50
"""Queries seen this often are also scored apart."""


def main(lang: str = "es", *methods: str) -> None:
    dictionary = DATA / "dictionaries" / f"en-{lang}.0-5000.txt"
    seeds = set(dictionary.read_text(encoding="utf-8").split()[::2])
    for method in methods or PARALLEL + SEEDED:
        model = WORK / lang / method.replace(" ", "")
        flags = ["--langs", f"en,{lang}", "--pretokenized", "--threads", 1, "-o", model]
        # The fits of `mapping` share one pair of monolingual spaces.
        trained = "mono" if method == "mapping" else method
        if method == "mapping":
            defaults = SkipGramSettings.pick(MappingSettings().as_dict()).as_dict()
            flags += [f"{flag(name)}={value}" for name, value in defaults.items() if value]
        elif method in SEEDED:
            flags += ["--dictionary", dictionary]
        seconds = isogloss("train", corpus(lang), "--method", *trained.split(), *flags).cpu_seconds
        if method != "mapping":
            show(method, load(model), seconds, seeds if method in SEEDED else set())
            continue
        for fit in FITS:
            started = time.process_time()
            space = train(model, method=method, dictionary=dictionary, fit=fit, threads=1)
            show(f"{method}, {fit}", space, seconds + time.process_time() - started, seeds)


def show(name: str, space: Space, seconds: float, seeds: set[str]) -> None:
    report(f"{name}: CPU s", seconds, at_most=MOST_SECONDS)
    source, target = space.languages
    ranks, side = reciprocal_ranks(space, source, target, seeds), space[source]
    common = [rank for word, rank in ranks.items() if side.counts[side.index(word)] >= COMMON]
    beside = f"{len(ranks):,} queries; {fmean(common):.3f} on the {len(common):,} common ones"
    report(f"{name}: MRR", fmean(ranks.values()), at_least=LEAST_MRR, beside=beside)


if __name__ == "__main__":
    main(*sys.argv[1:])
