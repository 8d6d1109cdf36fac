"""Links made by other tools, checked against the corpus that they were made for."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from isogloss.aligners.links import Link, Links, listed_links
from isogloss.aligners.settings import MAX_ALIGNED_TOKENS
from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.executor import batches
from isogloss.core.messages import Sightings, log, option
from isogloss.corpus.encoded import Bitext
from isogloss.formats.links import LinkSource, WrittenLink, open_links

LINKS_THAT_SHOW_THE_BASE = 200
ONE_BASED = f"the links look 1-based; pass {option('links_base', 1)} (or 0, if they are not)"

_PAIRS_AT_ONCE = 5000
_ZERO_RARITY = 3
"""Position 0 is suspect if position 1 has this many times its links."""


def pharaoh(links: Iterable[Link]) -> str:
    return " ".join(f"{first}-{second}" for first, second in links)


def pharaoh_lines(links: Links) -> Iterator[str]:
    """Write each pair's links as `pharaoh` does, but format each distinct link only once."""
    codes, places = np.unique(links.first * MAX_ALIGNED_TOKENS + links.second, return_inverse=True)
    names = [pharaoh([divmod(code, MAX_ALIGNED_TOKENS)]) for code in codes.tolist()]
    texts = np.array(names, object)[places].tolist()
    return (" ".join(texts[start:stop]) for start, stop in pairwise(links.starts.tolist()))


def zero_based(
    links: Iterable[WrittenLink], base: int, lengths: tuple[int, int] | None, file: LinkSource
) -> list[Link]:
    """Count the links from 0, and check that they lie inside sentences of these lengths.

    Where tokens count from 1, position 0 is null, and its links are left out.
    """
    found = []
    for link in links:
        i, j = link.first - base, link.second - base
        if lengths and (i >= lengths[0] or j >= lengths[1]):
            cause = f"is outside its pair of {lengths[0]} and {lengths[1]} tokens"
            raise line_error(file, link.line, f"the link {link.first}-{link.second} {cause}")
        if i == j == -1:
            raise line_error(file, link.line, "the link 0-0 shows that tokens count from 0, not 1")
        if min(i, j) >= 0:
            found.append((i, j))
    return found


class ZeroCheck:
    """Tells whether position 0 is too rare to be the first token, and so may be null."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[int, int]] = Counter()
        self._zeros = Sightings()

    def add(self, links: Iterable[WrittenLink]) -> None:
        for link in links:
            if link.first < 2 or link.second < 2:
                self._counts.update(enumerate(link[:2]))
                if not (link.first and link.second):
                    self._zeros.add(f"line {link.line}")

    def warn(self, file: LinkSource, flag: str) -> None:
        is_rare = (_ZERO_RARITY * self._counts[side, 0] < self._counts[side, 1] for side in (0, 1))
        if self._zeros and any(is_rare):
            log.warning(
                "%s: links at position 0 are rare or on one side only: %s; if 0 stands for null, "
                "pass %s 1, and if it is the first token, %s 0",
                *(file, self._zeros, flag, flag),
            )


def read_links(file: LinkSource, bitext: Bitext, base: int | None) -> Iterator[Links]:
    """Read the file's links in shards, each checked against the lengths of its pair."""
    return map(listed_links, batches(_checked_pairs(file, bitext, base), _PAIRS_AT_ONCE))


def _checked_pairs(file: LinkSource, bitext: Bitext, base: int | None) -> Iterator[list[Link]]:
    written = open_links(file)
    base = base if written.base is None else written.base
    first_lengths, second_lengths = bitext.first.lengths(), bitext.second.lengths()
    pairs, done, total, may_be_one_based = 0, 0, 0, base is None
    zeros = ZeroCheck()
    for number, links, _ in written.pairs:
        if number >= len(bitext):
            # Blank lines after the last pair are no sign of another corpus.
            pairs = number + 1 if links else pairs
            continue
        yield from ([] for _ in range(done, number))
        pairs = done = number + 1
        lengths = int(first_lengths[number]), int(second_lengths[number])
        # A line that the corpus reader skipped is an empty pair.
        links = links if lengths[0] else []
        total += len(links)
        may_be_one_based = may_be_one_based and all(link.first and link.second for link in links)
        for link in links if may_be_one_based else ():
            if max(link.first - lengths[0], link.second - lengths[1]) == 0:
                raise line_error(file, link.line, ONE_BASED)
        zeros.add(links if base is None else ())
        yield zero_based(links, base or 0, lengths, file)
    if pairs > len(bitext) or (pairs < len(bitext) and not written.numbered):
        unit = "pairs" if written.numbered else "lines"
        raise IsoglossError(f"{file} has {pairs} {unit} but the corpus has {len(bitext)}")
    if may_be_one_based and total >= LINKS_THAT_SHOW_THE_BASE:
        raise IsoglossError(f"{file}: {ONE_BASED}")
    if total >= LINKS_THAT_SHOW_THE_BASE:
        zeros.warn(file, option("links_base"))
    if done < len(bitext):
        log.warning("%s ends at pair %s of %s; the rest have no links", file, done, len(bitext))
    yield from ([] for _ in range(done, len(bitext)))
