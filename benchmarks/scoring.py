"""The measures that `isogloss eval` does not offer."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from pathlib import Path
from statistics import harmonic_mean

Links = set[tuple[int, int]]


def f1(found: Set, gold: Set) -> float:
    return 2 * len(found & gold) / (len(found) + len(gold))


def entities_of(conll: Iterable[str]) -> set[tuple[int, int, str]]:
    """Find each entity's first line, last line and type."""
    found: list[tuple[int, int, str]] = []
    for number, line in enumerate(conll):
        prefix, _, kind = line.partition("\t")[2].partition("-")
        if prefix == "I" and found and found[-1][1:] == (number - 1, kind):
            found[-1] = found[-1][0], number, kind
        elif kind:
            found.append((number, number, kind))
    return set(found)


def group_recall(found: Iterable[Links], gold: Sequence[Links]) -> float:
    """Compute the recall of the gold links that share a word with another."""
    hits = []
    for predicted, right in zip(found, gold, strict=False):
        firsts, seconds = (Counter(link[side] for link in right) for side in (0, 1))
        hits += [(i, j) in predicted for i, j in right if firsts[i] + seconds[j] > 2]
    return sum(hits) / len(hits)


def beads_in(folder: Path) -> set[tuple]:
    """Read each bead as its document's name and the numbers of both sides' sentences."""
    return {
        (path.stem, *(tuple(json.loads(side)) for side in line.split(":")[:2]))
        for path in folder.glob("*.beads")
        for line in path.read_text().splitlines()
        if line
    }


def strict_f1(found: Set[tuple], gold: Set[tuple]) -> float:
    """Score beads as Sennrich and Volk (2010) do: one with an empty side is not to be recalled."""
    pairs = {bead for bead in gold if all(bead[-2:])}
    return harmonic_mean([len(found & gold) / len(found), len(found & pairs) / len(pairs)])
