"""Gold links, each before the text that its aligner is trained on."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from benchmarks.corpora import corpus
from benchmarks.harness import lines_of, rows_of
from benchmarks.scoring import Links


class Gold(NamedTuple):
    lang: str
    pairs: list[tuple[list[str], list[str]]]
    """The gold pairs come first."""
    sure: list[Links]
    possible: list[Links]
    """With the sure ones."""

    def aer(self, found: Iterable[Links]) -> float:
        """Compute the alignment error rate, in percent."""
        hits = total = 0
        for sure, possible, links in zip(self.sure, self.possible, found, strict=False):
            hits += len(links & sure) + len(links & possible)
            total += len(links) + len(sure)
        return 100 * (1 - hits / total)


def _split(rows: Iterable[list[str]]) -> list[tuple[list[str], list[str]]]:
    return [(row[0].split(), row[1].split()) for row in rows]


def _more_text(lang: str, *names: str) -> list[tuple[list[str], list[str]]]:
    rows = (row for name in names for row in rows_of(f"parallel/en-{lang}/{name}.tsv"))
    return [tuple(re.findall(r"\w+|\S", side) for side in row) for row in rows]


def _links(line: str, mark: str, base: int = 0) -> Links:
    return {(int(i) - base, int(j) - base) for i, j in re.findall(rf"(\d+){mark}(\d+)", line)}


def xl_wa(lang: str, *more: str, test: bool = False) -> Gold:
    """Read the dev pairs or the test pairs. The other splits give only their text."""
    splits = ["test", "dev", "train"] if test else ["dev", "train"]
    gold, *rest = (rows_of(f"alignment/xl-wa/en-{lang}.{split}.tsv") for split in splits)
    sure = [_links(row[2], "-") for row in gold]
    return Gold(lang, _split(chain(gold, *rest)) + _more_text(lang, *more), sure, sure)


def _awesome_align(name: str) -> tuple[list, list[Links], list[Links]]:
    rows = [line.split("|||") for line in lines_of(f"alignment/awesome-align/{name}.src-tgt")]
    gold = lines_of(f"alignment/awesome-align/{name}.gold")
    return _split(rows), *([_links(line, mark, 1) for line in gold] for mark in ("-", "[-p]"))


def hansards(*more: str) -> Gold:
    pairs, sure, possible = _awesome_align("enfr")
    return Gold("fr", pairs + _more_text("fr", *more), sure, possible)


def tsinghua() -> Gold:
    """Read the Tsinghua gold pairs, and put the zh corpus after them."""
    pairs, *kinds = _awesome_align("zhen")
    turned = ([{(j, i) for i, j in links} for links in kind] for kind in kinds)
    more = _split(line.split("|||") for line in corpus("zh").read_text("utf-8").splitlines())
    return Gold("zh", [pair[::-1] for pair in pairs] + more, *turned)


def swedish(*more: str) -> Gold:
    sides = (lines_of(f"alignment/en-sv/dev.{lang}.naacl") for lang in ("en", "sv"))
    rows = [[re.sub("</?s[^>]*>", "", side) for side in row] for row in zip(*sides, strict=True)]
    links = defaultdict(set)
    for line in filter(None, lines_of("alignment/en-sv/dev.ensv.naacl")):
        number, i, j = map(int, line.split()[:3])
        links[number] |= {(i - 1, j - 1)} if i and j else set()
    sure = [links[number] for number in range(1, len(rows) + 1)]
    return Gold("sv", _split(rows) + _more_text("sv", *more), sure, sure)
