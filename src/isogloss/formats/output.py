"""Writing users' files."""

import codecs
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO, cast

from xopen import xopen

from isogloss.core.errors import IsoglossError
from isogloss.core.settings import OutputPath
from isogloss.formats.files import plain_name
from isogloss.store.atomic import replacing, writable_file

Output = OutputPath | TextIO


def ending_of(output: Output) -> str:
    """Return the ending that tells the format, without its dot. An open file has none."""
    return plain_name(output).suffix.lower()[1:] if isinstance(output, str | os.PathLike) else ""


@contextmanager
def writing(
    output: Output, encoding: str = "utf-8", errors: str = "backslashreplace"
) -> Iterator[TextIO]:
    """Open a text output, compressed as its name says. An old file stays until this is whole."""
    if not isinstance(output, str | os.PathLike):
        # XML and PO files state their own encoding, which standard output must then use too.
        if codecs.lookup(encoding).name != "utf-8" and hasattr(output, "buffer"):
            output.flush()
            output = cast(TextIO, codecs.getwriter(encoding)(output.buffer, errors))
        yield output
        return
    with (
        replacing(output) as draft,
        xopen(draft, "wt", encoding=encoding, errors=errors, newline="", threads=0) as file,
    ):
        yield file


def checked_format(output: Output, formats: Sequence[str], named: str | None = None) -> str:
    """Return the format that was `named`, or else the output's, or TSV. Refuse a bad output."""
    if isinstance(output, str | os.PathLike):
        writable_file(output)
    form = named or ending_of(output) or "tsv"
    if not named and form not in formats:
        raise IsoglossError(f"cannot write {output}: end its name with .{', .'.join(formats)}")
    if form == "xlsx" and not str(output).lower().endswith(".xlsx"):
        raise IsoglossError("a workbook needs an output file whose name ends with .xlsx")
    return form
