"""What sharing negatives costs, on the zh corpus in 100 dimensions, beside gensim."""

import isogloss
from benchmarks import gensim_peer
from benchmarks.harness import corpus, report
from benchmarks.material import vector_scores
from benchmarks.word_tasks import GOOGLE

DIM, WIDE_WINDOW = 100, 40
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


def main() -> None:
    peer = gensim_peer.zh_vectors("joined", window=WIDE_WINDOW, dim=DIM, shuffled=False)
    show("gensim", isogloss.import_vectors({lang: peer / f"{lang}.vec" for lang in ("en", "zh")}))
    common = {"langs": "en,zh", "pretokenized": True, "dim": DIM, "threads": 1}
    for options, counts in RUNS:
        for count in counts:
            space = isogloss.train(corpus("zh"), shared_negatives=count, **common, **options)
            show(f"{options['method']}, {count} shared", space)
