"""Plain text, which may be wrapped by hand and have a form feed between pages."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex
from rich.cells import cell_len

from isogloss.formats.documents.blocks import Block
from isogloss.formats.documents.whole_files import lines_of
from isogloss.formats.documents.wrapping import Line, is_finished, paragraphs, without_running_heads
from isogloss.formats.files import InputFile

_RULE = regex.compile(r"[-=~^*_#+|─═ ]{3,}")
_FIRST_WORD = regex.compile(r"[^\s\p{Han}\p{Hiragana}\p{Katakana}]*")
# The widths, in columns, between which people wrap text.
_NARROWEST = 25
_WIDEST = 135


def plain_blocks(file: InputFile) -> Iterator[Block]:
    return text_blocks(lines_of(file))


def text_blocks(text: Iterable[str]) -> Iterator[Block]:
    pages: list[list[tuple[str, int]]] = [[]]
    for number, line in enumerate(text, 1):
        first, *others = line.expandtabs().split("\f")
        pages[-1].append((first.rstrip(), number))
        pages += [[(part.rstrip(), number)] for part in others]
    width = _wrapping_width([line for page in pages for line, _ in page])
    lines = [list(_lines(page, width)) for page in pages]
    return paragraphs(without_running_heads(lines) if len(pages) > 1 else lines[0])


def _wrapping_width(lines: list[str]) -> float:
    """Find the width of the longest lines; infinity unless they mostly stop within a sentence."""
    followed = [(cell_len(line), line) for line, after in pairwise(lines) if line and after]
    widths = sorted(width for width, line in followed if not _RULE.fullmatch(line))
    if not widths or not _NARROWEST <= (width := widths[len(widths) * 9 // 10]) <= _WIDEST:
        return float("inf")
    ends = [is_finished(line) for used, line in followed if used > 0.8 * width]
    return width if 2 * sum(ends) < len(ends) else float("inf")


def _lines(page: list[tuple[str, int]], width: float) -> Iterator[Line]:
    for (line, number), (after, _) in pairwise([*page, ("", 0)]):
        text, following = line.strip(), after.strip()
        if not text or _RULE.fullmatch(text):
            continue
        word = _FIRST_WORD.match(following)
        assert word
        used = cell_len(line)
        # Text that was wrapped by eye, or in a proportional font, is ragged.
        is_full = used + cell_len(word[0]) + 1 > 0.85 * width or (
            used > width / 2 and following[:1].islower() and not is_finished(text)
        )
        is_underlined = bool(_RULE.fullmatch(following)) and abs(len(following) - len(text)) < 3
        is_last = not following or bool(_RULE.fullmatch(following))
        yield Line(text, f"line {number}", is_full, is_last, is_underlined, number)
