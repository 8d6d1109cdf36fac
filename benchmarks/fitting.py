"""Fits the weights of `mine` and `clean` and writes them, using none of their test sets."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from babel.messages.mofile import read_mo
from scipy.optimize import minimize
from scipy.special import expit

import isogloss
from benchmarks.data import licences
from benchmarks.debian import catalogue_file
from benchmarks.harness import rows_of, run_parts
from benchmarks.models import raw_model
from benchmarks.small_languages import LARGE_LANGUAGES, small_model
from benchmarks.spoiling import Pair, europarl_sentences, spoilt
from benchmarks.test_sets import news
from isogloss.checking import verdicts
from isogloss.checking.features import measure_corpus
from isogloss.core.settings import RunSettings
from isogloss.core.weights import FittedWeights, Weights
from isogloss.corpus.pairs import ParallelSource
from isogloss.corpus.settings import CorpusSettings
from isogloss.mining import choice
from isogloss.mining.features import Features
from isogloss.mining.piles import open_pile
from isogloss.mining.settings import MineSettings
from isogloss.run import start_run
from isogloss.text.markup import message_words

PENALTY = 0.02
"""On the squares of the weights."""
GOOD = ""
"""The label of the pairs that every model is to tell its own from."""
WRONG_PAIR_WEIGHT = 3
"""It keeps a small corpus's model about as precise as others, in piles with few translations."""
MINING_FEATURES = {
    "translation": "margin odds_per_word odds loose_end loose_words length length_misfit "
    "rival_numbers lone_numbers other_marks other_stop rival_names cosine"
}
CLEANING_FEATURES = {
    "misaligned": "odds_per_word doubt loose_words length brevity length_misfit lone_numbers "
    "rival_numbers other_marks rival_names copied_at_length",
    "short": "length_misfit loose_end other_stop length",
    "language": "foreignness other_script loose_if_foreign copied",
    "untranslated": "is_copy copied_words",
}
CATALOGUES = {"it": "audacity", "zh_CN": "audacity", "uk": "vlc", "pl": "vlc", "el": "gtk30"}


class Sample(NamedTuple):
    features: Features
    labels: np.ndarray
    weights: np.ndarray
    """How much each pair counts."""


def fit(samples: Sequence[Sample], features: Mapping[str, str]) -> dict[str, Weights]:
    """Fit a logistic model for each label in `features`, against the pairs without a label."""
    return {label: _fit_one(samples, label, names.split()) for label, names in features.items()}


def _fit_one(samples: Sequence[Sample], label: str, names: list[str]) -> Weights:
    labels = np.concatenate([sample.labels for sample in samples])
    counts = np.concatenate([sample.weights for sample in samples]) * np.isin(labels, [label, GOOD])
    columns = [np.concatenate([sample.features[name] for sample in samples]) for name in names]
    table, truth = np.column_stack([np.ones(len(labels)), *columns]), labels == label

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = table @ weights
        total = counts @ (np.logaddexp(0, logits) - truth * logits) + PENALTY * weights @ weights
        return total, (counts * (expit(logits) - truth)) @ table + 2 * PENALTY * weights

    weights = minimize(loss, np.zeros(table.shape[1]), jac=True, method="BFGS").x
    return dict(zip(["bias", *names], weights.round(2).tolist(), strict=True))


def mining_samples(
    space: isogloss.Space, langs: tuple[str, str], texts: Iterable[str], translations: Iterable[str]
) -> Iterator[Sample]:
    """Deal a parallel text into two piles in three ways, so that a third of each is translated."""
    for shift in range(3):
        piles = (
            {row: text for row, text in enumerate(side) if (row + shift) % 5 in fifths}
            for side, fifths in ((texts, (0, 1, 2)), (translations, (0, 3, 4)))
        )
        sources = list(map(open_pile, piles, langs, (None, None)))
        with start_run(RunSettings(), None) as run:
            (ones, others), found, features = choice.measure_piles(
                space, sources, MineSettings(), run
            )
            ids = (
                np.array(ones.ids.texts())[found.firsts],
                np.array(others.ids.texts())[found.seconds],
            )
        yield Sample(
            features, np.where(ids[0] == ids[1], "translation", GOOD), np.ones(len(ids[0]))
        )


def mining() -> None:
    texts = [(lang, news("en"), news(lang)) for lang in ("sv", "es", "fr")]
    rows = rows_of("parallel/en-zh/wmt21-22.tsv")
    texts += [("zh", *zip(*rows[start : start + 2400], strict=True)) for start in (0, 2400)]
    samples = [
        sample
        for lang, *sides in texts
        for sample in mining_samples(isogloss.load(raw_model(lang)), ("en", lang), *sides)
    ]
    fitted = fit(samples, MINING_FEATURES)
    script = "python -m benchmarks.fitting mining"
    FittedWeights(script, licences("ntrex", "test-sets-as-text"), fitted).save(choice.WEIGHTS_FILE)


def small_mining() -> None:
    samples = []
    for small, large in LARGE_LANGUAGES.items():
        rows = dict(rows_of(f"small-languages/{large}-{small}.dev.tsv"))
        samples += mining_samples(small_model(small), (large, small), rows, rows.values())
    for sample in samples:
        sample.weights[sample.labels == GOOD] = WRONG_PAIR_WEIGHT
    script, fitted = "python -m benchmarks.fitting small_mining", fit(samples, MINING_FEATURES)
    FittedWeights(script, licences("mafand"), fitted).save(choice.SMALL_WEIGHTS_FILE)


def cleaning_sample(
    rows: Iterable[tuple[Pair, str]],
    lang: str,
    weight: float,
    space: isogloss.Space | None = None,
    good_factor: float = 1,
) -> Sample:
    """Measure labelled pairs. Each has this `weight`, and a good one `good_factor` times it."""
    pairs, labels = zip(*rows, strict=True)
    with start_run(RunSettings(), None) as run:
        source = ParallelSource(("en", lang), pairs)
        corpus, _, features = measure_corpus([source], space, CorpusSettings(), run)
        has_words = corpus.bitexts[0].first.lengths() > 0
    weights = weight * has_words * np.where(np.array(labels) == GOOD, good_factor, 1)
    return Sample(features, np.array(labels), weights)


def messages(lang: str, catalogue: str) -> list[Pair]:
    with catalogue_file(lang, catalogue).open("rb") as file:
        texts = {entry.id: entry.string for entry in read_mo(file) if not entry.pluralizable}
    pairs = ((message_words(*pair), message_words(*pair[::-1])) for pair in texts.items())
    return [(str(first), str(second)) for first, second in pairs if first and second]


def cleaning_samples() -> Iterator[Sample]:
    """Give crawled pairs as people judged them, and corpora of all sizes that are spoilt here."""
    faults = {"V": GOOD, "F": GOOD, "A": "misaligned", "L": "language"}
    for lang in ("es", "fr"):
        judged = rows_of(f"cleaning/paracrawl.en-{lang}.tsv")
        rows = [((first, second), faults.get(label, label)) for first, second, label, _ in judged]
        yield cleaning_sample(rows, lang, 6, isogloss.load(raw_model(lang)))
    talks = rows_of("parallel/en-zh/ted-zhtw.tsv")[-6000:]
    yield cleaning_sample(spoilt(talks, europarl_sentences("de")), "zh", 1)
    for lang, name, third in (
        ("sv", "europarl", "es"),
        ("es", "libreoffice-help", "fr"),
        ("fr", "tatoeba", "sv"),
    ):
        pairs = rows_of(f"parallel/en-{lang}/{name}.tsv")
        for size, weight in ((200, 3), (10_000, 0.5)):
            rows = spoilt(pairs[:: len(pairs) // size + 1], europarl_sentences(third))
            yield cleaning_sample(rows, lang, weight)
    # A real catalogue has far fewer faults than a spoilt one.
    shipped = {lang: messages(lang, name) for lang, name in CATALOGUES.items()}
    for lang, pairs in shipped.items():
        foreign = [text for third in ("it", "pl") if third != lang for _, text in shipped[third]]
        yield cleaning_sample(spoilt(pairs, foreign), lang, 0.2, good_factor=8)


def cleaning() -> None:
    fitted = fit(list(cleaning_samples()), CLEANING_FEATURES)
    data = licences("paracrawl", "ted", "europarl", "libreoffice-pairs", "tatoeba")
    data["the catalogues of Audacity, VLC and GTK"] = "GPL-2.0-or-later and LGPL-2.0-or-later"
    FittedWeights("python -m benchmarks.fitting cleaning", data, fitted).save(verdicts.WEIGHTS_FILE)


def main() -> None:
    run_parts([mining, small_mining, cleaning], ())


if __name__ == "__main__":
    run_parts([mining, small_mining, cleaning], sys.argv[1:])
