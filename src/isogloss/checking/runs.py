"""Runs of words, which are split alike in every language, as evidence of a fault."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import regex

from isogloss.text.offsets import Span

UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
"""Each of these characters is taken for a word."""
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED.pattern}]"
_WORD = regex.compile(rf"{UNSPACED.pattern}|{_LETTER}+(?:['’]{_LETTER}+)?", regex.VERSION1)
_STEEPNESS = 3
_SUREST = 0.97


def chance_of(evidence: float, even: float) -> float:
    """Turn some evidence into the chance of a fault. At `even`, the odds are even."""
    odds = (max(evidence, 0) / even) ** _STEEPNESS
    return _SUREST * odds / (odds + 2 * _SUREST - 1)


def plain_words(text: str) -> list[str]:
    return _WORD.findall(text, concurrent=False)


def count_words(words: Iterable[str]) -> float:
    """Count two characters of an unspaced script as one word."""
    return sum(0.5 if UNSPACED.match(word) else 1 for word in words)


def runs_of(places: Iterable[int]) -> list[range]:
    """Group ascending places into runs without a gap."""
    groups = (list(run) for _, run in groupby(enumerate(places), lambda item: item[1] - item[0]))
    return [range(run[0][1], run[-1][1] + 1) for run in groups]


def spans_of(places: Iterable[int], word_spans: Sequence[Span]) -> list[Span]:
    """Give the characters of each run of words."""
    return [(word_spans[run[0]][0], word_spans[run[-1]][1]) for run in runs_of(places)]
