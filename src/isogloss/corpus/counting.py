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
"""Stands for every word that was pruned. It has the count 0, and so never gets a vector."""

# A form takes about 300 bytes in all, and forms may have a third of the memory.
_MEMORY_PER_FORM = 1000
_SHARE_KEPT = 0.75
"""Pruning leaves this share of the limit, so that it is not needed again at once."""


class FormCounter:
    """Numbers and counts the written forms of one language."""

    def __init__(self, pipeline: TextPipeline) -> None:
        self.pipeline = pipeline
        self.forms = numbering()
        self._counts = np.zeros(0, np.int64)
        self._next_number = 0

    def add(self, forms: Sequence[str], counts: Ints) -> Ints:
        """Count these distinct forms, and return their numbers."""
        numbers = numbered(self.forms, forms)
        self._next_number = max(self._next_number, int(numbers.max(initial=-1)) + 1)
        if self._next_number > len(self._counts):
            self._counts = np.pad(self._counts, (0, self._next_number))
        self._counts[numbers] += counts
        return numbers

    def counts(self) -> Ints:
        """Return the counts in the order of `forms`."""
        return self._counts[self._numbers()]

    def prune(self, max_count: int) -> None:
        """Drop the forms seen up to `max_count` times. One that comes again gets a new number."""
        kept = compress(self.forms.items(), (self.counts() > max_count).tolist())
        self.forms = defaultdict(self.forms.default_factory, kept)

    def forms_by_number(self) -> list[str]:
        forms = [PRUNED] * self._next_number
        for form, number in self.forms.items():
            forms[number] = form
        return forms

    def vocabulary(self) -> tuple[Vocabulary, Ints]:
        """Merge the forms that fold alike into words, and also return each form's word number."""
        forms, form_counts = list(self.forms), self.counts()
        folded, key_numbers = list(map(self.pipeline.fold, forms)), numbering()
        key_of_form = numbered(key_numbers, folded)
        keys, key_counts = list(key_numbers), np.bincount(key_of_form, form_counts).astype(np.int64)
        key_order = np.argsort(-key_counts, kind="stable")
        word_of_form = np.argsort(key_order).astype(np.int32)[key_of_form]

        form_order = np.argsort(-form_counts, kind="stable")
        _, commonest_forms = np.unique(word_of_form[form_order], return_index=True)
        pruned = [PRUNED] if self._next_number > len(forms) else []
        vocabulary = Vocabulary(
            self.pipeline,
            keys=[keys[number] for number in key_order] + pruned,
            words=[forms[number] for number in form_order[commonest_forms]] + pruned,
            counts=np.pad(key_counts[key_order], (0, len(pruned))),
        ).in_one_script((folded[at], forms[at], int(form_counts[at])) for at in form_order.tolist())
        word_of_number = np.full(self._next_number, len(keys), np.int32)
        word_of_number[self._numbers()] = word_of_form
        return vocabulary, word_of_number

    def _numbers(self) -> Ints:
        return np.fromiter(self.forms.values(), np.int64, len(self.forms))


class VocabularyLimit:
    """Prunes the rarest forms of all languages whenever there are too many for the memory."""

    def __init__(self, memory: int | None) -> None:
        self._max_forms = memory and memory // _MEMORY_PER_FORM
        self._highest_pruned_count = 0
        self._pruned_tokens = 0

    def enforce(self, counters: Collection[FormCounter]) -> None:
        forms = sum(len(counter.forms) for counter in counters)
        if not self._max_forms or forms <= self._max_forms:
            return
        counts = np.sort(np.concatenate([counter.counts() for counter in counters]))
        threshold = int(counts[-1 - int(_SHARE_KEPT * self._max_forms)])
        self._highest_pruned_count = max(self._highest_pruned_count, threshold)
        self._pruned_tokens += int(counts[counts <= threshold].sum())
        for counter in counters:
            counter.prune(threshold)

    def report(self) -> None:
        if self._pruned_tokens:
            log.warning(
                f"pruned the vocabulary to at most {self._max_forms:,} words, to fit "
                f"{option('memory')}: {self._pruned_tokens:,} tokens are unknown, as their words "
                f"had been seen up to {self._highest_pruned_count:,} times when it was full"
            )
