"""Looks terms up in one direction of a model."""

import functools
from collections.abc import Iterable, Sequence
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
from isogloss.text.word_forms import learns_families
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.look_alikes import LookAlikes
from isogloss.vectors.neighbours import SEARCHES, CosineSearch, best_columns, row_blocks

_LEAST_NEIGHBOURS = 20
"""So many nearest words are always candidates, so that a confidence does not depend on k."""
_TRANSLATED_ALIKE = 0.6
"""Of the unseen forms of a family, about this share keep its translation. It was set on the dev
files of Zulu, Wolof and Aymara."""


class Queries(NamedTuple):
    rows: Ints
    """Numbers of source terms; NO_ROW for one that the model lacks."""
    vectors: Floats
    """Of unit length; zeros for a term that is not even guessed."""
    chances: Floats
    """That the row is the term's. It is below 1 for an unseen form, whose family is a guess."""
    likenesses: Floats
    """How like a known word the term is spelt, if its vector is guessed."""

    def only(self, kept: Bools | Ints | slice) -> "Queries":
        return Queries._make(column[kept] for column in self)

    @property
    def are_guessed(self) -> Bools:
        return (self.rows == NO_ROW) | (self.chances < 1)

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

    @functools.cached_property
    def are_lemmas(self) -> Bools:
        """Which terms a dictionary lists: all but the other forms of a learnt family."""
        rows = np.arange(len(self.texts))
        return np.equal(self.terms.lemmas_of(rows), rows)

    @functools.cached_property
    def forms(self) -> dict[int, tuple[str, ...]]:
        """The words of each family of more than one, by the row of the lemma, which is first."""
        forms: dict[int, tuple[str, ...]] = {}
        rows = np.flatnonzero(~self.are_lemmas)
        for row, lemma in zip(rows.tolist(), self.terms.lemmas_of(rows).tolist(), strict=True):
            forms[lemma] = *forms.get(lemma, (self.texts[lemma],)), self.texts[row]
        return forms

    def vectors(self, rows: Ints) -> Floats:
        """Return the terms' unit vectors. A phrase has the sum of its words' vectors."""
        table, is_phrase = self.embedding.vectors, rows >= len(self.embedding)
        vectors = table[np.where(is_phrase, 0, rows)]
        members = self.terms.members[rows[is_phrase] - len(table)]
        vectors[is_phrase] = np.einsum("pw,pwd->pd", members != NO_ROW, table[members])
        return unit_rows(vectors, out=vectors)

    def look_alike_vectors(self, rows: Ints, vectors: Floats) -> Floats:
        """Replace each word's vector by the mean of those spelt like it. A phrase keeps its own."""
        vectors, is_word = vectors.copy(), rows < len(self.embedding)
        vectors[is_word] = self._look_alikes.vectors(rows[is_word])
        return vectors

    @functools.cached_property
    def _look_alikes(self) -> LookAlikes:
        return LookAlikes(self.embedding)

    @functools.cached_property
    def look_untranslated(self) -> Bools:
        """Which terms are in ASCII, though the language has another script."""
        is_ascii = np.fromiter(map(str.isascii, self.texts), bool)
        # A language may be written in Latin letters though its code suggests another script.
        return is_ascii & (script_of(self.embedding.lang) != "Latn") & (is_ascii.mean() < 0.5)


class Lexicon:
    """Ranks the terms of one language as translations of another's, by vectors and any links.

    It shares the text of the `opposite` direction, since the indexes of a text are large.
    """

    def __init__(
        self,
        source: Embedding,
        target: Embedding,
        route: Route | None,
        opposite: "Lexicon | None" = None,
    ) -> None:
        self._opposite = opposite
        self.route = route
        self.direct_route = route if isinstance(route, DirectRoute) else None
        self._embeddings = source, target
        self._searches: dict[str, CosineSearch] = {}

    @functools.cached_property
    def entry_route(self) -> Route | None:
        """The route of a dictionary's entries, on which the forms of a word count together."""
        return self.route and self.route.by_family()

    @functools.cached_property
    def source(self) -> TermList:
        words, route = self._embeddings[0], self.entry_route
        return TermList(words, route.source if route else Terms.of_words(words.counts))

    @functools.cached_property
    def target(self) -> TermList:
        words, route = self._embeddings[1], self.entry_route
        return TermList(words, route.target if route else Terms.of_words(words.counts))

    @property
    def default_rank(self) -> str:
        return "combined" if self.route else "cosine"

    @functools.cached_property
    def linked_text(self) -> LinkedText | None:
        if self._opposite and (text := self._opposite.linked_text):
            return text.reversed()
        source, target = (side.vocabulary.pipeline for side in self._embeddings)
        return self.direct_route.linked_text(source, target) if self.direct_route else None

    def from_text(
        self, terms: Iterable[str], settings: TranslateSettings, runner_up_confidence: float = 0
    ) -> dict[str, list[Translation]]:
        """Translate those terms that are phrases, or words too rare for a vector, as the text does.

        The terms that it does not translate are left out.
        """
        wanted = list(filter(self._is_left_to_text, terms))
        if not wanted or settings.rank not in (None, "combined"):
            return {}
        from isogloss.lexicon.occurrences.lookup import look_up

        with damage_errors("the model's index of its text"):
            text = self.linked_text
            return look_up(text, wanted, settings, runner_up_confidence) if text else {}

    def with_whole_phrases(
        self, entries: dict[str, list[Translation]], settings: TranslateSettings
    ) -> dict[str, list[Translation]]:
        """Put first, among each word's answers, any phrase by which the text translates it."""
        if settings.rank not in (None, "combined"):
            return entries
        from isogloss.lexicon.occurrences.lookup import with_whole_phrases

        with damage_errors("the model's index of its text"):
            text = self.linked_text
            return with_whole_phrases(text, entries, settings) if text else entries

    def known(self, rows: Ints) -> Queries:
        """Make queries of the source terms with these numbers."""
        return Queries(rows, self.source.vectors(rows), *np.ones((2, len(rows))))

    def queries(self, terms: Sequence[str]) -> Queries:
        """Make queries of terms. One that the model lacks gets its family, or a guessed vector."""
        found = np.array(list(map(self._find, terms))).reshape(-1, 2)
        rows, embedding = found[:, 0].astype(int), self.source.embedding
        vectors = self.source.vectors(np.maximum(rows, 0))
        lacking, likenesses = np.flatnonzero(rows == NO_ROW), np.ones(len(rows))
        if guessed := [terms[at] for at in lacking.tolist()]:
            vectors[lacking] = unit_rows(embedding.guess_terms(guessed))
            likenesses[lacking] = embedding.likenesses(guessed)
        return Queries(rows, vectors, found[:, 1], likenesses)

    def _find(self, term: str) -> tuple[int, float]:
        """Find the row of a term or else of its lemma, and the chance that this is right."""
        row, words = self.source.find(term), self.source.embedding
        if row != NO_ROW or self.source.terms.lemmas is None or not self.linked_text:
            return row, 1
        side, keys = self.linked_text.source, words.vocabulary.pipeline.term_words(term)
        if len(keys) != 1:
            return NO_ROW, 1
        if keys[0] in side.ids:
            commonest, chance = side.family_members(side.arrays.families[side.ids[keys[0]]])[0], 1.0
        elif (
            words.guesses and side.learnt_families and (found := side.learnt_families.find(keys[0]))
        ):
            commonest, chance = found[0], _TRANSLATED_ALIKE * found[1]
        else:
            return NO_ROW, 1
        known = words.vocabulary.ids.get(side.keys[commonest])
        return (NO_ROW, 1) if known is None else (int(self.source.terms.lemmas[known]), chance)

    def _is_left_to_text(self, term: str) -> bool:
        """Tell whether neither a term's own row, nor its family's, nor a guess should answer."""
        pipeline = self.source.embedding.vocabulary.pipeline
        if term in self.source.embedding:
            return False
        if len(keys := pipeline.term_words(term)) != 1 or not learns_families(pipeline):
            return True
        is_seen = bool(self.linked_text and keys[0] in self.linked_text.source.ids)
        return is_seen and self._find(term)[0] == NO_ROW

    def translations(
        self, queries: Queries, settings: TranslateSettings
    ) -> list[list[Translation]]:
        """List each query's best translations or, within one language, the nearest other words."""
        rank = settings.rank or self.default_rank
        direct = self.entry_route if isinstance(self.entry_route, DirectRoute) else None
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
        rows, are_guessed = source.terms.lemmas_of(queries.rows).tolist(), queries.are_guessed
        target_counts = target.terms.counts[target.terms.lemmas_of(columns)]

        def translation(query: int, place: int) -> Translation:
            row, column, score = rows[query], columns[query, place], scores[query, place]
            shown = direct.examples(entries[query, place]) if direct and settings.examples else []
            return Translation(
                target.texts[column],
                float(score),
                target.embedding.lang,
                guessed=bool(are_guessed[query]),
                confidence=float(score) if rank == "combined" else None,
                links=int(links[query, place]),
                source_count=0 if row == NO_ROW else int(source.terms.counts[row]),
                target_count=int(target_counts[query, place]),
                examples=tuple(shown),
                forms=source.forms.get(row, ()),
            )

        is_query_itself = is_monolingual & (columns == queries.rows[:, None])
        return [
            [translation(query, place) for place in np.flatnonzero(~is_itself)[: settings.k]]
            for query, is_itself in enumerate(is_query_itself)
        ]

    def best(self, queries: Queries, k: int, rank: str) -> Ranked:
        """Find the `k` best target terms of each query."""
        words = len(self.target.embedding)
        k = min(k, int(self.target.are_lemmas[:words].sum()) if rank == "combined" else words)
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
        source, target = self.source, self.target
        rows = source.terms.lemmas_of(queries.rows)
        vectors = queries.vectors if rows[0] == NO_ROW else source.vectors(rows)
        cosines = target.embedding.cosines(vectors)
        are_lemmas = target.are_lemmas[: len(target.embedding)]
        cosines[:, ~are_lemmas] = -np.inf
        nearest, _ = best_columns(cosines, min(max(k, _LEAST_NEIGHBOURS), are_lemmas.sum()))
        askers: Ints = np.repeat(np.arange(len(nearest)), nearest.shape[1])
        columns: Ints = nearest.ravel()
        entries, links = np.full(len(askers), NO_ROW), None
        if rows[0] == NO_ROW:
            guessed = Candidates(askers, columns, entries, cosines[askers, columns])
            return guessed._replace(likenesses=queries.likenesses[askers])
        if self.entry_route:
            linked = self.entry_route.linked(rows).including(askers, columns)
            askers, columns, weights, entries = linked
            counts = source.terms.counts[rows[askers]], target.terms.counts[columns]
            links = LinkCounts(weights, *counts)
        distinct, places = np.unique(columns, return_inverse=True)
        others = target.vectors(distinct)
        cosines, look_alikes = vectors @ others.T, target.look_alike_vectors(distinct, others)
        alike = source.look_alike_vectors(rows, vectors) @ look_alikes.T
        return Candidates(
            askers, columns, entries, cosines[askers, places], alike[askers, places], links
        )

    def _rank_by_confidence(self, queries: Queries, k: int) -> Ranked:
        candidates = self.candidates(queries, k)
        scores = confidences(candidates, self.target.look_untranslated[candidates.columns])
        scores *= queries.chances[candidates.queries]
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
        if self.entry_route and queries.rows[0] != NO_ROW:
            linked = self.entry_route.linked(self.source.terms.lemmas_of(queries.rows))
            lemmas = self.target.terms.lemmas_of(columns)
            link, place = np.nonzero(lemmas[linked.queries] == linked.columns[:, None])
            entries[linked.queries[link], place] = linked.entries[link]
        return Ranked(columns, scores, entries)
