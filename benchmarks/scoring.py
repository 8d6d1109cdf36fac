"""The measures that `isogloss eval` does not offer."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set

Links = set[tuple[int, int]]


def f1(found: Set, gold: Set) -> float:
    return 2 * len(found & gold) / (len(found) + len(gold))


def entities_of(conll: Iterable[str]) -> set[tuple[int, int, str]]:
    """The first line, last line and type of each."""
    found: list[tuple[int, int, str]] = []
    for number, line in enumerate(conll):
        prefix, _, kind = line.partition("\t")[2].partition("-")
        if prefix == "I" and found and found[-1][1:] == (number - 1, kind):
            found[-1] = found[-1][0], number, kind
        elif kind:
            found.append((number, number, kind))
    return set(found)


def group_recall(found: Iterable[Links], gold: Sequence[Links]) -> float:
    """Of the gold links that share a word with another."""
    hits = []
    for own, right in zip(found, gold, strict=False):
        firsts, seconds = (Counter(link[side] for link in right) for side in (0, 1))
        hits += [(i, j) in own for i, j in right if firsts[i] + seconds[j] > 2]
    return sum(hits) / len(hits)
