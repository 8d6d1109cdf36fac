"""A text as tokens with their places. Unlike in training, punctuation counts."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

import regex

from isogloss.text.offsets import Span, as_given, offsets
from isogloss.text.pipeline import TextPipeline, TokenList

GRAPHEME = regex.compile(r"(?!\s)\X")


class TokenizedText(NamedTuple):
    plain: str
    """Without tags. It remembers the text as it was given."""
    words: list[str]
    spans: list[Span]
    """In the text as it was given."""

    @classmethod
    def of_words(cls, words: Sequence[str]) -> "TokenizedText":
        text = TokenList.of(words)
        return cls(str(text), text.tokens, offsets(text.tokens, text))

    @classmethod
    def of(cls, text: str, pipeline: TextPipeline, pretokenized: bool) -> "TokenizedText":
        """Split a text into its words, and what lies between them into single marks."""
        if isinstance(text, TokenList):
            return cls.of_words(text.tokens)
        plain, words, end = str(text), [], 0
        for start, stop in offsets(pipeline.split(plain, pretokenized), plain):
            words += GRAPHEME.findall(plain, end, start)
            if stop > start:
                words.append(plain[start:stop])
            end = stop
        words += GRAPHEME.findall(plain, end)
        return cls(text, words, offsets(words, text))

    @property
    def text(self) -> str:
        return as_given(self.plain)

    def split_into(self, pieces: Sequence[Sequence[str]]) -> "TokenizedText":
        """Replace each token with its pieces."""
        words = [piece for word in pieces for piece in word]
        return TokenizedText(self.plain, words, offsets(words, self.plain))

    def covering(self, start: int, end: int) -> Span:
        """Find the tokens that these characters touch."""
        first = bisect_right(self.spans, start, key=itemgetter(1))
        return first, max(bisect_left(self.spans, end, key=itemgetter(0)), first)

    def characters(self, first: int, stop: int) -> Span:
        """Find the characters of these tokens."""
        return self.spans[first][0], self.spans[stop - 1][1]

    def is_within_word(self, offset: int) -> bool:
        first, stop = self.covering(offset, offset)
        return first < stop
