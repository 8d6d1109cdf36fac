"""A document cut into passages of whole sentences."""

import math
import sys
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

from isogloss.core.arrays import even_spans
from isogloss.formats.collections import Document
from isogloss.search.base import opening_of
from isogloss.text.offsets import Span, offsets
from isogloss.text.pipeline import TextPipeline, TokenList
from isogloss.text.sentences import split_sentences

PASSAGE_WORDS = 150
"""A longer document is cut into passages of about equal length, which is at most about this."""
SENTENCE_WORDS = 80
"""A longer sentence is cut into pieces of at most half this length."""


class Passage(NamedTuple):
    text: str
    sentences: list[list[str]]
    """Their words, as written."""

    def spans(self) -> list[Span]:
        return offsets(list(chain(*self.sentences)), self.text)


class CutDocument(NamedTuple):
    id: Any
    opening: str
    passages: list[Passage]

    def count_words(self) -> int:
        return sum(len(words) for passage in self.passages for words in passage.sentences)


def cut(document: Document, pipeline: TextPipeline, pretokenized: bool) -> CutDocument:
    """Split a document into passages, sentences and words."""
    texts, sentences = [], []
    for whole in _split_text(document.text, pipeline, pretokenized):
        for text, words in _split_if_long(*whole):
            texts.append(text)
            sentences.append(words)
    sizes = list(map(len, sentences))
    count = math.ceil(sum(sizes) / PASSAGE_WORDS)
    spans = even_spans(sizes, sum(sizes) / count) if count > 1 else [slice(None)]
    passages = [Passage("".join(texts[span]).strip(), sentences[span]) for span in spans if count]
    return CutDocument(document.id, opening_of(document.text), passages)


def _split_text(
    text: str, pipeline: TextPipeline, pretokenized: bool
) -> Iterator[tuple[str, list[str]]]:
    """Yield each sentence, with any space that follows it, and its words."""
    if isinstance(text, TokenList):
        yield f"{text} ", text.tokens
        return
    plain = pipeline.unmarked(text, pretokenized)
    plain = plain.replace("\n", " ") if pretokenized else " ".join(plain.split())
    end = 0
    for sentence in split_sentences(plain, pipeline.lang):
        end = plain.index(sentence, end) + len(sentence)
        space = " " if plain.startswith(" ", end) else ""
        yield sentence + space, pipeline.split(sentence, pretokenized)


def _split_if_long(text: str, words: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield a sentence, or the even pieces of a long one. One without words is dropped."""
    words = list(map(sys.intern, map(str, words)))
    if len(words) > SENTENCE_WORDS:
        count, spans = math.ceil(2 * len(words) / SENTENCE_WORDS), offsets(words, text)
        cuts = [len(words) * piece // count for piece in range(count + 1)]
        edges = [0, *(spans[word][0] for word in cuts[1:-1]), len(text)]
        for (first, stop), (begin, end) in zip(pairwise(cuts), pairwise(edges), strict=True):
            yield text[begin:end], words[first:stop]
    elif words:
        yield text, words
