"""The yardstick's word-translation score, of a Space in memory and without the seed words."""

import functools
import runpy
from collections.abc import Collection

from benchmarks.harness import DATA
from isogloss import Space


@functools.cache
def _yardstick() -> dict:
    return runpy.run_path(str(DATA.parent / "tools" / "yardstick.py"))


def mean_reciprocal_rank(
    space: Space, source: str, target: str, without: Collection[str] = ()
) -> tuple[float, int]:
    """The score and the number of queries, none of which is among `without`."""
    tools = _yardstick()
    sides = [(space[lang].vocabulary.ids, space[lang].vectors) for lang in (source, target)]
    gold = tools["queries"](f"{source}-{target}", sides[0][0], sides[1][0])
    gold = {word: right for word, right in gold.items() if word not in without}
    return tools["mrr"](gold, tools["nearest"](list(gold), *sides)), len(gold)
