"""Fits the weights by which `suggest` chooses terms, on reports from before its test years."""

from collections import Counter
from itertools import chain
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

import isogloss
from benchmarks.data import licences
from benchmarks.harness import report
from benchmarks.reports import model_before
from benchmarks.suggestions import direction_of, known_terms, score, source_of
from isogloss.core.weights import FittedWeights, Weights
from isogloss.formats.glossary_entries import squeezed
from isogloss.terminology.suggesting import spotting
from isogloss.terminology.suggesting.job import read_job
from isogloss.terminology.suggesting.sentence import NewSentence

MODEL_YEARS = {2019: 2019, 2020: 2019, 2021: 2021}
"""For each year of reports, the year before which its model ends."""
COMMON = "termhood keyness log_count log_confidence clean_links has_stop_word is_clause"
MODELS = {
    "from English": (
        (2019, 2021),
        f"{COMMON} one_word two_words is_abbreviation is_name ends_clause",
    ),
    "into English": ((2020,), f"{COMMON} english_termhood english_word english_capital"),
    "other": ((2020,), COMMON),
}
OFFERS = 2.6
"""The bias is set to offer so many terms for each gold term, in the year that has the most."""


class Offer(NamedTuple):
    candidate: spotting.Candidate
    text: str
    translation: str


class Year:
    """Each sentence's runs that the model can translate, and the year's gold terms."""

    def __init__(self, year: int) -> None:
        langs, space = direction_of(year), isogloss.load(model_before(MODEL_YEARS[year]))
        side = space.lexicon(*langs).linked_text.source
        spotter = spotting.TermSpotter(space.lexicon(*langs), side)
        self.used, self.known = known_terms(year, before=MODEL_YEARS[year])
        self.sentences = []
        for file in read_job([str(source_of(year))], langs, None):
            for sentence in (NewSentence(side, segment.words) for segment in file.segments):
                translated = (
                    (candidate, spotter.translate(sentence, candidate.span))
                    for candidate in spotter.candidates(sentence)
                    if candidate.features
                )
                self.sentences.append([Offer(c, t.text, t.translation) for c, t in translated if t])

    def score(self, weights: Weights) -> tuple[float, float]:
        offered = []
        for offers in self.sentences:
            chosen = spotting.best_spans([offer.candidate for offer in offers], weights)
            offered += (offer[1:] for offer in offers if offer.candidate.span in chosen)
        return score(offered, self.used, self.known)


def fit(years: list[Year], names: list[str]) -> Weights:
    """Tell gold terms from other runs. Each distinct run counts once in a year."""
    rows, labels, counts = [], [], []
    for year in years:
        offers, gold = list(chain(*year.sentences)), set(map(squeezed, year.used))
        uses = Counter(squeezed(offer.text) for offer in offers)
        rows += ([offer.candidate.features[name] for name in names] for offer in offers)
        labels += (squeezed(offer.text) in gold for offer in offers)
        counts += (1 / uses[squeezed(offer.text)] for offer in offers)
    fitted = LogisticRegression(max_iter=1000).fit(np.array(rows, float), labels, counts)
    weights = dict(zip(names, fitted.coef_[0].round(3).tolist(), strict=True))
    low, high = -10.0, 10.0
    while high - low > 0.02:
        bias = (low + high) / 2
        offers_most = max(year.score({**weights, "bias": bias})[1] for year in years)
        low, high = (low, bias) if offers_most > OFFERS else (bias, high)
    return {"bias": round(low, 3), **weights}


def main() -> None:
    years, models = {year: Year(year) for year in MODEL_YEARS}, {}
    for name, (numbers, features) in MODELS.items():
        models[name] = fit([years[year] for year in numbers], features.split())
        for year in numbers:
            right, offers = years[year].score(models[name])
            report(f"{name}, {year}: found and right", right, beside=f"{offers:.2f} offers a term")
    fitted = FittedWeights("python -m benchmarks suggestion_weights", licences("reports"), models)
    fitted.save(spotting.WEIGHTS)
