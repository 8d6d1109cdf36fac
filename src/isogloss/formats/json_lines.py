"""The records of a JSON Lines file, each with the number of its line."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from isogloss.core.errors import line_error
from isogloss.formats.files import InputFile


def json_records(file: InputFile, lines: Iterable[str] | None = None) -> Iterator[tuple[int, Any]]:
    """A blank line gives None."""
    for number, line in enumerate(file.lines() if lines is None else lines, 1):
        try:
            yield number, json.loads(line, strict=False) if line.strip() else None
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large or too deeply nested")
            raise line_error(file, number, f"not one JSON object ({cause})") from None
