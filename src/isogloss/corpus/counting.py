"""Numbers and counts words as they stream past, within a limit on memory."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import compress

import numpy as np

from isogloss.core.arrays import Ints
from isogloss.core.messages import log, option
from isogloss.corpus.vocabulary import Vocabulary, numbered, numbering
from isogloss.text.pipeline import TextPipeline

PRUNED = "<pruned>"
"""Stands for every word that was forgotten. It has the count 0, and so never gets a vector."""

# A word takes about 300 bytes in all, and words may have a third of the memory.
_MEMORY_PER_FORM = 1000
_SHARE_KEPT = 0.75


class FormCounter:
    """The written forms of one language."""

    def __init__(self, pipeline: TextPipeline) -> None:
        self.pipeline = pipeline
        self.forms = numbering()
        self._counts, self._issued = np.zeros(0, np.int64), 0

    def add(self, forms: Sequence[str], counts: Ints) -> Ints:
        """Count these distinct forms, and return their numbers."""
        numbers = numbered(self.forms, forms)
        self._issued = max(self._issued, int(numbers.max(initial=-1)) + 1)
        if self._issued > len(self._counts):
            self._counts = np.pad(self._counts, (0, self._issued))
        self._counts[numbers] += counts
        return numbers

    def counts(self) -> Ints:
        """In the order of `forms`."""
        return self._counts[self._numbers()]

    def forget(self, most: int) -> None:
        """Drop the forms seen up to `most` times. One that comes again gets a new number."""
        kept = compress(self.forms.items(), (self.counts() > most).tolist())
        self.forms = defaultdict(self.forms.default_factory, kept)

    def forms_by_number(self) -> list[str]:
        forms = [PRUNED] * self._issued
        for form, number in self.forms.items():
            forms[number] = form
        return forms

    def vocabulary(self) -> tuple[Vocabulary, Ints]:
        """The vocabulary, and for each form's number that of its word."""
        forms, form_counts = list(self.forms), self.counts()
        key_numbers = numbering()
        key_of_form = numbered(key_numbers, [self.pipeline.fold(form) for form in forms])
        counts = np.bincount(key_of_form, form_counts).astype(np.int64)
        order = np.argsort(-counts, kind="stable")
        word_of_form = np.argsort(order).astype(np.int32)[key_of_form]

        commonest_first = np.argsort(-form_counts, kind="stable")
        _, first_seen = np.unique(word_of_form[commonest_first], return_index=True)
        keys, last = list(key_numbers), [PRUNED] * (self._issued > len(forms))
        vocabulary = Vocabulary(
            self.pipeline,
            keys=[keys[number] for number in order] + last,
            words=[forms[number] for number in commonest_first[first_seen]] + last,
            counts=np.pad(counts[order], (0, len(last))),
        )
        word_of_number = np.full(self._issued, len(keys), np.int32)
        word_of_number[self._numbers()] = word_of_form
        return vocabulary, word_of_number

    def _numbers(self) -> Ints:
        return np.fromiter(self.forms.values(), np.int64, len(self.forms))


class VocabularyLimit:
    """Forgets the rarest forms of all languages whenever there are too many."""

    def __init__(self, memory: int | None) -> None:
        self._most_forms = memory and memory // _MEMORY_PER_FORM
        self._highest_count = self._tokens = 0

    def enforce(self, counters: Collection[FormCounter]) -> None:
        if not self._most_forms or sum(len(own.forms) for own in counters) <= self._most_forms:
            return
        counts = np.sort(np.concatenate([counter.counts() for counter in counters]))
        most = int(counts[-1 - int(_SHARE_KEPT * self._most_forms)])
        self._highest_count = max(self._highest_count, most)
        self._tokens += int(counts[counts <= most].sum())
        for counter in counters:
            counter.forget(most)

    def report(self) -> None:
        if self._tokens:
            log.warning(
                f"pruned the vocabulary to at most %s words, to fit {option('memory')}: %s tokens "
                "are unknown, as their words had been seen up to %s times when it was full",
                *(f"{n:,}" for n in (self._most_forms, self._tokens, self._highest_count)),
            )
