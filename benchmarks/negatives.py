"""What sharing negatives costs, on the zh corpus in 100 dimensions, beside gensim."""

import isogloss
from benchmarks import gensim_peer
from benchmarks.harness import WORK, corpus, report
from benchmarks.stages import vector_scores
from benchmarks.word_tasks import GOOGLE

DIM, WIDE_WINDOW = 100, 40
COMMON = {"langs": "en,zh", "pretokenized": True, "dim": DIM, "threads": 1}
RUNS = [
    ({"method": "concat", "window": WIDE_WINDOW}, (16, 64, 128)),
    ({"method": "bicin", "aligner": "fast-align"}, (16, 32)),
]


def show(name: str, space: isogloss.Space) -> None:
    scores = vector_scores(space, "zh")
    analogies = isogloss.evaluate("analogy", space, GOOGLE, source="en", target="zh")
    report(f"{name}: MRR en to zh", scores["mrr_forward"])
    report(f"{name}: relatedness", scores["relatedness"])
    report(f"{name}: analogies across, acc@5", analogies.figures["acc@5"])


def across_languages() -> None:
    peer = gensim_peer.zh_vectors("joined", window=WIDE_WINDOW, dim=DIM, shuffled=False)
    show("gensim", isogloss.import_vectors({lang: peer / f"{lang}.vec" for lang in ("en", "zh")}))
    for options, counts in RUNS:
        for count in counts:
            space = isogloss.train(corpus("zh"), shared_negatives=count, **COMMON, **options)
            show(f"{options['method']}, {count} shared", space)


def within_english() -> None:
    english, folder = ("en",), WORK / "zh" / "gensim-english"
    peer, _ = gensim_peer.train(
        corpus("zh"), english, window=10, epochs=5, threads=1, dim=DIM, shuffled=False
    )
    gensim_peer.export(peer, english, folder)
    spaces = {"gensim": isogloss.import_vectors({"en": folder / "en.vec"})}
    for count in (16, 64):
        spaces[f"mono, {count} shared"] = isogloss.train(
            corpus("zh"), method="mono", shared_negatives=count, **COMMON
        )
    for name, space in spaces.items():
        analogies = isogloss.evaluate("analogy", space, GOOGLE, source="en")
        report(f"{name}: English analogies, acc@5", analogies.figures["acc@5"])


def main() -> None:
    across_languages()
    within_english()
