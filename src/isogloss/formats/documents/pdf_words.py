"""The words of a PDF's page and where they stand, with the characters that a reader sees."""

import ctypes
import math
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import regex

from isogloss.formats.documents.blocks import UNREADABLE
from isogloss.formats.documents.fonts import as_shown, is_monospaced

RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
OVERLAP = 0.35
"""Of the font's size. Text that begins further back than this is another cell's."""

_LEFTWARD = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}\p{Mn}]")
_PDFIUM_HYPHEN = "\x02"
"""Stands for a hyphen and the line break after it."""
_PRESENTATION_FORM = regex.compile("[\ufb00-\ufdff\ufe70-\ufefc]")
_NO_CHARACTER = regex.compile("[\x00-\x1f\ufffd]")
# TeX's bitmap fonts do not say what their codes mean, but its two encodings have these.
_TEX_LIGATURE = regex.compile(r"(?<=[a-z])[\x0b-\x0f\x1b-\x1f]|[\x0b-\x0f\x1b-\x1f](?=[a-z])")
_TEX_LIGATURES = "ff", "fi", "fl", "ffi", "ffl"
_ACCENTS = {
    **dict(
        zip(
            "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
            "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
            strict=True,
        )
    ),
    **{"^": "\u0302", "~": "\u0303", "ˉ": "\u0304"},
}
_DOTTED = {"ı": "i", "ȷ": "j"}
_ACCENT_REACH = 80
"""In characters. PDFium may give a capital's accent at the far end of its line."""
_ALEFS = "اأإآ"
_WORD_GAP = 0.15
"""Of a character's height: a narrower gap is kerning."""
_LEAP = 0.5
"""Of a character's height: one that stands further from the last begins another word."""
_BASELINE_JITTER = 0.05
"""Of the font's size."""
_RULE_WIDTH = 3
"""In points. A wider shape is no rule."""


class PlacedWord(NamedTuple):
    """Characters of one size on one baseline. A raised digit is a word, with no space before it."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    space: str
    """The one before it: the file's own, a line feed for one that PDFium infers, or none."""
    is_monospaced: bool = False


class Rule(NamedTuple):
    """An upright line, as between the cells of a table."""

    x: float
    bottom: float
    top: float


@dataclass(slots=True)
class _Glyph:
    text: str
    index: int
    space: str
    left: float
    bottom: float
    right: float
    top: float

    def distance(self, other: "_Glyph") -> float:
        """The gap between two glyphs, as a share of this one's height."""
        gap = max(other.left - self.right, self.left - other.right)
        return gap / max(self.top - self.bottom, 1)


def page_words(page: Any, raw: Any) -> list[PlacedWord]:
    """List the words in the order in which they are drawn."""
    with closing(page.get_textpage()) as layer:
        glyphs = _attach_accents(_merge_ligatures(_glyphs(layer, raw)))
        words: list[PlacedWord] = []
        for group in _spaced(glyphs):
            is_code = is_monospaced(_font_name(layer.raw, group[0].index, raw))
            found = _words(_in_reading_order(group), layer, raw)
            words += (word._replace(is_monospaced=is_code) for word in found)
        return words


def page_rules(page: Any, raw: Any) -> list[Rule]:
    shapes = page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1)
    return sorted(
        Rule((left + right) / 2, bottom, top)
        for left, bottom, right, top in (shape.get_bounds() for shape in shapes)
        if right - left < _RULE_WIDTH < top - bottom
    )


def _glyphs(layer: Any, raw: Any) -> Iterator[_Glyph]:
    box, space, handle = raw.FS_RECTF(), "", layer.raw
    for index in range(layer.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        if character in " \t\r\n":
            is_inferred = character != " " or raw.FPDFText_IsGenerated(handle, index)
            space = space or ("\n" if is_inferred else " ")
            continue
        if "\uf020" <= character <= "\uf0ff":
            character = as_shown(character, _font_name(handle, index, raw))
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        is_hyphen = character == _PDFIUM_HYPHEN and raw.FPDFText_IsHyphen(handle, index)
        text = "-" if is_hyphen else character
        yield _Glyph(text, index, space, box.left, box.bottom, box.right, box.top)
        space = "\n" if is_hyphen else ""


def _font_name(handle: Any, index: int, raw: Any) -> str:
    """Return the family, such as Symbol for `ABCDEF+SymbolMT`."""
    name = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    return name.value.decode("latin-1").split("+")[-1].split("-")[0].removesuffix("MT")


def _merge_ligatures(glyphs: Iterator[_Glyph]) -> list[_Glyph]:
    """Join the characters that share a box. In Arabic, PDFium has reversed most such groups."""
    merged = []
    for _, group in groupby(glyphs, lambda glyph: (glyph.left, glyph.right, glyph.bottom)):
        first, *others = group
        if others:
            first.text += "".join(other.space[:1] + other.text for other in others)
            # No ligature ends in an alef unless it is already in order.
            if RIGHT_TO_LEFT.search(first.text) and first.text[-1] not in _ALEFS:
                first.text = first.text[::-1]
        merged.append(first)
    return merged


def _attach_accents(glyphs: list[_Glyph]) -> list[_Glyph]:
    """Put each accent that is drawn over a letter on that letter, as TeX's old fonts need."""
    for at, accent in enumerate(glyphs):
        if accent.text not in _ACCENTS:
            continue
        middle, height = (accent.left + accent.right) / 2, (accent.bottom + accent.top) / 2
        for letter in glyphs[max(at - _ACCENT_REACH, 0) : at + _ACCENT_REACH]:
            is_under = letter.left < middle < letter.right and letter.bottom < height < letter.top
            if is_under and letter.text.isalpha() and letter.text not in _ACCENTS:
                combined = _DOTTED.get(letter.text, letter.text) + _ACCENTS[accent.text]
                letter.text, accent.text = unicodedata.normalize("NFC", combined), ""
                _mend_space(glyphs, at)
                break
    return [glyph for glyph in glyphs if glyph.text]


def _mend_space(glyphs: list[_Glyph], removed: int) -> None:
    """The spaces that PDFium infers around an accent are not to be trusted."""
    if 0 < removed < len(glyphs) - 1:
        before, accent, after = glyphs[removed - 1 : removed + 2]
        is_apart = before.distance(after) > _WORD_GAP or before.top < after.bottom
        after.space = (accent.space or after.space or "\n") if is_apart else ""


def _spaced(glyphs: list[_Glyph]) -> Iterator[list[_Glyph]]:
    group: list[_Glyph] = []
    for glyph in glyphs:
        if group and glyph.space:
            yield group
            group = []
        group.append(glyph)
    if group:
        yield group


def _in_reading_order(glyphs: list[_Glyph]) -> list[_Glyph]:
    """Turn round the Arabic or Hebrew letters that PDFium gives from left to right."""
    if not RIGHT_TO_LEFT.search("".join(glyph.text for glyph in glyphs)):
        return glyphs
    ordered = []
    for is_leftward, group in groupby(glyphs, lambda glyph: bool(_LEFTWARD.match(glyph.text))):
        letters = list(group)
        ordered += (
            letters[::-1] if is_leftward and letters[0].right < letters[-1].right else letters
        )
    space, glyphs[0].space = glyphs[0].space, ""
    ordered[0].space = space
    return ordered


def _words(glyphs: list[_Glyph], layer: Any, raw: Any) -> Iterator[PlacedWord]:
    """Cut glyphs that have no space between them where their baseline, size or place changes."""
    first = glyphs[0]
    x, baseline, size, is_upright = _setting(first, layer, raw)
    if not is_upright:
        width = math.dist((first.left, first.bottom), (glyphs[-1].left, glyphs[-1].bottom))
        yield PlacedWord(_text(glyphs), x, x + width + size / 2, baseline, size, first.space)
        return
    start = 0
    for stop, (last, after) in enumerate(pairwise(glyphs), 1):
        next_baseline, next_size = baseline, size
        is_alike = (after.bottom, after.top) == (last.bottom, last.top)
        if not is_alike or after.text.isdigit() != last.text.isdigit():
            _, next_baseline, next_size, _ = _setting(after, layer, raw)
        overlap = last.right - after.left if (last.text + after.text).isascii() else 0
        if last.distance(after) > _LEAP or (overlap > OVERLAP * size and next_size == size):
            after.space = "\n"
        if after.space or abs(next_baseline - baseline) > _BASELINE_JITTER * size:
            yield _word(glyphs[start:stop], baseline, size)
            start, baseline, size = stop, next_baseline, next_size
    yield _word(glyphs[start:], baseline, size)


def _word(glyphs: list[_Glyph], baseline: float, size: float) -> PlacedWord:
    left, right = min(glyph.left for glyph in glyphs), max(glyph.right for glyph in glyphs)
    return PlacedWord(_text(glyphs), left, right, baseline, size, glyphs[0].space)


def _setting(glyph: _Glyph, layer: Any, raw: Any) -> tuple[float, float, float, bool]:
    """Return a glyph's place along and across its line, its size, and whether it is upright."""
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(layer.raw, glyph.index, x, y)
    raw.FPDFText_GetMatrix(layer.raw, glyph.index, matrix)
    size = raw.FPDFText_GetFontSize(layer.raw, glyph.index) * math.hypot(matrix.c, matrix.d)
    angle = math.atan2(matrix.b, matrix.a)
    place = complex(x.value, y.value) * complex(math.cos(angle), -math.sin(angle))
    is_upright = abs(angle) < 0.01
    if is_upright and glyph.text.isascii() and glyph.text.isdigit():
        # A font may have small digits that are raised by their own shapes.
        _, bottom, _, top = layer.get_charbox(glyph.index)
        if top > bottom > y.value + size / 4:
            return x.value, bottom, max(round(top - bottom, 1), 1), True
    return place.real, place.imag, max(round(size, 1), 1), is_upright


def _text(glyphs: list[_Glyph]) -> str:
    text = "".join(glyph.text for glyph in glyphs)
    if text.isascii() and text.isprintable():
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
    text = _TEX_LIGATURE.sub(lambda code: _TEX_LIGATURES[ord(code[0]) % 16 - 11], text)
    return _NO_CHARACTER.sub(UNREADABLE, text)
