"""Fits the coefficients of a translation's confidence to MUSE's French and Swedish entries."""

from collections.abc import Iterator
from itertools import compress

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.harness import report
from benchmarks.inverted import FILES
from benchmarks.models import kept, tokenised_model
from benchmarks.word_translation import listed_translations
from isogloss import Space, load
from isogloss.lexicon.confidence import COEFFICIENTS, features

LANGS = ("fr", "sv")
QUERIES = 3000
RANKING_WEIGHT = 10


def spaces(known_by: str) -> Iterator[tuple[Space, str]]:
    if known_by == "vectors":
        documents = load(kept("documents-fr-sv", *FILES, "--langs", "en,fr,sv"))
        yield from ((documents, lang) for lang in LANGS)
        yield load(tokenised_model("sv", "interleave")), "sv"
        yield load(tokenised_model("fr", "interleave", small=True)), "fr"
        return
    for lang in LANGS:
        yield from ((load(tokenised_model(lang, small=small)), lang) for small in (False, True))


def labelled(space: Space, source: str, target: str, *, guessed: bool) -> tuple[np.ndarray, ...]:
    """For the words with a listed translation: candidates, which are listed, and which come first.

    MUSE has no phrases, and lists most names as their own translations; both are left out.
    """
    words, others, lexicon = space[source], space[target], space.lexicon(source, target)
    gold = {
        word: listed
        for word, listed in listed_translations(source, target).items()
        if (word in words.vocabulary.ids) != guessed and listed & others.vocabulary.ids.keys()
    }
    asked = list(gold)[:: len(gold) // QUERIES + 1]
    queries = lexicon.queries(asked)
    usable = queries.answerable & ((queries.rows < 0) == guessed)
    asked = list(compress(asked, usable))
    candidates, columns, _ = lexicon.candidates(queries.only(usable), 10)
    keys = others.keys + [None] * len(lexicon.target.terms.phrases)
    pairs = [
        (asked[at], keys[column]) for at, column in zip(candidates.queries, columns, strict=True)
    ]
    judged = np.array([other not in (None, word) for word, other in pairs])
    listed = np.array([other in gold[word] for word, other in pairs])
    opens_query = np.diff(candidates.queries[judged], prepend=-1) > 0
    return features(candidates)[judged], listed[judged], opens_query


def fit(columns: np.ndarray, listed: np.ndarray, opens_query: np.ndarray) -> np.ndarray:
    """Logistic regression, with a softmax loss that puts a query's listed candidates on top."""
    queries = np.cumsum(opens_query) - 1
    wanted = listed | (np.bincount(queries, listed) == 0)[queries]

    def loss_and_gradient(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        logits = columns @ coefficients
        odds = np.exp(logits.clip(-40, 40))
        total, right = np.bincount(queries, odds), np.bincount(queries, odds * wanted)
        loss = np.sum(np.logaddexp(0, logits) - listed * logits)
        loss += RANKING_WEIGHT * np.log(total / right).sum()
        slopes = expit(logits) - listed
        slopes += RANKING_WEIGHT * odds * (1 / total[queries] - wanted / right[queries])
        return loss / len(total), slopes @ columns / len(total)

    return minimize(loss_and_gradient, np.zeros(columns.shape[1]), jac=True, method="BFGS").x


def main() -> None:
    for known_by in COEFFICIENTS:
        samples = [
            labelled(space, *langs, guessed=known_by == "guessed")
            for space, lang in spaces(known_by)
            for langs in (("en", lang), (lang, "en"))
        ]
        columns, listed, opens_query = map(np.concatenate, zip(*samples, strict=True))
        fitted = fit(columns, listed, opens_query)
        print(f"  {known_by}: {tuple(fitted.round(3).tolist())}")
        chances = expit(columns @ fitted)
        for low in (0.1, 0.3, 0.5, 0.7, 0.9):
            if (inside := (low <= chances) & (chances < low + 0.2)).any():
                name = f"{known_by}: share listed at confidence {chances[inside].mean():.2f}"
                report(name, listed[inside].mean(), beside=f"{inside.sum():,} entries")
