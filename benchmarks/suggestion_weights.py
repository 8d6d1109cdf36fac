"""Fits the weights by which `suggest` chooses terms, on reports from before its test years."""

from collections import Counter, defaultdict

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
ENGLISH = f"{COMMON} one_word two_words is_abbreviation is_name ends_clause"
OTHER = f"{COMMON} clean_links nested_share is_short is_quoted"
INTO_ENGLISH = (
    f"{OTHER} verb_first verb_last verb boundary_before boundary_after "
    "english_termhood english_word english_capital english_name english_phrase"
)
YEARS = {"en": (2019, 2021), "zh": (2020, 2021)}
MODELS = {"en": {"from English": ENGLISH}, "zh": {"into English": INTO_ENGLISH, "other": OTHER}}
OFFERS = {"en": 2.6, "zh": 2.4}
"""The bias is set to offer at most so many terms for each gold term in these years."""


def turned_round(gold: dict) -> dict:
    """Take the first translation of each gold term as a term."""
    turned = defaultdict(list)
    for term, answers in gold.items():
        turned[answers[0]].append(term)
    return turned


class Year:
    """Each sentence's runs that the model can translate, and the year's gold terms."""

    def __init__(self, year: int, lang: str) -> None:
        langs = (lang, "zh" if lang == "en" else "en")
        space = isogloss.load(model_before(MODEL_YEARS[year]))
        side = space.lexicon(*langs).linked_text.source
        spotter = spotting.TermSpotter(space.lexicon(*langs), side)
        self.used, self.known = known_terms(year, before=MODEL_YEARS[year])
        if langs != direction_of(year):
            self.used, self.known = turned_round(self.used), turned_round(self.known)
        self.sentences = []
        for file in read_job([str(source_of(year, lang))], langs, None):
            for sentence in (NewSentence(side, segment.words) for segment in file.segments):
                runs = {
                    span: known for span, known in spotter.describe_runs(sentence).items() if known
                }
                self.sentences.append((sentence, spotter.candidates(sentence, runs)))

    def score(self, weights: Weights) -> tuple[float, float]:
        terms = (
            candidate.as_term(sentence)
            for sentence, candidates in self.sentences
            for candidate in spotting.choose(candidates, weights)
        )
        return score(terms, self.used, self.known)


def fit(years: list[Year], names: list[str], most_offers: float) -> Weights:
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
    while high - low > 0.04:
        bias = (low + high) / 2
        offers_most = max(year.score({**weights, "bias": bias})[1] for year in years)
        low, high = (low, bias) if offers_most > most_offers else (bias, high)
    return {"bias": round(low, 3), **weights}


def fit_from(lang: str) -> dict[str, Weights]:
    years, models = {year: Year(year, lang) for year in YEARS[lang]}, {}
    for name, features in MODELS[lang].items():
        models[name] = fit(list(years.values()), features.split(), OFFERS[lang])
        for number, year in years.items():
            right, offers = year.score(models[name])
            report(
                f"{name}, {number}: found and right", right, beside=f"{offers:.2f} offers a term"
            )
    return models


def main() -> None:
    script, models = "python -m benchmarks suggestion_weights", fit_from("en") | fit_from("zh")
    FittedWeights(script, licences("reports"), models).save(spotting.WEIGHTS)
