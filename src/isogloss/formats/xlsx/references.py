"""References to cells, such as `B2` or `Terms!$A$1:$C$9`, and how they follow rows that move."""

import functools
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
BROKEN = "#REF!"

_COLUMN = r"\$?[A-Z]{1,3}"
_ROW = r"\$?[0-9]{1,7}"
_CORNER = re.compile(r"(?:(\$?)([A-Z]+))?(?:(\$?)([0-9]+))?")
_FORMULA_TOKEN = re.compile(
    rf"""
    (?<![\w.$])
    (?:(?P<sheet>'(?:[^']|'')+'|(?:\[\d+\])?[\w.]+(?::[\w.]+)?)!)?
    (?P<area>{_COLUMN}{_ROW}(?::{_COLUMN}{_ROW})?|{_ROW}:{_ROW}|{_COLUMN}:{_COLUMN})
    (?![\w.(!\[])
    # A string, a sheet's name or a table's column may hold what looks like a reference.
    | "(?:[^"]|"")*" | '(?:[^']|'')*' | \[(?:'.|[^\[\]'])*\]
    """,
    re.VERBOSE,
)


@functools.cache
def column_letters(column: int) -> str:
    """Name a column, counted from 0."""
    higher, last = divmod(column, 26)
    return (column_letters(higher - 1) if higher else "") + chr(ord("A") + last)


@functools.cache
def column_index(letters: str) -> int:
    """Count a column from 0."""
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(f"no column is named {letters!r}")
    return functools.reduce(lambda total, letter: total * 26 + int(letter, 36) - 9, letters, 0) - 1


class Corner(NamedTuple):
    """A cell, or with None for one coordinate a whole row or column. `$` fixes a coordinate."""

    column: int | None
    row: int | None
    is_column_fixed: bool = False
    is_row_fixed: bool = False

    def __str__(self) -> str:
        column = "" if self.column is None else column_letters(self.column)
        row = "" if self.row is None else str(self.row)
        return (f"${column}" if self.is_column_fixed else column) + (
            f"${row}" if self.is_row_fixed else row
        )

    def copied(self, down: int, right: int) -> "Corner":
        """Shift the coordinates that are not fixed, round the sheet's edges as Excel does."""
        column, row = self.column, self.row
        if column is not None and not self.is_column_fixed:
            column = (column + right) % MAX_COLUMNS
        if row is not None and not self.is_row_fixed:
            row = (row + down - 1) % MAX_ROWS + 1
        return self._replace(column=column, row=row)


class Area(NamedTuple):
    """A rectangle of cells. Rows count from 1 and columns from 0."""

    first: Corner
    last: Corner

    @classmethod
    def parse(cls, text: str) -> "Area":
        corners = []
        for corner in text.upper().split(":"):
            if not corner or not (match := _CORNER.fullmatch(corner)):
                raise ValueError(f"{text!r} names no cells")
            column_mark, letters, row_mark, digits = match.groups()
            column, row = letters and column_index(letters), digits and int(digits)
            corners.append(Corner(column, row, bool(column_mark), bool(row_mark)))  # type: ignore[arg-type]
        return cls(corners[0], corners[-1])

    def __str__(self) -> str:
        is_cell = self.first == self.last and None not in self.first
        return str(self.first) if is_cell else f"{self.first}:{self.last}"

    @property
    def top(self) -> int:
        return self.first.row or 1

    @property
    def bottom(self) -> int:
        return self.last.row or MAX_ROWS

    @property
    def left(self) -> int:
        return self.first.column or 0

    @property
    def right(self) -> int:
        return MAX_COLUMNS - 1 if self.last.column is None else self.last.column

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def with_rows(self, top: int, bottom: int) -> "Area":
        return Area(self.first._replace(row=top), self.last._replace(row=bottom))

    def with_right(self, right: int) -> "Area":
        return Area(self.first, self.last._replace(column=right))

    def fixed(self) -> "Area":
        """Put `$` before each coordinate."""
        return Area(*(c._replace(is_column_fixed=True, is_row_fixed=True) for c in self))

    def copied(self, down: int, right: int = 0) -> "Area":
        return Area(self.first.copied(down, right), self.last.copied(down, right))


def quoted_title(title: str) -> str:
    """Write a sheet's title as a reference has it."""
    return "'{}'".format(title.replace("'", "''"))


def areas_in(text: str) -> Iterator[Area]:
    """Parse a list of areas with spaces between them."""
    return map(Area.parse, text.split())


class RowMap:
    """Where a sheet's rows come to lie when some of them are deleted."""

    def __init__(self, deleted: Sequence[int]) -> None:
        self._deleted = deleted
        """In rising order."""

    def row(self, row: int) -> int:
        """Return a row's new number. That of a deleted row is the next one's."""
        return row - bisect_left(self._deleted, row)

    def count_kept(self, top: int, bottom: int) -> int:
        return bottom - bisect_right(self._deleted, bottom) + 1 - self.row(top)

    def is_kept(self, row: int) -> bool:
        return self.count_kept(row, row) == 1

    def area(self, area: Area) -> Area | None:
        """Return what is left of an area, or None. One that reaches the sheet's end still does."""
        if area.first.row is None:
            return area
        top, bottom = sorted((area.top, area.bottom))
        if not (height := self.count_kept(top, bottom)):
            return None
        is_endless = top < bottom == MAX_ROWS
        return area.with_rows(self.row(top), MAX_ROWS if is_endless else self.row(top) + height - 1)


def rewrite_references(formula: str, change: Callable[[str | None, Area], Area | None]) -> str:
    """Pass each reference to `change` with the title of its sheet, if it names one.

    Where that returns None, the reference is broken.
    """

    def rewrite(token: re.Match[str]) -> str:
        if not token["area"]:
            return token[0]
        title, old = token["sheet"], Area.parse(token["area"])
        if title and title.startswith("'"):
            title = title[1:-1].replace("''", "'")
        if (new := change(title, old)) == old:
            return token[0]
        return token[0].removesuffix(token["area"]) + str(new or BROKEN)

    return _FORMULA_TOKEN.sub(rewrite, formula)


def copied_formula(formula: str, down: int, right: int) -> str:
    """Return the formula as it reads when it is copied to another cell."""
    return rewrite_references(formula, lambda _, area: area.copied(down, right))
