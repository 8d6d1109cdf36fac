"""Writing users' files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from xopen import xopen

from isogloss.core.atomic import replacing
from isogloss.core.settings import StrPath

Output = StrPath | TextIO


@contextmanager
def writing(output: Output) -> Iterator[TextIO]:
    """UTF-8, compressed as its name says. An old file stays until the new one is whole."""
    if not isinstance(output, str | os.PathLike):
        yield output
        return
    with (
        replacing(Path(output)) as draft,
        xopen(
            draft, "wt", encoding="utf-8", errors="backslashreplace", newline="", threads=0
        ) as file,
    ):
        yield file
