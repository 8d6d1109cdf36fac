"""Looks terms up in one direction of a model."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints, ranks_within, unit_rows
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.lexicon.confidence import Candidates, confidences
from isogloss.lexicon.evidence import NO_ROW, Terms
from isogloss.lexicon.occurrences.linked_text import LinkedText
from isogloss.lexicon.routes import Direct, Pivoted
from isogloss.lexicon.settings import TranslateSettings
from isogloss.lexicon.translation import Translation
from isogloss.store.parts import damage_errors
from isogloss.text.languages import script_of
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.families import Families
from isogloss.vectors.neighbours import SEARCHES, CosineSearch, best_columns, row_blocks

# At least this many of the nearest words are weighed, so that a confidence does not depend on k.
_NEAREST = 20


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
    """A row for each query, best first."""

    columns: Ints
    scores: Floats
    entries: Ints


class TermList:
    """One language's words and phrases."""

    def __init__(self, embedding: Embedding, terms: Terms) -> None:
        self.embedding, self.terms = embedding, terms
        self.texts = embedding.words + terms.phrases

    def vectors(self, rows: Ints) -> Floats:
        """Of unit length. A phrase has the sum of its words'."""
        table, is_phrase = self.embedding.vectors, rows >= len(self.embedding)
        vectors = table[np.where(is_phrase, 0, rows)]
        members = self.terms.members[rows[is_phrase] - len(table)]
        vectors[is_phrase] = np.einsum("pw,pwd->pd", members != NO_ROW, table[members])
        return unit_rows(vectors)

    def family_vectors(self, rows: Ints) -> Floats:
        """Of unit length. A phrase is its own family."""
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
    def is_foreign(self) -> Bools:
        is_ascii = np.fromiter(map(str.isascii, self.texts), bool)
        # A language may be written in Latin letters though its code suggests another script.
        return is_ascii & (script_of(self.embedding.lang) != "Latn") & (is_ascii.mean() < 0.5)

    def find(self, term: str) -> int:
        words = self.embedding.vocabulary
        if (row := words.find(term)) is not None:
            return row
        return self.terms.phrase_rows.get(words.pipeline.phrase_key(term), NO_ROW)


class Lexicon:
    def __init__(self, source: Embedding, target: Embedding, route: Direct | Pivoted | None):
        self.route = route
        self.source = TermList(source, route.source if route else Terms.of_words(source.counts))
        self.target = TermList(target, route.target if route else Terms.of_words(target.counts))
        self._searches: dict[str, CosineSearch] = {}

    @property
    def default_rank(self) -> str:
        return "combined" if self.route else "cosine"

    @functools.cached_property
    def linked_text(self) -> LinkedText | None:
        source, target = (side.embedding.vocabulary.pipeline for side in (self.source, self.target))
        return self.route.linked_text(source, target) if isinstance(self.route, Direct) else None

    def from_text(self, term: str, settings: TranslateSettings) -> list[Translation]:
        """For a phrase, or a word too rare for a vector, that the model's text holds."""
        if term in self.source.embedding or settings.rank not in (None, "combined"):
            return []
        from isogloss.lexicon.occurrences.lookup import look_up

        with damage_errors("the model's index of its text"):
            return look_up(self.linked_text, term, settings) if self.linked_text else []

    def known(self, rows: Ints) -> Queries:
        return Queries(rows, self.source.vectors(rows))

    def queries(self, terms: Sequence[str]) -> Queries:
        rows, embedding = np.array(list(map(self.source.find, terms)), int), self.source.embedding
        vectors = self.source.vectors(np.maximum(rows, 0))
        lacking = np.flatnonzero(rows == NO_ROW)
        vectors[lacking] = unit_rows(embedding.guess_terms([terms[at] for at in lacking.tolist()]))
        return Queries(rows, vectors)

    def best(self, queries: Queries, k: int, rank: str) -> Ranked:
        k = min(k, len(self.target.embedding))
        ranked = Ranked(*(np.empty((len(queries.rows), k), kind) for kind in (int, float, int)))
        for block in row_blocks(len(queries.rows), len(self.target.texts)):
            for group in (queries.rows[block] != NO_ROW, queries.rows[block] == NO_ROW):
                if group.any():
                    own = queries.only(block).only(group)
                    found = (
                        self._combined(own, k) if rank == "combined" else self._near(own, k, rank)
                    )
                    for whole, part in zip(ranked, found, strict=True):
                        whole[block][group] = part
        return ranked

    def translations(
        self, queries: Queries, settings: TranslateSettings
    ) -> list[list[Translation]]:
        """Within one language, the nearest other words."""
        rank, route = settings.rank or self.default_rank, self.route
        direct = route if isinstance(route, Direct) else None
        if settings.examples and not (direct and direct.has_examples):
            raise IsoglossError(
                "the model has no example sentences for these languages: they need a method that "
                f"links words, trained on this language pair without {option('examples', False)}"
            )
        source, target = self.source, self.target
        is_within = source.embedding is target.embedding
        columns, scores, entries = self.best(queries, settings.k + is_within, rank)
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

        shown = ~(is_within & (columns == queries.rows[:, None]))
        return [
            [translation(query, place) for place in np.flatnonzero(own)[: settings.k]]
            for query, own in enumerate(shown)
        ]

    def candidates(self, queries: Queries, k: int) -> tuple[Candidates, Ints, Ints]:
        """The near and the linked terms of queries that are all known or all guessed.

        Then the column of each, and its entry.
        """
        cosines = queries.vectors @ self.target.embedding.unit_vectors.T
        nearest, near_cosines = best_columns(cosines, max(k, _NEAREST))
        owners, columns = np.repeat(np.arange(len(nearest)), nearest.shape[1]), nearest.ravel()
        if self.route is None or queries.rows[0] == NO_ROW:
            is_known = queries.rows[0] != NO_ROW
            families = self._family_cosines(queries, owners, columns) if is_known else None
            found = Candidates(owners, near_cosines.ravel(), families)
            return found, columns, np.full(len(owners), NO_ROW)

        linked, width = self.route.linked(queries.rows), len(self.target.texts)
        linked_cells = linked.queries * width + linked.columns
        cells = np.union1d(linked_cells, owners * width + columns)
        weights, entries = np.zeros(len(cells)), np.full(len(cells), NO_ROW)
        places = np.searchsorted(cells, linked_cells)
        weights[places], entries[places] = linked.weights, linked.entries
        owners, columns = np.divmod(cells, width)
        cosines = np.hstack([cosines, queries.vectors @ self.target.phrase_vectors.T])
        counts = self.source.terms.counts[queries.rows[owners]], self.target.terms.counts[columns]
        families = self._family_cosines(queries, owners, columns)
        found = Candidates(owners, cosines[owners, columns], families, weights, counts)
        return found, columns, entries

    def _family_cosines(self, queries: Queries, owners: Ints, columns: Ints) -> Floats:
        distinct, places = np.unique(columns, return_inverse=True)
        cosines = self.source.family_vectors(queries.rows) @ self.target.family_vectors(distinct).T
        return cosines[owners, places]

    def _combined(self, queries: Queries, k: int) -> Ranked:
        candidates, columns, entries = self.candidates(queries, k)
        known_by = "guessed" if queries.rows[0] == NO_ROW else "links" if self.route else "vectors"
        scores = confidences(candidates, known_by, self.target.is_foreign[columns])
        ranks = ranks_within(candidates.queries, -scores)
        chosen = np.empty((len(queries.rows), k), int)
        chosen[candidates.queries[ranks < k], ranks[ranks < k]] = np.flatnonzero(ranks < k)
        return Ranked(columns[chosen], scores[chosen], entries[chosen])

    def _near(self, queries: Queries, k: int, rank: str) -> Ranked:
        if rank not in self._searches:
            self._searches[rank] = SEARCHES[rank](
                *(side.embedding.unit_vectors for side in (self.source, self.target))
            )
        columns, scores = self._searches[rank].nearest(queries.vectors, k)
        entries = np.full(columns.shape, NO_ROW)
        if self.route and queries.rows[0] != NO_ROW:
            linked = self.route.linked(queries.rows)
            link, place = np.nonzero(columns[linked.queries] == linked.columns[:, None])
            entries[linked.queries[link], place] = linked.entries[link]
        return Ranked(columns, scores, entries)
