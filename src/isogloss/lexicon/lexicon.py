"""Looks terms up in one direction of a model."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints, ranks_within, unit_rows
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.lexicon.confidence import Candidates, LinkCounts, confidences
from isogloss.lexicon.evidence import NO_ROW, Terms
from isogloss.lexicon.occurrences.linked_text import LinkedText
from isogloss.lexicon.routes import DirectRoute, Route
from isogloss.lexicon.settings import TranslateSettings
from isogloss.lexicon.translation import Translation
from isogloss.store.parts import damage_errors
from isogloss.text.languages import script_of
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.families import Families
from isogloss.vectors.neighbours import SEARCHES, CosineSearch, best_columns, row_blocks

_LEAST_NEIGHBOURS = 20
"""So many nearest words are always candidates, so that a confidence does not depend on k."""


class Queries(NamedTuple):
    rows: Ints
    """Numbers of source terms; NO_ROW for one that the model lacks."""
    vectors: Floats
    """Of unit length; zeros for a term that is not even guessed."""

    def only(self, kept: Bools | Ints | slice) -> "Queries":
        return Queries(self.rows[kept], self.vectors[kept])

    @property
    def answerable(self) -> Bools:
        return (self.rows != NO_ROW) | self.vectors.any(axis=1)


class Ranked(NamedTuple):
    """A row of target terms for each query, best first."""

    columns: Ints
    scores: Floats
    entries: Ints


class TermList:
    """One language's words and phrases."""

    def __init__(self, embedding: Embedding, terms: Terms) -> None:
        self.embedding = embedding
        self.terms = terms
        self.texts = embedding.words + terms.phrases

    def find(self, term: str) -> int:
        """Return a word's or a phrase's number, or NO_ROW."""
        words = self.embedding.vocabulary
        if (row := words.find(term)) is not None:
            return row
        return self.terms.phrase_rows.get(words.pipeline.phrase_key(term), NO_ROW)

    def vectors(self, rows: Ints) -> Floats:
        """Return the terms' unit vectors. A phrase has the sum of its words' vectors."""
        table, is_phrase = self.embedding.vectors, rows >= len(self.embedding)
        vectors = table[np.where(is_phrase, 0, rows)]
        members = self.terms.members[rows[is_phrase] - len(table)]
        vectors[is_phrase] = np.einsum("pw,pwd->pd", members != NO_ROW, table[members])
        return unit_rows(vectors)

    def family_vectors(self, rows: Ints) -> Floats:
        """Return the unit vectors of the words' families. A phrase keeps its vector."""
        vectors, is_word = self.vectors(rows), rows < len(self.embedding)
        vectors[is_word] = self._families.vectors(rows[is_word])
        return vectors

    @functools.cached_property
    def _families(self) -> Families:
        return Families(self.embedding)

    @functools.cached_property
    def phrase_vectors(self) -> Floats:
        return self.vectors(np.arange(len(self.embedding), len(self.texts)))

    @functools.cached_property
    def look_untranslated(self) -> Bools:
        """Which terms are in ASCII, though the language has another script."""
        is_ascii = np.fromiter(map(str.isascii, self.texts), bool)
        # A language may be written in Latin letters though its code suggests another script.
        return is_ascii & (script_of(self.embedding.lang) != "Latn") & (is_ascii.mean() < 0.5)


class Lexicon:
    """Ranks the terms of one language as translations of another's, by vectors and any links."""

    def __init__(self, source: Embedding, target: Embedding, route: Route | None) -> None:
        self.route = route
        self.direct_route = route if isinstance(route, DirectRoute) else None
        self.source = TermList(source, route.source if route else Terms.of_words(source.counts))
        self.target = TermList(target, route.target if route else Terms.of_words(target.counts))
        self._searches: dict[str, CosineSearch] = {}

    @property
    def default_rank(self) -> str:
        return "combined" if self.route else "cosine"

    @functools.cached_property
    def linked_text(self) -> LinkedText | None:
        source, target = (side.embedding.vocabulary.pipeline for side in (self.source, self.target))
        return self.direct_route.linked_text(source, target) if self.direct_route else None

    def from_text(
        self, term: str, settings: TranslateSettings, runner_up_confidence: float = 0
    ) -> list[Translation]:
        """Translate a phrase, or a word too rare for a vector, as the model's text does."""
        if term in self.source.embedding or settings.rank not in (None, "combined"):
            return []
        from isogloss.lexicon.occurrences.lookup import look_up

        with damage_errors("the model's index of its text"):
            text = self.linked_text
            return look_up(text, term, settings, runner_up_confidence) if text else []

    def known(self, rows: Ints) -> Queries:
        """Make queries of the source terms with these numbers."""
        return Queries(rows, self.source.vectors(rows))

    def queries(self, terms: Sequence[str]) -> Queries:
        """Make queries of terms, and guess the vectors of those that the model lacks."""
        rows, embedding = np.array(list(map(self.source.find, terms)), int), self.source.embedding
        vectors = self.source.vectors(np.maximum(rows, 0))
        lacking = np.flatnonzero(rows == NO_ROW)
        vectors[lacking] = unit_rows(embedding.guess_terms([terms[at] for at in lacking.tolist()]))
        return Queries(rows, vectors)

    def translations(
        self, queries: Queries, settings: TranslateSettings
    ) -> list[list[Translation]]:
        """List each query's best translations or, within one language, the nearest other words."""
        rank, direct = settings.rank or self.default_rank, self.direct_route
        if settings.examples and not (direct and direct.has_examples):
            raise IsoglossError(
                "the model has no example sentences for these languages: they need a method that "
                f"links words, trained on this language pair without {option('examples', False)}"
            )
        source, target = self.source, self.target
        is_monolingual = source.embedding is target.embedding
        k = settings.k + 1 if is_monolingual else settings.k
        columns, scores, entries = self.best(queries, k, rank)
        links = direct.counts(entries) if direct else np.zeros_like(entries)

        def translation(query: int, place: int) -> Translation:
            row, column, score = queries.rows[query], columns[query, place], scores[query, place]
            shown = direct.examples(entries[query, place]) if direct and settings.examples else []
            return Translation(
                target.texts[column],
                float(score),
                target.embedding.lang,
                guessed=bool(row == NO_ROW),
                confidence=float(score) if rank == "combined" else None,
                links=int(links[query, place]),
                source_count=0 if row == NO_ROW else int(source.terms.counts[row]),
                target_count=int(target.terms.counts[column]),
                examples=tuple(shown),
            )

        is_query_itself = is_monolingual & (columns == queries.rows[:, None])
        return [
            [translation(query, place) for place in np.flatnonzero(~is_itself)[: settings.k]]
            for query, is_itself in enumerate(is_query_itself)
        ]

    def best(self, queries: Queries, k: int, rank: str) -> Ranked:
        """Find the `k` best target terms of each query."""
        k = min(k, len(self.target.embedding))
        ranked = Ranked(*(np.empty((len(queries.rows), k), kind) for kind in (int, float, int)))
        for block in row_blocks(len(queries.rows), len(self.target.texts)):
            is_guessed = queries.rows[block] == NO_ROW
            for in_group in filter(np.any, (~is_guessed, is_guessed)):
                group = queries.only(block).only(in_group)
                if rank == "combined":
                    found = self._rank_by_confidence(group, k)
                else:
                    found = self._rank_by_vectors(group, k, rank)
                for whole, part in zip(ranked, found, strict=True):
                    whole[block][in_group] = part
        return ranked

    def candidates(self, queries: Queries, k: int) -> Candidates:
        """Collect the near and the linked terms of queries that are all known or all guessed."""
        cosines = queries.vectors @ self.target.embedding.unit_vectors.T
        nearest, _ = best_columns(cosines, max(k, _LEAST_NEIGHBOURS))
        askers: Ints = np.repeat(np.arange(len(nearest)), nearest.shape[1])
        columns: Ints = nearest.ravel()
        entries, links = np.full(len(askers), NO_ROW), None
        if queries.rows[0] == NO_ROW:
            return Candidates(askers, columns, entries, cosines[askers, columns])
        if self.route:
            linked = self.route.linked(queries.rows).including(askers, columns)
            askers, columns, weights, entries = linked
            source_counts = self.source.terms.counts[queries.rows[askers]]
            links = LinkCounts(weights, source_counts, self.target.terms.counts[columns])
            cosines = np.hstack([cosines, queries.vectors @ self.target.phrase_vectors.T])
        distinct, places = np.unique(columns, return_inverse=True)
        families = self.source.family_vectors(queries.rows) @ self.target.family_vectors(distinct).T
        return Candidates(
            askers, columns, entries, cosines[askers, columns], families[askers, places], links
        )

    def _rank_by_confidence(self, queries: Queries, k: int) -> Ranked:
        candidates = self.candidates(queries, k)
        scores = confidences(candidates, self.target.look_untranslated[candidates.columns])
        ranks = ranks_within(candidates.queries, -scores)
        chosen = np.empty((len(queries.rows), k), int)
        chosen[candidates.queries[ranks < k], ranks[ranks < k]] = np.flatnonzero(ranks < k)
        return Ranked(candidates.columns[chosen], scores[chosen], candidates.entries[chosen])

    def _rank_by_vectors(self, queries: Queries, k: int, rank: str) -> Ranked:
        if rank not in self._searches:
            source, target = self.source.embedding, self.target.embedding
            self._searches[rank] = SEARCHES[rank](source.unit_vectors, target.unit_vectors)
        columns, scores = self._searches[rank].nearest(queries.vectors, k)
        entries = np.full(columns.shape, NO_ROW)
        if self.route and queries.rows[0] != NO_ROW:
            linked = self.route.linked(queries.rows)
            link, place = np.nonzero(columns[linked.queries] == linked.columns[:, None])
            entries[linked.queries[link], place] = linked.entries[link]
        return Ranked(columns, scores, entries)
