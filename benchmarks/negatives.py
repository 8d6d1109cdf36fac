"""The kernel beside gensim on the same zh tokens in 100 dimensions, and by its number of negatives.

`python -m benchmarks.negatives METHOD WINDOW` makes one of the comparisons.
"""

import sys
from itertools import product

import isogloss
from benchmarks import gensim_peer
from benchmarks.corpora import corpus
from benchmarks.harness import DATA, report
from benchmarks.word_tasks import GOOGLE
from benchmarks.word_translation import vector_scores

DIM = 100
WINDOWS = 10, 40
MARGIN = 0.02
"""How far a score may fall below gensim's."""
WORD_PAIRS = DATA / "similarity/multilingual-wordpairs/en-ws353.dataset"


def scores(space: isogloss.Space, method: str) -> dict[str, float]:
    """Score a model. `mono` cannot translate, so it is scored in English."""
    if method == "mono":
        relatedness = isogloss.evaluate("relatedness", space, WORD_PAIRS)
        analogies = isogloss.evaluate("analogy", space, GOOGLE, source="en")
        return {"relatedness": relatedness.score, "analogies": analogies.figures["acc@5"]}
    found = vector_scores(space, "zh")
    analogies = isogloss.evaluate("analogy", space, GOOGLE, source="en", target="zh")
    return {
        "MRR": found["mrr_forward"],
        "relatedness": found["relatedness"],
        "analogies": analogies.figures["acc@5"],
    }


def our_scores(method: str, window: int, **options: int) -> dict[str, float]:
    options |= {"dim": DIM, "window": window, "threads": 1}
    space = isogloss.train(corpus("zh"), langs="en,zh", pretokenized=True, method=method, **options)
    return scores(space, method)


def beside_gensim(method: str, window: int) -> None:
    files = gensim_peer.zh_vectors(method, window=window, dim=DIM)
    peer = scores(isogloss.import_vectors(files), method)
    for name, score in our_scores(method, window).items():
        target, beside = peer[name] - MARGIN, f"gensim {peer[name]:.3f}"
        report(f"{method}, window {window}: {name}", score, at_least=target, beside=beside)


def main() -> None:
    for method, window in product(gensim_peer.LANGS, WINDOWS):
        beside_gensim(method, window)
    for window, shared in product(WINDOWS, (16, 256)):
        for name, score in our_scores("concat", window, shared_negatives=shared).items():
            report(f"concat, window {window}, {shared} shared: {name}", score)


if __name__ == "__main__":
    beside_gensim(sys.argv[1], int(sys.argv[2])) if sys.argv[1:] else main()
