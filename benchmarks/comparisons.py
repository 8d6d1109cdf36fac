"""The papers' comparison methods, each at its defaults on the yardstick's Spanish corpus.

`python -m benchmarks.comparisons LANG METHOD...` runs some of them, in any language.
"""

import sys
import time

from benchmarks.harness import DATA, WORK, corpus, isogloss, report
from benchmarks.word_translation import mean_reciprocal_rank
from isogloss import Space, load, train
from isogloss.core.settings import flag
from isogloss.methods.seeded.settings import FITS, MappingSettings
from isogloss.methods.settings import SkipGramSettings

PARALLEL = ("klementiev", "chandar")
SEEDED = ("xiao-guo", "barista", "mapping")
LEAST_MRR, MOST_SECONDS = 0.15, 15 * 60


def main(lang: str = "es", *methods: str) -> None:
    dictionary = DATA / "dictionaries" / f"en-{lang}.0-5000.txt"
    words = dictionary.read_text(encoding="utf-8").split()
    seeds = {"en": set(words[::2]), lang: set(words[1::2])}
    for method in methods or PARALLEL + SEEDED:
        model = WORK / lang / method
        flags = ["--langs", f"en,{lang}", "--pretokenized", "--threads", 1, "-o", model]
        # The fits of `mapping` share one pair of monolingual spaces.
        trained = "mono" if method == "mapping" else method
        if method == "mapping":
            defaults = SkipGramSettings.pick(MappingSettings().as_dict()).as_dict()
            flags += [f"{flag(name)}={value}" for name, value in defaults.items() if value]
        elif method in SEEDED:
            flags += ["--dictionary", dictionary]
        seconds = isogloss("train", corpus(lang), "--method", trained, *flags).cpu_seconds
        if method != "mapping":
            show(method, load(model), seconds, seeds if method in SEEDED else {})
            continue
        for fit in FITS:
            started = time.process_time()
            space = train(model, method=method, dictionary=dictionary, fit=fit, threads=1)
            show(f"{method}, {fit}", space, seconds + time.process_time() - started, seeds)


def show(name: str, space: Space, seconds: float, seeds: dict[str, set[str]]) -> None:
    report(f"{name}: CPU s", seconds, at_most=MOST_SECONDS)
    for source, target in (space.languages, space.languages[::-1]):
        score, queries = mean_reciprocal_rank(space, source, target, seeds.get(source, ()))
        beside = f"{queries:,} queries"
        report(f"{name}: MRR {source}-{target}", score, at_least=LEAST_MRR, beside=beside)


if __name__ == "__main__":
    main(*sys.argv[1:])
