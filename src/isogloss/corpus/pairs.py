"""What a reader of parallel text yields, and the readers that need no parsing."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, repeat, zip_longest
from typing import Any, NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.core.settings import Settings
from isogloss.formats.files import InputFile, content_key


class Origin(NamedTuple):
    """Where a memory's segment is, and how the memory describes it."""

    file: str
    id: str
    state: str
    codes: tuple[str | None, str | None] = (None, None)
    """The file's own names for the two languages."""
    unit: int = 0
    """Its unit's number or line in the file, from 1. A unit may hold several segments."""
    tags_differ: bool = False
    """Whether the inline elements of its two sides do."""


@dataclass(frozen=True)
class Skipped:
    """Keeps the place of an input line that holds no pair, so that links stay in step."""

    reason: str
    origin: Origin | None = field(default=None, compare=False)


class Segment(tuple[str, str]):
    """A pair from a translation memory."""

    origin: Origin

    @classmethod
    def of(cls, first: str, second: str, origin: Origin) -> "Segment":
        segment = cls((first, second))
        segment.origin = origin
        return segment


BLANK, HEADER = Skipped("blank"), Skipped("title or header")

Row = tuple[str, str] | Skipped


def swapped(row: Row) -> Row:
    if isinstance(row, Segment):
        return Segment.of(row[1], row[0], row.origin._replace(codes=row.origin.codes[::-1]))
    return row if isinstance(row, Skipped) else (row[1], row[0])


@dataclass(frozen=True)
class ParallelSource:
    langs: tuple[str, str]
    rows: Iterable[Row]
    files: list[InputFile] = field(default_factory=list)
    reopen: "Callable[[], ParallelSource] | None" = None
    """Opens it afresh in any process that can reach its files."""

    def __str__(self) -> str:
        return " and ".join(map(str, self.files)) or "the corpus"

    @property
    def key(self) -> Any:
        """For the cache: what the rows follow from, or None if only reading them can tell."""
        content = self.rows if isinstance(self.rows, list) else content_key(self.files)
        return None if content is None else [self.langs, content]

    def in_order(self, langs: tuple[str, str]) -> "ParallelSource":
        if langs == self.langs:
            return self
        reopen = self.reopen and partial(_reopened_in_order, self.reopen, langs)
        return ParallelSource(langs, map(swapped, self.rows), self.files, reopen)


def _reopened_in_order(
    reopen: Callable[[], ParallelSource], langs: tuple[str, str]
) -> ParallelSource:
    return reopen().in_order(langs)


def key_of(sources: Sequence[ParallelSource], settings: Settings) -> Any:
    keys = [source.key for source in sources]
    return None if None in keys else [keys, vars(settings)]


def line_aligned(
    first: InputFile, first_lines: Iterable[str], second: InputFile, second_lines: Iterable[str]
) -> Iterator[Row]:
    lines = zip_longest(first_lines, second_lines)
    for matched, (left, right) in enumerate(lines):
        if left is None or right is None:
            rest = bytes(bool((a or b or "").strip()) for a, b in chain([(left, right)], lines))
            # Blank lines at the end of one file put nothing out of step.
            if not any(rest):
                yield from repeat(BLANK, len(rest))
                return
            counts = (matched, matched + len(rest))[:: 1 if left is None else -1]
            raise IsoglossError(
                f"{first} has {counts[0]} lines but {second} has {counts[1]}; "
                "the two files must match line by line, or else be paired first by `isogloss pair`"
            )
        yield left, right


def without_repeats(rows: Iterable[Row], langs: tuple[str, str], seen: set[int]) -> Iterator[Row]:
    """`seen` holds a 64-bit digest of each pair so far, in either order of its languages."""
    for row in rows:
        if not isinstance(row, Skipped):
            sides = sorted(zip(langs, map(str.split, row), strict=True))
            digest = int.from_bytes(hashlib.blake2b(ascii(sides).encode(), digest_size=8).digest())
            row = Skipped("a repeat", getattr(row, "origin", None)) if digest in seen else row
            seen.add(digest)
        yield row
