"""The words of one language, commonest first."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from isogloss.core.arrays import Ints
from isogloss.text.pipeline import TextPipeline


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    pipeline: TextPipeline
    keys: list[str]
    """The folded forms by which words are matched."""
    words: list[str]
    """The commonest written form of each key."""
    counts: Ints

    def __len__(self) -> int:
        return len(self.keys)

    @functools.cached_property
    def ids(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.keys)}

    def find(self, word: str) -> int | None:
        """The number of a word, however it is written."""
        return self.ids.get(self.pipeline.fold(word))

    def frequent(self, min_count: int) -> "Vocabulary":
        """The words seen `min_count` times or more. They keep their numbers."""
        size = int(np.count_nonzero(self.counts >= min_count))
        return Vocabulary(self.pipeline, self.keys[:size], self.words[:size], self.counts[:size])


def numbering() -> defaultdict[str, int]:
    """Gives each new string the next number."""
    return defaultdict(count().__next__)


def numbered(numbers: defaultdict[str, int], strings: Sequence[str]) -> Ints:
    return np.fromiter(map(numbers.__getitem__, strings), np.int32, len(strings))
