"""A script that loads each page of the PDF on its standard input, and tells if that is too much.

A few compressed bytes can make PDFium allocate gigabytes in one call, and abort if it cannot have
them. Only a separate process can be stopped in time. The verdict is the exit status.
"""

import os
import sys
import threading
import time
from contextlib import closing

MAX_PAGE_CHARACTERS = 200_000
"""A broadsheet page has about 30,000."""
MAX_CHARACTERS = 20_000_000
"""About 7,000 pages of a book."""
MAX_MEMORY_BYTES = 384 << 20
"""Beside the file itself."""

PAGE_TOO_LONG = 10
TOO_LONG = 11
TOO_MUCH_MEMORY = 12

_SECONDS_BETWEEN_LOOKS = 0.01


def _watch_memory() -> None:
    import psutil

    process = psutil.Process()
    limit = process.memory_info().rss + MAX_MEMORY_BYTES
    while process.memory_info().rss < limit:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    os._exit(TOO_MUCH_MEMORY)


def _probe(content: bytes) -> int:
    import pypdfium2

    total = 0
    for page in pypdfium2.PdfDocument(content):
        with closing(page), closing(page.get_textpage()) as layer:
            characters = layer.count_chars()
        total += characters
        if characters > MAX_PAGE_CHARACTERS:
            return PAGE_TOO_LONG
        if total > MAX_CHARACTERS:
            return TOO_LONG
    return 0


if __name__ == "__main__":
    document = sys.stdin.buffer.read()
    threading.Thread(target=_watch_memory, daemon=True).start()
    sys.exit(_probe(document))
