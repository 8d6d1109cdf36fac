"""Chinese script folding and word segmentation."""

import functools
from collections.abc import Callable


@functools.cache
def _converter() -> Callable[[str], str]:
    import opencc

    return opencc.OpenCC("t2s").convert


def simplify(text: str) -> str:
    """Simplified script. One conversion can leave characters that a second would change."""
    simplified = _converter()(text)
    return text if simplified == text else _converter()(simplified)


@functools.cache
def _cutter() -> Callable[[str], list[str]]:
    import rjieba

    return rjieba.cut


def segment_han(han: str) -> list[str]:
    """The words of a run of Han characters, as they were written."""
    # The segmenter's dictionary is in simplified script.
    words, end = _cutter()(simplified := _converter()(han)), 0
    if len(words) == 1:
        return [han]
    if simplified == han or len(simplified) != len(han):
        return words
    return [han[end : (end := end + len(word))] for word in words]
