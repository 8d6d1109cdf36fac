"""Spoils a share of a corpus's pairs, equally often in each of the ways that `clean` looks for."""

import random
import re
from collections.abc import Sequence

from benchmarks.harness import rows_of
from isogloss.checking.catalogue import FAULTS

SHARE = 0.2
Pair = tuple[str, str]


def europarl_sentences(lang: str) -> list[str]:
    return [row[1] for row in rows_of(f"parallel/en-{lang}/europarl.tsv")]


def spoilt(pairs: Sequence[Pair], foreign: Sequence[str], seed: int = 1) -> list[tuple[Pair, str]]:
    """Give each pair with its fault, or with an empty string. A fault that adds a unit comes last.

    `foreign` are texts in a third language.
    """
    draw = random.Random(seed)
    chosen = draw.sample(range(len(pairs)), round(SHARE * len(pairs)))
    faults = {row: FAULTS[place % len(FAULTS)] for place, row in enumerate(chosen)}
    good = [pair for row, pair in enumerate(pairs) if row not in faults]

    def changed(row: int) -> Pair:
        first, second = pairs[row]
        near = pairs[(row + draw.choice((-2, -1, 1, 2))) % len(pairs)][1]
        number, other = draw.sample(range(25, 1000), 2)
        garbled = second.encode().decode("latin-1")
        return {
            "misaligned": (first, draw.choice((near, draw.choice(pairs)[1]))),
            "short": (first, second[: max(round(len(second) * draw.uniform(0.25, 0.55)), 1)]),
            "untranslated": (first, first),
            "language": (first, draw.choice(foreign)),
            "numbers": (f"{number} {first}", f"{other} {second}"),
            "placeholders": (f"%s {first}", draw.choice(("{0} ", "%d ", "")) + second),
            "tags": (re.sub(r"\S+", r"<b>\g<0></b>", first, count=1), second),
            "encoding": (first, garbled if garbled != second else f"\ufffd{second[1:]}"),
            "repeat": draw.choice(good),
            "conflict": (draw.choice(good)[0], second),
        }[faults[row]]

    rows = [
        (changed(row), faults[row]) if row in faults else (pair, "")
        for row, pair in enumerate(pairs)
    ]
    return sorted(rows, key=lambda row: row[1] in ("repeat", "conflict"))
