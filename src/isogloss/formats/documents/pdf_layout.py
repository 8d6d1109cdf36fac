"""From the words of a PDF's pages to lines in reading order, by where the words stand."""

import math
import statistics
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple

import regex

from isogloss.formats.documents.blocks import LOWERED, RAISED, TextRun, block_of
from isogloss.formats.documents.pdf_words import OVERLAP, RIGHT_TO_LEFT, PlacedWord, Rule
from isogloss.formats.documents.wrapping import Line, is_finished

_CJK = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
_MARKER = regex.compile(r"\W|\(?\w{1,2}[.)]|\w?[\d.]*\.\d+\.?")
_ITEM_NUMBER = regex.compile(r"\(?(?:\d{1,2}|[a-z])[.)]|[—\ufffc]")
_LEADER = regex.compile(r"(?: ?\.){5,} ?(?:\d+|[ivxl]+)?$")
_MIRRORED_BRACKETS = regex.compile(r"\)( ?)([^()]+)\(")
_COLUMN_LINES = 8
"""Text that goes on this far up the page is in the next column, not the next cell."""
_SIZE_STEP = 1.12
"""A font this many times larger or smaller belongs to another kind of block."""
_SMALL = 0.93
"""Of the body's size. Footnotes are smaller."""
_LINE_GAP = 1.2
"""A step down of this many times the usual one begins another paragraph."""
_MAX_CODE_SPACES = 30
"""Code is lined up with a whole number of spaces."""
_WORDS_AFTER_INITIAL = 4
_SAME_MARGIN = 2
"""Lines that begin or end within this many points of each other are lined up."""

# These are multiples of the font's size.
_CELL_GAP = 1.15
"""A wider gap between words begins another cell."""
_ITEM_GAP = 0.4
"""A number that stands this far from its text is a list's."""
_WORD_GAP = 0.15
_SAME_LINE = 0.6
_LEAST_SHIFT = 0.05
"""Of a raised or lowered word from its line."""
_PROSE_WIDTH = 9
"""Of the narrowest columns of a newspaper."""
_BAND_GAP = 4
"""A taller gap ends a set of columns."""


@dataclass
class Phrase:
    """Words side by side on one line, within one column or cell."""

    left: float
    right: float
    baseline: float
    size: float
    words: list[PlacedWord] = field(default_factory=list)
    ends_column: bool = False

    @property
    def text(self) -> str:
        return "".join(f" {word.text}" if word.space else word.text for word in self.words).lstrip()

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def is_monospaced(self) -> bool:
        return all(word.is_monospaced for word in self.words)

    def overlaps(self, other: "Phrase") -> bool:
        return other.left < self.right and other.right > self.left

    def add(self, word: PlacedWord) -> None:
        # PDFium infers a space wherever the baseline moves.
        if self.words and word.space == "\n" and word.size != (last := self.words[-1]).size:
            word = word._replace(
                space="\n" if word.left - last.right > _WORD_GAP * self.size else ""
            )
        self.words.append(word)
        self.left, self.right = min(self.left, word.left), max(self.right, word.right)
        # Raised text is smaller and short. After an initial, a whole line is smaller.
        is_after_initial = len(self.words) == _WORDS_AFTER_INITIAL and len(self.words[0].text) == 1
        if word.size > self.size or (is_after_initial and word.size == self.words[1].size):
            self.size, self.baseline = word.size, word.baseline


class _Body(NamedTuple):
    """How most of a document's text is set."""

    size: float
    spacing: float
    """From one baseline to the next, as a multiple of the size."""
    is_monospaced: bool


def page_phrases(words: list[PlacedWord], rules: list[Rule]) -> list[Phrase]:
    """Join a page's words. A page that reads from the right is mirrored first."""
    is_mirrored = 2 * sum(bool(RIGHT_TO_LEFT.search(word.text)) for word in words) > len(words)
    if is_mirrored:
        words = [word._replace(left=-word.right, right=-word.left) for word in words]
        rules = [rule._replace(x=-rule.x) for rule in reversed(rules)]
    phrases: list[Phrase] = []
    for word in words:
        if not (phrases and _goes_on(phrases[-1], word, rules, is_mirrored=is_mirrored)):
            phrases.append(Phrase(word.left, word.right, word.baseline, word.size))
        phrases[-1].add(word)
    return list(_by_columns(phrases))


def _goes_on(phrase: Phrase, word: PlacedWord, rules: list[Rule], *, is_mirrored: bool) -> bool:
    last = phrase.words[-1]
    size = max(phrase.size, word.size)
    if abs(word.baseline - phrase.baseline) > _SAME_LINE * size:
        return False
    # A cell's text may run over the rule, and under that of the next cell.
    reach = max(last.left + 1, min(last.right - 1, word.left - word.size))
    start, stop = (bisect_left(rules, (x,)) for x in (reach, word.left + 1))
    if any(rule.bottom < word.baseline < rule.top for rule in rules[start:stop]):
        return False
    is_overprinted = last.left < word.left < last.right - OVERLAP * word.size
    if is_overprinted and word.space and word.size == last.size:
        return False
    # A space that the file itself holds may be stretched to justify its line.
    widest = _CELL_GAP * phrase.size * (3 if word.space == " " else 1)
    if word.left - phrase.right < widest:
        return True
    if word.is_monospaced and last.is_monospaced:
        spaces = (word.left - last.right) * len(word.text) / max(word.right - word.left, 1)
        if abs(spaces - round(spaces)) < 0.1 and spaces < _MAX_CODE_SPACES:
            return True
    # A stretch in the other direction is entered at its far end.
    is_against = bool(RIGHT_TO_LEFT.search(word.text)) != is_mirrored and word.text[0].isalpha()
    return is_against or (len(phrase.words) == 1 and bool(_MARKER.fullmatch(last.text)))


def _by_columns(phrases: list[Phrase]) -> Iterator[Phrase]:
    """Put columns of prose that were drawn row by row one after the other. Tables stay by rows."""
    done = at = 0
    while at < len(phrases) - 1:
        first, second = phrases[at : at + 2]
        is_beside = (
            first.right < second.left and abs(first.baseline - second.baseline) < 2 * first.size
        )
        if not (is_beside and min(first.width, second.width) > _PROSE_WIDTH * first.size):
            at += 1
            continue
        start, stop = _band(phrases, done, at)
        left = [phrase for phrase in phrases[start:stop] if phrase.left < first.right]
        right = [phrase for phrase in phrases[start:stop] if phrase.left >= first.right]
        if _is_prose(left) and _is_prose(right):
            left[-1].ends_column = True
            yield from chain(phrases[done:start], left, _by_columns(right))
            done = stop
        at = stop
    yield from phrases[done:]


def _band(phrases: list[Phrase], earliest: int, at: int) -> tuple[int, int]:
    """Find the phrases around `at` that leave free the gutter between it and the next."""
    gutter_left, gutter_right = phrases[at].right, phrases[at + 1].left

    def is_within(index: int, upper: int) -> bool:
        nonlocal gutter_left, gutter_right
        phrase, (above, below) = phrases[index], phrases[upper : upper + 2]
        if phrase.left < phrases[at].right:
            gutter_left = max(gutter_left, phrase.right)
        else:
            gutter_right = min(gutter_right, phrase.left)
        is_near = abs(above.baseline - below.baseline) < _BAND_GAP * phrase.size
        return is_near and gutter_left < gutter_right

    start, stop = at, at + 2
    while stop < len(phrases) and is_within(stop, stop - 1):
        stop += 1
    gutter_left, gutter_right = phrases[at].right, phrases[at + 1].left
    while start > earliest and is_within(start - 1, start - 1):
        start -= 1
    return start, stop


def _is_prose(phrases: list[Phrase]) -> bool:
    """Whether the first column's lines are mostly full and run on, and sentences end in them."""
    edge = min(phrases, key=lambda phrase: phrase.left).right
    column = [phrase for phrase in phrases if phrase.left < edge]
    widest = max(phrase.width for phrase in column)
    texts = [phrase.text for phrase in column]
    running_on = sum(
        phrase.width > 0.7 * widest and not is_finished(text)
        for phrase, text in zip(column, texts, strict=True)
    )
    has_sentences = any(is_finished(word.text) for phrase in column for word in phrase.words)
    capitals = sum(text[0].isupper() for text in texts)
    return has_sentences and 2 * running_on >= len(column) > max(capitals, 1)


def page_lines(pages: Sequence[list[Phrase]]) -> list[list[Line]]:
    fonts: Counter[tuple[float, bool]] = Counter()
    for word in (word for phrase in chain.from_iterable(pages) for word in phrase.words):
        fonts[word.size, word.is_monospaced] += len(word.text)
    steps = [
        step
        for page in pages
        for phrase, after in pairwise(page)
        if 0.8 < (step := (phrase.baseline - after.baseline) / phrase.size) < 3
        and after.left < phrase.right
        and not is_finished(phrase.words[-1].text)
    ]
    size, is_monospaced = max(fonts, key=fonts.__getitem__)
    body = _Body(size, statistics.median_low(steps or [1.2]), is_monospaced)
    return [list(_lines(page, f"page {number}", body)) for number, page in enumerate(pages, 1)]


def _column_edges(page: list[Phrase]) -> dict[float, float]:
    """For each place where a phrase begins, find how far those that begin about there reach."""
    ordered = sorted((phrase.left, phrase.right) for phrase in page)
    edges = {}
    for left in {round(left) for left, _ in ordered}:
        start = bisect_right(ordered, (left - _SAME_MARGIN,))
        stop = bisect_left(ordered, (left + _SAME_MARGIN,))
        rights = sorted((right for _, right in ordered[start:stop]), reverse=True)
        # A line may stick out past the margin at which others are justified.
        justified = (a for a, c in zip(rights[:4], rights[2:], strict=False) if a - c < 0.5)
        edges[left] = next(justified, rights[0])
    return {phrase.left: edges[round(phrase.left)] for phrase in page}


def _lines(page: list[Phrase], place: str, body: _Body) -> Iterator[Line]:
    """Tell of each phrase whether it fills its column, ends a paragraph or is a heading."""
    edges = _column_edges(page)
    margin = max(page, key=lambda phrase: phrase.width).left if page else 0
    for before, phrase, after in zip([*page[:1], *page], page, [*page[1:], None], strict=False):
        block = block_of(_runs(phrase), "")
        if not (text := _LEADER.sub("", _upright_brackets(block.text))):
            continue
        step = (phrase.baseline - after.baseline) / phrase.size if after else math.inf
        is_below = bool(after and 0.75 < step < _LINE_GAP * body.spacing and phrase.overlaps(after))
        # The column's edge is known only from the lines that begin where these do.
        neighbour = after if after and is_below else before if phrase.overlaps(before) else phrase
        edge = max(edges[phrase.left], edges[neighbour.left])
        is_code = phrase.is_monospaced and neighbour.is_monospaced and not body.is_monospaced
        ratio = phrase.size / neighbour.size
        yield Line(
            text,
            place,
            is_full=not is_code and _is_full(phrase, after, edge),
            is_last=not is_below
            or max(ratio, 1 / ratio) > _SIZE_STEP
            or len(text) < len(block.text),
            is_heading=phrase.size > _SIZE_STEP * body.size,
            height=round(phrase.baseline),
            is_at_foot=phrase.ends_column or step < -_COLUMN_LINES * body.spacing,
            is_small=phrase.size < _SMALL * body.size,
            is_flush=abs(phrase.left - margin) < _SAME_MARGIN,
            is_numbered=_is_numbered(phrase),
            marks=tuple(mark for mark in block.marks if mark.end <= len(text)),
        )


def _is_full(phrase: Phrase, after: Phrase | None, edge: float) -> bool:
    """Whether the next word had no room, or a line that is nearly full plainly runs on."""
    column = edge - phrase.left
    room = edge - phrase.right - (_first_width(after) if after else 0)
    runs_on = after and after.words[0].text[0].islower() and not is_finished(phrase.text)
    return room < phrase.size + 0.05 * column or bool(runs_on and phrase.width > 0.7 * column)


def _upright_brackets(text: str) -> str:
    """PDFium mirrors the brackets of Arabic and Hebrew, also where the file has them right."""
    if not RIGHT_TO_LEFT.search(text) or "(" in text.partition(")")[0]:
        return text
    return _MIRRORED_BRACKETS.sub(r"\1(\2)", text)


def _first_width(phrase: Phrase) -> float:
    word = phrase.words[0]
    return word.size if _CJK.match(word.text) else word.right - word.left


def _runs(phrase: Phrase) -> Iterator[TextRun]:
    before: tuple[str, ...] = ()
    for at, word in enumerate(phrase.words):
        shift, marks = (word.baseline - phrase.baseline) / phrase.size, tuple[str, ...]()
        if word.size < _SMALL * phrase.size and abs(shift) > _LEAST_SHIFT:
            marks = (RAISED if shift > 0 else LOWERED,)
        if at and word.space:
            yield TextRun(" ", marks if marks == before else ())
        yield TextRun(word.text, before := marks)


def _is_numbered(phrase: Phrase) -> bool:
    """Whether a phrase begins with a list's number, which is set further off than a word is."""
    if len(phrase.words) < 2 or not _ITEM_NUMBER.fullmatch(phrase.words[0].text):
        return False
    first, *others = (b.left - a.right for a, b in pairwise(phrase.words[:3]))
    return first > _ITEM_GAP * phrase.size and all(abs(first - gap) > 0.2 for gap in others)
