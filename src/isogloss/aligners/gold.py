"""Gold links, sure and possible, and the alignment error rate (Och and Ney 2003) against them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from isogloss.aligners.link_files import LINKS_THAT_SHOW_THE_BASE, ONE_BASED, ZeroCheck, zero_based
from isogloss.aligners.links import Link
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.formats.files import InputFile
from isogloss.formats.links import WrittenPair, open_links

_SWAP_HINT_MARGIN = 0.05


class GoldPair(NamedTuple):
    sure: set[Link]
    possible: set[Link]
    """The sure links too."""
    lengths: tuple[int, int] | None

    def swapped(self) -> "GoldPair":
        sure, possible = ({(j, i) for i, j in links} for links in (self.sure, self.possible))
        return GoldPair(sure, possible, self.lengths and (self.lengths[1], self.lengths[0]))


Gold = dict[int, GoldPair]
"""By the pair's number from 0, in order. A pair that the file leaves out has no links."""


@dataclass(frozen=True)
class LinkScore:
    """The alignment error rate of some links, with the counts behind it."""

    aer: float
    precision: float
    """The share of predicted links that are possible."""
    recall: float
    """The share of sure links that are predicted."""
    pairs: int
    predicted: int
    sure: int
    possible: int


def read_gold(file: InputFile, base: int | None = None) -> Gold:
    """Read gold links. Unless the format or `base` says, those with no 0 count from 1."""
    written = open_links(file)
    pairs = list(written.pairs)
    while pairs and not pairs[-1].links and not written.numbered:
        pairs.pop()
    base = base if written.base is None else written.base
    if base is None and any(pair.links for pair in pairs):
        base = int(all(link.first and link.second for pair in pairs for link in pair.links))
        if base:
            log.info("%s has no position 0, so its tokens are taken to count from 1", file)
        _check_zeros(pairs, file, option("gold_base"))
    gold = {
        number: GoldPair(
            set(zero_based((link for link in links if link.sure), base or 0, lengths, file)),
            set(zero_based(links, base or 0, lengths, file)),
            lengths,
        )
        for number, links, lengths in pairs
    }
    if not any(pair.sure for pair in gold.values()):
        raise IsoglossError(f"{file} has no sure links")
    return gold


def _check_zeros(pairs: list[WrittenPair], file: InputFile, flag: str) -> None:
    zeros = ZeroCheck()
    zeros.add(link for pair in pairs for link in pair.links)
    zeros.warn(file, flag)


def link_score(predicted: Mapping[int, Iterable[Link]], gold: Gold) -> LinkScore:
    """Score links, by the pair's number, for the pairs up to the last one of `gold`."""
    pairs = max(gold) + 1
    found = {(n, link) for n, links in predicted.items() if n < pairs for link in links}
    sure = {(n, link) for n, pair in gold.items() for link in pair.sure}
    possible = {(n, link) for n, pair in gold.items() for link in pair.possible}
    sure_hits, possible_hits = len(found & sure), len(found & possible)
    return LinkScore(
        aer=1 - (sure_hits + possible_hits) / (len(found) + len(sure)),
        precision=possible_hits / max(len(found), 1),
        recall=sure_hits / len(sure),
        pairs=pairs,
        predicted=len(found),
        sure=len(sure),
        possible=len(possible),
    )


def checked_score(
    predicted_for: Callable[[Gold], Mapping[int, Iterable[Link]]], gold: Gold, *, swap: bool
) -> LinkScore:
    """Score links, and warn if they fit better with the languages swapped, as `swap` has them."""
    swapped = {number: pair.swapped() for number, pair in gold.items()}
    if swap:
        gold, swapped = swapped, gold
    predicted = predicted_for(gold)
    score, other = link_score(predicted, gold), link_score(predicted, swapped)
    if other.aer < score.aer - _SWAP_HINT_MARGIN:
        advice = "without" if swap else "with"
        log.warning(
            f"the languages may be in the other order: %s {option('swap', True)}, AER is %.4f",
            advice,
            other.aer,
        )
    return score


def read_predicted(file: InputFile, gold: Gold, base: int | None) -> dict[int, list[Link]]:
    written, size = open_links(file), max(gold) + 1
    base = base if written.base is None else written.base
    pairs, further = [], 0
    for pair in written.pairs:
        if pair.number < size:
            pairs.append(pair)
        else:
            further += bool(pair.links)
    if len(pairs) < size and not written.numbered:
        raise IsoglossError(f"{file} has {len(pairs)} lines but the gold set has {size} pairs")
    if further:
        log.info("scoring the first %s pairs of %s, and not the %s after them", size, file, further)
    lowest = [min(link.first, link.second) for pair in pairs for link in pair.links]
    if base is None and len(lowest) >= LINKS_THAT_SHOW_THE_BASE:
        if all(lowest):
            raise IsoglossError(f"{file}: {ONE_BASED}")
        _check_zeros(pairs, file, option("links_base"))
    lengths = {number: pair.lengths for number, pair in gold.items()}
    return {
        number: zero_based(links, base or 0, written_lengths or lengths.get(number), file)
        for number, links, written_lengths in pairs
    }
