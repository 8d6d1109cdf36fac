"""Opens the files that a library reads whole, within a limit on their size."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from isogloss.core.errors import IsoglossError
from isogloss.formats.files import InputFile

MAX_DOCUMENT_BYTES = 1 << 30
MAX_MARKUP_BYTES = 1 << 28
"""For text, HTML and XML, which take many times their size once parsed."""
_MARKUP = (".xml", ".rels", ".html", ".htm", ".xhtml", ".opf")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def content_of(file: InputFile, limit: int = MAX_DOCUMENT_BYTES) -> bytes:
    with file.binary() as stream:
        content = stream.read(limit + 1) if (file.size or 0) <= limit else None
    if content is None or len(content) > limit:
        raise _too_large(file, limit)
    return content


def _too_large(file: InputFile, limit: int) -> IsoglossError:
    return IsoglossError(f"{file} is over the limit of {limit >> 20:,} MB for one document")


def encrypted(file: InputFile) -> IsoglossError:
    return IsoglossError(f"{file} is encrypted; save a copy without its password or DRM")


@contextmanager
def format_errors(file: InputFile) -> Iterator[None]:
    """Each library has error classes of its own, and lets those of its parsers through."""
    try:
        yield
    except (IsoglossError, MemoryError):
        raise
    except Exception as error:
        kind, cause = file.ending[1:].upper(), " ".join(str(error).split())
        raise IsoglossError(f"{file} is damaged or is not {kind}: {cause:.200}") from error


@contextmanager
def zipped(file: InputFile) -> Iterator[tuple[io.BytesIO, zipfile.ZipFile]]:
    content = content_of(file)
    # Office keeps an encrypted document in its old container.
    if content.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in content:
        raise encrypted(file)
    with format_errors(file), zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = archive.infolist()
        if any(entry.flag_bits & 1 for entry in entries):
            raise encrypted(file)
        if sum(entry.file_size for entry in entries) > MAX_DOCUMENT_BYTES:
            raise _too_large(file, MAX_DOCUMENT_BYTES)
        if (
            sum(own.file_size for own in entries if own.filename.endswith(_MARKUP))
            > MAX_MARKUP_BYTES
        ):
            raise _too_large(file, MAX_MARKUP_BYTES)
        yield io.BytesIO(content), archive
