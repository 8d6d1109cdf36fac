"""Fits the weights of `mine` and `clean`, on none of the sets that they are tested on."""

import sys
from collections.abc import Iterator
from unittest import mock

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import isogloss
from benchmarks.harness import rows_of, run_parts
from benchmarks.models import raw_model
from benchmarks.spoiling import spoilt
from benchmarks.test_sets import news
from isogloss.api import clean, mine
from isogloss.checking import faults
from isogloss.mining import choice
from isogloss.mining.measures import Measures

HELD_OUT = 6000
PENALTY = 0.02
Sample = tuple[Measures, np.ndarray, float]
"""The measures of some pairs, the label of each, and what each pair weighs."""


def print_fit(title: str, names: list[str], samples: list[Sample], yes: str, no: set[str]) -> None:
    """Logistic regression. Pairs with other labels are left out."""
    columns = [
        np.column_stack([np.ones(len(labels)), *(measures[name] for name in names[1:])])
        for measures, labels, _ in samples
    ]
    labels = np.concatenate([labels for _, labels, _ in samples])
    weights = np.concatenate([np.full(len(labels), weight) for _, labels, weight in samples])
    table, truth, weights = np.vstack(columns), labels == yes, weights * np.isin(labels, [yes, *no])

    def loss(own: np.ndarray) -> tuple[float, np.ndarray]:
        logits = table @ own
        total = weights @ (np.logaddexp(0, logits) - truth * logits) + PENALTY * own @ own
        return total, (weights * (expit(logits) - truth)) @ table + 2 * PENALTY * own

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="BFGS").x.round(2).tolist()
    print(f"  {title}: {dict(zip(names, fitted, strict=True))}")


def _piles() -> Iterator[tuple[str, list[str], list[str]]]:
    for lang in ("sv", "es", "fr"):
        yield lang, news("en"), news(lang)
    rows = rows_of("parallel/en-zh/wmt21-22.tsv")
    for start in (0, 2400):
        yield "zh", *map(list, zip(*rows[start : start + 2400], strict=True))


def mining() -> None:
    samples = []
    for lang, english, other in _piles():
        for shift in range(3):
            first, second = (
                {row: text for row, text in enumerate(side) if (row + shift) % 5 in fifths}
                for side, fifths in ((english, (0, 1, 2)), (other, (0, 3, 4)))
            )
            with (
                mock.patch.object(mine, "measured", wraps=mine.measured) as measured,
                mock.patch.object(mine, "chosen", wraps=mine.chosen) as chosen,
            ):
                isogloss.mine(raw_model(lang), first, second, source="en")
            found, piles = measured.call_args.args[:2]
            ids = [
                np.array(pile.ids.texts())[rows] for pile, rows in zip(piles, found, strict=False)
            ]
            samples.append((chosen.call_args.args[1], np.where(ids[0] == ids[1], "pair", ""), 1))
    print_fit("mining", list(choice.WEIGHTS), samples, "pair", {""})


def _judged(rows: list[tuple], lang: str, weight: float, model: object = None) -> Sample:
    pairs, labels = zip(*rows, strict=True)
    with mock.patch.object(clean, "faults_of", wraps=clean.faults_of) as faults_of:
        isogloss.clean(pairs, langs=("en", lang), model=model)
    return faults_of.call_args.args[0], np.array(labels), weight


def cleaning_samples() -> Iterator[Sample]:
    """Crawled pairs as people judged them, and large and small corpora that are spoilt here."""
    names = {"V": "", "F": "", "A": "misaligned", "L": "language"}
    for lang in ("es", "fr"):
        judged = rows_of(f"cleaning/paracrawl.en-{lang}.tsv")
        rows = [((first, second), names.get(label, label)) for first, second, label, _ in judged]
        yield _judged(rows, lang, 3, raw_model(lang))
    talks = rows_of("parallel/en-zh/ted-zhtw.tsv")
    yield _judged(spoilt(talks[-HELD_OUT:], "de"), "zh", 1)
    for lang, name, other in (
        ("sv", "europarl", "es"),
        ("es", "libreoffice-help", "fr"),
        ("fr", "tatoeba", "sv"),
    ):
        pairs = rows_of(f"parallel/en-{lang}/{name}.tsv")
        for size in (200, 10_000):
            yield _judged(
                spoilt(pairs[:: len(pairs) // size + 1], other), lang, 0.5 if size > 200 else 3
            )


def cleaning() -> None:
    samples = list(cleaning_samples())
    for fault, weights in faults.WEIGHTS.items():
        print_fit(fault, list(weights), samples, fault, {""})


def main() -> None:
    run_parts([mining, cleaning], ())


if __name__ == "__main__":
    run_parts([mining, cleaning], sys.argv[1:])
