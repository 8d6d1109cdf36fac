"""The text layer of a PDF. Paragraphs and table cells are told by where the words stand."""

import ctypes
import math
import statistics
import subprocess
import sys
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, pairwise, zip_longest
from typing import Any

import regex

from isogloss.core.errors import IsoglossError, import_extra
from isogloss.core.messages import listed, log
from isogloss.formats.documents import pdf_probe
from isogloss.formats.documents.blocks import Block
from isogloss.formats.documents.whole_files import content_of, encrypted, format_errors, over_limit
from isogloss.formats.documents.wrapping import Line, is_finished, paragraphs, without_running_heads
from isogloss.formats.files import InputFile

# PDFium puts U+FFFE in the place of a hyphen and a line break.
_WORD = regex.compile(r"[^ \t\r\n\ufffe]+\ufffe?")
_CJK = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
_MARKER = regex.compile(r"\W|\(?\w{1,2}[.)]|\w?[\d.]*\.\d+\.?")
_LEADER = regex.compile(r"(?: ?\.){5,} ?(?:\d+|[ivxl]+)?$")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_COLUMN_LINES = 8
"""Text that goes on this far up the page is in the next column, not the next cell."""
_CELL_GAP = 1.15
"""A gap between words of this many times the font's size begins another cell."""
_SIZE_STEP = 1.12
"""A font this many times larger or smaller belongs to another kind of block."""
_LINE_GAP = 1.2
"""A step down of this many times the usual one begins another paragraph."""
_SAME_MARGIN = 2
"""Lines that begin within this many points of each other are in one column."""
_LIMITS = {
    pdf_probe.PAGE_TOO_LONG: (f"{pdf_probe.MAX_PAGE_CHARACTERS:,} characters", "page"),
    pdf_probe.TOO_LONG: (f"{pdf_probe.MAX_CHARACTERS:,} characters", "document"),
    pdf_probe.TOO_MUCH_MEMORY: (f"{pdf_probe.MAX_MEMORY_BYTES >> 20} MB of memory", "page"),
}


@dataclass
class _Run:
    """Words side by side on one line."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    first_width: float


def pdf_blocks(file: InputFile) -> Iterator[Block]:
    pdfium = import_extra("pypdfium2", "documents")
    content = content_of(file)
    _check_limits(file, content)
    with format_errors(file):
        try:
            document = pdfium.PdfDocument(content)
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise encrypted(file) from None
            raise
        with closing(document):
            pages = [_runs(page, pdfium.raw) for page in document]
    empty = [f"page {number}" for number, page in enumerate(pages, 1) if not page]
    if len(empty) == len(pages):
        raise IsoglossError(f"{file} has no text layer; if it is a scan, run OCR on it first")
    if len(empty) > len(pages) / 5:
        log.warning("%s: pages with no text layer, which may be scans: %s", file, listed(empty, 5))

    sizes: Counter[float] = Counter()
    for run in chain.from_iterable(pages):
        sizes[run.size] += len(run.text)
    steps = [
        step
        for page in pages
        for run, after in pairwise(page)
        if 0.8 < (step := (run.baseline - after.baseline) / run.size) < 3
        and after.left < run.right
        and not is_finished(run.text)
    ]
    spacing, body = statistics.median_low(steps or [1.2]), sizes.most_common(1)[0][0]
    lines = [list(_lines(page, number, body, spacing)) for number, page in enumerate(pages, 1)]
    return paragraphs(without_running_heads(lines))


def _check_limits(file: InputFile, content: bytes) -> None:
    """Refuse a PDF that expands too far. Status 1 means damage, which the reader reports."""
    command = [sys.executable, "-P", pdf_probe.__file__]
    status = subprocess.run(command, input=content, capture_output=True, check=False).returncode
    if status in _LIMITS:
        raise over_limit(file, *_LIMITS[status])
    if status not in (0, 1):
        raise IsoglossError(f"cannot read {file}: PDFium stopped, perhaps for lack of memory")


def _runs(page: Any, raw: Any) -> list[_Run]:
    """Join a page's words into runs, in the order in which they are drawn."""
    runs: list[_Run] = []
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    with closing(page), closing(page.get_textpage()) as layer:
        # The text as a whole skips some characters, so its places are not those of the boxes.
        codes = (raw.FPDFText_GetUnicode(layer.raw, at) for at in range(layer.count_chars()))
        text = "".join("\ufffe" if code == 2 else chr(min(code, 0x10FFFF)) for code in codes)
        for word in _WORD.finditer(text):
            start = word.start()
            raw.FPDFText_GetCharOrigin(layer.raw, start, x, y)
            raw.FPDFText_GetMatrix(layer.raw, start, matrix)
            size = raw.FPDFText_GetFontSize(layer.raw, start) * math.hypot(matrix.c, matrix.d)
            size, right = max(round(size, 1), 1), layer.get_charbox(word.end() - 1, loose=True)[2]
            letters = word[0].replace("\ufffe", "-").translate(_LIGATURES)
            letters = letters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            run = runs[-1] if runs else None
            # A space that the file itself holds may be stretched to justify its line.
            is_spaced = text[start - 1] == " " and not raw.FPDFText_IsGenerated(
                layer.raw, start - 1
            )
            widest = _CELL_GAP * (3 if is_spaced else 1)
            if (
                run
                and abs(y.value - run.baseline) < 0.6 * run.size
                and (x.value - run.right < widest * run.size or _MARKER.fullmatch(run.text))
            ):
                run.text, run.right, run.size = f"{run.text} {letters}", right, max(run.size, size)
            else:
                first_width = size if _CJK.match(letters) else right - x.value
                runs.append(_Run(letters, x.value, right, y.value, size, first_width))
    return runs


def _column_edges(page: list[_Run]) -> dict[float, float]:
    """For each place where a run begins, find how far the runs that begin about there reach."""
    reach: dict[float, float] = {}
    for run in page:
        reach[run.left] = max(run.right, reach.get(run.left, -math.inf))
    lefts = sorted(reach)
    rights = [reach[left] for left in lefts]
    edges = {}
    for left in lefts:
        start = bisect_right(lefts, left - _SAME_MARGIN)
        stop = bisect_left(lefts, left + _SAME_MARGIN)
        edges[left] = max(rights[start:stop], default=reach[left])
    return edges


def _lines(page: list[_Run], number: int, body: float, spacing: float) -> Iterator[Line]:
    """Tell of each run whether it fills its column, ends a paragraph or is a heading."""
    edges = _column_edges(page)
    for run, after in zip_longest(page, page[1:]):
        step = (run.baseline - after.baseline) / run.size if after else math.inf
        is_below = (
            0.5 < step < _LINE_GAP * spacing and after.left < run.right and after.right > run.left
        )
        # The column's edge is known only from the lines that begin where these do.
        lefts = (run.left, after.left) if is_below else (run.left,)
        edge = max(edges[left] for left in lefts)
        room = edge - run.right - (after.first_width if after else 0)
        is_full = room < run.size + 0.05 * (edge - run.left)
        is_last = not is_below or max(run.size / after.size, after.size / run.size) > _SIZE_STEP
        if text := _LEADER.sub("", run.text):
            is_heading, is_last = run.size > _SIZE_STEP * body, is_last or text != run.text
            place, is_at_foot = f"page {number}", step < -_COLUMN_LINES * spacing
            yield Line(text, place, is_full, is_last, is_heading, round(run.baseline), is_at_foot)
