"""Fits the weights of a passage's score on Spanish and French, and writes them if they do better.

The first half of each set of queries is fitted on. The new weights replace the old ones only if
they rank the second half of every set at least as well.
"""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from benchmarks.data import licences
from benchmarks.harness import report
from benchmarks.models import raw_model
from benchmarks.test_sets import news, questions
from isogloss import Space, load
from isogloss.core.settings import RunSettings
from isogloss.core.weights import FittedWeights, Weights, load_weights, weighted_sum
from isogloss.formats.collections import Document
from isogloss.run import start_run
from isogloss.search.base import IndexJob
from isogloss.search.hybrid_index import HybridIndex
from isogloss.search.scoring import WEIGHTS_FILE
from isogloss.search.settings import IndexSettings

DEPTH = 10
"""A document below this place counts as not found."""


class Shortlist(NamedTuple):
    """The candidate passages of one query."""

    features: dict[str, np.ndarray]
    documents: np.ndarray
    relevant: int


def shortlists(
    space: Space, lang: str, queries: Sequence[str], relevant: Sequence[int], texts: Sequence[str]
) -> Iterator[Shortlist]:
    """Ask English queries among `texts`, of which one is relevant to each."""
    with start_run(RunSettings()) as run:
        documents = map(Document, range(len(texts)), texts)
        index = HybridIndex.build(IndexJob(space, documents, lang, IndexSettings()), run)
    searcher, keys = index.searcher, list(map(space["en"].vocabulary.pipeline.keys, queries))
    found = searcher.shortlists(keys, "en", DEPTH)
    for (passages, scorer), document in zip(found, relevant, strict=True):
        ids = [searcher.show(passage).id for passage in passages.tolist()]
        yield Shortlist(scorer.measure(), np.array(ids), document)


def fit(sample: Sequence[Shortlist]) -> Weights:
    """Maximise the relevant passages' share of a softmax, with weights that are not negative."""
    found = [item for item in sample if item.relevant in item.documents]
    tables = [np.column_stack(list(item.features.values())) for item in found]

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = 0.0, np.zeros(len(weights))
        for table, item in zip(tables, found, strict=True):
            for sign, rows in ((1, table), (-1, table[item.documents == item.relevant])):
                loss += sign * logsumexp(rows @ weights)
                gradient += sign * softmax(rows @ weights) @ rows
        return loss / len(found), gradient / len(found)

    names = list(found[0].features)
    bounds = [(0, None)] * len(names)
    weights = minimize(loss_and_gradient, np.ones(len(names)), jac=True, bounds=bounds).x
    return dict(zip(names, (weights / weights.sum()).round(2).tolist(), strict=True))


def mean_reciprocal_rank(sample: Sequence[Shortlist], weights: Weights) -> float:
    def reciprocal_rank(item: Shortlist) -> float:
        order = np.argsort(-weighted_sum(weights, item.features))
        ranking = list(dict.fromkeys(item.documents[order].tolist()))[:DEPTH]
        return 1 / (ranking.index(item.relevant) + 1) if item.relevant in ranking else 0

    return fmean(map(reciprocal_rank, sample))


def _query_sets() -> Iterator[tuple[str, list[Shortlist]]]:
    asked, relevant, paragraphs = questions("es")
    # Among paragraphs alone, a weight that favours texts as short as the query would cost nothing.
    texts = paragraphs + news("es")
    yield "XQuAD es", list(shortlists(load(raw_model("es")), "es", asked, relevant, texts))
    for lang in ("es", "fr"):
        rows = range(0, len(news("en")), 3)
        found = shortlists(load(raw_model(lang)), lang, news("en")[::3], rows, news(lang))
        yield f"NTREX {lang}", list(found)


def main() -> None:
    fitting, held_out = [], {}
    for name, sample in _query_sets():
        fitting += sample[: len(sample) // 2]
        held_out[name] = sample[len(sample) // 2 :]
    old, new = load_weights(WEIGHTS_FILE)["passage"], fit(fitting)
    print(f"  fitted: {new}")
    is_better = True
    for name, sample in held_out.items():
        before, after = (mean_reciprocal_rank(sample, weights) for weights in (old, new))
        report(f"{name}, held out: MRR", after, beside=f"{before:.4f} with the old weights")
        is_better &= after >= before
    if is_better:
        script = "python -m benchmarks search_weights"
        FittedWeights(script, licences("xquad", "ntrex"), {"passage": new}).save(WEIGHTS_FILE)
    print(f"  the {'new' if is_better else 'old'} weights are kept")
