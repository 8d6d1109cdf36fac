"""Puts the index of a new batch of text after that of a model."""

from collections.abc import Sequence

import numpy as np

from isogloss.core.arrays import starts_of
from isogloss.corpus.encoded import Places, Sentences
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.lexicon.gathering.indexing import word_dtype
from isogloss.lexicon.merging import concatenate
from isogloss.lexicon.occurrences.linked_text import (
    IndexedSide,
    LinkedText,
    SideArrays,
    TextIndex,
    joined_lines,
)


def joined_index(old: LinkedText, new: LinkedText) -> TextIndex:
    """Index the new text after the old."""
    sides = _join_sides(old.source, new.source), _join_sides(old.target, new.target)
    return TextIndex(sides, joined_places([old.places, new.places]))


def joined_places(parts: Sequence[Places]) -> Places:
    """Give the places of several texts that follow one another."""
    offsets = starts_of([len(part.ids.starts) - 1 for part in parts])
    starts = [part.starts + offset for part, offset in zip(parts, offsets, strict=False)]
    files = [file for part in parts for file in part.files]
    return Places(files, np.concatenate(starts), concatenate([part.ids for part in parts]))


def _join_sides(old: IndexedSide, new: IndexedSide) -> SideArrays:
    keys, stems = numbering(), numbering()
    numbered(keys, old.keys)
    numbered(stems, old.stems)
    words, families = numbered(keys, new.keys), numbered(stems, new.stems)[new.arrays.families]
    added = np.flatnonzero(words >= len(old.keys))
    tokens = words[new.arrays.words].astype(word_dtype(len(keys)))
    text = concatenate(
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
