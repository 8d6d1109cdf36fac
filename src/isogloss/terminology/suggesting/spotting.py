"""Chooses the terms of a new sentence, among the runs of its words that may be terms."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from isogloss.core.weights import Weights, load_weights, weighted_sum
from isogloss.lexicon.lexicon import Lexicon
from isogloss.lexicon.occurrences.linked_text import BREAK, IndexedSide
from isogloss.terminology.candidates import TermFinder, TermSpan
from isogloss.terminology.suggesting.lookups import Features, Keys, ListLookup, TextLookup
from isogloss.terminology.suggesting.results import MEMORY, SuggestedTerm
from isogloss.terminology.suggesting.sentence import NewSentence
from isogloss.text import english
from isogloss.text.commonness import UNLISTED_SHARE, commonness

WEIGHTS = Path(__file__).with_name("weights.json")
"""A run that the memory has translated is a term if its weighted features add up to over 0."""
_WEIGHTS_WITHOUT_TEXT = {"bias": 1, "is_common": -2}
_LEAST_CONFIDENCE = 0.1
_LONGEST_NEW = 4
"""In words. A name may be longer."""
_RARE_SHARE = 10 * UNLISTED_SHARE
"""A lone word that the model lacks is a new term only if it is as rare as this at large."""


class Candidate(NamedTuple):
    span: TermSpan
    features: Features | None
    """None if the memory has never translated it."""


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
        candidates = list(self.candidates(sentence))
        chosen = best_spans(candidates, self._weights)
        terms = [term for span in chosen if (term := self.translate(sentence, span))]
        unknown = [span for span, features in candidates if features is None]
        new = _longest([span for span in unknown if self._is_new_term(sentence, span)])
        doubtful = [
            span for span in unknown if _is_plain_phrase(sentence, span) and span not in new
        ]
        terms += (_new_term(sentence, span) for span in new)
        return SpottedTerms(terms, [_new_term(sentence, span) for span in doubtful])

    def candidates(self, sentence: NewSentence) -> Iterator[Candidate]:
        """Describe each run that may be a term, the shortest first."""
        # A run is unknown if its start is, though unspaced text may just have been cut otherwise.
        misses, most_misses = Counter[int](), 1 if self._source.pipeline.is_spaced else 2
        is_listed = isinstance(self._lookup, ListLookup)
        # The finder would take a function word that a small memory lacks for a content word.
        words = zip(sentence.keys, sentence.sentence.is_stop, strict=True)
        keys = ["" if is_stop and key not in self._source.ids else key for key, is_stop in words]
        for span in self._finder.spans(keys, sentence.gaps[:-1], sentence.has_capital):
            if sentence.is_in_address(span.start):
                continue
            is_sought = is_listed or misses[span.start] < most_misses
            past = self._lookup.features(_keys(sentence, span)) if is_sought else None
            misses[span.start] += past is None
            yield Candidate(span, past and {**past, **_features_in(sentence, span)})

    def translate(self, sentence: NewSentence, span: TermSpan) -> SuggestedTerm | None:
        past = self._lookup.translate(_keys(sentence, span))
        if not past or (past.confidence is not None and past.confidence < _LEAST_CONFIDENCE):
            return None
        term, translation, confidence, rivals = past
        return SuggestedTerm(*_place(sentence, span), term, translation, confidence, MEMORY, rivals)

    def _is_new_term(self, sentence: NewSentence, span: TermSpan) -> bool:
        """Tell a name, an English noun phrase or a rare word from the other unknown runs."""
        side, keys = self._source, _keys(sentence, span)
        if _is_abbreviation(sentence, span) or (len(keys) > 1 and _is_name(sentence, span)):
            return True
        if len(keys) == 1:
            share = commonness(side.pipeline, keys, np.zeros(1, int)).shares[0]
            return keys[0] not in side.ids and share <= _RARE_SHARE and len(keys[0]) > 1
        if not _is_plain_phrase(sentence, span):
            return False
        if len(keys) == len(sentence.keys):
            return True
        follows_article = span.start > 0 and sentence.keys[span.start - 1] in english.DETERMINERS
        return side.lang == "en" and (follows_article or not self._lookup.features(keys[-1:]))


def best_spans(candidates: list[Candidate], weights: Weights) -> list[TermSpan]:
    """Choose the terms, and the better of two that cross. One may lie within another."""
    scored = [(weighted_sum(weights, features), span) for span, features in candidates if features]
    kept: list[TermSpan] = []
    for score, span in sorted(scored, reverse=True):
        if score > 0 and not any(_cross(span, other) for other in kept):
            kept.append(span)
    return kept


def _cross(one: TermSpan, other: TermSpan) -> bool:
    first, second = sorted((one, other))
    return first.start < second.start < first.stop < second.stop


def _longest(spans: list[TermSpan]) -> list[TermSpan]:
    """Leave out each run that lies within another."""
    kept: list[TermSpan] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.stop)):
        if not kept or span.stop > kept[-1].stop:
            kept.append(span)
    return kept


def _features_in(sentence: NewSentence, span: TermSpan) -> Features:
    """Describe a run by how it stands in the sentence."""
    start, stop, _ = span
    return {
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
