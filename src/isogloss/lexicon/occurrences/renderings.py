"""The translations that a phrase's occurrences bear out, each with its forms."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints, even_spans, ranks_within, starts_of
from isogloss.core.weights import load_weights
from isogloss.lexicon.occurrences.abbreviations import find_long_form
from isogloss.lexicon.occurrences.linked_text import LinkedText, Mention, TokenRuns
from isogloss.lexicon.occurrences.spans import Features, find_spans

WEIGHTS = Path(__file__).with_name("weights.json")
OUTPUT = "output"
"""The model that scores a span from the hidden units, which are the file's other models."""
MOST_OCCURRENCES = 1000
"""Of a commoner phrase, an even sample is read."""
_OCCURRENCES_AT_ONCE = 400

# What a span's score loses if it leaves out the next word, and that has no link. The network alone
# is too ready to, since many listed terms are parts of longer ones.
_NAME_COST = 2.5
"""The word continues a name."""
_RECURRING_COST = 2.0
"""The word follows in all the other occurrences too."""

# The factors by which an occurrence counts for less.
_SHARED = 0.25
"""Its translation is also linked to a word outside the phrase."""
_MAYBE_SHARED = 0.75
"""A word beside the phrase has no link, so both may be translated by one compound."""
_UNCOVERED = 0.5
"""None of the phrase's words has its likeliest link in the translation."""

_UNSEEN_USES = 0.3
"""Added to the count of occurrences, so that a few of them give less confidence than many."""
_CLEAR_SHARE = 0.8
"""A clear example has this share of the highest weight."""
_EXAMPLE_WORDS = 11
_MOST_EXAMPLES = 5


class Occurrence(NamedTuple):
    """A phrase in one segment, and the words that translate it there."""

    source: Mention
    target: Mention


@dataclass(frozen=True, eq=False)
class Rendering:
    """One translation of a phrase, in all its forms."""

    text: LinkedText
    sources: TokenRuns
    """The occurrences of the phrase that have it."""
    runs: TokenRuns
    """Where it stands in each of them."""
    weights: Floats
    """Near 1 for a sure translation that serves no other words, and otherwise less."""
    uses: int
    """Its occurrences in the whole text, estimated if only a sample was read."""
    confidence: float
    """About the share of the phrase's occurrences that have it. It is always below 1."""

    @property
    def words(self) -> tuple[int, ...]:
        """Those of its first occurrence."""
        return tuple(
            self.text.target.arrays.words[self.runs.starts[0] : self.runs.stops[0]].tolist()
        )

    @functools.cached_property
    def mentions(self) -> list[Mention]:
        return list(self.text.target.mentions(self.runs))

    @functools.cached_property
    def occurrences(self) -> list[Occurrence]:
        return list(map(Occurrence, self.text.source.mentions(self.sources), self.mentions))

    def examples(self, text: LinkedText) -> list[tuple[str, str]]:
        """Choose distinct pairs that show it clearly, and are whole sentences but not long."""
        segments, starts = text.source.segments_of(self.sources.starts), text.source.arrays.starts
        misfits = np.abs(starts[segments + 1] - starts[segments] - _EXAMPLE_WORDS)
        is_unclear = self.weights < _CLEAR_SHARE * self.weights.max()
        best = np.lexsort((misfits, is_unclear))[:_MOST_EXAMPLES]
        return list(dict.fromkeys(map(text.pair, segments[best].tolist())))


class _Choices(NamedTuple):
    """For each occurrence in a sample, the span that translates it."""

    starts: Ints
    stops: Ints
    wordings: Ints
    """Equal for the forms of one translation."""
    weights: Floats
    """0 if it has no translation."""


def rank_renderings(
    text: LinkedText, runs: TokenRuns, most: int = MOST_OCCURRENCES
) -> list[Rendering]:
    """Group a phrase's linked occurrences by their translation, the likeliest first."""
    return next(rank_all_renderings(text, [runs], most))


def rank_all_renderings(
    text: LinkedText, phrases: Sequence[TokenRuns], most: int = MOST_OCCURRENCES
) -> Iterator[list[Rendering]]:
    """Rank the translations of each of many phrases, which is much faster than one by one."""
    for runs, (sample, choices) in zip(phrases, _choose_spans(text, phrases, most), strict=True):
        if long_form := find_long_form(text.source, runs):
            _prefer_long_form(text, long_form, sample, choices)
        yield _group(text, sample, choices, len(runs.starts))


def _choose_spans(
    text: LinkedText, phrases: Sequence[TokenRuns], most: int
) -> Iterator[tuple[TokenRuns, _Choices]]:
    """Yield a sample of each phrase's occurrences, and their translations."""
    samples, counts = (
        [runs.sample(most) for runs in phrases],
        [len(runs.starts) for runs in phrases],
    )
    sizes = np.minimum(np.array(counts, int), most)
    for batch in even_spans(sizes, _OCCURRENCES_AT_ONCE):
        edges = starts_of(sizes[batch])
        starts, stops, wordings = np.zeros((3, edges[-1]), int)
        choices = _Choices(starts, stops, wordings, np.zeros(edges[-1]))
        if edges[-1]:
            _fill_choices(text, samples[batch], counts[batch], choices)
        for sample, (start, stop) in zip(samples[batch], pairwise(edges), strict=True):
            yield sample, _Choices._make(column[start:stop] for column in choices)


def _fill_choices(
    text: LinkedText, samples: list[TokenRuns], counts: list[int], choices: _Choices
) -> None:
    """Choose for each occurrence a span that is likely there, and in the phrase's others too."""
    owners, runs, wordings, features = find_spans(text, samples, counts)
    odds = np.exp(_score(features) - _cut_cost(features))
    chances = odds / np.bincount(owners, odds)[owners]
    weights = (
        np.where(features["shared"], _SHARED, 1)
        * np.where(features["unlinked source neighbour"], _MAYBE_SHARED, 1)
        * (_UNCOVERED + (1 - _UNCOVERED) * features["coverage"])
    )
    merits = chances * np.bincount(wordings, chances * weights)[wordings]
    best = np.flatnonzero(ranks_within(owners, -merits) == 0)
    weights *= np.sqrt(merits / np.bincount(owners, merits)[owners])
    for column, values in zip(choices, (*runs, wordings, weights), strict=True):
        column[owners[best]] = values[best]


@functools.cache
def _network() -> tuple[list[str], Floats, Floats, Floats]:
    """Return the features' names, the hidden weights and biases, and the output's weights."""
    units = dict(load_weights(WEIGHTS))
    output = units.pop(OUTPUT)
    names = [name for name in next(iter(units.values())) if name != "bias"]
    rows = np.array([[unit[name] for name in (*names, "bias")] for unit in units.values()], "f")
    return names, rows[:, :-1], rows[:, -1:], np.array([output[name] for name in units])


def _score(features: Features) -> Floats:
    names, weights, biases, output = _network()
    inputs = np.array([features[name] for name in names], np.float32)
    return output @ np.maximum(weights @ inputs + biases, 0)


def _cut_cost(features: Features) -> Floats:
    """Charge a span for each edge that leaves out an unlinked word which belongs to it."""
    costs = []
    for edge in ("left", "right"):
        beyond = features[f"{edge} outer stop word"] * features[f"{edge} beyond unlinked"]
        is_unlinked = features[f"{edge} outer unlinked"] + beyond
        belongs = np.maximum(
            _NAME_COST * features[f"{edge} cuts a name"],
            _RECURRING_COST * features[f"{edge} extended"],
        )
        costs.append(is_unlinked * belongs)
    return np.add(*costs)


def _prefer_long_form(
    text: LinkedText, long_form: tuple[int, ...], sample: TokenRuns, choices: _Choices
) -> None:
    """Give an abbreviation the translation of its long form, in each segment that has it.

    Aligners link an abbreviation with only one word of such a translation, or with none.
    """
    runs = text.source.find_forms(long_form, across_breaks=True)
    ((defined, translated),) = _choose_spans(text, [runs], MOST_OCCURRENCES)
    segments = text.source.segments_of(sample.starts)
    if ranked := _group(text, defined, translated, len(runs.starts)):
        found = text.target.find_forms(ranked[0].words, across_breaks=True)
        holders = text.target.segments_of(found.starts)
        has_it = np.isin(segments, holders)
        starts, stops = found.select(np.searchsorted(holders, segments[has_it]))
        choices.starts[has_it], choices.stops[has_it] = starts, stops
        choices.wordings[has_it], choices.weights[has_it] = -1, 1


def _group(text: LinkedText, sample: TokenRuns, choices: _Choices, count: int) -> list[Rendering]:
    groups: dict[int, list[int]] = {}
    for place in np.flatnonzero(choices.weights).tolist():
        groups.setdefault(int(choices.wordings[place]), []).append(place)
    renderings, size = [], len(sample.starts)
    for places in map(np.array, groups.values()):
        runs, weights = TokenRuns(*choices[:2]).select(places), choices.weights[places]
        uses, confidence = round(count * len(places) / size), weights.sum() / (size + _UNSEEN_USES)
        renderings.append(
            Rendering(text, sample.select(places), runs, weights, uses, float(confidence))
        )
    return sorted(renderings, key=lambda rendering: -rendering.confidence)
