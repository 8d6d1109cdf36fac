"""Writing tables as text."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TextIO

from isogloss.formats import delimited_text
from isogloss.formats.delimited_text import write_tsv
from isogloss.formats.table_values import Number, TableValue, as_text_cell, from_text_cell

__all__ = ["Number", "TableValue", "as_text_cell", "from_text_cell", "write_csv", "write_tsv"]


def write_csv(
    file: TextIO,
    header: Sequence[str],
    rows: Iterable[Sequence[TableValue]],
    langs: tuple[str, ...],
) -> None:
    delimited_text.write_csv(file, chain([header], rows), langs)
