"""Opens the files that a library reads whole, within limits on their size."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from urllib.parse import unquote

from lxml import etree

from isogloss.core.errors import IsoglossError
from isogloss.formats.files import InputFile

MAX_DOCUMENT_BYTES = 1 << 30
MAX_MARKUP_BYTES = 1 << 28
"""For text, HTML and XML, which take many times their size once parsed."""
MAX_LINES = 2_000_000
MAX_TAGS = 10_000_000
"""Of one document. A parsed element takes some 200 bytes, however short its tag."""

_MARKUP_ENDINGS = (".xml", ".rels", ".html", ".htm", ".xhtml", ".opf", ".css", ".svg")
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_CHUNK_BYTES = 1 << 20
# From libxml2's list of errors.
_XML_NO_MEMORY = 2
_XML_MAX_DEPTH = 256


def content_of(file: InputFile, limit: int = MAX_DOCUMENT_BYTES) -> bytes:
    """Read a file's bytes, decompressed."""
    content = io.BytesIO()
    with file.binary() as stream:
        # One read of `limit` bytes would reserve them all.
        for chunk in iter(partial(stream.read, _CHUNK_BYTES), b""):
            content.write(chunk)
            if max(content.tell(), file.size or 0) > limit:
                raise _too_large(file, limit)
    return content.getvalue()


def lines_of(file: InputFile) -> list[str]:
    """Read a text document's lines."""
    lines, size = [], 0
    for line in file.lines():
        lines.append(line)
        size += len(line) + 1
        if size > MAX_MARKUP_BYTES:
            raise _too_large(file, MAX_MARKUP_BYTES)
        if len(lines) > MAX_LINES:
            raise over_limit(file, f"{MAX_LINES:,} lines")
    return lines


def over_limit(file: InputFile, limit: str, unit: str = "document") -> IsoglossError:
    return IsoglossError(f"{file} is over the limit of {limit} for one {unit}")


def _too_large(file: InputFile, limit: int) -> IsoglossError:
    return over_limit(file, f"{limit >> 20:,} MB")


def too_deep(file: InputFile, limit: int) -> IsoglossError:
    return IsoglossError(f"{file} is nested over the limit of {limit:,} levels")


def check_tag_count(file: InputFile, count: int) -> None:
    if count > MAX_TAGS:
        raise over_limit(file, f"{MAX_TAGS:,} tags")


def encrypted(file: InputFile) -> IsoglossError:
    return IsoglossError(f"{file} is encrypted; save a copy without its password or DRM")


@contextmanager
def format_errors(file: InputFile) -> Iterator[None]:
    """Report a library's failure as damage, unless it has met a limit or run out of memory.

    Each library has error classes of its own, and lets those of its parsers through.
    """
    try:
        yield
    except (IsoglossError, MemoryError):
        raise
    except Exception as error:
        kind, cause = file.ending[1:].upper(), " ".join(str(error).split())
        is_libxml2 = type(error).__name__ == "XMLSyntaxError"
        is_short_of_memory = is_libxml2 and getattr(error, "code", None) == _XML_NO_MEMORY
        if is_short_of_memory or cause.startswith("out of memory"):
            raise MemoryError(f"while reading {file}") from error
        if is_libxml2 and "Excessive depth" in cause:
            raise too_deep(file, _XML_MAX_DEPTH) from error
        raise IsoglossError(f"{file} is damaged or is not {kind}: {cause:.200}") from error


@contextmanager
def zipped(file: InputFile) -> Iterator[zipfile.ZipFile]:
    """Open a document that is a zip archive."""
    content = content_of(file)
    # Office keeps an encrypted document in its old container.
    is_old_office = content.startswith(_OLD_OFFICE_SIGNATURE)
    if is_old_office and "EncryptedPackage".encode("utf-16-le") in content:
        raise encrypted(file)
    with format_errors(file), zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = archive.infolist()
        if any(entry.flag_bits & 1 for entry in entries):
            raise encrypted(file)
        if sum(entry.file_size for entry in entries) > MAX_DOCUMENT_BYTES:
            raise _too_large(file, MAX_DOCUMENT_BYTES)
        if sum(entry.file_size for entry in _markup_entries(archive)) > MAX_MARKUP_BYTES:
            raise _too_large(file, MAX_MARKUP_BYTES)
        yield archive


def check_zipped_tags(file: InputFile, archive: zipfile.ZipFile) -> None:
    """Refuse an archive whose markup has too many tags to be held as a tree."""
    count = 0
    for entry in _markup_entries(archive):
        with archive.open(entry) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                count += chunk.count(b"<")
                check_tag_count(file, count)


def zipped_tree(archive: zipfile.ZipFile, path: str) -> etree._Element:
    """Parse a member of an archive. Entities are refused, and no DTD or other file is opened."""
    if not path.lower().endswith(_MARKUP_ENDINGS):
        raise ValueError(f"{path} is not named as XML")
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    root = etree.fromstring(archive.read(path), parser)
    if (declarations := root.getroottree().docinfo.internalDTD) and declarations.entities():
        raise ValueError(f"{path} declares XML entities, which are refused")
    return root


def linked_path(source: str, link: str) -> str:
    """Return the path in an archive to which a link in the member `source` leads."""
    path = posixpath.join("/", posixpath.dirname(source), unquote(link.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")


def _markup_entries(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [
        entry for entry in archive.infolist() if entry.filename.lower().endswith(_MARKUP_ENDINGS)
    ]
