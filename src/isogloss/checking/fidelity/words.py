"""A delivery's words, with their places and what their spelling and punctuation show."""

import functools
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from isogloss.checking.delivery import Delivery
from isogloss.core.arrays import Floats, Ints, runs_at, starts_of
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.keyed import KeyedText
from isogloss.text.offsets import Span, offsets
from isogloss.text.pipeline import TextPipeline

_MARKS = {
    "stop": regex.compile(r"\p{Sentence_Terminal}|\n"),
    "comma": regex.compile(r"[\p{Terminal_Punctuation}--\p{Sentence_Terminal}]|\s\p{Pd}", regex.V1),
    "bracket": regex.compile(r"[(\[（【)\]）】]"),
}
_OPENING = "([（【"
SURFACE = (
    *(f"{mark}_{place}" for place in ("before", "after") for mark in _MARKS),
    "in_brackets",
    "has_digit",
    "has_capital",
    "is_acronym",
    "bytes",
)


class Words(NamedTuple):
    """Both sides in one series: first all the sources, and then all the translations."""

    pipelines: Sequence[TextPipeline]
    sides: Sequence[KeyedText]
    texts: Sequence[str]
    """Without markup."""
    written: Sequence[list[str]]
    """Each text's tokens."""
    sentences: Sentences
    """Their tokens number the source's keys and then the target's."""
    surface: Floats
    """By token, as SURFACE names them."""

    @classmethod
    def of(cls, delivery: Delivery) -> "Words":
        texts, written, sides = [], [], []
        for side, pipeline in enumerate(delivery.pipelines):
            of_side = [segment.sides[side] for segment in delivery.segments]
            tokens = [pipeline.split(text, delivery.reading.pretokenized) for text in of_side]
            sides.append(KeyedText.of_tokens(pipeline, tokens))
            texts += of_side
            written += tokens
        source, target = sides
        numbers = np.append(source.sentences.tokens, target.sentences.tokens + len(source.keys))
        sentences = Sentences(numbers, starts_of(list(map(len, written))))
        surface = np.concatenate(list(map(_surface, written, texts)))
        return cls(delivery.pipelines, sides, texts, written, sentences, surface)

    @property
    def segment_count(self) -> int:
        return len(self.texts) // 2

    def texts_of(self, segment: int) -> tuple[int, int]:
        return segment, segment + self.segment_count

    def is_paired(self, segment: int) -> bool:
        return all(self.written[text] for text in self.texts_of(segment))

    def places_of(self, segments: Ints) -> Ints:
        """List the tokens of both sides of some segments."""
        return runs_at(self.sentences.starts, np.append(segments, segments + self.segment_count))[0]

    def span(self, text: int, run: slice) -> Span:
        """Find where a run of a text's tokens stands in that text as it was given."""
        spans = offsets(self.written[text], self.texts[text])[run]
        return spans[0][0], spans[-1][1]


def _surface(tokens: list[str], text: str) -> Floats:
    plain = str(text)
    spans = [(0, 0), *offsets(tokens, plain), (len(plain), len(plain))]
    gaps = [plain[end:start] for (_, end), (start, _) in pairwise(spans)]
    gaps[0] = f"\n{gaps[0]}"
    rows, in_brackets = [], False
    for token, (before, after) in zip(tokens, pairwise(gaps), strict=True):
        if brackets := _MARKS["bracket"].findall(before):
            in_brackets = brackets[-1] in _OPENING
        is_acronym = len(token) > 1 and token[:2].isupper()
        spelling = any(map(str.isdigit, token)), token[0].isupper(), is_acronym, len(token.encode())
        rows.append((*_marks_in(before), *_marks_in(after), in_brackets, *spelling))
    return np.array(rows, np.float32).reshape(len(tokens), len(SURFACE))


@functools.lru_cache(1024)
def _marks_in(gap: str) -> tuple[bool, ...]:
    return tuple(bool(pattern.search(gap)) for pattern in _MARKS.values())
