"""Opening users' files: decompression, decoding and line ends."""

import codecs
import functools
import hashlib
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any
from urllib.parse import urlsplit

from xopen import xopen

from isogloss.core.errors import IsoglossError, line_error, os_errors
from isogloss.core.messages import option
from isogloss.core.settings import StrPath, checked_path
from isogloss.formats.paths import is_url
from isogloss.formats.urls import open_url, url_size
from isogloss.store.guard import note_input

STANDARD_INPUT = "-"
MAX_LINE_CHARACTERS = 16_000_000
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")

# Text is about this many times the size of its compressed file.
_USUAL_COMPRESSION = 3
_BOMS = {
    **dict.fromkeys((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    **dict.fromkeys((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
}
_CR_ONLY = "its lines end with CR alone; save it with LF or CRLF line ends"


def plain_name(path: StrPath) -> Path:
    """Return the file's name without its compression ending."""
    name = Path(Path(urlsplit(str(path)).path if is_url(str(path)) else path).name)
    return Path(name.stem) if name.suffix.lower() in COMPRESSIONS else name


def open_stored(path: str) -> IO[bytes]:
    """Open a file or a URL, without decompressing it."""
    return open_url(path) if is_url(path) else Path(path).open("rb")


def _stamp(file: IO[bytes]) -> tuple[int, int]:
    status = os.fstat(file.fileno())
    return status.st_size, status.st_mtime_ns


def content_key(files: Sequence["InputFile"]) -> list[tuple[str, str | None]] | None:
    """Return a cache key for the files' formats and content; None unless each can be read twice."""
    key = [(file.name if file.name != file.path else file.ending, file.digest) for file in files]
    return key if key and all(digest for _, digest in key) else None


class NamedStream(io.RawIOBase):
    """Names the file when a read fails; each decompressor has an error class of its own."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream, self._name = stream, name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._stream.read(len(buffer))
        except MemoryError:
            raise
        except Exception as error:
            raise IsoglossError(f"{self._name} is cut short or damaged: {error}") from error
        buffer[: len(data)] = data
        return len(data)


class InputFile:
    """A file or standard input, plain or compressed, read once from start to end.

    `encoding_option` is the option that messages advise for naming its encoding.
    """

    def __init__(
        self, path: StrPath, encoding: str | None = None, *, encoding_option: str = "encoding"
    ) -> None:
        checked_path(path)
        self.path = self.name = os.fspath(path)
        self.named_encoding = encoding
        self.encoding = encoding or "utf-8"
        self.encoding_option = encoding_option
        self._raw: IO[bytes] | None = None
        self._stamp_at_digest: tuple[int, int] | None = None
        self.size: int | None = None
        """Bytes on disk; None for a pipe."""
        self.excerpt: bytes | None = None
        """If set, some of its lines, which are read in its place."""
        self.stamp: object = None
        """Tells this file from another of its name, on another machine."""
        if is_url(self.path):
            self.size = self.stamp = url_size(self.path)
        elif self.path != STANDARD_INPUT:
            with os_errors("read", self.path):
                status = Path(path).stat()
            self.size = status.st_size if Path(path).is_file() else None
            self.stamp = status.st_size, status.st_mtime_ns
        note_input(0 if self.path == STANDARD_INPUT else self.path, self)

    def __str__(self) -> str:
        return "standard input" if self.path == STANDARD_INPUT else self.path

    @property
    def ending(self) -> str:
        """The ending that tells its format, such as `.tsv` for `a.TSV.gz`."""
        return plain_name(self.name).suffix.lower()

    @functools.cached_property
    def digest(self) -> str | None:
        """The digest of the bytes on disk; None for a pipe or a URL, which are read only once."""
        if self.size is None or is_url(self.path):
            return None
        with os_errors("read", self), Path(self.path).open("rb") as file:
            self._stamp_at_digest = _stamp(file)
            return hashlib.file_digest(file, "sha256").hexdigest()

    @property
    def likely_text_size(self) -> int:
        is_compressed = Path(self.path).suffix.lower() in COMPRESSIONS
        return (self.size or 0) * (_USUAL_COMPRESSION if is_compressed else 1)

    def has_mark(self) -> bool:
        """Whether a file that can be read twice begins as UTF-16 or UTF-32 do."""
        if self.size is None:
            return False
        with self.binary() as stream:
            return stream.peek(4).startswith(tuple(_BOMS))

    def position(self) -> int:
        """Return how much of `size` has been read."""
        if self._raw is None or self.size is None:
            return 0
        return self.size if self._raw.closed else self._raw.tell()

    @contextmanager
    def binary(self) -> Iterator[io.BufferedReader]:
        """Open the decompressed bytes. Refuse a file that has changed since its digest."""
        with os_errors("read", self), ExitStack() as stack:
            if self.path == STANDARD_INPUT:
                self._raw = sys.stdin.buffer
            elif self.excerpt is not None:
                self._raw = io.BytesIO(self.excerpt)
            else:
                self._raw = stack.enter_context(open_stored(self.path))
            stream = stack.enter_context(xopen(self._raw, "rb", threads=0))
            yield io.BufferedReader(NamedStream(stream, str(self)), 1 << 16)
            if self._stamp_at_digest and self._stamp_at_digest != _stamp(self._raw):
                raise IsoglossError(f"{self} changed while it was being read")

    def check_mark(self, head: bytes) -> None:
        """Refuse a file whose byte-order mark shows that it is in another encoding."""
        marked = next((name for mark, name in _BOMS.items() if head.startswith(mark)), None)
        try:
            chosen = codecs.lookup(self.encoding).name
        except LookupError:
            raise self._unknown_encoding() from None
        if marked and not chosen.startswith(marked):
            cause = f"its byte-order mark shows that it is {marked.upper()}"
            advice = option(self.encoding_option, marked)
            raise IsoglossError(f"{self}: {cause}; pass {advice}, or save it as UTF-8")

    def _unknown_encoding(self) -> IsoglossError:
        return IsoglossError(f"unknown {option(self.encoding_option)} {self.encoding!r}")

    def lines(self, errors: str = "strict") -> Iterator[str]:
        """Yield lines without their ends. Only LF, with an optional CR before it, ends a line."""
        with self.binary() as stream:
            self.check_mark(stream.peek(4))
            try:
                text = io.TextIOWrapper(stream, self.encoding, errors, newline="\n")
            except LookupError:
                raise self._unknown_encoding() from None
            count = 0
            try:
                while line := text.readline(MAX_LINE_CHARACTERS + 1):
                    count += 1
                    if count == 1 and not line.endswith("\n") and "\r" in line.rstrip("\r"):
                        raise IsoglossError(f"{self}: {_CR_ONLY}")
                    if len(line) > MAX_LINE_CHARACTERS:
                        limit = f"longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
                        raise line_error(self, count, limit)
                    # Files joined with `cat` carry a byte-order mark on later lines too.
                    yield line.removesuffix("\n").removesuffix("\r").removeprefix("\ufeff")
            except UnicodeError as error:
                if isinstance(error, UnicodeDecodeError):
                    count += error.object[: error.start].count(b"\n")
                cause = (
                    f"not valid {self.encoding}; name the file's encoding with "
                    f"{option(self.encoding_option, ...)}"
                )
                raise line_error(self, count + 1, cause) from error
