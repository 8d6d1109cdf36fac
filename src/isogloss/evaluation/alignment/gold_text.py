"""The sentences of a gold alignment set, beside its links."""

import operator
import re
from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple

from isogloss.aligners.gold import GoldPair, read_gold
from isogloss.core.errors import IsoglossError, line_error
from isogloss.formats.files import InputFile
from isogloss.text.pipeline import split_at_spaces
from isogloss.transfer.inputs import GIVEN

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
    """Read FIRST SECOND LINKS, or PAIRS LINKS, or one file with all three between tabs."""
    if len(files) > 3:
        raise IsoglossError("alignment takes FIRST SECOND LINKS, or PAIRS LINKS, or one table")
    links = files[-1]
    firsts, seconds = map(_one_side, files[:2]) if len(files) == 3 else _both_sides(files[0])
    pairs = [
        LinkedPair(number, firsts.get(number, []), seconds.get(number, []), gold)
        for number, gold in read_gold(links, base).items()
    ]
    return _require_links_within(pairs, str(links))


def given_linked_pairs(rows: Iterable[Any], base: int | None = None) -> list[LinkedPair]:
    """Take rows of two texts or token lists, their sure links, and perhaps their possible ones."""
    pairs = []
    for number, row in enumerate(rows):
        try:
            first, second, sure_links, *more = row
            tokens = _as_tokens(first), _as_tokens(second)
            sure, possible = _as_links(sure_links, base or 0), _as_links(chain(*more), base or 0)
        except (TypeError, ValueError):
            cause = "expected two lists of tokens, and links as pairs of positions"
            raise IsoglossError(f"pair {number + 1}: {cause}, not {row!r:.80}") from None
        pairs.append(LinkedPair(number, *tokens, GoldPair(sure, sure | possible, None)))
    return _require_links_within(pairs, GIVEN)


def _as_tokens(text: Any) -> list[str]:
    return split_at_spaces(text) if isinstance(text, str) else list(map(str, text))


def _as_links(links: Iterable[Any], base: int) -> set[tuple[int, int]]:
    return {(operator.index(i) - base, operator.index(j) - base) for i, j in links}


def _require_links_within(pairs: list[LinkedPair], name: str) -> list[LinkedPair]:
    for number, first, second, gold in pairs:
        if not all(0 <= i < len(first) and 0 <= j < len(second) for i, j in gold.possible):
            raise IsoglossError(
                f"{name}: pair {number + 1} has a link beyond its {len(first)} and {len(second)} "
                "tokens; give the sentences in the order in which the links name them"
            )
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
