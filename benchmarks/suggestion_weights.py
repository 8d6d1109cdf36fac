"""Fits the weights by which `suggest` chooses terms, on reports from before its test years."""

from collections import Counter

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
COMMON = "termhood keyness log_count log_contexts log_confidence has_stop_word is_clause"
MODELS = {
    "from English": (
        (2019, 2021),
        f"{COMMON} one_word two_words is_abbreviation is_name ends_clause",
    ),
    "into English": (
        (2020,),
        f"{COMMON} verb_first verb_last verb english_termhood english_word english_capital "
        "english_phrase",
    ),
    "other": ((2020,), COMMON),
}
OFFERS = 2.6
"""The bias is set to offer so many terms for each gold term, in the year that has the most."""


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
                runs = {span: known for span, known in spotter.describe_runs(sentence) if known}
                self.sentences.append((sentence, spotter.candidates(sentence, runs)))

    def score(self, weights: Weights) -> tuple[float, float]:
        terms = (
            candidate.as_term(sentence)
            for sentence, candidates in self.sentences
            for candidate in spotting.choose(candidates, weights)
        )
        return score(terms, self.used, self.known)


def fit(years: list[Year], names: list[str]) -> Weights:
    """Tell gold terms from other runs. Each distinct run counts once in a year."""
    rows, labels, counts = [], [], []
    for year in years:
        runs = [
            (squeezed(sentence.without_markup(*span[:2])), features)
            for sentence, candidates in year.sentences
            for span, features, _ in candidates
        ]
        uses, gold = Counter(text for text, _ in runs), set(map(squeezed, year.used))
        rows += ([features[name] for name in names] for _, features in runs)
        labels += (text in gold for text, _ in runs)
        counts += (1 / uses[text] for text, _ in runs)
    fitted = LogisticRegression(max_iter=1000).fit(np.array(rows, float), labels, counts)
    weights = dict(zip(names, fitted.coef_[0].round(3).tolist(), strict=True))
    low, high = fitted.intercept_[0], fitted.intercept_[0] + 5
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
