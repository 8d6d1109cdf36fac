"""Link evidence read from one language to another: as gathered, or by way of a third."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from isogloss.core.arrays import Floats, Ints, owners_of, runs_at
from isogloss.corpus.encoded import Sentences
from isogloss.lexicon.evidence import NO_ROW, Evidence, linked_pairs, stored_evidence
from isogloss.lexicon.merging import by_family
from isogloss.lexicon.occurrences.linked_text import LinkedText
from isogloss.text.pipeline import TextPipeline


class LinkedTerms(NamedTuple):
    """The target terms that some queries are linked with, an element for each pair."""

    queries: Ints
    columns: Ints
    weights: Floats
    entries: Ints
    """NO_ROW where the two were never seen together."""

    def including(self, queries: Ints, columns: Ints) -> "LinkedTerms":
        """Add those of some further pairs that are missing, with a weight of 0."""
        width = int(max(columns.max(), self.columns.max(initial=0))) + 1
        linked_cells = self.queries * width + self.columns
        cells = np.union1d(linked_cells, queries * width + columns)
        weights, entries = np.zeros(len(cells)), np.full(len(cells), NO_ROW)
        places = np.searchsorted(cells, linked_cells)
        weights[places], entries[places] = self.weights, self.entries
        return LinkedTerms(cells // width, cells % width, weights, entries)


class DirectRoute:
    """The evidence of a language pair, read from its language `source`."""

    def __init__(self, evidence: Evidence, source: str) -> None:
        self._evidence = evidence
        self._is_reversed = evidence.langs[0] != source
        self.source, self.target = evidence.terms[::-1] if self._is_reversed else evidence.terms
        table = evidence.weights
        entries = csr_array((np.arange(table.nnz), table.indices, table.indptr), table.shape)
        self._entries = entries.T.tocsr() if self._is_reversed else entries

    def by_family(self) -> "DirectRoute":
        """Return the route on which all the forms of a word count as its lemma."""
        pooled = by_family(self._evidence)
        source = pooled.langs[self._is_reversed]
        return self if pooled is self._evidence else DirectRoute(pooled, source)

    def weights(self, rows: Ints | slice) -> csr_array:
        """Return the link weights of some source terms, by target term."""
        entries = self._entries[rows]
        weights = self._evidence.weights.data[entries.data]
        return csr_array((weights, entries.indices, entries.indptr), entries.shape)

    def linked(self, rows: Ints) -> LinkedTerms:
        places, starts = runs_at(self._entries.indptr, rows)
        entries = self._entries.data[places]
        weights = self._evidence.weights.data[entries]
        return LinkedTerms(owners_of(starts), self._entries.indices[places], weights, entries)

    def counts(self, entries: Ints) -> Ints:
        """Return the number of links of each entry, and 0 for NO_ROW."""
        counts, exist = np.zeros(entries.shape, np.int64), entries != NO_ROW
        counts[exist] = self._evidence.counts[entries[exist]]
        return counts

    def linked_text(self, source: TextPipeline, target: TextPipeline) -> LinkedText | None:
        index, examples = self._evidence.index, self._evidence.examples
        if not (index and examples):
            return None
        if self._is_reversed:
            return index.with_text((target, source), examples.texts).reversed()
        return index.with_text((source, target), examples.texts)

    @property
    def texts(self) -> tuple[Sentences, Sentences] | None:
        """The stored sentences of the source and the target language."""
        if not self._evidence.examples:
            return None
        first, second = self._evidence.examples.texts
        return (second, first) if self._is_reversed else (first, second)

    @property
    def has_examples(self) -> bool:
        return self._evidence.examples is not None

    def examples(self, entry: int) -> list[tuple[str, str]]:
        pairs = self._evidence.examples.of(entry) if self._evidence.examples else []
        return [(second, first) for first, second in pairs] if self._is_reversed else pairs


class PivotRoute:
    """Each link to a word of the pivot language is shared out among the links of that word."""

    def __init__(self, to_pivot: DirectRoute, from_pivot: DirectRoute) -> None:
        self.source, self.target = to_pivot.source, from_pivot.target
        self._to_pivot, self._from_pivot = to_pivot, from_pivot
        self._pivot_words = slice(to_pivot.target.word_count)
        occurrences = np.maximum(from_pivot.source.counts[self._pivot_words], 1)
        self._shares = diags_array(1 / occurrences) @ from_pivot.weights(self._pivot_words)

    def by_family(self) -> "PivotRoute":
        return PivotRoute(self._to_pivot.by_family(), self._from_pivot.by_family())

    def linked(self, rows: Ints) -> LinkedTerms:
        weights = self._to_pivot.weights(rows)[:, self._pivot_words] @ self._shares
        entries = np.full(weights.nnz, NO_ROW)
        return LinkedTerms(owners_of(weights.indptr), weights.indices, weights.data, entries)


Route = DirectRoute | PivotRoute


def find_route(
    parts: Mapping[str, Any], word_counts: Mapping[str, int], source: str, target: str
) -> Route | None:
    """Find the links between two languages among a model's parts, or else those through a pivot."""
    pairs = {frozenset(langs): langs for langs in linked_pairs(parts)}

    def direct_route(start: str, end: str) -> DirectRoute:
        first, second = langs = pairs[frozenset((start, end))]
        sizes = word_counts[first], word_counts[second]
        return DirectRoute(stored_evidence(parts, langs, sizes), start)

    if source == target:
        return None
    if frozenset((source, target)) in pairs:
        return direct_route(source, target)
    for pivot in word_counts:
        if {frozenset((source, pivot)), frozenset((pivot, target))} <= pairs.keys():
            return PivotRoute(direct_route(source, pivot), direct_route(pivot, target))
    return None
