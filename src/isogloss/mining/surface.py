"""What two texts show without any knowledge of their words: names, punctuation and size."""

import re
import unicodedata
from itertools import filterfalse
from typing import NamedTuple

import regex

COMPARED_CHARACTERS = 20_000
"""Of a longer text, only the beginning is compared."""

_MARKS = '"“”«»„「」', "?？؟", "(（", ":："
_KIND_OF_MARK = {mark: kind for kind in _MARKS for mark in kind}
_MARK = re.compile(f"[{''.join(_MARKS)}]")
_STOP = regex.compile(r"(?r)[\p{Sentence_Terminal}…]\W*$")
_ENDING_CHARACTERS = 20
_NAME_STEM = 4
"""Names are compared by so many letters, since they may be inflected."""


class Surface(NamedTuple):
    rival_numbers: int
    """Numbers of one side that the other lacks, as far as that has others in their place."""
    lone_numbers: int
    """The other unmatched numbers."""
    other_marks: int
    """Kinds of punctuation that only one side has."""
    other_stop: bool
    """Whether only one side ends as a sentence does."""
    rival_names: int
    """Capitalised words within a side that the other lacks, as far as that has others."""
    first_bytes: int
    second_bytes: int


def compare_surfaces(first: str, second: str, unmatched_numbers: tuple[int, int]) -> Surface:
    """Compare two texts, of which each has so many numbers that the other lacks."""
    sizes = _size_of(first), _size_of(second)
    first, second = first[:COMPARED_CHARACTERS], second[:COMPARED_CHARACTERS]
    fewer, more = sorted(unmatched_numbers)
    marks = len(_kinds_of_mark(first) ^ _kinds_of_mark(second))
    other_stop = _has_stop(first) != _has_stop(second)
    names = _names_lacking(second, first)
    rival_names = names and min(names, _names_lacking(first, second))
    return Surface(fewer, more - fewer, marks, other_stop, rival_names, *sizes)


def _kinds_of_mark(text: str) -> set[str | None]:
    return set(map(_KIND_OF_MARK.get, _MARK.findall(text)))


def _has_stop(text: str) -> bool:
    if text[-1:].isalpha() or text[-1:].isdecimal():
        return False
    return text.endswith(".") or bool(_STOP.match(text[-_ENDING_CHARACTERS:]))


def _names_lacking(text: str, other: str) -> int:
    if text[1:].islower():
        return 0
    folded, lacking = other.lower(), 0
    for word in filterfalse(str.islower, text.split()[1:]):
        if word[0].isupper() and len(word) > 2:
            lacking += word[:_NAME_STEM].lower().rstrip(".,;:") not in folded
    return lacking


def _size_of(text: str) -> int:
    """Count the bytes, however the accents were composed and whatever spaces stand around."""
    return len(unicodedata.normalize("NFC", text.strip()).encode(errors="replace"))
