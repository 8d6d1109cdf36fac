"""Writing a file so that a failure leaves the previous one whole."""

import os
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.settings import StrPath


def flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` if the block succeeds."""
    # The name keeps its ending, so that compression by name still works.
    draft = path.with_name(f".draft-{uuid.uuid4().hex[:12]}-{path.name}")
    with os_errors("write", path):
        try:
            yield draft
            flush_to_disk(draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def require_writable(name: StrPath) -> None:
    """Refuse a bad path before the long work."""
    with os_errors("write", name):
        path = Path(name).resolve()
        if name == "-" or (Path(name).exists() and not path.is_file()):
            raise IsoglossError(f"cannot write {name}: it is not an ordinary file")
        tempfile.TemporaryFile(dir=path.parent).close()
