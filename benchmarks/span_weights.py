"""Fits the network that chooses the span which translates a phrase, and writes its weights."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch

from benchmarks.harness import report, written
from benchmarks.reports import FIRST_YEAR, model_before, reports
from benchmarks.term_test import term_test
from isogloss import load
from isogloss.core.weights import FittedWeights
from isogloss.lexicon.occurrences.linked_text import LinkedText, TokenRuns
from isogloss.lexicon.occurrences.renderings import OUTPUT, WEIGHTS
from isogloss.lexicon.occurrences.spans import find_spans
from isogloss.terminology.linked_texts import opened_text

LAST_YEAR = 2021
"""Later reports are tests, as are LibreOffice's German and Japanese."""
LANGS = "nl", "ru", "fr"
SMALL_SIZES = 1500, 4000
"""In a small memory the links are worse, and a term occurs only once or twice."""
OCCURRENCES_READ = 40
EXAMPLES_OF_TERM = 6
EXAMPLES_OF_LABEL = 2
"""Fewer, since LibreOffice's labels are so much easier."""
UNITS = 32
EPOCHS = 10
BATCH = 64
DATA = {
    "The Hong Kong Monetary Authority's annual reports, from WMT25": "CC BY-NC 4.0",
    "LibreOffice's Dutch, Russian and French translations": "MPL 2.0",
}


class Example(NamedTuple):
    """The spans of one occurrence."""

    features: np.ndarray
    is_right: np.ndarray


def term_lists() -> Iterator[tuple[LinkedText, set[tuple[str, str]]]]:
    model, years = load(model_before(LAST_YEAR)), range(FIRST_YEAR, LAST_YEAR + 1)
    pairs = {
        (term, answer) if year % 2 else (answer, term)
        for year in years
        for term, answers in reports(year)[0]["proper"].items()
        for answer in answers
    }
    yield model.lexicon("en", "zh").linked_text, pairs
    for lang in LANGS:
        test = term_test(lang, shortest=1)
        draw = random.Random(0)
        for pairs in (test.memory, *(draw.sample(test.memory, size) for size in SMALL_SIZES)):
            name = f"terminology/{lang}-{len(pairs)}.tsv"
            memory = written(name, map("\t".join, pairs))
            with opened_text(
                memory, ("en", lang), (None, None), {"threads": 1}, None, pair=False
            ) as index:
                yield index(), set(test.terms.items())


def places(runs: TokenRuns) -> np.ndarray:
    return runs.starts << 8 | runs.stops - runs.starts


def examples(text: LinkedText, pairs: set[tuple[str, str]], names: list[str]) -> Iterator[Example]:
    """Yield some of each term's occurrences that have a listed translation. Fill in `names`."""
    answers, draw = {}, random.Random(0)
    most = EXAMPLES_OF_TERM if "zh" in text.langs else EXAMPLES_OF_LABEL
    for term, answer in sorted(pairs):
        answers.setdefault(term.casefold(), []).append(answer)
    for term, translations in answers.items():
        runs = text.source.find(term, inflected=True)
        right = np.concatenate([places(text.target.find(t, inflected=True)) for t in translations])
        if not len(runs.starts) or not len(right):
            continue
        spans = find_spans(text, [runs.sample(OCCURRENCES_READ)], [len(runs.starts)])
        names[:], features = spans.features, np.array(list(spans.features.values()), np.float16).T
        is_right = np.isin(places(spans.runs), right)
        usable = np.unique(spans.occurrences[is_right]).tolist()
        for occurrence in draw.sample(usable, min(most, len(usable))):
            own = spans.occurrences == occurrence
            yield Example(features[own], is_right[own])


def fit(data: list[Example], names: list[str]) -> FittedWeights:
    """Maximise the chance of a right span among those of each occurrence."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    data = random.Random(0).sample(data, len(data))
    sample = np.concatenate([example.features for example in data[::10]], dtype=np.float32)
    means, spreads = sample.mean(axis=0), sample.std(axis=0) + 1e-3
    hidden, output = torch.nn.Linear(len(names), UNITS), torch.nn.Linear(UNITS, 1, bias=False)
    optimiser = torch.optim.Adam([*hidden.parameters(), *output.parameters()], weight_decay=1e-3)
    batches = [data[start : start + BATCH] for start in range(0, len(data), BATCH)] * EPOCHS
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.02, len(batches), pct_start=0.05)
    for batch in batches:
        features, is_right = map(np.concatenate, zip(*batch, strict=True))
        owners = torch.tensor(np.repeat(range(len(batch)), [len(one.is_right) for one in batch]))
        odds = (
            output(hidden(torch.tensor((features - means) / spreads)).relu())[:, 0].double().exp()
        )
        zeros = odds.new_zeros(len(batch))
        right = zeros.index_add(0, owners, odds * torch.tensor(is_right))
        optimiser.zero_grad()
        (zeros.index_add(0, owners, odds) / right).log().mean().backward()
        optimiser.step()
        schedule.step()
    weights = hidden.weight.detach().double().numpy() / spreads
    rows = np.column_stack([weights, hidden.bias.detach().numpy() - weights @ means]).round(4)
    units = {
        f"unit {number}": dict(zip([*names, "bias"], row, strict=True))
        for number, row in enumerate(rows.tolist())
    }
    last = dict(
        zip(units, output.weight[0].detach().double().round(decimals=4).tolist(), strict=True)
    )
    return FittedWeights("python -m benchmarks span_weights", DATA, units | {OUTPUT: last})


def main() -> None:
    data, names = [], []
    for text, pairs in term_lists():
        data += examples(text, pairs, names)
        data += examples(text.reversed(), {pair[::-1] for pair in pairs}, names)
    fit(data, names).save(WEIGHTS)
    report("occurrences fitted on", len(data))
