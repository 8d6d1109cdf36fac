"""The search of a hybrid index: candidates, their scores, and hits with marked words."""

import functools
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.arrays import Ints, starts_of
from isogloss.corpus.keyed import KeyedText
from isogloss.search.base import Hit
from isogloss.search.blocks import PassageBlock
from isogloss.search.candidates import Retriever, best_by_vectors
from isogloss.search.prepared import PreparedPassages
from isogloss.search.queries import Query, QueryReader
from isogloss.search.scoring import PassageScorer
from isogloss.search.words import WordDescriber
from isogloss.space.space import Space

_LEAST_DEPTH = 25
"""So many passages are taken by their words, and as many by their vectors."""

_BATCH_QUERIES = 100
"""So many are compared with the passages' vectors at once."""

# All the passages are prepared once there has been a query for every so many of them, by when
# that is soon repaid, unless it would take more memory than this.
_PASSAGES_PER_QUERY = 400
_PREPARED_BYTES = 64_000_000
_BYTES_PER_TOKEN = 50

_CACHED_PASSAGES = 5000
"""So many of those that were shown are kept."""


class Shortlist(NamedTuple):
    passages: Ints
    scorer: PassageScorer


class ShownPassage(NamedTuple):
    id: Any
    opening: str
    text: str
    spans: Ints
    """A row for each token."""


class Searcher:
    """Searches some blocks, none of them empty. Their passages are numbered through."""

    def __init__(self, space: Space, lang: str, blocks: Sequence[PassageBlock]) -> None:
        self._space, self._lang, self._blocks = space, lang, blocks
        self._starts = starts_of([block.passage_count for block in blocks]).tolist()
        first_documents = starts_of(list(map(len, blocks))).tolist()
        self._documents = np.concatenate(
            [
                block.passage_documents + first
                for block, first in zip(blocks, first_documents, strict=False)
            ]
        )
        self._describer = WordDescriber(space.sentence_encoder(lang))
        self._readers: dict[str, QueryReader] = {}
        self._shown: dict[int, ShownPassage] = {}
        self._query_count = 0
        word_count = sum(block.word_count for block in blocks)
        token_count = sum(block.token_count for block in blocks)
        size = 4 * self._describer.encoder.dim * word_count + _BYTES_PER_TOKEN * token_count
        self._is_small = size <= _PREPARED_BYTES

    def search(self, texts: Sequence[list[str]], lang: str, k: int) -> list[list[Hit]]:
        """Rank the documents for each list of keys."""
        shortlists = self.shortlists(list(filter(None, texts)), lang, k)
        return [self._rank(next(shortlists), k) if text else [] for text in texts]

    def shortlists(self, texts: Sequence[list[str]], lang: str, k: int) -> Iterator[Shortlist]:
        """Find passages of at least `k` documents for each list of keys."""
        if lang not in self._readers:
            lexicon = self._space.lexicon(lang, self._lang)
            self._readers[lang] = QueryReader(self._space.sentence_encoder(lang), lexicon)
        reader, depth = self._readers[lang], max(_LEAST_DEPTH, k)
        self._query_count += len(texts)
        for start in range(0, len(texts), _BATCH_QUERIES):
            queries = reader.read(texts[start : start + _BATCH_QUERIES])
            nearest = best_by_vectors(self._blocks, queries, depth)
            for query, by_vector in zip(queries, nearest, strict=True):
                yield self._shortlist(query, by_vector, k)

    def _shortlist(self, query: Query, by_vector: list[int], k: int) -> Shortlist:
        retriever, depth = Retriever(self._blocks, query), max(_LEAST_DEPTH, k)
        while True:
            passages = np.array(sorted({*retriever.best_by_words(depth), *by_vector}))
            if len(set(self._documents[passages].tolist())) >= k or depth >= self._starts[-1]:
                break
            # One long document may take all the places.
            depth *= 4
            (by_vector,) = best_by_vectors(self._blocks, [query], depth)
        if self._is_small and self._query_count * _PASSAGES_PER_QUERY > self._starts[-1]:
            prepared = self._all_prepared.taken(passages)
        else:
            prepared = self._prepare(passages)
        return Shortlist(passages, PassageScorer(query, retriever.passage_shares, prepared))

    @functools.cached_property
    def _all_prepared(self) -> PreparedPassages:
        return self._prepare(np.arange(self._starts[-1]))

    def _prepare(self, passages: Ints) -> PreparedPassages:
        edges = pairwise(passages.searchsorted(self._starts).tolist())
        parts = [
            block.sentences_of(passages[first:stop] - start)
            for block, start, (first, stop) in zip(self._blocks, self._starts, edges, strict=False)
        ]
        texts, sizes = zip(*parts, strict=True)
        return PreparedPassages.of(KeyedText.joined(texts), np.concatenate(sizes), self._describer)

    def _rank(self, shortlist: Shortlist, k: int) -> list[Hit]:
        """Rank the documents, each by its best passage."""
        if not shortlist.scorer.has_matches:
            return []
        passages, scores = shortlist.passages.tolist(), shortlist.scorer.scores().tolist()
        documents = self._documents[shortlist.passages].tolist()
        rising = sorted(range(len(scores)), key=scores.__getitem__)
        best = {documents[n]: n for n in rising}.values()
        least = sorted([scores[n] for n in best])[-k:][0]
        hits = []
        for n in best:
            if scores[n] >= least:
                name, opening, text, spans = self.show(passages[n])
                matches = tuple(map(tuple, spans[shortlist.scorer.mark(n)].tolist()))
                hits.append(Hit(scores[n], name, opening, text, matches))
        return sorted(hits, key=lambda hit: (hit.score, str(hit.id)), reverse=True)[:k]

    def show(self, number: int) -> ShownPassage:
        if shown := self._shown.get(number):
            return shown
        if len(self._shown) >= _CACHED_PASSAGES:
            self._shown.clear()
        at = bisect_right(self._starts, number) - 1
        block, row = self._blocks[at], number - self._starts[at]
        passage = block.passage(row)
        spans = np.fromiter(chain.from_iterable(passage.spans()), np.int32).reshape(-1, 2)
        shown = ShownPassage(*block.label(block.passage_documents[row]), passage.text, spans)
        self._shown[number] = shown
        return shown
