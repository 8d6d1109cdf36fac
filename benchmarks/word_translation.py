"""The yardstick's word-translation score, of a Space in memory and without the seed words."""

import functools
import runpy
from collections.abc import Collection

from benchmarks.harness import DATA
from isogloss import Space


@functools.cache
def _yardstick() -> dict:
    return runpy.run_path(str(DATA.parent / "tools" / "yardstick.py"))


def reciprocal_ranks(
    space: Space, source: str, target: str, without: Collection[str] = ()
) -> dict[str, float]:
    """The score of each query that is not among `without`."""
    tools = _yardstick()
    sides = [(space[lang].vocabulary.ids, space[lang].vectors) for lang in (source, target)]
    gold = tools["queries"](f"{source}-{target}", sides[0][0], sides[1][0])
    ranked = tools["nearest"]([word for word in gold if word not in without], *sides)
    return {word: tools["mrr"]({word: gold[word]}, ranked) for word in ranked}


class _EveryWord:
    def __contains__(self, word: str) -> bool:
        return True


@functools.cache
def listed_translations(source: str, target: str) -> dict[str, set[str]]:
    """All of MUSE's entries, read as the yardstick reads them."""
    return dict(_yardstick()["queries"](f"{source}-{target}", _EveryWord(), _EveryWord()))
