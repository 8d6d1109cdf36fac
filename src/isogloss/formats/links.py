"""Word links as tools and test sets write them, told apart by a file's first lines."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import option
from isogloss.core.settings import FileOrData, StrPath
from isogloss.formats.files import InputFile, plain_name

_NUMBER = r"(\d{1,9})"
_POSITION = re.compile(_NUMBER, re.ASCII)
_PHARAOH = re.compile(rf"{_NUMBER}([-p?]){_NUMBER}(?::[\d.]+(?:e-?\d+)?)?", re.ASCII)
_NAACL = re.compile(
    rf"{_NUMBER}\s+{_NUMBER}\s+{_NUMBER}(?:\s+([SP]))?(\s+[\d.]+)?", re.ASCII | re.IGNORECASE
)
_A3_HEADER = re.compile(rf"# Sentence pair \({_NUMBER}\).*", re.ASCII)
_A3_WORD = re.compile(r"[^ ] \(\{((?: \d{1,9})*) \}\)", re.ASCII)
_RWTH_HEADER = re.compile(rf"SENT: *{_NUMBER}", re.ASCII)
_RWTH_NULL = re.compile(r"[SP]\s+(-\d+\s+\d+|\d+\s+-\d+)", re.ASCII)
_RWTH_LINK = re.compile(rf"([SP])\s+{_NUMBER}\s+{_NUMBER}", re.ASCII)

Lines = Iterator[tuple[int, str]]


class WrittenLink(NamedTuple):
    first: int
    second: int
    sure: bool
    line: int


class WrittenPair(NamedTuple):
    number: int
    """Counted from 0."""
    links: list[WrittenLink]
    lengths: tuple[int, int] | None = None
    """Of the two sentences, where the format holds them."""


class WrittenLinks(NamedTuple):
    pairs: Iterator[WrittenPair]
    """In rising order, without links to null."""
    base: int | None
    """The number of a sentence's first token, where the format fixes it."""
    numbered: bool
    """Whether pairs carry numbers, so that those without links may be missing."""


@dataclass(frozen=True)
class GivenLinks:
    """Each pair's links, given in Python in place of a file."""

    pairs: list[set[tuple[int, int]]]

    def __str__(self) -> str:
        return "the list of links"


LinkSource = InputFile | GivenLinks


def link_source(links: FileOrData, encoding: str | None) -> LinkSource:
    if isinstance(links, str | os.PathLike):
        return link_file(links, encoding)
    return GivenLinks(list(link_sets(links)))


def link_sets(pairs: Iterable[Any]) -> Iterator[set[tuple[int, int]]]:
    """Read the links of each pair, which is a list of (i, j) or has one as its `links`."""
    for number, pair in enumerate(pairs, 1):
        try:
            yield {(int(i), int(j)) for i, j in getattr(pair, "links", pair)}
        except (TypeError, ValueError):
            raise IsoglossError(f"pair {number} is not a list of links such as (0, 1)") from None


def link_file(path: StrPath, encoding: str | None) -> InputFile:
    """Open links as ASCII, whatever else is in `encoding`, unless they have a byte-order mark."""
    is_wide = (
        (encoding or "").lower().replace("-", "").replace("_", "").startswith(("utf16", "utf32"))
    )
    file = InputFile(path, encoding)
    return InputFile(path) if is_wide and not file.has_mark() else file


def open_links(file: LinkSource) -> WrittenLinks:
    if isinstance(file, GivenLinks):
        pairs = (
            WrittenPair(number, [WrittenLink(i, j, True, number + 1) for i, j in links])
            for number, links in enumerate(file.pairs)
        )
        return WrittenLinks(pairs, base=0, numbered=False)
    lines: Lines = enumerate(file.lines(), 1)
    leading, sample = [], ""
    for numbered_line in lines:
        leading.append(numbered_line)
        if sample := numbered_line[1].strip():
            break
    lines = chain(leading, lines)
    if _A3_HEADER.fullmatch(sample):
        return WrittenLinks(_in_order(_a3, lines, file), 1, numbered=True)
    if _RWTH_HEADER.fullmatch(sample):
        return WrittenLinks(_in_order(_rwth, lines, file), 0, numbered=True)
    if _is_naacl(sample, file):
        return WrittenLinks(_naacl(lines, file), 1, numbered=True)
    items = sample.split()
    is_plain = all(map(_PHARAOH.fullmatch, items)) or all(map(_POSITION.fullmatch, items))
    beside_text = "\t" in sample and not is_plain
    return WrittenLinks((_beside_text if beside_text else _by_line)(lines, file), None, False)


def _is_naacl(sample: str, file: InputFile) -> bool:
    """Four whole numbers could as well be two of bivec's links; the file's name decides."""
    fields = sample.split()
    if len(fields) == 4 and all(map(_POSITION.fullmatch, fields)):
        return bool({".wa", ".naacl"} & set(plain_name(file.path).suffixes))
    return bool(_NAACL.fullmatch(sample))


def _line_links(text: str, file: InputFile, line: int) -> list[WrittenLink]:
    """Pharaoh's `0-1 2p3 4?5`, where only a hyphen marks a sure link, or bivec's `0 1 2 3`."""
    items = text.split()
    if len(items) % 2 == 0 and all(map(_POSITION.fullmatch, items)):
        ends = zip(items[::2], items[1::2], strict=True)
        return [WrittenLink(int(first), int(second), True, line) for first, second in ends]
    links = []
    for item in items:
        if not (match := _PHARAOH.fullmatch(item)):
            raise line_error(file, line, f"{item[:40]!r} is not a link such as 0-1")
        links.append(WrittenLink(int(match[1]), int(match[3]), match[2] == "-", line))
    return links


def pharaoh_links(text: str) -> list[tuple[int, int]]:
    """Read the links of one line that a user typed."""
    links = []
    for item in text.split():
        if not (match := _PHARAOH.fullmatch(item)):
            raise IsoglossError(f"{option('links')} takes pairs such as 0-1, not {item!r}")
        links.append((int(match[1]), int(match[3])))
    return links


def _by_line(lines: Lines, file: InputFile) -> Iterator[WrittenPair]:
    for line, text in lines:
        yield WrittenPair(line - 1, _line_links(text, file, line))


def _beside_text(lines: Lines, file: InputFile) -> Iterator[WrittenPair]:
    """Two sentences and their links, between tabs."""
    for line, text in lines:
        fields = text.split("\t") if text.strip() else ["", "", ""]
        if len(fields) < 3 or any(field.strip() for field in fields[3:]):
            raise line_error(file, line, "expected two sentences and their links, between tabs")
        lengths = len(fields[0].split()), len(fields[1].split())
        yield WrittenPair(line - 1, _line_links(fields[2], file, line), lengths)


def _naacl(lines: Lines, file: InputFile) -> Iterator[WrittenPair]:
    """A link a line, in any order: pair, positions (0 is null), perhaps S or P and a confidence."""
    pairs: defaultdict[int, list[WrittenLink]] = defaultdict(list)
    for line, text in _filled(lines):
        match = _NAACL.fullmatch(text)
        if not match:
            raise line_error(file, line, f"{text[:40]!r} is not a link such as '1 2 3 S'")
        number, first, second = map(int, match.group(1, 2, 3))
        if not number:
            raise line_error(file, line, "this format numbers pairs from 1, not 0")
        links = pairs[number - 1]
        if first and second:
            links.append(WrittenLink(first, second, match[4] not in ("P", "p"), line))
    for number in sorted(pairs):
        yield WrittenPair(number, pairs[number])


def _a3(lines: Lines, file: InputFile) -> Iterator[tuple[int, WrittenPair]]:
    """GIZA++: a header, the second sentence, and `NULL ({ 2 }) word ({ 1 3 })` for the first."""
    for line, text in _filled(lines):
        if not (header := _A3_HEADER.fullmatch(text)):
            raise line_error(file, line, "expected a header such as '# Sentence pair (1)'")
        body = [text.strip(" ") for _, text in islice(lines, 2)]
        if len(body) < 2 or not (body[1].startswith("NULL ({") and body[1].endswith("})")):
            raise line_error(file, line + 2, "expected links such as 'NULL ({ }) word ({ 1 })'")
        words = _A3_WORD.findall(body[1])
        if len(words) < body[1].count(" ({ "):
            raise line_error(file, line + 2, "the braces hold something other than positions")
        links = [
            WrittenLink(first, int(second), True, line + 2)
            for first, seconds in enumerate(words[1:], 1)
            for second in seconds.split()
        ]
        yield line, WrittenPair(int(header[1]) - 1, links)


def _rwth(lines: Lines, file: InputFile) -> Iterator[tuple[int, WrittenPair]]:
    """`SENT: 0`, and then a line such as `S 0 1` for each link. A negative position is null."""
    pairs: list[tuple[int, WrittenPair]] = []
    for line, text in _filled(lines):
        if header := _RWTH_HEADER.fullmatch(text):
            pairs.append((line, WrittenPair(int(header[1]), [])))
        elif link := _RWTH_LINK.fullmatch(text):
            pairs[-1][1].links.append(WrittenLink(int(link[2]), int(link[3]), link[1] == "S", line))
        elif not _RWTH_NULL.fullmatch(text):
            raise line_error(file, line, f"{text[:40]!r} is not a link such as 'S 0 1'")
    return iter(pairs)


def _filled(lines: Lines) -> Lines:
    return ((line, text.strip()) for line, text in lines if text.strip())


def _in_order(
    reader: Callable[[Lines, InputFile], Iterator[tuple[int, WrittenPair]]],
    lines: Lines,
    file: InputFile,
) -> Iterator[WrittenPair]:
    last = -1
    for line, pair in reader(lines, file):
        if pair.number <= last:
            raise line_error(file, line, "this pair is out of order; sort the pairs by number")
        last = pair.number
        yield pair
