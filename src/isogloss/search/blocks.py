"""Some documents of a hybrid index: their passages, an inverted index of those, and vectors."""

import functools
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain, compress, pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from isogloss.core.arrays import Floats, Ints, owners_of, runs_at, starts_of
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.keyed import KeyedText
from isogloss.corpus.vocabulary import Vocabulary, numbered, numbering
from isogloss.search.base import pack_strings, unpack_strings
from isogloss.search.passages import PASSAGE_WORDS, CutDocument, Passage
from isogloss.store.parts import Arrays
from isogloss.text.sounds import RARE_SHARE, sound_of
from isogloss.vectors.large_sets import EXACT_UP_TO, QuantisedVectors
from isogloss.vectors.neighbours import row_blocks
from isogloss.vectors.text_encoder import TextEncoder
from isogloss.vectors.weighting import shares_of

# These are set by hand. An index stores term weights that were computed with them.
_BM25_K1 = 1.5
_BM25_B = 0.5
_MEAN_LENGTH = PASSAGE_WORDS / 2
"""It is fixed, so that blocks need not know each other."""

# Quantised vectors are searched in this share of the cells, or in enough of them to hold about
# _PROBED_PER_HIT × k passages.
_PROBED_SHARE = 0.1
_PROBED_PER_HIT = 20

_TEXT_ID = 1
_INTEGER_ID = 2

Found = tuple[Ints, Floats]
"""Some passages of a block, and their scores."""


def bm25_weights(counts: Floats, lengths: Ints) -> Floats:
    """Compute the part of BM25 that depends on a word's count and its passage's length."""
    norms = 1 - _BM25_B + _BM25_B * lengths / _MEAN_LENGTH
    return counts * (_BM25_K1 + 1) / (counts + _BM25_K1 * norms)


def hash_term(term: str) -> int:
    """Hash a term for lookup. A clash only adds a candidate, which is then scored in full."""
    return zlib.crc32(term.encode(errors="replace"))


def sound_term(key: str) -> str:
    """Make the term under which a word is found by its sound. No word starts with a space."""
    return f" {sound_of(key)}"


class FoundWords(NamedTuple):
    """The words of a block that some terms stand for."""

    terms: Ints
    words: Ints
    frequencies: Ints
    """The number of passages that have each."""


class PassageBlock:
    """Flat arrays, which are stored as they are.

    `documents`, `passages` and `sentences` say where each starts among the next smaller unit.
    `tokens` are numbers of written `forms`, and `form_keys` maps those to folded `keys`.
    `holders` are the postings of each key, and `impacts` their BM25 weights.
    `handles` are the sorted hashes of terms, and `handle_keys` the key of each.
    The passages' vectors are either `vectors` or, quantised, `cells`.
    """

    def __init__(self, arrays: Arrays, dim: int) -> None:
        self.arrays = arrays
        self._dim = dim
        self._ids, self._openings, self._texts = (
            unpack_strings(arrays, name) for name in ("ids", "openings", "texts")
        )
        self.passage_count = len(arrays["passages"]) - 1
        self.token_count = len(arrays["tokens"])
        self.word_count = len(arrays["keys_starts"]) - 1
        run_counts = {
            "ids_starts": len(self),
            "openings_starts": len(self),
            "documents": len(self),
            "texts_starts": int(arrays["documents"][-1]),
            "passages": int(arrays["documents"][-1]),
            "sentences": int(arrays["passages"][-1]),
            "forms_starts": len(arrays["form_keys"]),
            "holders_starts": self.word_count,
        }
        if any(len(arrays[name]) != count + 1 for name, count in run_counts.items()):
            raise ValueError("its documents, passages and words do not fit each other")

    @classmethod
    def build(cls, documents: Sequence[CutDocument], encoder: TextEncoder, threads: int) -> Self:
        arrays, passages = _store_text(documents, encoder.vocabulary)
        arrays |= _store_postings(passages, encoder.vocabulary)
        arrays |= _store_vectors(passages, encoder, threads)
        return cls(arrays, encoder.dim)

    def __len__(self) -> int:
        return len(self.arrays["id_kinds"])

    @functools.cached_property
    def keys(self) -> list[str]:
        return unpack_strings(self.arrays, "keys").texts()

    @functools.cached_property
    def ids(self) -> list[str]:
        """The documents' ids, all as text."""
        return self._ids.texts()

    @functools.cached_property
    def passage_documents(self) -> Ints:
        return owners_of(self.arrays["documents"])

    @functools.cached_property
    def _form_bytes(self) -> bytes:
        return self.arrays["forms"].tobytes()

    @functools.cached_property
    def _vectors(self) -> Floats | QuantisedVectors:
        if "cells" in self.arrays:
            return QuantisedVectors.of_bytes(self.arrays["cells"], self.passage_count, self._dim)
        return self.arrays["vectors"].astype(np.float32).reshape(self.passage_count, self._dim)

    def count_known_tokens(self, vocabulary: Vocabulary) -> int:
        is_known = vocabulary.rows_of(self.keys)[self.arrays["form_keys"]] >= 0
        return int(is_known[self.arrays["tokens"]].sum())

    def best_by_vectors(self, vectors: Floats, k: int) -> list[Found]:
        """Find the `k` nearest passages to each vector, and their cosines."""
        if not isinstance(self._vectors, QuantisedVectors):
            return [_keep_best(cosines, k) for cosines in vectors @ self._vectors.T]
        share = max(_PROBED_SHARE, _PROBED_PER_HIT * k / self.passage_count)
        found = zip(*self._vectors.nearest(vectors, k, share, threads=1), strict=True)
        return [(rows[rows >= 0], cosines[rows >= 0]) for rows, cosines in found]

    def find_words(self, hashes: Ints) -> FoundWords:
        """Look terms up by their hashes."""
        stored, postings = self.arrays["handles"], self.arrays["holders_starts"]
        edges = np.array([stored.searchsorted(hashes), stored.searchsorted(hashes, "right")])
        places, starts = runs_at(edges.ravel("F"), np.arange(0, edges.size, 2))
        words = self.arrays["handle_keys"][places]
        return FoundWords(owners_of(starts), words, postings[words + 1] - postings[words])

    def best_by_words(self, words: Ints, weights: Floats, k: int) -> Found:
        """Find the `k` best passages for some weighted words, and their BM25 scores."""
        # The commonest words translate several words of a query.
        totals = np.bincount(words, weights)
        (words,) = (totals > 0).nonzero()
        places, starts = runs_at(self.arrays["holders_starts"], words)
        gains = self.arrays["impacts"].take(places).astype(float)
        gains *= totals[words].repeat(starts[1:] - starts[:-1])
        scores: Any = np.bincount(self.arrays["holders"].take(places), gains)
        (rows,) = (scores > 0).nonzero()
        best, scores = _keep_best(scores[rows], k)
        return rows[best], scores

    def sentences_of(self, passages: Ints) -> tuple[KeyedText, Ints]:
        """Return the sentences of some passages, and how many each passage has."""
        sentences, starts = runs_at(self.arrays["passages"], passages)
        forms = Sentences(self.arrays["tokens"], self.arrays["sentences"]).taken(sentences)
        words = forms._replace(tokens=self.arrays["form_keys"][forms.tokens])
        return KeyedText(self.keys, words).compact(), np.diff(starts)

    def label(self, document: int) -> tuple[Any, str]:
        """Return a document's id and its opening."""
        name, opening = self._ids.text(document), self._openings.text(document)
        return int(name) if self.arrays["id_kinds"][document] == _INTEGER_ID else name, opening

    def passage(self, number: int, forms: Sequence[str] | None = None) -> Passage:
        """Read a passage. To read many, decode the `forms` once and give them."""
        first, stop = self.arrays["passages"][number : number + 2].tolist()
        edges = self.arrays["sentences"][first : stop + 1].tolist()
        tokens = (self.arrays["tokens"][start:end] for start, end in pairwise(edges))
        sentences = [
            [forms[token] for token in some.tolist()] if forms else self._decode(some)
            for some in tokens
        ]
        return Passage(self._texts.text(number), sentences)

    def _decode(self, tokens: Ints) -> list[str]:
        starts, forms = self.arrays["forms_starts"], self._form_bytes
        edges = zip(starts[tokens].tolist(), starts[1:][tokens].tolist(), strict=True)
        return [forms[start:stop].decode(errors="replace") for start, stop in edges]

    def documents(self) -> Iterator[CutDocument]:
        forms = unpack_strings(self.arrays, "forms").texts()
        for document, span in enumerate(pairwise(self.arrays["documents"].tolist())):
            passages = [self.passage(number, forms) for number in range(*span)]
            yield CutDocument(*self.label(document), passages)


def _keep_best(scores: Floats, k: int) -> Found:
    rows = scores.argpartition(-k)[-k:] if len(scores) > k else np.arange(len(scores))
    return rows, scores[rows]


def _store_text(
    documents: Sequence[CutDocument], vocabulary: Vocabulary
) -> tuple[Arrays, KeyedText]:
    """Make the arrays of the documents' text. Also return the words of each passage."""
    passages = [passage for document in documents for passage in document.passages]
    sentences = [words for passage in passages for words in passage.sentences]
    id_kinds = [_INTEGER_ID if isinstance(name, int) else _TEXT_ID for name, _, _ in documents]
    forms, keys = numbering(), numbering()
    tokens = numbered(forms, list(chain.from_iterable(sentences)))
    arrays = Arrays(
        tokens=tokens,
        form_keys=numbered(keys, list(map(vocabulary.pipeline.fold, forms))),
        sentences=starts_of(list(map(len, sentences))),
        passages=starts_of([len(passage.sentences) for passage in passages]),
        documents=starts_of([len(document.passages) for document in documents]),
        id_kinds=np.array(id_kinds, np.uint8),
        **pack_strings("ids", [str(document.id) for document in documents]),
        **pack_strings("openings", [document.opening for document in documents]),
        **pack_strings("texts", [passage.text for passage in passages]),
        **pack_strings("forms", list(forms)),
        **pack_strings("keys", list(keys)),
    )
    words = Sentences(arrays["form_keys"][tokens], arrays["sentences"][arrays["passages"]])
    return arrays, KeyedText(list(keys), words)


def _store_postings(passages: KeyedText, vocabulary: Vocabulary) -> Arrays:
    """Make the inverted index. A rare word is listed under its sound too."""
    keys, postings = passages.keys, passages.counts().tocsc()
    impacts = bm25_weights(postings.data, passages.sentences.lengths()[postings.indices])
    rows = vocabulary.rows_of(keys)
    are_rare = (rows < 0) | (shares_of(vocabulary)[rows] < RARE_SHARE)
    terms = chain(keys, map(sound_term, compress(keys, are_rare)))
    hashes = np.fromiter(map(hash_term, terms), np.uint32)
    order = np.argsort(hashes, kind="stable")
    return Arrays(
        holders=postings.indices,
        holders_starts=postings.indptr,
        impacts=impacts.astype(np.float16),
        handles=hashes[order],
        handle_keys=np.append(np.arange(len(keys)), np.flatnonzero(are_rare))[order],
    )


def _store_vectors(passages: KeyedText, encoder: TextEncoder, threads: int) -> Arrays:
    keys, words = passages
    vectors = np.empty((len(words.starts) - 1, encoder.dim), np.float16)
    for span in row_blocks(*vectors.shape):
        vectors[span] = encoder.of_words(KeyedText(keys, words.part(span)).compact())
    if len(vectors) <= EXACT_UP_TO:
        return Arrays(vectors=vectors)
    return Arrays(cells=QuantisedVectors.build(vectors, threads).as_bytes())
