"""One pair's alignment as IBM Models 3 and 4 see it: the tokens that each cept produces.

A cept is a position of the source sentence. Null is the last cept.
"""

import numpy as np

from isogloss.core.arrays import Array, Floats
from isogloss.core.jit import leaf_kernel

NONE = -1

CEPT = np.dtype(
    [
        ("word", "i8"),
        ("word_class", "i8"),
        ("fertility", "i8"),
        ("head", "i8"),
        ("position_sum", "i8"),
        ("growth", "f8"),
        ("shrinkage", "f8"),
        ("distortion", "f8"),
    ],
    align=True,
)
"""`head` is the first token. The last three cache factors of the alignment's probability: what
one token more or one fewer multiplies it by, and Model 4's distortion of the cept's tokens."""

TOKEN = np.dtype(
    [("word_class", "i8"), ("cept", "i8"), ("next", "i8"), ("inverse", "f8")], align=True
)
"""`next` is the following token of the same cept; `inverse` caches 1 / the link's weight."""

REACH = 50
"""Model 4 learns displacements up to this size. Longer ones have only the uniform share."""
UNIFORM_SHARE = 0.2


@leaf_kernel
def attach(cepts: Array, tokens: Array, j: int, i: int) -> None:
    """Give token j to cept i, taking it from its present cept if it has one."""
    token = tokens[j]
    if token.cept != NONE:
        old = cepts[token.cept]
        old.fertility -= 1
        old.position_sum -= j
        if old.head == j:
            old.head = token.next
        else:
            before = old.head
            while tokens[before].next != j:
                before = tokens[before].next
            tokens[before].next = token.next
    new, token.cept = cepts[i], i
    new.fertility += 1
    new.position_sum += j
    if new.head == NONE or new.head > j:
        token.next, new.head = new.head, j
    else:
        before = new.head
        while NONE < tokens[before].next < j:
            before = tokens[before].next
        token.next, tokens[before].next = tokens[before].next, j


@leaf_kernel
def change(cepts: Array, tokens: Array, j: int, i: int, swapped: int) -> int:
    """Move token j to cept i, and token `swapped`, if any, to where j was.

    Returns that cept. The same call with it in place of i undoes the change.
    """
    old = tokens[j].cept
    attach(cepts, tokens, j, i)
    if swapped != NONE:
        attach(cepts, tokens, swapped, old)
    return old


@leaf_kernel
def disturbed(cepts: Array, one: int, other: int) -> tuple[int, int, int, int]:
    """Two cepts that traded tokens, and those placed relative to them. NONE fills the rest."""
    null = len(cepts) - 1
    low, high = min(one, other), max(one, other)
    after_low, after_high = low + 1, high + 1
    while after_low < high and not cepts[after_low].fertility:
        after_low += 1
    while after_high < null and not cepts[after_high].fertility:
        after_high += 1
    return (
        low,
        high,
        after_low if after_low < high else NONE,
        after_high if after_high < null else NONE,
    )


@leaf_kernel
def anchor(cepts: Array, i: int, edge_class: int) -> tuple[int, int]:
    """The class and centre of the last cept before i that has tokens."""
    for before in range(i - 1, -1, -1):
        cept = cepts[before]
        if cept.fertility == 1:
            return cept.word_class, cept.head
        if cept.fertility:
            return cept.word_class, (cept.position_sum + cept.fertility - 1) // cept.fertility
    return edge_class, -1


@leaf_kernel
def distortion(cepts: Array, tokens: Array, i: int, relative: Floats) -> float:
    """Model 4's probability of the places of cept i's tokens.

    `relative[context, token's class, REACH + displacement]` has a context for each class of the
    cept before, one for the start of the sentence, and a last one for tokens after the head.
    """
    j, probability = cepts[i].head, 1.0
    if j == NONE or i == len(cepts) - 1:
        return probability
    context, origin = anchor(cepts, i, len(relative) - 2)
    places = 2 * len(tokens) - 1
    while j != NONE:
        factor = UNIFORM_SHARE / places
        if abs(j - origin) <= REACH:
            learnt = relative[context, tokens[j].word_class, REACH + j - origin]
            factor += (1 - UNIFORM_SHARE) * learnt
        probability *= factor
        context, origin, places, j = len(relative) - 1, j, len(tokens) - 1, tokens[j].next
    # A cept of hundreds of tokens would underflow.
    return max(probability, 1e-60)
