"""Builds the index of a linked text."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from isogloss.aligners.links import Links
from isogloss.core.arrays import Bools, Ints, owners_of, starts_of
from isogloss.core.jit import kernel
from isogloss.core.mapped import ArrayFile
from isogloss.core.messages import log
from isogloss.core.progress import Stage
from isogloss.corpus.encoded import Bitext, Corpus, Places, Sentences
from isogloss.corpus.encoding import SentenceFile
from isogloss.corpus.vocabulary import Vocabulary, numbered, numbering
from isogloss.lexicon.gathering.forms import find_forms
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
from isogloss.text.word_forms import Forms

MAX_TOKENS = 100_000_000
"""A model keeps no more of its text than this."""

_BYTES_PER_TOKEN = 64
_SHARD_TOKENS = 200_000
_LONGEST_GAP = 300
"""A token is sought only so many characters beyond the one before it."""
_MAX_OFFSET = np.iinfo(np.uint16).max
_MAX_SIZE = (1 << SIZE_BITS) - 1
_HYPHENS = np.array(list(map(ord, "-‐‑·")))
_SPACES = np.array(list(map(ord, " \xa0・'’")))


class _SideText(NamedTuple):
    """One language of a bitext, as word numbers, as written forms and as UTF-8."""

    words: Sentences
    written: Sentences
    raw: Sentences
    links: Links | None

    def part(self, span: slice) -> "_SideText":
        words, written, raw, links = self
        return _SideText(
            words.part(span), written.part(span), raw.part(span), links and links.part(span)
        )


def indexed_pairs(bitext: Bitext, run: Run) -> int:
    """Work out how many of the first pairs a model keeps."""
    room = min(MAX_TOKENS, (run.memory or np.inf) / _BYTES_PER_TOKEN)
    if bitext.token_count <= room:
        return len(bitext)
    first_side_room = len(bitext.first.tokens) * room / bitext.token_count
    count = int(np.searchsorted(bitext.first.starts, first_side_room))
    log.info("examples and phrases are looked up in only the first %s pairs", f"{count:,}")
    return count


def spans_before(end: int, spans: list[slice]) -> list[slice]:
    return [slice(span.start, min(span.stop, end)) for span in spans if span.start < end]


def index_text(
    corpus: Corpus,
    number: int,
    links: Links | None,
    pairs: int,
    run: Run,
    forms: Sequence[Forms] = (),
) -> tuple[TextIndex, tuple[Sentences, Sentences]]:
    """Index a bitext's first so many pairs, and also return their sentences, single-spaced.

    `forms` are those of each side's words, if they have been found already.
    """
    spans = spans_before(pairs, corpus.bitexts[number].spans(_SHARD_TOKENS))
    with run.stage("Indexing", 2 * len(spans)) as stage:
        forms = forms or find_forms(corpus, number, links, run)
        (first, first_text), (second, second_text) = (
            _index_side(corpus, number, side, links, forms[side], spans, stage, run)
            for side in (0, 1)
        )
    if corpus.places:
        places = corpus.places[number]
        places = places._replace(ids=run.executor.fetch(places.ids.part(slice(0, pairs))))
    else:
        places = Places([""], np.zeros(1, int), Sentences.of_texts([""] * pairs))
    return TextIndex((first, second), places), (first_text, second_text)


def _index_side(
    corpus: Corpus,
    number: int,
    side: int,
    links: Links | None,
    word_forms: Forms,
    spans: list[slice],
    stage: Stage,
    run: Run,
) -> tuple[SideArrays, Sentences]:
    lang = corpus.bitexts[number].langs[side]
    vocabulary = corpus.vocabularies[lang]
    forms = _code_points(list(map(_normalise, corpus.forms[lang])))
    versions = corpus.bitexts[number], corpus.written[number], corpus.raw[number]
    words, written, raw = ((version.first, version.second)[side] for version in versions)
    dtypes = word_dtype(len(vocabulary)), np.int16, np.uint16, np.uint8
    files = [ArrayFile(run.scratch, dtype) for dtype in dtypes]
    text = SentenceFile(run.scratch, np.uint8)
    shards = map(_SideText(words, written, raw, links).part, spans)
    for columns, lines in run.executor.map(_index_shard, shards, side, forms):
        for file, column in zip(files, columns, strict=True):
            file.append(column)
        text.append(lines)
        stage.advance()
    tokens, partners, offsets, marks = (file.mapped() for file in files)
    starts = words.starts[: spans[-1].stop + 1]
    arrays = SideArrays(
        tokens, partners, offsets, marks, starts, *_describe_words(vocabulary, word_forms)
    )
    return arrays, text.mapped()


def word_dtype(vocabulary_size: int) -> DTypeLike:
    return np.uint16 if vocabulary_size <= 1 << 16 else np.int32


def _index_shard(text: _SideText, side: int, forms: Sentences) -> tuple[Sequence[Ints], Sentences]:
    """Work out the fields of SideArrays that describe tokens, and normalise the sentences."""
    words, lines = text.words, list(map(_normalise, text.raw.texts()))
    written = Sentences(*map(np.array, text.written))
    partners = _likeliest_partners(words, text.links, side)
    offsets, marks = _locate_tokens(written, forms, _code_points(lines))
    return (words.tokens, partners, offsets, marks), Sentences.of_texts(lines)


def _describe_words(vocabulary: Vocabulary, forms: Forms) -> tuple[Ints, Ints, Ints, Ints, Bools]:
    """Work out the fields of SideArrays that describe words."""
    lemmas, stems = forms
    family_numbers = numbering()
    families = numbered(family_numbers, stems)
    is_stop = function_words(vocabulary.pipeline, vocabulary.keys, vocabulary.counts)
    is_stop |= np.array([not any(map(str.isalnum, key)) for key in vocabulary.keys])
    keys, distinct_stems = joined_lines(vocabulary.keys), joined_lines(list(family_numbers))
    return keys, joined_lines(lemmas), distinct_stems, families, is_stop


def _normalise(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", INVISIBLE.sub("", text))
    return " ".join(text.split())


def _code_points(texts: Sequence[str]) -> Sentences:
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.int32)
    return Sentences(codes, starts_of(list(map(len, texts))))


def _likeliest_partners(sentences: Sentences, links: Links | None, side: int) -> Ints:
    """Find for each token the place in the other sentence of its likeliest link, or -1."""
    partners = np.full(len(sentences.tokens), -1)
    if links:
        origins, ends = (links.second, links.first) if side else (links.first, links.second)
        order = np.argsort(links.probabilities, kind="stable")
        order = order[ends[order] <= np.iinfo(np.int16).max]
        # Of several values for one place, NumPy keeps the last.
        partners[(sentences.starts[owners_of(links.starts)] + origins)[order]] = ends[order]
    return partners


@kernel
def _locate_tokens(sentences: Sentences, forms: Sentences, texts: Sentences) -> tuple[Ints, Ints]:
    """Find each token's offset and marks. One that a user's tokeniser changed has no length."""
    offsets, marks = np.zeros((2, len(sentences.tokens)), np.int32)
    for sentence in range(len(sentences.starts) - 1):
        text = texts.tokens[texts.starts[sentence] : texts.starts[sentence + 1]]
        end = 0
        for token in range(sentences.starts[sentence], sentences.starts[sentence + 1]):
            form = sentences.tokens[token]
            first, stop = forms.starts[form], forms.starts[form + 1]
            start, size = _find_form(text, end, forms.tokens, first, stop)
            gap = BREAK
            if token > sentences.starts[sentence] and start <= _MAX_OFFSET:
                if start == end or (start == end + 1 and text[end] in _SPACES):
                    gap = SPACE
                elif start == end + 1 and text[end] in _HYPHENS:
                    gap = HYPHEN
            stored_size = min(size, _MAX_SIZE) if start <= _MAX_OFFSET else 0
            offsets[token] = min(start, _MAX_OFFSET)
            marks[token] = gap << SIZE_BITS | stored_size
            end = start + size
    return offsets, marks


@kernel
def _find_form(
    text: Ints, earliest: int, characters: Ints, first: int, stop: int
) -> tuple[int, int]:
    """Find the start and size of `characters[first:stop]` in the text, or else an empty place."""
    size, start, matched = stop - first, earliest, 0
    while matched < size and start + size <= len(text) and start - earliest < _LONGEST_GAP:
        if text[start + matched] == characters[first + matched]:
            matched += 1
        else:
            start, matched = start + 1, 0
    return (start, size) if matched == size else (earliest, 0)
