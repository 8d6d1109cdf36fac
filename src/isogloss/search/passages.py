"""A document cut into passages of whole sentences."""

import math
import sys
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

from isogloss.core.arrays import even_spans
from isogloss.formats.collections import Document
from isogloss.text.offsets import Span, offsets
from isogloss.text.pipeline import TextPipeline, TokenList
from isogloss.text.sentences import split_sentences

PASSAGE_WORDS, SENTENCE_WORDS = 150, 80
"""A passage ends with the sentence that takes it to the first. A longer sentence is cut."""
OPENING_CHARACTERS = 120


class Passage(NamedTuple):
    text: str
    sentences: list[list[str]]
    """As written."""

    def spans(self) -> list[Span]:
        return offsets(list(chain(*self.sentences)), self.text)


class CutDocument(NamedTuple):
    id: Any
    opening: str
    passages: list[Passage]

    @property
    def size(self) -> int:
        return sum(len(words) for own in self.passages for words in own.sentences)


def opening_of(text: str) -> str:
    return " ".join(text.lstrip()[: 4 * OPENING_CHARACTERS].split())[:OPENING_CHARACTERS]


def cut(document: Document, pipeline: TextPipeline, pretokenized: bool) -> CutDocument:
    sentences = list(_sentences(document.text, pipeline, pretokenized))
    sizes = [len(words) for _, words in sentences]
    even_size = sum(sizes) / (math.ceil(sum(sizes) / PASSAGE_WORDS) or 1)
    passages = [
        Passage("".join(texts).strip(), list(words))
        for span in (even_spans(sizes, even_size) if sum(sizes) > PASSAGE_WORDS else [slice(None)])
        if sentences
        for texts, words in [zip(*sentences[span], strict=True)]
    ]
    return CutDocument(document.id, opening_of(document.text), passages)


def _sentences(
    text: str, pipeline: TextPipeline, pretokenized: bool
) -> Iterator[tuple[str, list[str]]]:
    """Each with the space that follows it."""
    if isinstance(text, TokenList):
        yield from _short(f"{text} ", text.tokens)
        return
    plain = pipeline.unmarked(text, pretokenized)
    plain = plain.replace("\n", " ") if pretokenized else " ".join(plain.split())
    end = 0
    for sentence in split_sentences(plain, pipeline.lang):
        end = plain.index(sentence, end) + len(sentence)
        space = " " * plain.startswith(" ", end)
        yield from _short(sentence + space, pipeline.split(sentence, pretokenized))


def _short(text: str, words: list[str]) -> Iterator[tuple[str, list[str]]]:
    words = list(map(sys.intern, map(str, words)))
    if len(words) <= SENTENCE_WORDS:
        yield from [(text, words)] * bool(words)
        return
    count, spans = math.ceil(2 * len(words) / SENTENCE_WORDS), offsets(words, text)
    cuts = [len(words) * part // count for part in range(count + 1)]
    edges = [0, *(spans[at][0] for at in cuts[1:-1]), len(text)]
    for (start, stop), (begin, end) in zip(pairwise(cuts), pairwise(edges), strict=True):
        yield text[begin:end], words[start:stop]
