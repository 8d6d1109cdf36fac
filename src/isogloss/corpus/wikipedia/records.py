"""What the readers of all dump formats take and give."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from isogloss.core.errors import IsoglossError, line_error

# Eighteen digits fit the join's 64-bit integers.
_PAGE_ID = re.compile(r"[0-9]{1,18}")
_ITEM = re.compile(r"[Qq]([0-9]{1,18})")


class Omission(StrEnum):
    """Why a page is left out."""

    NAMESPACE = "in other namespaces"
    REDIRECT = "redirects"
    DISAMBIGUATION = "disambiguation pages"
    EMPTY = "without text"
    NO_ITEM = "without a Wikidata item"
    REPEAT = "repeats of a concept"
    FEW_LANGUAGES = "in too few languages"


class Article(NamedTuple):
    page: int | None
    item: int | None
    """The number of its Wikidata item, where the dump itself gives one."""
    title: bytes
    text: bytes
    """Title and text are JSON strings, made by the workers so that the join only copies them."""


class Property(NamedTuple):
    page: int
    item: int | None
    disambiguation: bool


Record = Article | Property | Omission


@dataclass(frozen=True)
class Shard:
    """Whole records from one file."""

    file: str
    lang: str
    head: bytes
    """The start of the file, where its header is."""
    first_line: int
    data: bytes
    is_last: bool

    def line_at(self, offset: int) -> int:
        return self.first_line + self.data.count(b"\n", 0, offset)

    def error(self, offset: int, cause: str) -> IsoglossError:
        return line_error(self.file, self.line_at(offset), cause)

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Yield the lines that are not blank, each with its offset."""
        offset = 0
        for line in self.data.split(b"\n"):
            if line and not line.isspace():
                yield offset, line
            offset += len(line) + 1

    def objects(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Yield each line as a JSON object, with its offset."""
        for offset, line in self.lines():
            try:
                value = json.loads(line)
            except (ValueError, RecursionError) as error:
                raise self.error(
                    offset, f"not valid JSON: {getattr(error, 'msg', error)}"
                ) from None
            if not isinstance(value, dict):
                raise self.error(offset, "expected a JSON object")
            yield offset, value


@dataclass(frozen=True)
class Format:
    opening: re.Pattern[bytes]
    """Matches the start of a file in this format."""
    wiki: re.Pattern[bytes]
    """Finds the wiki's name near the start, without its ending `wiki`."""
    boundary: Callable[[bytes], int]
    """Where the last whole record ends; 0 if there is none."""
    read: Callable[[Shard], Iterable[Record]]


def after_last(marker: bytes, data: bytes) -> int:
    place = data.rfind(marker)
    return place + len(marker) if place >= 0 else 0


def after_last_line(data: bytes) -> int:
    return after_last(b"\n", data)


def page_number(value: object) -> int | None:
    return int(found[0]) if (found := _PAGE_ID.fullmatch(str(value).strip())) else None


def item_number(value: object) -> int | None:
    return int(found[1]) if (found := _ITEM.fullmatch(str(value))) else None


def article(page: int | None, item: int | None, title: str, text: str) -> Article | Omission:
    return Article(page, item, _as_json(title), _as_json(text)) if text else Omission.EMPTY


def _as_json(text: str) -> bytes:
    # JSON can spell half a surrogate pair, which UTF-8 cannot.
    return json.dumps(text, ensure_ascii=False).encode(errors="replace")
