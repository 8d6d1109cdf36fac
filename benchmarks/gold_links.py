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
        """The alignment error rate, in percent."""
        hits = total = 0
        for sure, possible, own in zip(self.sure, self.possible, found, strict=False):
            hits, total = hits + len(own & sure) + len(own & possible), total + len(own) + len(sure)
        return 100 * (1 - hits / total)


def _split(rows: Iterable[list[str]]) -> list[tuple[list[str], list[str]]]:
    return [(row[0].split(), row[1].split()) for row in rows]


def _more(lang: str, *names: str) -> list[tuple[list[str], list[str]]]:
    rows = (row for name in names for row in rows_of(f"parallel/en-{lang}/{name}.tsv"))
    return [tuple(re.findall(r"\w+|\S", side) for side in row) for row in rows]


def _links(line: str, mark: str, base: int = 0) -> Links:
    return {(int(i) - base, int(j) - base) for i, j in re.findall(rf"(\d+){mark}(\d+)", line)}


def xl_wa(lang: str, *more: str, test: bool = False) -> Gold:
    """The dev pairs or the test pairs. The other splits give only their text."""
    splits = ["test"] * test + ["dev", "train"]
    gold, *rest = (rows_of(f"alignment/xl-wa/en-{lang}.{own}.tsv") for own in splits)
    sure = [_links(row[2], "-") for row in gold]
    return Gold(lang, _split(chain(gold, *rest)) + _more(lang, *more), sure, sure)


def _awesome_align(name: str) -> tuple[list, list[Links], list[Links]]:
    rows = [own.split("|||") for own in lines_of(f"alignment/awesome-align/{name}.src-tgt")]
    gold = lines_of(f"alignment/awesome-align/{name}.gold")
    return _split(rows), *([_links(own, mark, 1) for own in gold] for mark in ("-", "[-p]"))


def hansards(*more: str) -> Gold:
    pairs, sure, possible = _awesome_align("enfr")
    return Gold("fr", pairs + _more("fr", *more), sure, possible)


def tsinghua() -> Gold:
    """Before the zh corpus."""
    pairs, *kinds = _awesome_align("zhen")
    turned = ([{(j, i) for i, j in own} for own in kind] for kind in kinds)
    more = _split(own.split("|||") for own in corpus("zh").read_text("utf-8").splitlines())
    return Gold("zh", [own[::-1] for own in pairs] + more, *turned)


def swedish(*more: str) -> Gold:
    sides = (lines_of(f"alignment/en-sv/dev.{own}.naacl") for own in ("en", "sv"))
    rows = [[re.sub("</?s[^>]*>", "", own) for own in row] for row in zip(*sides, strict=True)]
    links = defaultdict(set)
    for line in filter(None, lines_of("alignment/en-sv/dev.ensv.naacl")):
        number, i, j = map(int, line.split()[:3])
        links[number] |= {(i - 1, j - 1)} if i and j else set()
    sure = [links[number] for number in range(1, len(rows) + 1)]
    return Gold("sv", _split(rows) + _more("sv", *more), sure, sure)
