"""Reads the selectors of ICU and Java messages: `{n, plural, one {book} other {books}}`."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import regex

from isogloss.text.offsets import Edit, Span, edited

_OPENING = re.compile(
    r"\{\s*+(?P<name>[\w.]+)\s*+,\s*+(?P<kind>plural|select|selectordinal|choice)\s*+,"
)
_KEYWORD = re.compile(r"\s*+(?:offset:\s*+\d+\s*+)?(?P<keyword>[^\s{}]++)\s*+\{")
_CLOSING = re.compile(r"\s*+\}")
_PLURAL_KEYWORD = re.compile(r"zero|one|two|few|many|other|=[\d.]+")
_CHOICE_LIMIT = re.compile(r"(?:(?<=,)|\|)\s*+-?[\d.∞]+\s*+[#<≤]")
"""It stands before each wording of Java's `{0,choice,0#no files|1<some files}`."""
_BRACE = re.compile(r"'[{}]'|[{}]")
"""A quoted brace is text."""
_MOST_SELECTORS = 100
"""Nested ones are read again for each level, so this bounds the time."""
_LONGEST_STEM = 60
_STEM = regex.compile(r"(?r)[\p{WB=ALetter}\p{WB=Hebrew_Letter}\p{M}]*+\Z")


class Selector(NamedTuple):
    """A choice among wordings, by the value of one argument."""

    name: str
    is_plural: bool
    """Whether a `#` in its wordings prints the argument."""
    opening: Span
    wordings: list[Span]
    end: int
    is_valid: bool

    def syntax_spans(self) -> list[Span]:
        """Locate what stands before, between and after the wordings."""
        edges = [self.opening[0], *(edge for span in self.wordings for edge in span), self.end]
        return list(zip(edges[::2], edges[1::2], strict=True))


def read_selectors(text: str) -> list[Selector]:
    """Read a message's selectors. A nested one comes after the one that holds it."""
    openings = list(islice(_OPENING.finditer(text), _MOST_SELECTORS))
    closing_of = _pair_braces(text) if openings else {}
    return [
        (_read_choice if opening["kind"] == "choice" else _read_selector)(opening, closing_of)
        for opening in openings
    ]


def syntax_spans(text: str) -> list[Span]:
    """Locate all that belongs to a selector and to none of its wordings."""
    return [(start, end) for start, end, _ in _syntax_edits(text)]


def without_selectors(text: str) -> str:
    """Replace each selector with all its wordings, one after the other."""
    return edited(text, _syntax_edits(text))


def _syntax_edits(text: str) -> list[Edit]:
    """List the edits that remove selectors, in order. They never overlap, even in broken syntax."""
    edits: list[Edit] = []
    for edit in sorted(edit for found in read_selectors(text) for edit in _removals(text, found)):
        if (edits[-1][1] if edits else 0) <= edit[0] < edit[1]:
            edits.append(edit)
    return edits


def _removals(text: str, selector: Selector) -> Iterator[Edit]:
    """Remove the syntax. Each ending in `book{n, plural, one {} other {s}}` gets the stem."""
    start, spans = selector.opening[0], selector.syntax_spans()
    stem = _STEM.findall(text, max(start - _LONGEST_STEM, 0), start)[0]
    for number, span in enumerate(spans):
        yield *span, f" {stem}" if 0 < number < len(spans) - 1 else ""


def _pair_braces(text: str) -> dict[int, int]:
    """Map the place of each opening brace to that of its closing one, if it has one."""
    closing_of, unclosed = {}, []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            unclosed.append(brace.start())
        elif brace[0] == "}" and unclosed:
            closing_of[unclosed.pop()] = brace.start()
    return closing_of


def _read_selector(opening: re.Match[str], closing_of: dict[int, int]) -> Selector:
    text, end, keywords, wordings = opening.string, opening.end(), [], []
    while (found := _KEYWORD.match(text, end)) and (brace := closing_of.get(found.end() - 1)):
        keywords.append(found["keyword"])
        wordings.append((found.end(), brace))
        end = brace + 1
    closing, is_plural = _CLOSING.match(text, end), opening["kind"] != "select"
    are_known = not is_plural or all(map(_PLURAL_KEYWORD.fullmatch, keywords))
    is_valid = bool(closing) and are_known and "other" in keywords
    end = closing.end() if closing else end
    return Selector(opening["name"], is_plural, opening.span(), wordings, end, is_valid)


def _read_choice(opening: re.Match[str], closing_of: dict[int, int]) -> Selector:
    brace = closing_of.get(opening.start())
    limits = list(_CHOICE_LIMIT.finditer(opening.string, opening.end(), brace or 0))
    if not (brace and limits):
        return Selector(opening["name"], False, opening.span(), [], opening.end(), is_valid=False)
    ends = [*(limit.start() for limit in limits[1:]), brace]
    wordings = [(limit.end(), end) for limit, end in zip(limits, ends, strict=True)]
    return Selector(opening["name"], False, opening.span(), wordings, brace + 1, is_valid=True)
