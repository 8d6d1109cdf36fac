"""Adds the evidence of a new batch of text to that of a model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Array, Ints, owners_of, starts_of
from isogloss.corpus.encoded import Places, Sentences
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.lexicon.evidence import NO_ROW, Evidence, Examples, Terms
from isogloss.lexicon.gathering.indexing import word_dtype
from isogloss.lexicon.occurrences.linked_text import (
    IndexedSide,
    LinkedText,
    SideArrays,
    TextIndex,
    joined_lines,
)


class Renumbered(NamedTuple):
    """Evidence whose words have other numbers in the merged model."""

    evidence: Evidence
    words: Sequence[Ints]
    """For each side, the new number of each word, or NO_ROW."""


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
    return Terms(counts[:-1], phrases, list(rows), table), new_numbers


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
    first, second = map(_concatenate, zip(*texts, strict=True))
    kept_picks = np.concatenate(picks)[earliest[kept]].astype(np.int32)
    return Examples(distinct[kept], kept_picks, (first, second))


def _concatenate(parts: Sequence[Sentences]) -> Sentences:
    lengths = np.concatenate([part.lengths() for part in parts])
    return Sentences(np.concatenate([part.tokens for part in parts]), starts_of(lengths))


def joined_index(old: LinkedText, new: LinkedText) -> TextIndex:
    """Index the new text after the old."""
    sides = _join_sides(old.source, new.source), _join_sides(old.target, new.target)
    return TextIndex(sides, joined_places([old.places, new.places]))


def joined_places(parts: Sequence[Places]) -> Places:
    """Give the places of several texts that follow one another."""
    offsets = starts_of([len(part.ids.starts) - 1 for part in parts])
    starts = [part.starts + offset for part, offset in zip(parts, offsets, strict=False)]
    files = [file for part in parts for file in part.files]
    return Places(files, np.concatenate(starts), _concatenate([part.ids for part in parts]))


def _join_sides(old: IndexedSide, new: IndexedSide) -> SideArrays:
    keys, stems = numbering(), numbering()
    numbered(keys, old.keys)
    numbered(stems, old.stems)
    words, families = numbered(keys, new.keys), numbered(stems, new.stems)[new.arrays.families]
    added = np.flatnonzero(words >= len(old.keys))
    tokens = words[new.arrays.words].astype(word_dtype(len(keys)))
    text = _concatenate(
        [Sentences(old.arrays.words, old.arrays.starts), Sentences(tokens, new.arrays.starts)]
    )
    return SideArrays(
        text.tokens,
        np.append(old.arrays.partners, new.arrays.partners),
        np.append(old.arrays.offsets, new.arrays.offsets),
        np.append(old.arrays.marks, new.arrays.marks),
        text.starts,
        joined_lines(list(keys)),
        joined_lines(old.lemmas + [new.lemmas[word] for word in added]),
        joined_lines(list(stems)),
        np.append(old.arrays.families, families[added]),
        np.append(old.arrays.is_stop, new.arrays.is_stop[added]),
    )
