"""Links made by other tools: Pharaoh (`0-1 2p3`) and bivec (`0 1 2 3`), one line for each pair."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from isogloss.aligners.links import Link, Links, listed_links
from isogloss.core.errors import IsoglossError, line_error
from isogloss.corpus.encoded import Bitext
from isogloss.text.files import InputFile

_PHARAOH = re.compile(r"(\d{1,9})[-p?](\d{1,9})", re.ASCII)
_POSITION = re.compile(r"\d{1,9}", re.ASCII)
_LINES_AT_ONCE = 5000
_LINKS_THAT_SHOW_THE_BASE = 200
_ONE_BASED = "the links look 1-based; pass --links-base 1 (or 0, if they are not)"


def pharaoh(links: Iterable[Link]) -> str:
    return " ".join(f"{first}-{second}" for first, second in links)


def _parse(line: str, file: InputFile, number: int) -> list[Link]:
    items = line.split()
    if len(items) % 2 == 0 and all(map(_POSITION.fullmatch, items)):
        return list(zip(map(int, items[::2]), map(int, items[1::2]), strict=True))
    links = []
    for item in items:
        if not (match := _PHARAOH.fullmatch(item)):
            raise line_error(file, number, f"{item[:40]!r} is not a link such as 0-1")
        links.append((int(match[1]), int(match[2])))
    return links


def read_links(file: InputFile, bitext: Bitext, base: int | None) -> Iterator[Links]:
    """The file's links in shards, each checked against the lengths of its pair."""
    pairs = _checked_pairs(file, bitext, base)
    while shard := list(islice(pairs, _LINES_AT_ONCE)):
        yield listed_links(shard)


def _checked_pairs(file: InputFile, bitext: Bitext, base: int | None) -> Iterator[list[Link]]:
    first_lengths, second_lengths = bitext.first.lengths(), bitext.second.lengths()
    shift, lines, total, seen_zero = base or 0, 0, 0, False
    for lines, line in enumerate(file.lines(), 1):
        if lines > len(bitext):
            continue
        links = [(i - shift, j - shift) for i, j in _parse(line, file, lines)]
        first_length, second_length = first_lengths[lines - 1], second_lengths[lines - 1]
        if not first_length:
            links = []
        total += len(links)
        seen_zero = seen_zero or any(0 in link for link in links)
        for i, j in links:
            if 0 <= i < first_length and 0 <= j < second_length:
                continue
            if base is None and not seen_zero and i <= first_length and j <= second_length:
                raise line_error(file, lines, _ONE_BASED)
            cause = f"is outside its pair of {first_length} and {second_length} tokens"
            raise line_error(file, lines, f"the link {i + shift}-{j + shift} {cause}")
        yield links
    if lines != len(bitext):
        raise IsoglossError(f"{file} has {lines} lines but the corpus has {len(bitext)}")
    if base is None and not seen_zero and total >= _LINKS_THAT_SHOW_THE_BASE:
        raise IsoglossError(f"{file}: {_ONE_BASED}")
