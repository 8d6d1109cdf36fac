"""Counts a job's segments and words by their best match, as translation tools do for a quote."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import regex

from isogloss.terminology.suggesting.fuzzy import comparable
from isogloss.terminology.suggesting.results import Suggestion

_REPETITIONS = "repetitions"
_NEW = "new"
_LEAST_PERCENT = {"100%": 100, "95–99%": 95, "85–94%": 85, "75–84%": 75, "50–74%": 50, _NEW: 0}
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[^\s\p{Han}\p{Hiragana}\p{Katakana}]+")
"""Chinese and Japanese are paid for by the character."""


class MatchBand(NamedTuple):
    """A row of the match statistics."""

    band: str
    segments: int
    words: int


def count_words(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in _WORD.findall(text))


def match_statistics(segments: Iterable[tuple[Suggestion, str]]) -> list[MatchBand]:
    """Band some suggestions, each given with its sentence without markup. The last row is the sum.

    A repetition is a later occurrence of a segment that the memory lacks.
    """
    counts, words, seen = Counter[str](), Counter[str](), set()
    for suggestion, text in segments:
        percent = suggestion.matches[0].percent if suggestion.matches else 0
        band = next(band for band, least in _LEAST_PERCENT.items() if percent >= least)
        if percent < 100 and comparable(suggestion.source) in seen:
            band = _REPETITIONS
        seen.add(comparable(suggestion.source))
        counts[band] += 1
        words[band] += count_words(text)
    bands = [MatchBand(band, counts[band], words[band]) for band in (_REPETITIONS, *_LEAST_PERCENT)]
    return [*bands, MatchBand("total", counts.total(), words.total())]
