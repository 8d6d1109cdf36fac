"""The strings of a compiled gettext catalogue.

Babel's reader refuses a catalogue for an odd date in its header, and the standard library's drops
the plural of the source.
"""

import struct
from collections.abc import Iterator

from isogloss.core.messages import log
from isogloss.formats.documents.whole_files import MAX_MARKUP_BYTES, content_of, format_errors
from isogloss.formats.files import InputFile

_BYTE_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}
_SYSTEM_DEPENDENT_COUNT_OFFSET = 36


def read_messages(file: InputFile) -> list[tuple[bytes, bytes]]:
    """Return each source and translation. EOT ends a context, and NUL a plural form."""
    content = content_of(file, MAX_MARKUP_BYTES)
    with format_errors(file):
        if not (order := _BYTE_ORDERS.get(content[:4])):
            raise ValueError("it does not begin as gettext's files do")
        revision, count, *tables = struct.unpack_from(f"{order}4I", content, 4)
        if revision & 0xFFFF:
            (apart,) = struct.unpack_from(f"{order}I", content, _SYSTEM_DEPENDENT_COUNT_OFFSET)
            log.warning("%s: messages with macros such as <PRIu64> are left out: %d", file, apart)
        sources, translations = (_strings(content, order, count, start) for start in tables)
        return list(zip(sources, translations, strict=True))


def _strings(content: bytes, order: str, count: int, table: int) -> Iterator[bytes]:
    total = 0
    for index in range(count):
        length, start = struct.unpack_from(f"{order}2I", content, table + 8 * index)
        total += length
        if start + length > len(content) or total > MAX_MARKUP_BYTES:
            raise ValueError("its strings are longer than the file")
        yield content[start : start + length]
