"""The text layer of a PDF."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from isogloss.core.errors import IsoglossError, import_extra
from isogloss.core.messages import listed, log
from isogloss.formats.documents import pdf_probe
from isogloss.formats.documents.blocks import Block
from isogloss.formats.documents.footnotes import with_notes_last
from isogloss.formats.documents.pdf_layout import Phrase, page_lines, page_phrases
from isogloss.formats.documents.pdf_words import page_rules, page_words
from isogloss.formats.documents.whole_files import content_of, encrypted, format_errors, over_limit
from isogloss.formats.documents.wrapping import paragraphs, without_running_heads
from isogloss.formats.files import InputFile

_LIMITS = {
    pdf_probe.PAGE_TOO_LONG: (f"{pdf_probe.MAX_PAGE_CHARACTERS:,} characters", "page"),
    pdf_probe.TOO_LONG: (f"{pdf_probe.MAX_CHARACTERS:,} characters", "document"),
    pdf_probe.TOO_MUCH_MEMORY: (f"{pdf_probe.MAX_MEMORY_BYTES >> 20} MB of memory", "page"),
}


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
            pages = [_phrases(page, pdfium.raw) for page in document]
    empty = [f"page {number}" for number, page in enumerate(pages, 1) if not page]
    if len(empty) == len(pages):
        raise IsoglossError(f"{file} has no text layer; if it is a scan, run OCR on it first")
    if len(empty) > len(pages) / 5:
        log.warning("%s: pages with no text layer, which may be scans: %s", file, listed(empty, 5))
    return paragraphs(with_notes_last(without_running_heads(page_lines(pages))))


def _phrases(page: Any, raw: Any) -> list[Phrase]:
    with closing(page):
        return page_phrases(page_words(page, raw), page_rules(page, raw))


def _check_limits(file: InputFile, content: bytes) -> None:
    """Refuse a PDF that expands too far. Status 1 means damage, which the reader reports."""
    command = [sys.executable, "-P", pdf_probe.__file__]
    status = subprocess.run(command, input=content, capture_output=True, check=False).returncode
    if status in _LIMITS:
        raise over_limit(file, *_LIMITS[status])
    if status not in (0, 1):
        raise IsoglossError(f"cannot read {file}: PDFium stopped, perhaps for lack of memory")
