"""A language pair's text with its words and links, in flat arrays that are mapped from disk."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Array, Bools, Ints, starts_of
from isogloss.corpus.encoded import Places, Sentences
from isogloss.lexicon.occurrences.paradigms import Paradigms
from isogloss.store.parts import Arrays
from isogloss.text.pipeline import TextPipeline
from isogloss.text.word_forms import forms_of, stemmer_of

SPACE, HYPHEN, BREAK = 0, 1, 2
"""What stands before a token. A break is punctuation, or the start of the segment."""
SIZE_BITS = 6
_SCANS_BEFORE_SORTING, _TOKENS_FOR_PARADIGMS = 40, 1_000_000


def joined_lines(lines: Sequence[str]) -> Ints:
    return np.frombuffer("\n".join(lines).encode(errors="backslashreplace"), np.uint8)


def _lines(joined: Ints) -> list[str]:
    return joined.tobytes().decode(errors="replace").split("\n")


class SideArrays(NamedTuple):
    words: Ints
    """By token, as are the next three."""
    partners: Ints
    """The place in the other sentence of the token's surest link, or -1."""
    offsets: Ints
    """In characters, from the start of its segment."""
    marks: Ints
    """Its length in the low SIZE_BITS, and above them what stands before it."""
    starts: Ints
    keys: Ints
    """Joined lines, one for each word however rare, as are the lemmas."""
    lemmas: Ints
    stems: Ints
    """Joined lines, one for each family of forms."""
    families: Ints
    is_stop: Bools


class Runs(NamedTuple):
    """Of tokens, counted through the whole text."""

    starts: Ints
    stops: Ints


@dataclass(eq=False)
class Side:
    pipeline: TextPipeline
    arrays: SideArrays
    text: Sentences
    _scans: int = 0

    @functools.cached_property
    def keys(self) -> list[str]:
        return _lines(self.arrays.keys)

    @functools.cached_property
    def lemmas(self) -> list[str]:
        return _lines(self.arrays.lemmas)

    @functools.cached_property
    def stems(self) -> list[str]:
        return _lines(self.arrays.stems)

    @functools.cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))

    @functools.cached_property
    def _sorted(self) -> tuple[Ints, Ints]:
        families = self.arrays.families[self.arrays.words]
        counts = np.bincount(families, minlength=len(self.stems))
        return np.argsort(families, kind="stable"), starts_of(counts)

    @functools.cached_property
    def paradigms(self) -> Paradigms:
        arrays, sample = self.arrays, slice(_TOKENS_FOR_PARADIGMS)
        tokens = arrays.words[sample], self.gaps(sample) == BREAK
        return Paradigms(self.keys, self.ids, self.lemmas, arrays.families, arrays.is_stop, *tokens)

    def gaps(self, tokens: Ints | slice) -> Ints:
        return self.arrays.marks[tokens] >> SIZE_BITS

    def segments_of(self, tokens: Ints) -> Ints:
        return np.searchsorted(self.arrays.starts, tokens, "right") - 1

    def span(self, start: int, stop: int) -> tuple[int, int]:
        """A run's characters within its segment."""
        size = int(self.arrays.marks[stop - 1]) & (1 << SIZE_BITS) - 1
        return int(self.arrays.offsets[start]), int(self.arrays.offsets[stop - 1]) + size

    def find(self, term: str, *, inflected: bool) -> Runs:
        """A term's occurrences, in which no punctuation parts its words."""
        keys = self.pipeline.term_words(term) or [self.pipeline.fold(term)]
        # A term may be split otherwise on its own than it was in the text.
        ways = {tuple(keys), tuple(map(self.pipeline.fold, term.split()))}
        if not self.pipeline.is_spaced:
            ways |= set(map(tuple, islice(self._splits("".join(keys)), 16)))
        found = [np.zeros((2, 0), int)]
        for way in ways:
            words = [self._word_like(key) if inflected else self.ids.get(key) for key in way]
            if words and None not in words:
                found.append(np.array(self.find_words(np.array(words), inflected=inflected)))
        return Runs(*np.unique(np.hstack(found), axis=1))

    def find_words(self, words: Ints, *, inflected: bool) -> Runs:
        tokens, families = self.arrays.words, self.arrays.families
        # Words are numbered commonest first.
        rarest = int(np.argmax(words))
        starts = self._forms_of(words[rarest]) - rarest
        starts = starts[(starts >= 0) & (starts <= len(tokens) - len(words))]
        for at, word in enumerate(words.tolist()):
            own = tokens[starts + at]
            fits = families[own] == families[word] if inflected else own == word
            starts = starts[fits & ((self.gaps(starts + at) != BREAK) | (at == 0))]
        return Runs(starts, starts + len(words))

    def _forms_of(self, word: int) -> Ints:
        family, self._scans = self.arrays.families[word], self._scans + 1
        if self._scans > _SCANS_BEFORE_SORTING:
            order, starts = self._sorted
            return order[starts[family] : starts[family + 1]]
        members = np.flatnonzero(self.arrays.families == family).astype(self.arrays.words.dtype)
        return np.flatnonzero(np.isin(self.arrays.words, members, kind="sort"))

    def stem_of(self, key: str) -> str:
        if key in self.ids:
            return self.stems[self.arrays.families[self.ids[key]]]
        return forms_of(self.pipeline, [key]).stems[0]

    def _word_like(self, key: str) -> int | None:
        if key in self.ids:
            return self.ids[key]
        family = self._families.get((stemmer_of(self.pipeline.lang) or self.stem_of)(key))
        return None if family is None else int(np.argmax(self.arrays.families == family))

    @functools.cached_property
    def _families(self) -> dict[str, int]:
        return {stem: number for number, stem in enumerate(self.stems)}

    def _splits(self, text: str) -> Iterator[list[str]]:
        if not text:
            yield []
        for size in range(min(len(text), 20), 0, -1):
            if text[:size] in self.ids and len(text) < 24:
                yield from ([text[:size], *rest] for rest in self._splits(text[size:]))


class LinkedText(NamedTuple):
    source: Side
    target: Side
    places: Places

    def reversed(self) -> "LinkedText":
        return LinkedText(self.target, self.source, self.places)


class TextIndex(NamedTuple):
    """All of a linked text but its sentences, which the examples hold."""

    sides: tuple[SideArrays, SideArrays]
    places: Places

    def as_part(self) -> Arrays:
        """With no long stretch of zeros, which would be taken for damage and checked in full."""
        part = Arrays(
            (f"{number}_{name}", array)
            for number, side in enumerate(self.sides)
            for name, array in (side._asdict() | {"is_stop": side.is_stop + np.uint8(1)}).items()
        )
        files, starts, ids = self.places
        part |= {"files": joined_lines(files), "file_starts": starts}
        part |= {"ids": ids.tokens, "id_starts": ids.starts + 1}
        return part

    @classmethod
    def of_part(cls, part: Mapping[str, Array]) -> "TextIndex":
        first, second = (
            SideArrays(*(part[f"{n}_{own}"] for own in SideArrays._fields)) for n in (0, 1)
        )
        first, second = (own._replace(is_stop=own.is_stop > 1) for own in (first, second))
        ids = Sentences(part["ids"], part["id_starts"] - 1)
        for side in (first, second):
            sizes = {*map(len, side[:4]), side.starts[-1]}
            if (
                len(sizes) > 1
                or len(side.starts) != len(ids.starts)
                or len(side.families) != len(side.is_stop)
            ):
                raise ValueError("its index of the text does not fit together")
        return cls((first, second), Places(_lines(part["files"]), part["file_starts"], ids))

    def with_text(
        self, pipelines: Sequence[TextPipeline], texts: Sequence[Sentences]
    ) -> LinkedText:
        first, second = map(Side, pipelines, self.sides, texts)
        return LinkedText(first, second, self.places)
