"""Adds up evidence: that of a model and a new batch of text, or that of the forms of a word."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Array, Ints, owners_of, starts_of
from isogloss.corpus.encoded import Sentences
from isogloss.lexicon.evidence import NO_ROW, Evidence, Examples, Terms
from isogloss.lexicon.occurrences.linked_text import TextIndex


class Renumbered(NamedTuple):
    """Evidence whose words have other numbers in the merged model."""

    evidence: Evidence
    words: Sequence[Ints]
    """For each side, the new number of each word, or NO_ROW."""


def by_family(evidence: Evidence) -> Evidence:
    """Count all the forms of a word as its lemma, in a language whose families were learnt."""
    if all(terms.lemmas is None for terms in evidence.terms):
        return evidence
    rows = [terms.lemmas_of(np.arange(terms.word_count)) for terms in evidence.terms]
    pooled = merged_evidence([Renumbered(evidence, rows)], list(map(len, rows)), evidence.index)
    first, second = (
        replace(terms, lemmas=by_form.lemmas)
        for terms, by_form in zip(pooled.terms, evidence.terms, strict=True)
    )
    return replace(pooled, terms=(first, second))


def merged_evidence(
    parts: Sequence[Renumbered], sizes: Sequence[int], index: TextIndex | None
) -> Evidence:
    """Add up the parts, over vocabularies of these `sizes`. Examples need some in the first."""
    first, new_rows = _merge_terms(parts, 0, sizes[0])
    second, new_columns = _merge_terms(parts, 1, sizes[1])
    shape = len(first.counts), len(second.counts)
    evidence = [part.evidence for part in parts]
    cells = []
    for part, row_of, column_of in zip(evidence, new_rows, new_columns, strict=True):
        rows, columns = row_of[owners_of(part.weights.indptr)], column_of[part.weights.indices]
        cells.append(np.where(np.minimum(rows, columns) < 0, NO_ROW, rows * shape[1] + columns))
    # The entries of terms that the merged model lacks all fall into a first bin, which is dropped.
    distinct, bins = np.unique(np.concatenate([[NO_ROW], *cells]), return_inverse=True)

    def add_up(values: list[Array]) -> Array:
        return np.bincount(bins[1:], np.concatenate(values), len(distinct))[1:]

    weights = add_up([part.weights.data for part in evidence]).astype(np.float32)
    counts = add_up([part.counts for part in evidence]).astype(np.int64)
    rows, columns = np.divmod(distinct[1:], shape[1])
    starts = starts_of(np.bincount(rows, minlength=shape[0]))
    table = csr_array((weights, columns.astype(np.int32), starts), shape)
    new_entries = np.split(bins[1:] - 1, starts_of(list(map(len, cells)))[1:-1])
    examples = _merge_examples(evidence, new_entries) if evidence[0].examples else None
    return Evidence(evidence[0].langs, (first, second), table, counts, examples, index)


def _merge_terms(parts: Sequence[Renumbered], side: int, words: int) -> tuple[Terms, list[Ints]]:
    """Merge one side's terms, and also return the new number of each term of each part."""
    rows: dict[str, int] = {}
    phrases, members, new_numbers = [], [], []
    for evidence, word_numbers in parts:
        terms = evidence.terms[side]
        is_padding = terms.members == NO_ROW
        renumbered = np.where(is_padding, NO_ROW, word_numbers[side][terms.members])
        is_complete = ((renumbered == NO_ROW) == is_padding).all(axis=1)
        phrase_numbers = np.full(len(terms.keys), NO_ROW, np.int64)
        for phrase in np.flatnonzero(is_complete).tolist():
            if terms.keys[phrase] not in rows:
                rows[terms.keys[phrase]] = words + len(rows)
                phrases.append(terms.phrases[phrase])
                members.append(renumbered[phrase])
            phrase_numbers[phrase] = rows[terms.keys[phrase]]
        new_numbers.append(np.append(word_numbers[side], phrase_numbers))
    # NO_ROW counts into a spare last place.
    counts = np.zeros(words + len(rows) + 1, np.int64)
    for part, numbers in zip(parts, new_numbers, strict=True):
        np.add.at(counts, numbers, part.evidence.terms[side].counts)
    table = np.array(members or np.zeros((0, 1)), np.int32)
    lemmas = _merge_lemmas(parts, side, words)
    return Terms(counts[:-1], phrases, list(rows), table, lemmas), new_numbers


def _merge_lemmas(parts: Sequence[Renumbered], side: int, words: int) -> Ints | None:
    """Give each word the lemma that it has in the first part that knows it."""
    if parts[0].evidence.terms[side].lemmas is None:
        return None
    lemmas = np.arange(words, dtype=np.int32)
    for evidence, numbers in reversed(parts):
        rows = numbers[side]
        heads = rows[evidence.terms[side].lemmas_of(np.arange(len(rows)))]
        known = np.minimum(rows, heads) != NO_ROW
        lemmas[rows[known]] = heads[known]
    # A new word's lemma may be an old word that has another.
    return lemmas[lemmas]


def _merge_examples(parts: Sequence[Evidence], new_entries: Sequence[Ints]) -> Examples:
    """Join the parts' texts. An entry keeps the examples of the first part that has some."""
    entries, picks, texts, offset = [], [], [], 0
    for part, numbers in zip(parts, new_entries, strict=True):
        if examples := part.examples:
            entries.append(numbers[examples.entries])
            picks.append(np.where(examples.picks == NO_ROW, NO_ROW, examples.picks + offset))
            texts.append(examples.texts)
            offset += len(examples.texts[0].starts) - 1
    distinct, earliest = np.unique(np.concatenate(entries), return_index=True)
    kept = distinct != NO_ROW
    first, second = map(concatenate, zip(*texts, strict=True))
    kept_picks = np.concatenate(picks)[earliest[kept]].astype(np.int32)
    return Examples(distinct[kept], kept_picks, (first, second))


def concatenate(parts: Sequence[Sentences]) -> Sentences:
    """Put texts one after another. A single one is not copied, since it may be mapped."""
    if len(parts) == 1:
        return parts[0]
    lengths = np.concatenate([part.lengths() for part in parts])
    return Sentences(np.concatenate([part.tokens for part in parts]), starts_of(lengths))
