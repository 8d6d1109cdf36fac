"""Adds the evidence of a new batch of text to that of a model."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Bools, Ints, owners_of, starts_of
from isogloss.corpus.encoded import Places, Sentences
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.lexicon.evidence import NO_ROW, Evidence, Examples, Terms
from isogloss.lexicon.occurrences.linked_text import (
    LinkedText,
    Side,
    SideArrays,
    TextIndex,
    joined_lines,
)

_USUAL_PROBABILITY = 0.8
"""Of a link in the index, which keeps no probabilities."""


class Renumbered(NamedTuple):
    evidence: Evidence
    words: Sequence[Ints]
    """For each side, the new number of each word, or NO_ROW."""


def merged_evidence(
    parts: Sequence[Renumbered], sizes: Sequence[int], index: TextIndex | None
) -> Evidence:
    """There are examples only if the first part has some."""
    (first, rows), (second, columns) = (_merged_terms(parts, side, sizes[side]) for side in (0, 1))
    cells = []
    for (own, _), row, column in zip(parts, rows, columns, strict=True):
        ends = row[owners_of(own.weights.indptr)], column[own.weights.indices]
        cells.append(
            np.where(np.minimum(*ends) < 0, NO_ROW, ends[0] * len(second.counts) + ends[1])
        )
    distinct, places = np.unique(np.concatenate([[NO_ROW], *cells]), return_inverse=True)
    weights, counts = (
        np.bincount(places[1:], np.concatenate(values), len(distinct))[1:]
        for values in zip(*((own.weights.data, own.counts) for own, _ in parts), strict=True)
    )
    row, column = np.divmod(distinct[1:], len(second.counts))
    arrays = (
        weights.astype(np.float32),
        column.astype(np.int32),
        starts_of(np.bincount(row, minlength=len(first.counts))),
    )
    table = csr_array(arrays, (len(first.counts), len(second.counts)))
    entries = np.split(places[1:] - 1, starts_of(list(map(len, cells)))[1:-1])
    shown = [
        (own.examples, new) for (own, _), new in zip(parts, entries, strict=True) if own.examples
    ]
    examples = _merged_examples(shown) if parts[0].evidence.examples else None
    return Evidence(
        parts[0].evidence.langs, (first, second), table, counts.astype(np.int64), examples, index
    )


def _merged_terms(parts: Sequence[Renumbered], side: int, words: int) -> tuple[Terms, list[Ints]]:
    """And for each part, the new number of each term."""
    phrases: dict[str, tuple[int, str, Ints]] = {}
    numbers: list[Ints] = []
    for own, maps in parts:
        terms = own.terms[side]
        members = np.where(terms.members == NO_ROW, NO_ROW, maps[side][terms.members])
        is_whole = ((members == NO_ROW) == (terms.members == NO_ROW)).all(axis=1)
        rows = [
            phrases.setdefault(key, (words + len(phrases), text, row))[0] if whole else NO_ROW
            for key, text, row, whole in zip(
                terms.keys, terms.phrases, members, is_whole, strict=True
            )
        ]
        numbers.append(np.append(maps[side], rows).astype(np.int64))
    counts = np.zeros(words + len(phrases) + 1, np.int64)
    for (own, _), new in zip(parts, numbers, strict=True):
        np.add.at(counts, new, own.terms[side].counts)
    members = np.array([row for _, _, row in phrases.values()] or np.zeros((0, 1)), np.int32)
    return Terms(
        counts[:-1], [text for _, text, _ in phrases.values()], list(phrases), members
    ), numbers


def _merged_examples(parts: Sequence[tuple[Examples, Ints]]) -> Examples:
    offsets = starts_of([len(own.texts[0].starts) - 1 for own, _ in parts])
    picks = [
        np.where(own.picks == NO_ROW, NO_ROW, own.picks + at)
        for (own, _), at in zip(parts, offsets, strict=False)
    ]
    entries, first = np.unique(
        np.concatenate([new[own.entries] for own, new in parts]), return_index=True
    )
    ones, others = (_joined([own.texts[side] for own, _ in parts]) for side in (0, 1))
    return Examples(
        entries[entries >= 0],
        np.concatenate(picks)[first[entries >= 0]].astype(np.int32),
        (ones, others),
    )


def _joined(parts: Sequence[Sentences]) -> Sentences:
    lengths = np.concatenate([own.lengths() for own in parts])
    return Sentences(np.concatenate([own.tokens for own in parts]), starts_of(lengths))


def joined_index(old: LinkedText, new: LinkedText) -> TextIndex:
    sides = _joined_side(old.source, new.source), _joined_side(old.target, new.target)
    starts = np.append(old.places.starts, new.places.starts + len(old.places.ids.starts) - 1)
    ids = _joined([old.places.ids, new.places.ids])
    return TextIndex(sides, Places(old.places.files + new.places.files, starts, ids))


def _joined_side(old: Side, new: Side) -> SideArrays:
    keys, stems = numbering(), numbering()
    numbered(keys, old.keys), numbered(stems, old.stems)
    words, families = numbered(keys, new.keys), numbered(stems, new.stems)[new.arrays.families]
    added = np.flatnonzero(words >= len(old.keys))
    tokens: Any = words[new.arrays.words].astype(np.uint16 if len(keys) <= 1 << 16 else np.int32)
    text = _joined(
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


def recovered(text: LinkedText, langs: tuple[str, str], are_new: Sequence[Bools]) -> Evidence:
    """From the index, the counts and links of the words that were too rare to be kept until now."""
    found, terms = [], []
    for side, (own, other) in enumerate((text[:2], text[1::-1])):
        tokens = np.flatnonzero(are_new[side][own.arrays.words])
        terms.append(Terms.of_words(np.bincount(own.arrays.words[tokens], minlength=len(own.keys))))
        tokens = tokens[own.arrays.partners[tokens] >= 0]
        partners = other.arrays.starts[own.segments_of(tokens)] + own.arrays.partners[tokens]
        found.append(np.array([tokens, partners][:: -1 if side else 1]))
    first, second = np.unique(np.hstack(found), axis=1)
    cells = (
        text.source.arrays.words[first].astype(int),
        text.target.arrays.words[second].astype(int),
    )
    counts = csr_array(
        (np.ones(len(first), np.int64), cells), (len(text.source.keys), len(text.target.keys))
    )
    return Evidence(langs, (terms[0], terms[1]), counts * _USUAL_PROBABILITY, counts.data)
