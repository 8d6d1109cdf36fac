"""Chinese script folding and word segmentation."""

import functools
from collections.abc import Callable
from itertools import accumulate, pairwise


@functools.cache
def _converter() -> Callable[[str], str]:
    import opencc

    return opencc.OpenCC("t2s").convert


def simplify(text: str) -> str:
    """Simplified script. One conversion can leave characters that a second would change."""
    simplified = _converter()(text)
    return text if simplified == text else _converter()(simplified)


def segment_han(han: str) -> list[str]:
    """The words of a run of Han characters, as they were written."""
    import rjieba

    # The segmenter's dictionary is in simplified script.
    simplified = _converter()(han)
    words: list[str] = rjieba.cut(simplified)
    if len(words) == 1:
        return [han]
    if simplified == han or len(simplified) != len(han):
        return words
    return [han[start:stop] for start, stop in pairwise(accumulate(map(len, words), initial=0))]
