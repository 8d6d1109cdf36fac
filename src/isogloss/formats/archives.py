"""The files within a zip archive, read in place."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import PurePosixPath

from isogloss.core.errors import IsoglossError
from isogloss.formats.files import InputFile, NamedStream, open_stored

_ZIP_FAULTS = zipfile.BadZipFile, RuntimeError, ValueError, OSError, EOFError


class ArchiveMember(InputFile):
    def __init__(self, archive: InputFile, entry: zipfile.ZipInfo) -> None:
        super().__init__(archive.path, archive.named_encoding)
        self.name, self._entry = entry.filename, entry
        self.size = entry.file_size

    def __str__(self) -> str:
        return f"{self.name} in {self.path}"

    @property
    def likely_text_size(self) -> int:
        return self._entry.file_size

    def position(self) -> int:
        return self._entry.file_size if self._raw and self._raw.closed else super().position()

    @contextmanager
    def binary(self) -> Iterator[io.BufferedReader]:
        with _open_archive(self.path) as archive:
            try:
                self._raw = archive.open(self._entry)
            except _ZIP_FAULTS as error:
                raise IsoglossError(f"cannot read {self}: {error}") from None
            with self._raw:
                yield io.BufferedReader(NamedStream(self._raw, str(self)), 1 << 16)


@contextmanager
def _open_archive(path: str) -> Iterator[zipfile.ZipFile]:
    with ExitStack() as stack:
        try:
            archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(open_stored(path))))
        except _ZIP_FAULTS as error:
            raise IsoglossError(f"{path} is cut short or is no zip archive: {error}") from None
        yield archive


def members(file: InputFile) -> list[ArchiveMember]:
    """List an archive's files, without folders and without the hidden files that macOS adds."""
    with _open_archive(file.path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    visible = (entry for entry in entries if not PurePosixPath(entry.filename).name.startswith("."))
    return [ArchiveMember(file, entry) for entry in visible]
