"""From printed lines back to paragraphs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

import regex

from isogloss.formats.documents.blocks import HEADING, ITEM, LINE, PARAGRAPH, Block

_BULLET = regex.compile(r"(?:[•◦▪▫■●○‣⁃∙\uf0a7\uf0b7] ?|[*+–-] )(?=\S)")
_NUMBERED = regex.compile(r"(?:\d{1,2}|[a-z])[.)] ")
_FINISHED = regex.compile(r"[\p{Sentence_Terminal}:：…][\p{Pf}\p{Pi}\p{Pe}\"']*$")
_NUMBER = regex.compile(r"\d+|\b(?i:[ivxl]+)\b")
_PAGE_NUMBER = regex.compile(r"\W*#\W*(?:#\W*)?")
_WORD = regex.compile(r"\w+(?:-\w+)*")
_BROKEN = regex.compile(r"(\w+)[-‐]$")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}\u3000-\u303f\uff00-\uff65]"
NEEDLESS_BREAK = regex.compile(rf"(?<={_UNSPACED})[ \t]*\n[ \t\n]*(?={_UNSPACED})|(?<=\xad)\n")
# A shorter line at the foot of a page is more likely a label than half a sentence.
_LONG_LINE = 20
_CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "en", "of", "och", "og", "eller", "ja", "és"}


class Line(NamedTuple):
    text: str
    place: str
    is_full: bool = False
    """Whether the next line's first word had no room on it."""
    is_last: bool = False
    """Whether a blank line, a gap or a change of size shows that its paragraph ends."""
    is_heading: bool = False
    height: float = 0
    """Where it stands on its page."""
    is_at_foot: bool = False
    """Of a page or column, where space does not show that a paragraph ends."""


def is_finished(text: str) -> bool:
    return bool(_FINISHED.search(text[-8:].rstrip()))


def unbroken(text: str) -> str:
    """Remove the line breaks that are no space: between Chinese characters, after a soft hyphen."""
    return NEEDLESS_BREAK.sub("", text) if "\n" in text and not text.isascii() else text


def without_running_heads(pages: Sequence[Sequence[Line]]) -> list[Line]:
    """Join pages, without the top and bottom rows that recur there, whatever their numbers."""
    kept = [list(page) for page in pages if page]
    least = 2 if len(kept) < 6 else 3
    # A second row must be on many pages, lest a common subheading be taken for one.
    for needed in (least, max(least, 0.6 * len(kept))):
        seen: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
        margins = list(map(_outer_rows, kept))
        for number, margin in enumerate(margins):
            for key in margin.values():
                seen[key].add(number)
        for page, margin in zip(kept, margins, strict=True):
            rows = {
                line.height
                for line, key in margin.items()
                if len(seen[key]) >= needed or (needed == least and _PAGE_NUMBER.fullmatch(key[0]))
            }
            if any(line.height not in rows for line in page):
                page[:] = [line for line in page if line.height not in rows]
    for page in kept:
        page[-1] = page[-1]._replace(is_at_foot=True)
    return [line for page in kept for line in page]


def _outer_rows(page: Sequence[Line]) -> dict[Line, tuple[str, int]]:
    heights = [line.height for line in page]
    return {
        line: (_NUMBER.sub("#", " ".join(line.text.split())), side)
        for side, edge in enumerate((min(heights), max(heights)))
        for line in page
        if line.height == edge and not line.is_heading
    }


class _Hyphens:
    """Whether a hyphen at a line's end is a part of its word, by the document's other lines."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._counts = Counter(word for line in lines for word in _WORD.findall(line.text.lower()))
        votes = (self._evidence(line.text, after.text) for line, after in pairwise(lines))
        self._usually_stay = sum((vote > 0) - (vote < 0) for vote in votes) > 0

    def _evidence(self, text: str, following: str) -> int:
        start, end = _BROKEN.search(text[-60:].lower()), _WORD.match(following.lower())
        if not (start and end):
            return 0
        return self._counts[f"{start[1]}-{end[0]}"] - self._counts[start[1] + end[0]]

    def joinable(self, text: str, following: str) -> str:
        """Return `text` with what should stand between it and the next line."""
        end = _WORD.match(following)
        if not (end and _BROKEN.search(text[-60:])):
            return text + "\n"
        evidence = self._evidence(text, following)
        if not evidence and end[0] in _CONJUNCTIONS:
            return text + " "
        is_one_word = text[-2].isalpha() and following[0].islower() and not self._usually_stay
        return text[:-1] if evidence < 0 or (not evidence and is_one_word) else text


def paragraphs(lines: Sequence[Line]) -> Iterator[Block]:
    hyphens, start = _Hyphens(lines), 0
    for stop, line in enumerate(lines, 1):
        if stop < len(lines) and _continues(line, lines[stop].text):
            continue
        texts = [part.text for part in lines[start:stop]]
        text = unbroken("".join([*starmap(hyphens.joinable, pairwise(texts)), line.text]))
        bullet = _BULLET.match(text)
        kind = (
            HEADING if line.is_heading else ITEM if bullet else PARAGRAPH if line.is_last else LINE
        )
        yield Block(text[bullet.end() :] if bullet else text, kind, lines[start].place)
        start = stop


def _continues(line: Line, following: str) -> bool:
    if line.is_at_foot and not (line.is_heading or is_finished(line.text)):
        signs = line.is_full + following[0].islower() + (len(line.text) > _LONG_LINE)
        return signs > 1 and not _BULLET.match(following)
    if line.is_last or not line.is_full:
        return False
    # A dash or a date may happen to begin a line.
    if _NUMBERED.match(following) or following.startswith("–"):
        return not is_finished(line.text)
    return not _BULLET.match(following)
