"""Builds the index of a linked text."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from isogloss.aligners.links import Links
from isogloss.core.arrays import Bools, Ints, starts_of
from isogloss.core.jit import leaf_kernel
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
_PARTNER_BITS = 15
_MAX_PARTNER = (1 << _PARTNER_BITS) - 1
_MAX_SIZE = (1 << SIZE_BITS) - 1
_JOINERS = {HYPHEN: "-‐‑·", SPACE: " \xa0・'’"}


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
    partners = _likeliest_partners(words, text.links, side)
    offsets, marks = np.zeros((2, len(words.tokens)), np.int32)
    # Copies have the same type whether or not they were mapped from a file, and so share a kernel.
    written = Sentences(*map(np.array, text.written))
    _locate_tokens(*written, *forms, *_code_points(lines), _gap_kinds(), offsets, marks)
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
    # Printable text has no invisible marks, and no white space but the plain one.
    if text.isprintable() and "  " not in text:
        return unicodedata.normalize("NFC", text.strip())
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", text)).split())


def _code_points(texts: Sequence[str]) -> Sentences:
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.int32)
    return Sentences(codes, starts_of(list(map(len, texts))))


def _likeliest_partners(sentences: Sentences, links: Links | None, side: int) -> Ints:
    """Find for each token the place in the other sentence of its likeliest link, or -1."""
    best = np.full(len(sentences.tokens), -1)
    if links:
        origins, ends = (links.second, links.first) if side else (links.first, links.second)
        tokens = np.repeat(sentences.starts[:-1], np.diff(links.starts)) + origins
        # A positive float's bits sort as it does. Of equally likely links, the furthest wins.
        likelihoods = links.probabilities.astype(np.float32).view(np.int32).astype(np.int64)
        ranked = np.where(ends <= _MAX_PARTNER, likelihoods << _PARTNER_BITS | ends, -1)
        np.maximum.at(best, tokens, ranked)
    return np.where(best < 0, -1, best & _MAX_PARTNER)


def _gap_kinds() -> Ints:
    """Tell by code point what gap a single character makes. Any later one makes a BREAK."""
    kinds = np.full(ord(max("".join(_JOINERS.values()))) + 1, BREAK, np.uint8)
    for kind, characters in _JOINERS.items():
        kinds[list(map(ord, characters))] = kind
    return kinds


@leaf_kernel
def _locate_tokens(
    tokens: Ints,
    token_starts: Ints,
    forms: Ints,
    form_starts: Ints,
    text: Ints,
    text_starts: Ints,
    gap_kinds: Ints,
    offsets: Ints,
    marks: Ints,
) -> None:
    """Find each token's offset and marks. One that a user's tokeniser changed has no length."""
    for sentence in range(len(token_starts) - 1):
        end = text_starts[sentence]
        for token in range(token_starts[sentence], token_starts[sentence + 1]):
            form = form_starts[tokens[token]]
            start, size, matched = end, form_starts[tokens[token] + 1] - form, 0
            while matched < size:
                if start + size > text_starts[sentence + 1] or start - end >= _LONGEST_GAP:
                    start, size = end, 0
                elif text[start + matched] == forms[form + matched]:
                    matched += 1
                else:
                    start, matched = start + 1, 0
            offset, gap = start - text_starts[sentence], BREAK
            if token > token_starts[sentence] and start == end:
                gap = SPACE
            elif token > token_starts[sentence] and start == end + 1 and text[end] < len(gap_kinds):
                gap = gap_kinds[text[end]]
            end = start + size
            if offset > _MAX_OFFSET:
                offset, gap, size = _MAX_OFFSET, BREAK, 0
            offsets[token] = offset
            marks[token] = gap << SIZE_BITS | (size if size < _MAX_SIZE else _MAX_SIZE)
