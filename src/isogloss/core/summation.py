"""A sum over shards whose result does not depend on which thread or worker added what."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from isogloss.core.arrays import Ints

Total = TypeVar("Total")

UNITS = float(1 << 26)
"""The fixed-point scale. Integer sums are exact in any order, and 64 bits hold totals to 10¹¹."""


class Summation(ABC, Generic[Total]):
    """Made from the shards, of which it may hold only those it is asked for, and other arguments.

    Whoever adds what, the terms are added as one tree of halves. Only a sum that is exact in any
    order may override `total`.
    """

    @abstractmethod
    def __init__(self, shards: Any, *arguments: Any) -> None: ...

    @abstractmethod
    def term(self, number: int) -> Any:
        """Compute the term of one shard. Several threads call this at once."""

    @abstractmethod
    def merged(self, first: Total, second: Total) -> Total:
        """Add two totals. The first may be overwritten."""

    def total(self, terms: Iterator[Any], count: int) -> Total:
        """Add the next `count` terms, which are at least one, as a tree of halves."""
        if count == 1:
            return next(terms)
        return self.merged(self.total(terms, count // 2), self.total(terms, count - count // 2))

    def result(self, total: Total) -> Any:
        return total


def in_units(values: ArrayLike) -> Ints:
    """Convert numbers to fixed point."""
    return np.rint(np.multiply(values, UNITS)).astype(np.int64)
