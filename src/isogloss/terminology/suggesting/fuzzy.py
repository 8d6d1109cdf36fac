"""Finds the past sentences that are nearest to a new one by edit distance.

Each past sentence has a signature, with one bit set for each of its character trigrams. A scan of
the signatures picks candidates, and only those are compared in full. Unlike an index of words, this
sees that two forms of a word are alike, and common words do not slow it down.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import regex
from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from isogloss.core.arrays import Ints, owners_of, starts_of
from isogloss.corpus.encoded import Places, Sentences
from isogloss.terminology.suggesting.results import FuzzyMatch
from isogloss.terminology.suggesting.settings import MatchSettings
from isogloss.text.offsets import INVISIBLE, Span

_SIGNATURE_BITS = 9
"""A signature has 2 to the power of this many bits."""
_HASH_FACTORS = np.array([0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D], np.uint32)
_SENTENCES_AT_ONCE = 4096
_CANDIDATES = 500
_REPEATS_READ = 100
"""The translations of a sentence are counted in so many of its latest occurrences."""
_NEARLY_EXACT = 0.99
"""The score of a sentence that differs only in its capitals, or that may have lost markup."""
_SPACES = regex.compile(r"[\p{Zs}\t]+")
_PIECE = regex.compile(r"[\w--[\p{Han}\p{Hiragana}\p{Thai}]]+|\X", regex.VERSION1)
"""What is marked as a whole: a word, or else a character."""


def comparable(text: str) -> str:
    """Remove the differences that a reader cannot see."""
    return _SPACES.sub(" ", unicodedata.normalize("NFC", INVISIBLE.sub("", text)))


class FuzzyIndex:
    """The distinct source sentences of a memory, from the shortest to the longest."""

    def __init__(
        self,
        texts: Sequence[Sentences],
        langs: tuple[str, str],
        places: Places | None = None,
        *,
        lost_markup: bool = False,
    ) -> None:
        self._lost_markup = lost_markup
        self._texts, self._langs, self._places = texts, langs, places
        self._has_markup = np.zeros(len(texts[0].starts) - 1, bool)
        if places:
            self._has_markup[places.pairs_with_markup()] = True
        # A line that training skipped has no text.
        segments = np.flatnonzero(texts[0].lengths() * texts[1].lengths())
        batches = np.array_split(segments, len(segments) // _SENTENCES_AT_ONCE + 1)
        described = (_describe(self._sentences(0, batch)) for batch in batches)
        lengths, hashes, signatures = map(np.concatenate, zip(*described, strict=True))
        _, firsts, sources = np.unique(hashes, return_index=True, return_inverse=True)
        order = np.lexsort((firsts[sources], lengths))
        is_first = np.isin(order, firsts)
        self._segments = segments[order]
        self._starts = np.append(np.flatnonzero(is_first), len(order))
        """Where each distinct sentence's occurrences start among the segments."""
        self._lengths = lengths[order[is_first]]
        self._columns = np.ascontiguousarray(signatures[order[is_first]].T)
        self._bit_counts = np.bitwise_count(self._columns).sum(axis=0, dtype=np.float32)

    def matches(self, sentence: str, settings: MatchSettings) -> list[FuzzyMatch]:
        """List the nearest distinct pairs, the best first."""
        query = comparable(sentence)
        if not (query.strip() and settings.k):
            return []
        candidates = self._candidates(query, settings.min_score)
        sources = self._sentences(0, self._segments[self._starts[candidates]])
        scores = _similarities(query, sources)
        if self._lost_markup:
            scores[scores == 1] = _NEARLY_EXACT
        found = (
            FuzzyMatch(sources[at], target, float(scores[at]), *place, *changes)
            for at in np.argsort(-scores, kind="stable").tolist()
            if scores[at] >= settings.min_score
            for changes in [differences(sources[at], sentence)]
            for target, place in self._translations(candidates[at])
        )
        return list(islice(found, settings.k))

    def _candidates(self, query: str, min_score: float) -> Ints:
        """Pick the nearest signatures among the sentences whose length allows the score."""
        shortest, longest = len(query) * min_score, len(query) / max(min_score, 1e-6)
        start, stop = np.searchsorted(self._lengths, [int(shortest), int(longest) + 2])
        if stop - start <= _CANDIDATES:
            return np.arange(start, stop)
        (signature,) = _signatures([query])
        shared = np.zeros(stop - start, np.uint16)
        for column, bits in zip(self._columns, signature, strict=True):
            shared += np.bitwise_count(column[start:stop] & bits)
        size = np.float32(np.bitwise_count(signature).sum())
        likeness = shared / np.maximum(self._bit_counts[start:stop], size)
        return start + np.sort(np.argpartition(likeness, -_CANDIDATES)[-_CANDIDATES:])

    def _translations(self, source: int) -> Iterator[tuple[str, tuple[str, str]]]:
        """Yield a sentence's translations with their places: the commonest, and then the latest."""
        segments = self._segments[self._starts[source] : self._starts[source + 1]]
        segments = segments[::-1][:_REPEATS_READ]
        uses = defaultdict(list)
        for segment, target in zip(segments.tolist(), self._sentences(1, segments), strict=True):
            uses[target].append(segment)
        for target in sorted(uses, key=lambda target: -len(uses[target])):
            yield target, self._places.of(uses[target][0]) if self._places else ("", "")

    def _sentences(self, side: int, segments: Ints) -> list[str]:
        """Read one side of some segments, with any placeholders and tags that they had."""
        stored, starts = self._texts[side].tokens.data, self._texts[side].starts
        edges = zip(starts[segments].tolist(), starts[segments + 1].tolist(), strict=True)
        texts = [str(stored[start:stop], "utf-8", "replace") for start, stop in edges]
        for at in np.flatnonzero(self._has_markup[segments]).tolist():
            assert self._places
            given = self._places.with_markup(segments[at])
            text = given.get(self._langs[side], texts[at])
            texts[at] = text if side else comparable(text)
        return texts


def _describe(texts: list[str]) -> tuple[Ints, Ints, Ints]:
    """Give each text's length, hash and signature."""
    lengths, hashes = (np.fromiter(map(function, texts), np.int64) for function in (len, hash))
    return lengths, hashes, _signatures(texts)


def _signatures(texts: list[str]) -> Ints:
    """Give each text a row of bits, whatever its capitals."""
    padded = [f"\0\0{text.lower()}\0" for text in texts]
    codes = np.frombuffer("".join([*padded, "\0\0"]).encode("utf-32-le", "replace"), np.uint32)
    first, second, third = _HASH_FACTORS
    hashes = (codes[:-2] * first + codes[1:-1] * second + codes[2:]) * third
    bits = np.zeros((len(texts), 1 << _SIGNATURE_BITS), bool)
    owners = owners_of(starts_of(list(map(len, padded))))
    bits.ravel()[owners << _SIGNATURE_BITS | hashes >> (32 - _SIGNATURE_BITS)] = True
    return np.packbits(bits, axis=1).view(np.uint64)


def _similarities(query: str, sources: list[str]) -> Ints:
    scorer, folded = Levenshtein.normalized_similarity, query.casefold()
    (scores,) = process.cdist([query], sources, scorer=scorer, dtype=np.float64)
    for at, source in enumerate(sources):
        if len(source) == len(query) and source != query and source.casefold() == folded:
            scores[at] = _NEARLY_EXACT
    return scores


def differences(old: str, new: str) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
    """Find the words of each sentence that the other lacks."""
    pieces = [_PIECE.findall(text) for text in (old, new)]
    old_starts, new_starts = (starts_of(list(map(len, side))).tolist() for side in pieces)
    removed: list[Span] = []
    added: list[Span] = []
    for edit in Indel.opcodes(*(list(map(comparable, side)) for side in pieces)):
        if edit.tag == "delete":
            _add_span(removed, old, old_starts[edit.src_start], old_starts[edit.src_end])
        elif edit.tag == "insert":
            _add_span(added, new, new_starts[edit.dest_start], new_starts[edit.dest_end])
    return tuple(removed), tuple(added)


def _add_span(spans: list[Span], text: str, start: int, end: int) -> None:
    """Add a span, and join it to the last one if only a space lies between them."""
    if spans and not text[spans[-1][1] : start].strip():
        start = spans.pop()[0]
    spans.append((start, end))
