"""Builds the index of a linked text."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isogloss.aligners.links import Links
from isogloss.core.arrays import Bools, Ints, owners_of, starts_of
from isogloss.core.jit import kernel
from isogloss.core.mapped import ArrayFile
from isogloss.core.messages import log
from isogloss.core.progress import Stage
from isogloss.corpus.encoded import Bitext, Corpus, Places, Sentences
from isogloss.corpus.encoding import SentenceFile
from isogloss.corpus.vocabulary import Vocabulary, numbered, numbering
from isogloss.lexicon.occurrences.linked_text import (
    BREAK,
    HYPHEN,
    SIZE_BITS,
    SPACE,
    SideArrays,
    TextIndex,
    joined_lines,
)
from isogloss.run import Run
from isogloss.text.commonness import function_words
from isogloss.text.offsets import INVISIBLE
from isogloss.text.word_forms import forms_of

MOST_TOKENS, _BYTES_PER_TOKEN = 100_000_000, 64
_SHARD_TOKENS, _LONGEST_GAP, _LAST_OFFSET = 200_000, 300, 0xFFFF
_HYPHENS, _SPACES = (np.array(list(map(ord, own))) for own in ("-‐‑·", " \xa0・'’"))


def indexed_pairs(bitext: Bitext, run: Run) -> int:
    """How many of the first pairs a model keeps."""
    room = min(MOST_TOKENS, (run.memory or np.inf) / _BYTES_PER_TOKEN)
    if bitext.token_count <= room:
        return len(bitext)
    count = int(
        np.searchsorted(bitext.first.starts, len(bitext.first.tokens) * room / bitext.token_count)
    )
    log.info("examples and phrases are looked up in only the first %s pairs", f"{count:,}")
    return count


def spans_before(end: int, spans: list[slice]) -> list[slice]:
    return [slice(own.start, min(own.stop, end)) for own in spans if own.start < end]


def index_text(
    corpus: Corpus, number: int, links: Links | None, pairs: int, run: Run
) -> tuple[TextIndex, tuple[Sentences, Sentences]]:
    """Of a bitext's first so many pairs; and their sentences, single-spaced."""
    bitext = corpus.bitexts[number]
    spans = spans_before(pairs, bitext.spans(_SHARD_TOKENS))
    with run.stage("Indexing", 2 * len(spans)) as stage:
        (first, first_text), (second, second_text) = (
            _side(corpus, number, side, links, spans, stage, run) for side in (0, 1)
        )
    places = (
        corpus.places[number]
        if corpus.places
        else Places([""], np.zeros(1, int), Sentences.of_texts([""] * pairs))
    )
    return TextIndex((first, second), places._replace(ids=places.ids.part(slice(0, pairs)))), (
        first_text,
        second_text,
    )


def _side(
    corpus: Corpus,
    number: int,
    side: int,
    links: Links | None,
    spans: list[slice],
    stage: Stage,
    run: Run,
) -> tuple[SideArrays, Sentences]:
    lang = corpus.bitexts[number].langs[side]
    vocabulary, forms = (
        corpus.vocabularies[lang],
        _characters(list(map(_plain, corpus.forms[lang]))),
    )
    words, written, raw = (
        (own[number].first, own[number].second)[side]
        for own in (corpus.bitexts, corpus.written, corpus.raw)
    )
    kinds = np.uint16 if len(vocabulary) <= 1 << 16 else np.int32, np.int16, np.uint16, np.uint8
    files, text = (
        [ArrayFile(run.scratch, kind) for kind in kinds],
        SentenceFile(run.scratch, np.uint8),
    )
    held = run.executor.hand_out(_Text(words, written, raw, links))
    for columns, lines in run.executor.map(_indexed_shard, spans, held, side, forms):
        for file, column in zip(files, columns, strict=True):
            file.append(column)
        text.append(lines)
        stage.advance()
    tokens_of, partners, offsets, marks = (file.mapped() for file in files)
    starts = words.starts[: spans[-1].stop + 1]
    return SideArrays(
        tokens_of, partners, offsets, marks, starts, *word_arrays(vocabulary)
    ), text.mapped()


class _Text(NamedTuple):
    words: Sentences
    written: Sentences
    raw: Sentences
    links: Links | None


def _indexed_shard(
    span: slice, text: _Text, side: int, forms: Sentences
) -> tuple[Sequence[Ints], Sentences]:
    """The first columns of SideArrays, and the sentences."""
    words, raw = text.words.part(span), text.raw.part(span)
    lines = [_plain(raw.text(pair)) for pair in range(span.stop - span.start)]
    tokens = Sentences(*map(np.array, text.written.part(span)))
    partners = _partners(words, text.links and text.links.part(span), side)
    located = _located(tokens, forms, _characters(lines))
    return (words.tokens, partners, *located), Sentences.of_texts(lines)


def word_arrays(vocabulary: Vocabulary) -> tuple[Ints, Ints, Ints, Ints, Bools]:
    """The fields of SideArrays that describe the words."""
    (lemmas, stems), numbers = forms_of(vocabulary.pipeline, vocabulary.words), numbering()
    families = numbered(numbers, stems)
    is_stop = function_words(vocabulary.pipeline, vocabulary.keys, vocabulary.counts)
    is_stop |= np.array([not any(map(str.isalnum, key)) for key in vocabulary.keys])
    return (
        joined_lines(vocabulary.keys),
        joined_lines(lemmas),
        joined_lines(list(numbers)),
        families,
        is_stop,
    )


def _plain(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", INVISIBLE.sub("", text))
    return " ".join(text.split())


def _characters(texts: Sequence[str]) -> Sentences:
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.int32)
    return Sentences(codes, starts_of(list(map(len, texts))))


def _partners(sentences: Sentences, links: Links | None, side: int) -> Ints:
    partners = np.full(len(sentences.tokens), -1)
    if links:
        own, other = (links.first, links.second)[:: -1 if side else 1]
        order = np.argsort(links.probabilities, kind="stable")
        order = order[other[order] <= np.iinfo(np.int16).max]
        # Of several values for one place, NumPy keeps the last.
        partners[(sentences.starts[owners_of(links.starts)] + own)[order]] = other[order]
    return partners


@kernel
def _located(sentences: Sentences, forms: Sentences, texts: Sentences) -> tuple[Ints, Ints]:
    """Each token's offset and marks. One that a user's tokeniser changed has no length."""
    offsets, marks = np.zeros((2, len(sentences.tokens)), np.int32)
    for sentence in range(len(sentences.starts) - 1):
        text, end = texts.tokens[texts.starts[sentence] : texts.starts[sentence + 1]], 0
        for token in range(sentences.starts[sentence], sentences.starts[sentence + 1]):
            form = forms.starts[sentences.tokens[token]]
            size, start, found = forms.starts[sentences.tokens[token] + 1] - form, end, 0
            while found < size and start + size <= len(text) and start - end < _LONGEST_GAP:
                if text[start + found] == forms.tokens[form + found]:
                    found += 1
                else:
                    start, found = start + 1, 0
            if found < size:
                start, size = end, 0
            gap = BREAK
            if token > sentences.starts[sentence] and start <= _LAST_OFFSET:
                if start == end or (start == end + 1 and text[end] in _SPACES):
                    gap = SPACE
                elif start == end + 1 and text[end] in _HYPHENS:
                    gap = HYPHEN
            shown = min(size, (1 << SIZE_BITS) - 1) * (start <= _LAST_OFFSET)
            offsets[token], marks[token], end = (
                min(start, _LAST_OFFSET),
                gap << SIZE_BITS | shown,
                start + size,
            )
    return offsets, marks
