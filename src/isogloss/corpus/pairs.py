"""The rows that a reader of parallel text yields, and the source that they come from."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, repeat, zip_longest
from typing import Any, NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.core.settings import Settings
from isogloss.formats.files import InputFile, content_key
from isogloss.formats.units import UNTRANSLATED as UNTRANSLATED
from isogloss.formats.units import Unit

FUZZY = "fuzzy"

NOTE_PREFIX = "isogloss: "
"""Begins each note that is added to a user's file."""


class Origin(NamedTuple):
    """Where a memory's segment is, and how the memory describes it."""

    file: str
    id: str
    state: str
    codes: tuple[str | None, str | None] = (None, None)
    """The file's names for the two languages."""
    unit: int = 0
    """Its unit's number or line in the file, from 1. A unit may hold several segments."""
    tags_differ: bool = False
    """Whether its two sides have different inline elements."""
    is_draft: bool = False
    is_reversed: bool = False
    """Whether its first side is the file's target."""
    key: str = ""
    """What a program looks it up by, if anything. Segments with different keys are no repeats."""
    flags: tuple[str, ...] = ()
    """gettext's, such as `c-format`."""
    plural_form: int | None = None
    is_for_one_number: bool = False
    """Whether its plural form serves so few numbers that it may give them in words."""
    other_source: str = ""
    """The plural of a singular source, or the singular of a plural one."""
    tagged: tuple[str, ...] = ()
    """Its two sides with their inline elements, if it has any."""
    content: Unit | None = None
    """The whole unit, if the memory is read for review."""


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


BLANK = Skipped("blank")
HEADER = Skipped("title or header")

Row = tuple[str, str] | Skipped


def swapped(row: Row) -> Row:
    """Return the row with its two sides exchanged."""
    if isinstance(row, Segment):
        origin = row.origin
        origin = origin._replace(
            codes=origin.codes[::-1], tagged=origin.tagged[::-1], is_reversed=not origin.is_reversed
        )
        return Segment.of(row[1], row[0], origin)
    return row if isinstance(row, Skipped) else (row[1], row[0])


@dataclass(frozen=True)
class ParallelSource:
    """The rows of one file, of two files that match line by line, or of pairs from Python."""

    langs: tuple[str, str]
    rows: Iterable[Row]
    files: list[InputFile] = field(default_factory=list)
    reopen: "Callable[[], ParallelSource] | None" = None
    """Opens it afresh in any process that can reach its files."""
    is_for_review: bool = False
    """Whether a memory's drafts are among the rows."""
    columns: str | None = None
    """Those of a table that the user picked."""
    drops_repeats: bool = False

    def __str__(self) -> str:
        return " and ".join(map(str, self.files)) or "the corpus"

    @property
    def key(self) -> Any:
        """For the cache: what the rows follow from, or None if only reading them can tell."""
        content = self.rows if isinstance(self.rows, list) else content_key(self.files)
        return None if content is None else [self.langs, content, self.is_for_review]

    def in_order(self, langs: tuple[str, str]) -> "ParallelSource":
        """Return this source with its two languages in the given order."""
        if langs == self.langs:
            return self
        reopen = self.reopen and partial(_reopen_in_order, self.reopen, langs)
        return replace(self, langs=langs, rows=map(swapped, self.rows), reopen=reopen)


def _reopen_in_order(
    reopen: Callable[[], ParallelSource], langs: tuple[str, str]
) -> ParallelSource:
    return reopen().in_order(langs)


def cache_key_of(sources: Sequence[ParallelSource], settings: Settings) -> Any:
    """Return the cache key of what is read from `sources`, or None if one of them has none."""
    keys = [source.key for source in sources]
    return None if None in keys else [keys, vars(settings)]


def line_aligned(
    first: InputFile, first_lines: Iterable[str], second: InputFile, second_lines: Iterable[str]
) -> Iterator[Row]:
    """Pair the lines of two files, and refuse files of unequal length."""
    lines = zip_longest(first_lines, second_lines)
    for matched, (left, right) in enumerate(lines):
        if left is not None and right is not None:
            yield left, right
            continue
        surplus = (left or right or "" for left, right in chain([(left, right)], lines))
        have_text = bytes(bool(line.strip()) for line in surplus)
        if any(have_text):
            longer = matched + len(have_text)
            first_count, second_count = (matched, longer) if left is None else (longer, matched)
            raise IsoglossError(
                f"{first} has {first_count} lines but {second} has {second_count}; "
                "the two files must match line by line, or else be paired first by `isogloss pair`"
            )
        # Blank lines at the end of one file put nothing out of step.
        yield from repeat(BLANK, len(have_text))


def without_repeats(rows: Iterable[Row], langs: tuple[str, str], seen: set[int]) -> Iterator[Row]:
    """Skip each pair whose 64-bit digest is in `seen`, and add the others' digests to it."""
    for row in rows:
        if not isinstance(row, Skipped):
            sides = sorted(zip(langs, map(str.split, row), strict=True))
            digest = int.from_bytes(hashlib.blake2b(ascii(sides).encode(), digest_size=8).digest())
            row = Skipped("a repeat", getattr(row, "origin", None)) if digest in seen else row
            seen.add(digest)
        yield row
