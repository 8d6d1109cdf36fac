"""A text as tokens with their places. Unlike in training, punctuation counts."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import regex

from isogloss.text.offsets import Span, as_given, offsets
from isogloss.text.pipeline import TextPipeline, TokenList

_MARK = regex.compile(r"(?!\s)\X")


class Tokens(NamedTuple):
    text: str
    """As it was given."""
    words: list[str]
    spans: list[Span]

    @classmethod
    def of_words(cls, words: Sequence[str]) -> "Tokens":
        text = TokenList.of(words)
        return cls(str(text), text.tokens, offsets(text.tokens, text))

    @classmethod
    def of(cls, text: str, pipeline: TextPipeline, pretokenized: bool) -> "Tokens":
        """If `text` has been edited, the places are those in the text as it was given."""
        if isinstance(text, TokenList):
            return cls.of_words(text.tokens)
        plain, words, end = str(text), [], 0
        for start, stop in offsets(pipeline.split(plain, pretokenized), plain):
            words += [*_MARK.findall(plain, end, start), *[plain[start:stop]] * (stop > start)]
            end = stop
        words += _MARK.findall(plain, end)
        return cls(as_given(text), words, offsets(words, text))

    def covering(self, start: int, end: int) -> Span:
        """The tokens that these characters touch."""
        first = bisect_right(self.spans, start, key=lambda own: own[1])
        return first, max(bisect_left(self.spans, end, key=lambda own: own[0]), first)

    def characters(self, first: int, stop: int) -> Span:
        return self.spans[first][0], self.spans[stop - 1][1]
