"""Link evidence read from one language to another: as gathered, or by way of a third."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from isogloss.core.arrays import Floats, Ints, owners_of
from isogloss.lexicon.evidence import NO_ROW, Evidence, linked_pairs, stored_evidence
from isogloss.lexicon.occurrences.linked_text import LinkedText
from isogloss.text.pipeline import TextPipeline


class Linked(NamedTuple):
    """The target terms that some queries are linked with."""

    queries: Ints
    columns: Ints
    weights: Floats
    entries: Ints
    """NO_ROW where the two were never seen together."""


class Direct:
    def __init__(self, evidence: Evidence, source: str) -> None:
        self._evidence, self._step = evidence, 1 if evidence.langs[0] == source else -1
        self.source, self.target = evidence.terms[:: self._step]
        table = evidence.weights
        entries = csr_array((np.arange(table.nnz), table.indices, table.indptr), table.shape)
        self._entries = entries if self._step == 1 else entries.T.tocsr()

    def weights(self, rows: Ints | slice) -> csr_array:
        own = self._entries[rows]
        return csr_array(
            (self._evidence.weights.data[own.data], own.indices, own.indptr), own.shape
        )

    def linked(self, rows: Ints) -> Linked:
        own = self._entries[rows]
        weights = self._evidence.weights.data[own.data]
        return Linked(owners_of(own.indptr), own.indices, weights, own.data)

    def counts(self, entries: Ints) -> Ints:
        counts, seen = np.zeros(entries.shape, np.int64), entries != NO_ROW
        counts[seen] = self._evidence.counts[entries[seen]]
        return counts

    def linked_text(self, source: TextPipeline, target: TextPipeline) -> LinkedText | None:
        index, examples = self._evidence.index, self._evidence.examples
        if not (index and examples):
            return None
        text = index.with_text((source, target)[:: self._step], examples.texts)
        return text if self._step == 1 else text.reversed()

    @property
    def has_examples(self) -> bool:
        return self._evidence.examples is not None

    def examples(self, entry: int) -> list[tuple[str, str]]:
        pairs = self._evidence.examples.of(entry) if self._evidence.examples else []
        return [(pair if self._step == 1 else (pair[1], pair[0])) for pair in pairs]


class Pivoted:
    """Each link to a word of the third language is shared out among that word's own links."""

    def __init__(self, inward: Direct, outward: Direct) -> None:
        self._inward, self._words = inward, slice(inward.target.word_count)
        self.source, self.target = inward.source, outward.target
        occurrences = np.maximum(outward.source.counts[self._words], 1)
        self._onward = diags_array(1 / occurrences) @ outward.weights(self._words)

    def linked(self, rows: Ints) -> Linked:
        own = self._inward.weights(rows)[:, self._words] @ self._onward
        return Linked(owners_of(own.indptr), own.indices, own.data, np.full(own.nnz, NO_ROW))


def find_route(
    parts: Mapping[str, Any], sizes: Mapping[str, int], source: str, target: str
) -> Direct | Pivoted | None:
    """`sizes` are the model's word counts by language."""
    pairs = {frozenset(langs): langs for langs in linked_pairs(parts)}

    def direct(start: str, end: str) -> Direct:
        first, second = langs = pairs[frozenset((start, end))]
        return Direct(stored_evidence(parts, langs, (sizes[first], sizes[second])), start)

    if frozenset((source, target)) in pairs:
        return direct(source, target)
    for pivot in sizes if source != target else ():
        if {frozenset((source, pivot)), frozenset((pivot, target))} <= pairs.keys():
            return Pivoted(direct(source, pivot), direct(pivot, target))
    return None
