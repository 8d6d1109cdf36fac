"""What two texts show without any knowledge of their words: numbers, names and punctuation."""

import re
import unicodedata
from typing import NamedTuple

import regex

_NUMBER = re.compile(r"\d+(?:[.,]\d+|[ '’\u00a0\u202f]\d{3}(?!\d))*")
_DIGITS = re.compile(r"\d{1,100}")
_MYRIADS = re.compile("[百千万萬亿億兆천만억]")
_MARKS = tuple(map(re.compile, ('["“”«»„「」]', "[?？؟]", "[(（]", "[:：]")))
_STOP = regex.compile(r"(?r)\p{Sentence_Terminal}\W*$")
_WORD = re.compile(r"[^\W\d_]{2,}")


class Surface(NamedTuple):
    rival_numbers: int
    """Numbers of one side that the other lacks, as far as that has others in their place."""
    lone_numbers: int
    """Those beyond, which the other side may have in words."""
    other_marks: int
    """Kinds of punctuation that only one side has."""
    other_stop: bool
    """Whether only one side ends as a sentence does."""
    rival_names: int
    """Capitalised words within a side that the other lacks, as far as that has others."""

    @classmethod
    def of(cls, first: str, second: str) -> "Surface":
        fewer, more = sorted(unmatched_numbers(first, second))
        marks = sum((own.search(first) is None) != (own.search(second) is None) for own in _MARKS)
        stops = [_STOP.match(text[-20:]) is None for text in (first, second)]
        return cls(fewer, more - fewer, marks, stops[0] != stops[1], _rival_names(first, second))


def _numbers(text: str) -> set[tuple[str, ...]]:
    """Each as its runs of digits, in ASCII."""
    found = _NUMBER.findall(text)
    if not all(map(str.isascii, found)):
        found = ["".join(str(unicodedata.decimal(own, own)) for own in each) for each in found]
    return {tuple(_DIGITS.findall(number)) for number in found}


def unmatched_numbers(first: str, second: str) -> tuple[int, int]:
    """Of each side. Separators, twelve-hour clocks, short years and myriads may differ."""
    ones, others = _numbers(first), _numbers(second)
    if not (ones and others) or ones == others:
        return len(ones - others), len(others - ones)
    has_myriads = bool(_MYRIADS.search(first) or _MYRIADS.search(second))

    def forms(digits: str) -> set[str]:
        plain = digits.lstrip("0")
        is_round, is_year = has_myriads or plain.endswith("000"), re.fullmatch(r"(19|20)..", plain)
        found = {plain, plain.rstrip("0")} if is_round else {plain}
        found |= {plain[2:].lstrip("0")} if is_year else set()
        return found | (
            {str(int(plain) - 12)} if len(plain) == 2 and 12 < int(plain) < 25 else set()
        )

    def lacking(own: set[tuple[str, ...]], other: set[tuple[str, ...]]) -> int:
        parts = {digits.lstrip("0") for runs in other for digits in ("".join(runs), *runs)} | {""}
        known = parts.union(*map(forms, parts))

        def is_there(digits: str) -> bool:
            if has_myriads:
                return not known.isdisjoint(forms(digits))
            return digits.lstrip("0") in known or not parts.isdisjoint(forms(digits))

        return sum(not (is_there("".join(runs)) or all(map(is_there, runs))) for runs in own)

    return lacking(ones, others), lacking(others, ones)


def _rival_names(first: str, second: str) -> int:
    def lacking(text: str, other: str) -> int:
        names = [own[:4].lower() for own in text.split()[1:] if own[0].isupper() and len(own) > 2]
        folded = other.lower()
        return sum(name.rstrip(".,;:") not in folded for name in names)

    return (count := lacking(second, first)) and min(count, lacking(first, second))


def copied_share(first: str, second: str) -> tuple[float, int]:
    """The share of the letters in words that both sides have, and those in lower case."""
    ones, others = set(_WORD.findall(first)), set(_WORD.findall(second))
    both, total = ones & others, max(sum(map(len, own)) for own in (ones, others))
    return sum(map(len, both)) / max(total, 1), sum(map(str.islower, both))


def size_of(text: str) -> int:
    """In bytes, however its accents were composed and whatever spaces stand around it."""
    return len(unicodedata.normalize("NFC", text.strip()).encode(errors="replace"))
