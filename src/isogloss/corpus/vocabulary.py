"""The words of one language, commonest first, and the counter that finds them."""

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


class FormCounter:
    """Numbers and counts the written forms of one language as they stream past."""

    def __init__(self, pipeline: TextPipeline) -> None:
        self.pipeline = pipeline
        self.forms = numbering()
        self._counts = np.zeros(0, np.int64)

    def add(self, forms: Sequence[str], tokens: Ints) -> Ints:
        """Count `tokens`, which index the distinct `forms`; return them in this numbering."""
        numbers = numbered(self.forms, forms)
        if len(self.forms) > len(self._counts):
            self._counts = np.pad(self._counts, (0, len(self.forms)))
        self._counts[numbers] += np.bincount(tokens, minlength=len(forms))
        return numbers[tokens]

    def vocabulary(self) -> tuple[Vocabulary, Ints]:
        """The vocabulary, and the number in it of each form."""
        forms, form_counts = list(self.forms), self._counts[: len(self.forms)]
        key_numbers = numbering()
        key_of_form = numbered(key_numbers, [self.pipeline.fold(form) for form in forms])
        counts = np.bincount(key_of_form, form_counts).astype(np.int64)
        order = np.argsort(-counts, kind="stable")
        word_of_form = np.argsort(order).astype(np.int32)[key_of_form]

        commonest_first = np.argsort(-form_counts, kind="stable")
        _, first_seen = np.unique(word_of_form[commonest_first], return_index=True)
        keys = list(key_numbers)
        vocabulary = Vocabulary(
            self.pipeline,
            keys=[keys[number] for number in order],
            words=[forms[number] for number in commonest_first[first_seen]],
            counts=counts[order],
        )
        return vocabulary, word_of_form
