"""Fits the weights of a translation's confidence to MUSE's French and Swedish, and writes them.

It reports on Spanish, which is not fitted on, with the weights before and after.
`python -m benchmarks.calibration BASIS...` fits only some of links, vectors and guessed.
"""

import sys
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.data import licences
from benchmarks.harness import report
from benchmarks.inverted import FILES
from benchmarks.models import kept, raw_model, tokenised_model
from benchmarks.word_translation import listed_translations
from isogloss import Space, load
from isogloss.core.arrays import ranks_within
from isogloss.core.weights import FittedWeights, Weights, load_weights, weighted_sum
from isogloss.lexicon.confidence import WEIGHTS_FILE, measure

BASES = ("links", "vectors", "guessed")
LANGS = ("fr", "sv")
HELD_OUT = "es"
DATA_SETS = "muse bible europarl libreoffice-pairs multi30k tatoeba linked-documents"
QUERIES = 3000
"""The most for each model and direction."""
RANKING_WEIGHT = 10
"""Of the softmax loss, beside 1 for the logistic loss."""
BIN_EDGES = (0.1, 0.3, 0.5, 0.7, 0.9)


class Sample(NamedTuple):
    """Candidate translations, with an element for each pair of query and candidate."""

    features: dict[str, np.ndarray]
    is_listed: np.ndarray
    queries: np.ndarray
    """Numbered from 0, in order."""


def label(
    space: Space, source: str, target: str, gold: dict[str, set[str]], *, guessed: bool = False
) -> Sample:
    """Measure the candidates of the known or the guessed words that `gold` translates.

    MUSE has no phrases, and lists most names as their own translations; both are left out. A word
    is guessed whether or not the model has its translation, since users ask for such words too.
    """
    known, answers = space[source].vocabulary.ids, space[target].vocabulary.ids.keys()
    if guessed:
        asked = [word for word in gold if word not in known]
    else:
        asked = [word for word in gold if word in known and gold[word] & answers]
    asked = asked[:: len(asked) // QUERIES + 1]
    lexicon = space.lexicon(source, target)
    queries = lexicon.queries(asked)
    usable = queries.answerable & ((queries.rows < 0) == guessed)
    asked = list(compress(asked, usable))
    candidates = lexicon.candidates(queries.only(usable), 10)
    keys = space[target].keys + [None] * len(lexicon.target.terms.phrases)
    pairs = [
        (asked[query], keys[column])
        for query, column in zip(candidates.queries, candidates.columns, strict=True)
    ]
    is_judged = np.array([other not in (None, word) for word, other in pairs])
    is_listed = np.array([other in gold[word] for word, other in pairs])
    return Sample(
        {name: values[is_judged] for name, values in measure(candidates).items()},
        is_listed[is_judged],
        np.unique(candidates.queries[is_judged], return_inverse=True)[1],
    )


def join(samples: Sequence[Sample]) -> Sample:
    features, is_listed, queries = zip(*samples, strict=True)
    opens_query = np.concatenate([np.diff(numbers, prepend=-1) for numbers in queries])
    return Sample(
        {name: np.concatenate([part[name] for part in features]) for name in features[0]},
        np.concatenate(is_listed),
        np.cumsum(opens_query) - 1,
    )


def fit(sample: Sample) -> Weights:
    """Fit a logistic model, with a softmax loss that puts a query's listed candidates on top."""
    features, is_listed, queries = sample
    table = np.column_stack([np.ones(len(queries)), *features.values()])
    # A query with no listed candidate adds nothing to the softmax loss.
    is_wanted = is_listed | (np.bincount(queries, is_listed) == 0)[queries]

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = table @ weights
        odds = np.exp(logits.clip(-40, 40))
        total, wanted = np.bincount(queries, odds), np.bincount(queries, odds * is_wanted)
        loss = np.sum(np.logaddexp(0, logits) - is_listed * logits)
        loss += RANKING_WEIGHT * np.log(total / wanted).sum()
        slopes = expit(logits) - is_listed
        slopes += RANKING_WEIGHT * odds * (1 / total[queries] - is_wanted / wanted[queries])
        return loss / len(total), slopes @ table / len(total)

    weights = minimize(loss_and_gradient, np.zeros(table.shape[1]), jac=True, method="BFGS").x
    return dict(zip(["bias", *features], weights.round(3).tolist(), strict=True))


def mean_reciprocal_rank(sample: Sample, scores: np.ndarray) -> float:
    """Average 1 / the rank of each query's best listed candidate, or 0 if it has none."""
    best = np.zeros(sample.queries[-1] + 1)
    np.maximum.at(
        best, sample.queries, sample.is_listed / (1 + ranks_within(sample.queries, -scores))
    )
    return best.mean()


def calibration_error(is_listed: np.ndarray, chances: np.ndarray) -> float:
    """Average the gap between confidence and listed share over the bins, weighted by size."""
    bins = np.digitize(chances, BIN_EDGES)
    gaps = np.bincount(bins, chances - is_listed)[1:]
    return np.abs(gaps).sum() / np.count_nonzero(bins)


def _models_with_links(lang: str) -> list[tuple[Space, str]]:
    return [(load(folder), lang) for folder in (raw_model(lang), tokenised_model(lang, small=True))]


def _training_models(basis: str) -> list[tuple[Space, str]]:
    if basis != "vectors":
        return [model for lang in LANGS for model in _models_with_links(lang)]
    documents = load(kept("documents-fr-sv", *FILES, "--langs", "en,fr,sv"))
    return [
        *((documents, lang) for lang in LANGS),
        (load(tokenised_model("sv", "interleave")), "sv"),
        (load(tokenised_model("fr", "interleave", small=True)), "fr"),
    ]


def _held_out_models(basis: str) -> list[tuple[Space, str]]:
    if basis != "vectors":
        return _models_with_links(HELD_OUT)
    return [(load(tokenised_model(HELD_OUT, "interleave", small=True)), HELD_OUT)]


def _label_both_ways(models: Iterable[tuple[Space, str]], basis: str) -> Sample:
    return join(
        [
            label(space, *langs, listed_translations(*langs), guessed=basis == "guessed")
            for space, lang in models
            for langs in (("en", lang), (lang, "en"))
        ]
    )


def main(*bases: str) -> None:
    before = load_weights(WEIGHTS_FILE)
    after = dict(before)
    for basis in bases or BASES:
        after[basis] = fit(_label_both_ways(_training_models(basis), basis))
        sample = _label_both_ways(_held_out_models(basis), basis)
        for name, weights in (("before", before), ("after", after)):
            chances = expit(weighted_sum(weights[basis], sample.features))
            report(f"{basis}, {name}: MRR", mean_reciprocal_rank(sample, chances))
            report("  calibration error", calibration_error(sample.is_listed, chances))
    script = "python -m benchmarks calibration"
    FittedWeights(script, licences(*DATA_SETS.split()), after).save(WEIGHTS_FILE)


if __name__ == "__main__":
    main(*sys.argv[1:])
