"""Chooses the terms of a new sentence, among the runs of its words that may be terms."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from isogloss.core.weights import Weights, load_weights, weighted_sum
from isogloss.lexicon.lexicon import Lexicon
from isogloss.lexicon.occurrences.linked_text import BREAK, HYPHEN, IndexedSide
from isogloss.terminology.candidates import TermFinder, TermSpan
from isogloss.terminology.suggesting.lookups import (
    BEST_TRANSLATION,
    Features,
    Keys,
    ListLookup,
    PastTranslation,
    TextLookup,
)
from isogloss.terminology.suggesting.results import MEMORY, SuggestedTerm
from isogloss.terminology.suggesting.sentence import NewSentence
from isogloss.text import english
from isogloss.text.commonness import commonness
from isogloss.text.symbols import splits_currency
from isogloss.text.word_forms import forms_of

WEIGHTS = Path(__file__).with_name("weights.json")
"""A run that the memory has translated is a term if its weighted features add up to over 0."""
_WEIGHTS_WITHOUT_TEXT = {"bias": 1, "is_common": -2}
_QUOTES = "《》", "「」", "“”", "„“", "«»"
_LEAST_CONFIDENCE = 0.15
_LONGEST_NEW = 4
"""In words. A name may be longer."""
_RARE_SHARE = 5e-6
"""A lone word that the model lacks is a new term only if it is as rare as this at large."""


class Candidate(NamedTuple):
    """A run of words that the memory has translated."""

    span: TermSpan
    features: Features
    past: PastTranslation

    def as_term(self, sentence: NewSentence) -> SuggestedTerm:
        term, translation, rivals = self.past.spell()
        place, confidence = _place(sentence, self.span), self.past.confidence
        return SuggestedTerm(*place, term, translation, confidence, MEMORY, rivals)


class SpottedTerms(NamedTuple):
    terms: list[SuggestedTerm]
    doubtful: list[SuggestedTerm]
    """Untranslated phrases that count as terms only if they recur in a job."""


class TermSpotter:
    """Finds the terms that a model has translated, and the likely terms that it has not."""

    def __init__(self, lexicon: Lexicon, source: IndexedSide) -> None:
        self._source, self._finder = source, TermFinder(source)
        self._lookup: TextLookup | ListLookup
        if text := lexicon.linked_text:
            self._lookup = TextLookup(text, self._finder)
            kind = "from English" if source.lang == "en" else "other"
            kind = "into English" if text.target.lang == "en" else kind
            self._weights = load_weights(WEIGHTS)[kind]
        else:
            self._lookup, self._weights = ListLookup(lexicon, source), _WEIGHTS_WITHOUT_TEXT

    def terms(self, sentence: NewSentence) -> SpottedTerms:
        runs = self.describe_runs(sentence)
        promising = {
            span: features
            for span, features in runs.items()
            if features and weighted_sum(self._weights, {**features, **BEST_TRANSLATION}) > 0
        }
        chosen = choose(self.candidates(sentence, promising), self._weights)
        unknown = [span for span, features in runs.items() if not features]
        new = _longest(span for span in unknown if self._is_new_term(sentence, span))
        doubtful = {span for span in unknown if _is_plain_phrase(sentence, span)}.difference(new)
        terms = [candidate.as_term(sentence) for candidate in chosen]
        terms += (_new_term(sentence, span) for span in new)
        return SpottedTerms(terms, [_new_term(sentence, span) for span in doubtful])

    def describe_runs(self, sentence: NewSentence) -> dict[TermSpan, Features]:
        """Describe each run that may be a term. One that the model lacks has no features."""
        usages = dict(self._usages(sentence))
        nested = _nested_shares({span: usage for span, usage in usages.items() if usage})
        return {
            span: usage
            and {
                **usage,
                **_features_in(sentence, span),
                "nested_share": nested[span],
                "boundary_before": self._boundary(sentence, span.start - 1, span.start),
                "boundary_after": self._boundary(sentence, span.stop, span.stop),
            }
            for span, usage in usages.items()
        }

    def _boundary(self, sentence: NewSentence, neighbour: int, gap: int) -> float:
        if sentence.gaps[gap] == BREAK or sentence.sentence.is_stop[neighbour]:
            return 1
        return self._lookup.boundary(sentence.keys[neighbour])

    def _usages(self, sentence: NewSentence) -> Iterator[tuple[TermSpan, Features]]:
        # A text lacks a run if it lacks its start, though unspaced text may be cut otherwise.
        misses, most_misses = Counter[int](), 1 if self._source.pipeline.is_spaced else 2
        # The finder would take a function word that a small memory lacks for a content word.
        words = zip(sentence.keys, sentence.sentence.is_stop, strict=True)
        keys = ["" if is_stop and key not in self._source.ids else key for key, is_stop in words]
        for span in self._finder.spans(keys, sentence.gaps[:-1], sentence.has_capital):
            end = sentence.span([span.stop - 1])[1]
            if not (sentence.is_in_address(span.start) or splits_currency(sentence.text, end)):
                is_sought = misses[span.start] < most_misses
                usage = self._lookup.usage(_keys(sentence, span)) if is_sought else None
                misses[span.start] += not usage and isinstance(self._lookup, TextLookup)
                yield span, usage or {}

    def candidates(self, sentence: NewSentence, runs: dict[TermSpan, Features]) -> list[Candidate]:
        """Translate some runs, and keep those that have a steady translation."""
        translations = self._lookup.translate([_keys(sentence, span) for span in runs])
        return [
            Candidate(span, {**runs[span], **past.features}, past)
            for span, past in zip(runs, translations, strict=True)
            if past and (past.confidence is None or past.confidence >= _LEAST_CONFIDENCE)
        ]

    def _is_new_term(self, sentence: NewSentence, span: TermSpan) -> bool:
        """Tell a name, a label, an English noun phrase or a rare word from other unknown runs."""
        keys, is_known = _keys(sentence, span), self._lookup.usage
        if len(keys) == 1:
            return _is_abbreviation(sentence, span) or self._is_rare_word(sentence, span)
        is_name = _is_name(sentence, span) and _has_only_words_of_a_name(sentence, span)
        if not (is_name or _is_plain_phrase(sentence, span)):
            return False
        if sentence.gaps[span.start] == BREAK and is_known(keys[:1]) and is_known(keys[1:]):
            # It is likelier to be a command, such as `Rename Text Layer`.
            return False
        if is_name or len(keys) == len(sentence.keys):
            return True
        follows_article = span.start > 0 and sentence.keys[span.start - 1] in english.DETERMINERS
        return self._source.lang == "en" and (follows_article or not is_known(keys[-1:]))

    def _is_rare_word(self, sentence: NewSentence, span: TermSpan) -> bool:
        key, pipeline = sentence.keys[span.start], self._source.pipeline
        text = _place(sentence, span)[0]
        if len(key) == 1 or ("_" in text and text.islower()):
            # The latter is a name in a program, such as `file_id`.
            return False
        forms = [key, *forms_of(pipeline, [key]).lemmas]
        return bool(commonness(pipeline, forms, np.zeros(2, int)).shares.max() <= _RARE_SHARE)


def choose(candidates: list[Candidate], weights: Weights) -> list[Candidate]:
    """Choose the terms, and the better of two that cross. One may lie within another."""
    scores = {span: weighted_sum(weights, features) for span, features, _ in candidates}
    chosen, covering = [], defaultdict[int, list[TermSpan]](list)
    for candidate in sorted(candidates, key=lambda candidate: -scores[candidate.span]):
        start, stop, _ = span = candidate.span
        others = *covering[start], *covering[stop - 1]
        if scores[span] > 0 and not any(_cross(span, other) for other in others):
            chosen.append(candidate)
            for place in range(start, stop):
                covering[place].append(span)
    return chosen


def _nested_shares(usages: dict[TermSpan, Features]) -> dict[TermSpan, float]:
    """Find what share of each run's past uses were within a longer run of this sentence."""
    shares = dict.fromkeys(usages, 0.0)
    for edge in (0, 1):
        sharing = defaultdict(list)
        for span in sorted(usages, key=lambda span: span.stop - span.start):
            sharing[span[edge]].append(span)
        for inner, outer in chain.from_iterable(map(pairwise, sharing.values())):
            ratio = usages[outer].get("log_count", 0) - usages[inner].get("log_count", 0)
            shares[inner] = max(shares[inner], math.exp(min(ratio, 0)))
    return shares


def _cross(one: TermSpan, other: TermSpan) -> bool:
    first, second = sorted((one, other))
    return first.start < second.start < first.stop < second.stop


def _longest(spans: Iterable[TermSpan]) -> list[TermSpan]:
    """Leave out each run that lies within another."""
    kept: list[TermSpan] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.stop)):
        if not kept or span.stop > kept[-1].stop:
            kept.append(span)
    return kept


def _features_in(sentence: NewSentence, span: TermSpan) -> Features:
    """Describe a run by how it stands in the sentence."""
    start, stop, _ = span
    text, first, end = _place(sentence, span)
    return {
        "is_short": len(text) <= 2,
        "is_quoted": sentence.text[first - 1 : first] + sentence.text[end : end + 1] in _QUOTES,
        "one_word": stop - start == 1,
        "two_words": stop - start == 2,
        "has_stop_word": any(sentence.sentence.is_stop[start:stop]),
        "is_abbreviation": _is_abbreviation(sentence, span),
        "is_name": _is_name(sentence, span),
        "ends_clause": sentence.gaps[stop] == BREAK,
        "is_clause": sentence.gaps[start] == sentence.gaps[stop] == BREAK,
    }


def _is_abbreviation(sentence: NewSentence, span: TermSpan) -> bool:
    is_word = span.stop - span.start == 1 and not sentence.is_in_capitals
    return is_word and sum(map(str.isupper, sentence.tokens[span.start])) > 1


def _is_name(sentence: NewSentence, span: TermSpan) -> bool:
    """Tell a whole run of words with capitals. Those of an opening word do not show a name."""
    (start, stop, _), capitals, gaps = span, sentence.has_capital, sentence.gaps
    if not (capitals[start] and capitals[stop - 1]) or (stop - start == 1 and gaps[start] == BREAK):
        return False
    before = (
        gaps[start] != BREAK and capitals[start - 1] and not sentence.sentence.is_stop[start - 1]
    )
    return not before and not (gaps[stop] != BREAK and capitals[stop])


def _has_only_words_of_a_name(sentence: NewSentence, span: TermSpan) -> bool:
    """Tell a name from a clause between two capitals, which in German any two nouns have."""
    may_join = sentence.side.lang != "de"
    return all(
        sentence.has_capital[place]
        or sentence.keys[place].isdigit()
        or sentence.gaps[place] == HYPHEN
        or (may_join and sentence.sentence.is_stop[place])
        for place in range(span.start, span.stop)
    )


def _is_plain_phrase(sentence: NewSentence, span: TermSpan) -> bool:
    """Tell a few content words that are no part of a longer phrase."""
    has_stop_word = any(sentence.sentence.is_stop[span.start : span.stop])
    return span.is_free and not has_stop_word and span.stop - span.start <= _LONGEST_NEW


def _keys(sentence: NewSentence, span: TermSpan) -> Keys:
    return tuple(sentence.keys[span.start : span.stop])


def _place(sentence: NewSentence, span: TermSpan) -> tuple[str, int, int]:
    start, end = sentence.span(range(span.start, span.stop))
    return sentence.text[start:end], start, end


def _new_term(sentence: NewSentence, span: TermSpan) -> SuggestedTerm:
    return SuggestedTerm(*_place(sentence, span), sentence.without_markup(span.start, span.stop))
