"""The block constraint of inversion transduction grammars, with unlinked words ignored."""

import numpy as np

from isogloss.core.arrays import Array
from isogloss.core.jit import kernel


@kernel
def is_reducible(words: Array, first_length: int) -> bool:
    """Whether links, none many-to-many, form unbroken blocks that merge pairwise into one."""
    ranks, rank = np.empty(len(words), np.int32), 0
    for number in range(len(words)):
        ranks[number] = rank
        rank += words[number].fertility > 0

    # Blocks that have not merged yet, each as a range of ranks in the second sentence.
    lows, highs, depth = np.empty(first_length, np.int32), np.empty(first_length, np.int32), 0
    for number in range(len(words)):
        word = words[number]
        if word.fertility == 0:
            continue
        low, high = ranks[word.lowest], ranks[word.highest]
        if high - low >= word.fertility:
            return False
        if number < first_length and words[word.lowest].lowest == number:
            while depth and (highs[depth - 1] + 1 == low or high + 1 == lows[depth - 1]):
                depth -= 1
                low, high = min(low, lows[depth]), max(high, highs[depth])
            lows[depth], highs[depth] = low, high
            depth += 1
    return depth <= 1
