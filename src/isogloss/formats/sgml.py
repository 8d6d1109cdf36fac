"""The tagged text of TREC, CLEF and NTCIR. It is not XML: tags may stay open, and & stands bare."""

import html
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from isogloss.core.errors import line_error
from isogloss.formats.files import InputFile

BODY = ""
"""The field of all text outside the named fields."""
MAX_RECORD_CHARACTERS = 64_000_000

# CLEF puts a language before a tag's name: <FR-title>.
_TAG = re.compile(r"<(/?)(?:[A-Za-z]{2}-)?([A-Za-z][\w-]*+)[^<>]*+>|<!--[^<>]*-->")


def records(
    file: InputFile, lines: Iterable[str], names: Container[str], fields: Container[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """The first line of each record with one of `names`, and its text by field, in lower case."""
    texts: defaultdict[str, list[str]] = defaultdict(list)
    opened, field, size = 0, BODY, 0
    for number, line in enumerate(lines, 1):
        for text, closes, tag in _pieces(line):
            if opened:
                texts[field].append(text)
                size += len(text) + 1
            if tag in fields:
                field = BODY if closes else tag
            elif tag in names and bool(opened) != closes:
                cause = (
                    f"the record of line {opened} is not closed" if opened else "no record is open"
                )
                raise line_error(file, number, cause)
            elif tag in names and closes:
                yield opened, {name: _plain(parts) for name, parts in texts.items()}
                opened = 0
            elif tag in names:
                opened, field, size, texts = number, BODY, 0, defaultdict(list)
        if size > MAX_RECORD_CHARACTERS:
            limit = f"a record is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters"
            raise line_error(file, opened, limit)
    if opened:
        raise line_error(file, opened, "this record is not closed; the file may be cut short")


def _pieces(line: str) -> Iterator[tuple[str, bool, str]]:
    """Each stretch of text, whether the tag after it closes, and that tag's name."""
    start = 0
    for tag in _TAG.finditer(line):
        yield line[start : tag.start()], bool(tag[1]), (tag[2] or "").lower()
        start = tag.end()
    yield line[start:], False, ""


def _plain(parts: list[str]) -> str:
    return html.unescape(" ".join(filter(None, map(str.strip, parts))))
