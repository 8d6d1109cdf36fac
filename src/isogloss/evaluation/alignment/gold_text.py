"""The sentences of a gold alignment set, beside its links."""

import re
from typing import NamedTuple

from isogloss.aligners.gold import GoldPair, read_gold
from isogloss.core.errors import IsoglossError, line_error
from isogloss.formats.files import InputFile
from isogloss.text.pipeline import split_at_spaces

_NUMBERED = re.compile(r"\s*<s snum=(\d{1,9})>(.*)</s>\s*")

TokenLists = dict[int, list[str]]
"""Tokens by the pair's number from 0."""


class LinkedPair(NamedTuple):
    number: int
    first: list[str]
    second: list[str]
    gold: GoldPair

    def swapped(self) -> "LinkedPair":
        return LinkedPair(self.number, self.second, self.first, self.gold.swapped())


def read_linked_pairs(files: list[InputFile], base: int | None = None) -> list[LinkedPair]:
    """From FIRST SECOND LINKS, from PAIRS LINKS, or from one file with all three between tabs."""
    if len(files) > 3:
        raise IsoglossError("alignment takes FIRST SECOND LINKS, or PAIRS LINKS, or one table")
    links = files[-1]
    firsts, seconds = map(_one_side, files[:2]) if len(files) == 3 else _both_sides(files[0])
    pairs = []
    for number, gold in read_gold(links, base).items():
        first, second = firsts.get(number, []), seconds.get(number, [])
        if any(i >= len(first) or j >= len(second) for i, j in gold.possible):
            raise IsoglossError(
                f"{links}: pair {number + 1} has a link beyond its {len(first)} and {len(second)} "
                "tokens; give the sentences in the order in which the links name them"
            )
        pairs.append(LinkedPair(number, first, second, gold))
    return pairs


def _one_side(file: InputFile) -> TokenLists:
    sentences = {}
    for number, line in enumerate(file.lines()):
        if marked := _NUMBERED.fullmatch(line):
            sentences[int(marked[1]) - 1] = split_at_spaces(marked[2])
        elif line.strip():
            sentences[number] = split_at_spaces(line)
    return sentences


def _both_sides(file: InputFile) -> tuple[TokenLists, TokenLists]:
    firsts, seconds = {}, {}
    for number, line in enumerate(file.lines()):
        if len(sides := line.split("|||" if "|||" in line else "\t")) > 1:
            firsts[number], seconds[number] = map(split_at_spaces, sides[:2])
        elif line.strip():
            raise line_error(file, number + 1, "no tab or ||| between the two languages")
    return firsts, seconds
