"""A language pair's text with its words and links, in flat arrays that are mapped from disk."""

import functools
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, starmap
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Array, Bools, Ints, owners_of, runs_at, starts_of
from isogloss.corpus.encoded import Places, Sentences
from isogloss.lexicon.occurrences.paradigms import Paradigms
from isogloss.store.parts import Arrays
from isogloss.text import korean
from isogloss.text.families import Families
from isogloss.text.languages import base_language
from isogloss.text.offsets import Span
from isogloss.text.pipeline import TextPipeline
from isogloss.text.symbols import Symbols, has_inner_punctuation, symbol_forms
from isogloss.text.word_forms import forms_of, is_listed, learns_families, stemmer_of

# The kinds of gap that stand before a token.
SPACE = 0
HYPHEN = 1
BREAK = 2
"""Punctuation, or the start of the segment."""

NO_LINK = -1
SIZE_BITS = 6
_SCANS_BEFORE_SORTING = 20
"""Sorting the tokens costs about as much as this many scans of them."""
_SENTENCES_AT_ONCE = 256
_STEMS_KEPT = 10_000
_BRACKETS = "()", "（）", "[]", "《》", "「」", "“”", "„“", "„”", "«»", "»«"
_TOKENS_FOR_PARADIGMS = 1_000_000

# Limits on the ways to cut a term of an unspaced language into the text's words.
_MOST_SEGMENTATIONS = 16
_LONGEST_SEGMENTED = 23


def joined_lines(lines: Sequence[str]) -> Ints:
    """Store strings as the UTF-8 bytes of their lines."""
    return np.frombuffer("\n".join(lines).encode(errors="backslashreplace"), np.uint8)


def _split_lines(joined: Ints) -> list[str]:
    return joined.tobytes().decode(errors="replace").split("\n")


class SideArrays(NamedTuple):
    """One language's part of the index, as it is stored."""

    words: Ints
    """By token, as are the next three. Words are numbered commonest first."""
    partners: Ints
    """The place in the other sentence of the token's likeliest link, or NO_LINK."""
    offsets: Ints
    """In characters, from the start of its segment."""
    marks: Ints
    """Its length in the low SIZE_BITS, and above them the gap before it."""
    starts: Ints
    """The first token of each segment."""
    keys: Ints
    """Joined lines, one for each word however rare, as are the lemmas."""
    lemmas: Ints
    stems: Ints
    """Joined lines, one for each family: the forms of a word, which share a stem."""
    families: Ints
    """By word, as is the next."""
    is_stop: Bools


class TokenRuns(NamedTuple):
    """Runs of tokens, which are counted through the whole text."""

    starts: Ints
    stops: Ints

    def select(self, kept: Bools | Ints) -> "TokenRuns":
        return TokenRuns(self.starts[kept], self.stops[kept])

    def sample(self, most: int) -> "TokenRuns":
        """Keep at most so many runs, evenly spaced."""
        count = len(self.starts)
        return self if count <= most else self.select(np.linspace(0, count - 1, most).astype(int))


class LinkedSentence(NamedTuple):
    """One side of a segment, with a list item for each token."""

    segment: int
    start: int
    """Its first token in the whole text."""
    words: list[int]
    families: list[int]
    partners: list[int]
    is_stop: list[bool]
    gaps: list[int]
    """With one more break after the last token."""


class Mention(NamedTuple):
    """Some adjacent tokens of a sentence."""

    sentence: LinkedSentence
    places: range

    @property
    def segment(self) -> int:
        return self.sentence.segment

    @property
    def position(self) -> tuple[int, range]:
        """What tells it from all other mentions in its language."""
        return self.sentence.segment, self.places

    @property
    def run(self) -> TokenRuns:
        first = np.array([self.sentence.start])
        return TokenRuns(first + self.places.start, first + self.places.stop)

    @property
    def words(self) -> tuple[int, ...]:
        return tuple(self.sentence.words[self.places.start : self.places.stop])

    @property
    def families(self) -> tuple[int, ...]:
        return tuple(self.sentence.families[self.places.start : self.places.stop])

    @property
    def follows_break(self) -> bool:
        return self.sentence.gaps[self.places.start] == BREAK

    @property
    def precedes_break(self) -> bool:
        return self.sentence.gaps[self.places.stop] == BREAK


@dataclass(eq=False)
class IndexedSide:
    """One language's text and index, in which phrases can be found."""

    pipeline: TextPipeline
    arrays: SideArrays
    text: Sentences
    """Without markup, and single-spaced."""
    _scans: int = 0

    @functools.cached_property
    def lang(self) -> str:
        """The language without its script or region."""
        return base_language(self.pipeline.lang)

    @functools.cached_property
    def keys(self) -> list[str]:
        return _split_lines(self.arrays.keys)

    @functools.cached_property
    def lemmas(self) -> list[str]:
        return _split_lines(self.arrays.lemmas)

    @functools.cached_property
    def stems(self) -> list[str]:
        return _split_lines(self.arrays.stems)

    @functools.cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))

    @functools.cached_property
    def paradigms(self) -> Paradigms:
        arrays, sample = self.arrays, slice(_TOKENS_FOR_PARADIGMS)
        return Paradigms(
            keys=self.keys,
            ids=self.ids,
            lemmas=self.lemmas,
            families=arrays.families,
            is_stop=arrays.is_stop,
            tokens=arrays.words[sample],
            follows_break=self.gaps(sample) == BREAK,
        )

    def prepare(self) -> None:
        """Build now what many queries would build one by one."""
        self._scans = _SCANS_BEFORE_SORTING
        _ = self.paradigms, self._family_numbers, self._words_by_family, self._tokens_by_word

    def gaps(self, tokens: Ints | slice) -> Ints:
        return self.arrays.marks[tokens] >> SIZE_BITS

    def sizes(self, tokens: Ints) -> Ints:
        """Count the characters of each token."""
        return self.arrays.marks[tokens] % (1 << SIZE_BITS)

    def initials(self, segments: Ints) -> Array:
        """Return the first character of each token in some segments."""
        tokens, edges = runs_at(self.arrays.starts, segments)
        texts = list(map(self.text.text, segments.tolist()))
        characters = np.frombuffer("".join([*texts, " "]).encode("utf-32-le", "replace"), "<U1")
        starts = starts_of(list(map(len, texts)))[owners_of(edges)]
        return characters.take(starts + self.arrays.offsets[tokens], mode="clip")

    def segments_of(self, tokens: Ints) -> Ints:
        return np.searchsorted(self.arrays.starts, tokens, "right") - 1

    def sentences(self, segments: Ints) -> Iterator[LinkedSentence]:
        """Yield the sentence of each segment. They are read in batches, which is much faster."""
        for first in range(0, len(segments), _SENTENCES_AT_ONCE):
            batch = segments[first : first + _SENTENCES_AT_ONCE].tolist()
            yield from map(self._read_sentences(np.array(list(set(batch)))).__getitem__, batch)

    def sentence(self, segment: int) -> LinkedSentence:
        return self._read_sentences(np.array([segment]))[segment]

    def _read_sentences(self, segments: Ints) -> dict[int, LinkedSentence]:
        arrays = self.arrays
        tokens, edges = runs_at(arrays.starts, segments)
        numbers = arrays.words[tokens]
        words, partners = numbers.tolist(), arrays.partners[tokens].tolist()
        families, is_stop = arrays.families[numbers].tolist(), arrays.is_stop[numbers].tolist()
        gaps, starts = self.gaps(tokens).tolist(), arrays.starts[segments].tolist()
        spans = starmap(slice, pairwise(edges.tolist()))
        return {
            segment: LinkedSentence(
                segment,
                start,
                words[span],
                families[span],
                partners[span],
                is_stop[span],
                [*gaps[span], BREAK],
            )
            for segment, start, span in zip(segments.tolist(), starts, spans, strict=True)
        }

    def mentions(self, runs: TokenRuns) -> Iterator[Mention]:
        sentences = self.sentences(self.segments_of(runs.starts))
        for sentence, start, stop in zip(sentences, *(ends.tolist() for ends in runs), strict=True):
            yield Mention(sentence, range(start - sentence.start, stop - sentence.start))

    def span(self, mention: Mention) -> Span:
        """Locate a mention's characters within its segment."""
        if not mention.places:
            return 0, 0
        first, last = (mention.sentence.start + mention.places[end] for end in (0, -1))
        size = int(self.arrays.marks[last]) % (1 << SIZE_BITS)
        return int(self.arrays.offsets[first]), int(self.arrays.offsets[last]) + size

    def written(self, mention: Mention) -> str:
        """Return a mention's characters, with the other half of any bracket that it holds."""
        text, (start, stop) = self.text.text(mention.segment), self.span(mention)
        if BREAK in mention.sentence.gaps[mention.places.start + 1 : mention.places.stop]:
            for opening, closing in map(tuple, _BRACKETS):
                excess = text.count(opening, start, stop) - text.count(closing, start, stop)
                stop += excess > 0 and text.startswith(closing, stop)
                start -= excess < 0 and text.endswith(opening, 0, start)
            for quote in "\"'":
                if text.count(quote, start, stop) % 2:
                    is_open = text.startswith(quote, stop)
                    stop += is_open
                    start -= not is_open and text.endswith(quote, 0, start)
        return text[start:stop]

    def has_word(self, key: str) -> bool:
        """Tell whether the text or the lemmatiser's dictionary has a word."""
        return key in self.ids or is_listed(key, self.pipeline.lang)

    def stem_of(self, key: str) -> str:
        if key in self.ids:
            return self.stems[self.arrays.families[self.ids[key]]]
        return self._stem_of_unknown(key)

    @functools.cached_property
    def _stem_of_unknown(self) -> Callable[[str], str]:
        @functools.lru_cache(_STEMS_KEPT)
        def stem_of(key: str) -> str:
            if not self.learnt_families:
                return forms_of(self.pipeline, [key]).stems[0]
            found = self.learnt_families.find(key)
            return self.stem_of(self.keys[found[0]]) if found else key

        return stem_of

    @functools.cached_property
    def learnt_families(self) -> Families | None:
        """What finds the family of an unseen word, in a language that no lemmatiser knows."""
        if learns_families(self.pipeline):
            return Families.of(self.keys, self.arrays.families.tolist())
        return None

    def find(self, term: str, *, inflected: bool) -> TokenRuns:
        """Find a term as a user typed it. The symbols of a term such as `C++` are part of it."""
        across_breaks = has_inner_punctuation(term)
        found = [np.zeros((2, 0), int)]
        for keys in self._tokenisations(term):
            choices = [self._forms_of(key) if inflected else self._exact(key) for key in keys]
            if keys and all(choices):
                found.append(np.array(self._find_choices(choices, across_breaks)))
        runs = TokenRuns(*np.hstack(found))
        if any(symbols := Symbols.of(term)):
            runs = self._with_symbols(runs, symbols)
        # The runs of one tokenisation are in order already.
        return runs if len(found) <= 2 else TokenRuns(*np.unique(runs, axis=1))

    def _with_symbols(self, runs: TokenRuns, symbols: Symbols) -> TokenRuns:
        # Reading every sentence that has a common word would take many seconds.
        forms, text = symbol_forms("".join(symbols)[0]), self.text.tokens.data
        hits = [hit.start() for form in forms for hit in re.finditer(re.escape(form), text)]
        segments = np.searchsorted(self.text.starts, hits, "right") - 1
        runs = runs.select(np.isin(self.segments_of(runs.starts), segments))
        have_symbols = [
            symbols.stand_at(self.text.text(mention.segment), self.span(mention))
            for mention in self.mentions(runs)
        ]
        return runs.select(np.array(have_symbols, bool))

    def find_forms(self, words: Sequence[int], *, across_breaks: bool = False) -> TokenRuns:
        """Find a phrase of the text's words, with each word in any of its forms."""
        choices = [self.family_members(self.arrays.families[word]) for word in words]
        return self._find_choices(choices, across_breaks)

    def family_members(self, family: int) -> list[int]:
        words, starts = self._words_by_family
        return list(words[starts[family] : starts[family + 1]].tolist())

    def _find_choices(self, choices: Sequence[Collection[int]], across_breaks: bool) -> TokenRuns:
        """Find the runs that have, at each place, one of the words that are given for it."""
        tokens = self.arrays.words
        rarest = int(np.argmax(list(map(min, choices))))
        starts = self._tokens_of(choices[rarest]) - rarest
        starts = starts[(starts >= 0) & (starts <= len(tokens) - len(choices))]
        for place, words in enumerate(choices):
            if not len(starts):
                break
            if place != rarest:
                starts = starts[(tokens[starts + place, None] == list(words)).any(axis=1)]
            if place and not across_breaks:
                starts = starts[self.gaps(starts + place) != BREAK]
        if across_breaks:
            lasts = starts + len(choices) - 1
            starts = starts[self.segments_of(starts) == self.segments_of(lasts)]
        return TokenRuns(starts, starts + len(choices))

    def _tokens_of(self, words: Collection[int]) -> Ints:
        self._scans += 1
        if self._scans > _SCANS_BEFORE_SORTING:
            tokens, starts = self._tokens_by_word
            found = [tokens[starts[word] : starts[word + 1]] for word in words]
            return np.sort(np.concatenate(found, dtype=np.int64), kind="stable")
        wanted = np.array(list(words), self.arrays.words.dtype)
        return np.flatnonzero(np.isin(self.arrays.words, wanted, kind="sort"))

    def _exact(self, key: str) -> set[int]:
        return {self.ids[key]} if key in self.ids else set()

    def _forms_of(self, key: str) -> set[int]:
        """List the text's words that are forms of a word, which the text itself may lack."""
        stemmer = None if key in self.ids else stemmer_of(self.pipeline.lang)
        family = self._family_numbers.get((stemmer or self.stem_of)(key))
        words = set() if family is None else set(self.family_members(family))
        if self.lang == "en":
            words.update(self._exact(f"{key}'s"))
        if self.lang == "ko":
            words.update(self.ids[form] for form in korean.forms_of(key) if form in self.ids)
        return words

    def _tokenisations(self, term: str) -> set[tuple[str, ...]]:
        """List the keys that a term may have in the text, where it had other words around it."""
        keys = self.pipeline.term_words(term) or [self.pipeline.fold(term)]
        ways = {tuple(keys), tuple(map(self.pipeline.fold, term.split()))}
        if not self.pipeline.is_spaced and len(joined := "".join(keys)) <= _LONGEST_SEGMENTED:
            ways.update(islice(self._segmentations(joined), _MOST_SEGMENTATIONS))
        return ways

    def _segmentations(self, text: str) -> Iterator[tuple[str, ...]]:
        if not text:
            yield ()
        for size in range(len(text), 0, -1):
            if text[:size] in self.ids:
                yield from ((text[:size], *rest) for rest in self._segmentations(text[size:]))

    @functools.cached_property
    def _family_numbers(self) -> dict[str, int]:
        return {stem: number for number, stem in enumerate(self.stems)}

    @functools.cached_property
    def _words_by_family(self) -> tuple[Ints, Ints]:
        return _invert(self.arrays.families, len(self.stems))

    @functools.cached_property
    def _tokens_by_word(self) -> tuple[Ints, Ints]:
        return _invert(self.arrays.words, len(self.keys))


def _invert(values: Ints, size: int) -> tuple[Ints, Ints]:
    """Sort the places of an array by their values, and say where each value's places start."""
    # SciPy sorts by counting, in linear time.
    places = np.arange(len(values), dtype=np.min_scalar_type(-len(values)))
    table = csr_array((np.ones(len(values), bool), (values, places)), (size, len(values)))
    return table.indices, table.indptr


class LinkedText(NamedTuple):
    """Both languages of a text, in the direction in which terms are translated."""

    source: IndexedSide
    target: IndexedSide
    places: Places

    @property
    def sides(self) -> tuple[IndexedSide, IndexedSide]:
        return self.source, self.target

    @property
    def langs(self) -> tuple[str, str]:
        return self.source.pipeline.lang, self.target.pipeline.lang

    def reversed(self) -> "LinkedText":
        return LinkedText(self.target, self.source, self.places)

    def pair(self, segment: int) -> tuple[str, str]:
        """Return both sentences of a segment, without markup."""
        return self.source.text.text(segment), self.target.text.text(segment)


class TextIndex(NamedTuple):
    """All of a linked text but its sentences, which a model stores as its examples."""

    sides: tuple[SideArrays, SideArrays]
    places: Places

    def as_part(self) -> Arrays:
        """Name the arrays for storing.

        Those that are mostly 0 are stored plus 1, since a long stretch of zeros would be taken
        for damage and checked in full.
        """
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
        ids = Sentences(part["ids"], part["id_starts"] - 1)

        def read_side(number: int) -> SideArrays:
            side = SideArrays(*(part[f"{number}_{name}"] for name in SideArrays._fields))
            by_token = side.words, side.partners, side.offsets, side.marks
            if (
                any(len(column) != side.starts[-1] for column in by_token)
                or len(side.starts) != len(ids.starts)
                or len(side.families) != len(side.is_stop)
            ):
                raise ValueError("its index of the text does not fit together")
            return side._replace(is_stop=side.is_stop > 1)

        places = Places(_split_lines(part["files"]), part["file_starts"], ids)
        return cls((read_side(0), read_side(1)), places)

    def with_text(
        self, pipelines: Sequence[TextPipeline], texts: Sequence[Sentences]
    ) -> LinkedText:
        first, second = map(IndexedSide, pipelines, self.sides, texts)
        return LinkedText(first, second, self.places)
