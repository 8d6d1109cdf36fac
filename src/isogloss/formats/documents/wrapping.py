"""From printed lines back to paragraphs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from isogloss.formats.documents.blocks import HEADING, ITEM, LINE, PARAGRAPH, Block, Mark
from isogloss.formats.documents.hyphens import Hyphens

_BULLET = regex.compile(r"(?:[•◦▪▫■●○‣⁃∙➢\uf0a7\uf0b7] ?|[*+–-] )(?=\S)")
_NUMBERED = regex.compile(r"(?:\d{1,2}|[a-z])[.)] ")
_ITEM_NUMBER = regex.compile(r"\S+ ")
_FINISHED = regex.compile(r"[\p{Sentence_Terminal}:：…][\p{Pf}\p{Pi}\p{Pe}\"']*$")
_NUMBER = regex.compile(r"\d+|\b(?i:[ivxl]+)\b")
_PAGE_NUMBER = regex.compile(r"\W*#\W*(?:#\W*)?")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}\u3000-\u303f\uff00-\uff65]"
NEEDLESS_BREAK = regex.compile(rf"(?<={_UNSPACED})[ \t]*\n[ \t\n]*(?={_UNSPACED})|(?<=\xad)\n")
# A shorter line at the foot of a page is more likely a label than half a sentence.
_LONG_LINE = 20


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
    is_small: bool = False
    is_flush: bool = False
    """Whether it begins at the margin of its page's text, as cells and captions seldom do."""
    is_numbered: bool = False
    """Whether its first word is set off as the number of a list's item."""
    marks: tuple[Mark, ...] = ()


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


def paragraphs(lines: Sequence[Line]) -> Iterator[Block]:
    hyphens, start = Hyphens([line.text for line in lines]), 0
    for stop, line in enumerate(lines, 1):
        if stop == len(lines) or not _continues(lines[start], line, lines[stop]):
            yield _paragraph(lines[start:stop], hyphens)
            start = stop


def _paragraph(lines: Sequence[Line], hyphens: Hyphens) -> Block:
    first, last = lines[0], lines[-1]
    texts = [*(hyphens.joinable(a.text, b.text) for a, b in pairwise(lines)), last.text]
    marks = tuple(
        mark._replace(start=offset + mark.start, end=offset + min(mark.end, len(text)))
        for line, text, offset in zip(
            lines, texts, accumulate(map(len, texts), initial=0), strict=False
        )
        for mark in line.marks
    )
    kind = HEADING if last.is_heading else PARAGRAPH if last.is_last else LINE
    block = Block("".join(texts), kind, first.place, marks=marks).substituted(NEEDLESS_BREAK, "")
    is_numbered = first.is_numbered and kind != HEADING
    if bullet := (_ITEM_NUMBER if is_numbered else _BULLET).match(block.text):
        (block,) = block.cut([(bullet.end(), len(block.text))])
    return block._replace(kind=ITEM) if bullet and kind != HEADING else block


def _continues(first: Line, line: Line, after: Line) -> bool:
    """Whether the paragraph that began with `first` goes on after `line`."""
    following = after.text
    if line.is_at_foot and not (line.is_heading or is_finished(line.text)):
        is_prose = len(following) > _LONG_LINE or is_finished(following) or not after.is_last
        signs = line.is_full + following[0].islower() + (len(line.text) > _LONG_LINE)
        is_other_kind = after.is_heading or after.is_numbered or after.is_small != line.is_small
        return signs > 1 and is_prose and not (is_other_kind or _BULLET.match(following))
    if line.is_last or not line.is_full or after.is_numbered:
        return False
    # A dash or a date may happen to begin a line.
    is_dash = following[0] in "–-+" and first.text[0] != following[0]
    if is_dash or _NUMBERED.match(following):
        return not is_finished(line.text)
    return not _BULLET.match(following)
