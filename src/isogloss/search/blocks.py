"""Some documents of a hybrid index: their passages, the passages of each word, and vectors."""

import functools
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, pairwise
from typing import Any

import numpy as np

from isogloss.core.arrays import Array, Floats, Ints, owners_of, runs_at, starts_of
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.keyed import KeyedText
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.search.passages import PASSAGE_WORDS, CutDocument, Passage
from isogloss.search.stored import packed
from isogloss.store.parts import Arrays
from isogloss.text.sounds import RARE_SHARE, sound_of
from isogloss.vectors.large_sets import EXACT_UP_TO, Cells
from isogloss.vectors.neighbours import best_columns, row_blocks
from isogloss.vectors.text_encoder import TextEncoder
from isogloss.vectors.weighting import shares_of

SATURATION, LENGTH_DISCOUNT, USUAL_LENGTH = 1.5, 0.5, PASSAGE_WORDS / 2
"""BM25's k1 and b, and its mean length. That is fixed, so that blocks need not know each other."""
_PROBED_SHARE = 0.1


def saturated(counts: Floats, lengths: Ints) -> Floats:
    norms = 1 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * lengths / USUAL_LENGTH
    return counts * (SATURATION + 1) / (counts + SATURATION * norms)


def handles_of(names: Iterable[str]) -> Ints:
    """Words are looked up by these. A clash only adds a candidate, which is then scored in full."""
    return np.array([zlib.crc32(name.encode(errors="replace")) for name in names], np.uint32)


def sound_name(key: str) -> str:
    return f" {sound_of(key)}"


def block_of(documents: Sequence[CutDocument], encoder: TextEncoder, threads: int) -> "Block":
    passages = [passage for document in documents for passage in document.passages]
    sentences = [words for passage in passages for words in passage.sentences]
    forms, keys, vocabulary = numbering(), numbering(), encoder.vocabulary
    tokens = numbered(forms, list(chain.from_iterable(sentences)))
    arrays = Arrays(
        tokens=tokens,
        form_keys=numbered(keys, list(map(vocabulary.pipeline.fold, forms))),
        sentences=starts_of(list(map(len, sentences))),
        passages=starts_of([len(own.sentences) for own in passages]),
        documents=starts_of([len(own.passages) for own in documents]),
        id_kinds=np.array([1 + isinstance(own.id, int) for own in documents], np.uint8),
        **packed("ids", [str(own.id) for own in documents]),
        **packed("openings", [own.opening for own in documents]),
        **packed("texts", [own.text for own in passages]),
        **packed("forms", list(forms)),
        **packed("keys", list(keys)),
    )
    words = Sentences(arrays["form_keys"][tokens], arrays["sentences"][arrays["passages"]])
    text = KeyedText(list(keys), words)

    postings = text.counts().tocsc()
    arrays["holders"], arrays["holders_starts"] = postings.indices, postings.indptr
    impacts = saturated(postings.data, words.lengths()[postings.indices])
    arrays["impacts"] = impacts.astype(np.float16)
    rows = vocabulary.rows_of(text.keys)
    are_rare = (rows < 0) | (shares_of(vocabulary)[rows] < RARE_SHARE)
    handles = handles_of(chain(keys, map(sound_name, compress(keys, are_rare))))
    order = np.argsort(handles, kind="stable")
    arrays["handles"] = handles[order]
    arrays["handle_keys"] = np.append(np.arange(len(keys)), np.flatnonzero(are_rare))[order]

    vectors = np.empty((len(passages), encoder.vectors.shape[1]), np.float16)
    for span in row_blocks(*vectors.shape):
        vectors[span] = encoder.of_words(KeyedText(text.keys, words.part(span)).compact())
    if len(vectors) <= EXACT_UP_TO:
        return Block(Arrays(arrays, vectors=vectors), vectors.shape[1])
    return Block(Arrays(arrays, cells=Cells.of(vectors, threads).as_bytes()), vectors.shape[1])


class Block:
    def __init__(self, arrays: Arrays, dim: int) -> None:
        self.arrays, self._dim = arrays, dim
        self.passage_count, self.size = len(arrays["passages"]) - 1, len(arrays["tokens"])
        counted = {
            "ids_starts": len(self),
            "openings_starts": len(self),
            "documents": len(self),
            "texts_starts": int(arrays["documents"][-1]),
            "passages": int(arrays["documents"][-1]),
            "sentences": int(arrays["passages"][-1]),
            "forms_starts": len(arrays["form_keys"]),
            "holders_starts": len(arrays["keys_starts"]) - 1,
        }
        if any(len(arrays[name]) != count + 1 for name, count in counted.items()):
            raise ValueError("its documents, passages and words do not fit each other")

    def __len__(self) -> int:
        return len(self.arrays["id_kinds"])

    def _strings(self, name: str) -> Sentences:
        return Sentences(self.arrays[name], self.arrays[f"{name}_starts"])

    @functools.cached_property
    def keys(self) -> list[str]:
        return self._strings("keys").texts()

    @functools.cached_property
    def names(self) -> list[str]:
        """The ids as text."""
        return self._strings("ids").texts()

    @functools.cached_property
    def _owners(self) -> Ints:
        return owners_of(self.arrays["documents"])

    @functools.cached_property
    def _vectors(self) -> Floats | Cells:
        if "cells" in self.arrays:
            return Cells.of_bytes(self.arrays["cells"], (self.passage_count, self._dim))
        return self.arrays["vectors"].astype(np.float32).reshape(self.passage_count, self._dim)

    def nearest(self, vector: Floats, k: int) -> tuple[Ints, Floats]:
        """Passages and their cosines."""
        if isinstance(self._vectors, Cells):
            share = max(_PROBED_SHARE, 20 * k / self.passage_count)
            (rows,), (cosines,) = self._vectors.nearest(vector[None], k, share, 1)
            return rows[rows >= 0], cosines[rows >= 0]
        (rows,), (cosines,) = best_columns((self._vectors @ vector)[None], k)
        return rows, cosines

    def find(self, handles: Ints) -> tuple[Ints, Ints, Ints]:
        """For each word that has one of them: which, the word, and how many passages hold it."""
        edges = [np.searchsorted(self.arrays["handles"], handles, own) for own in ("left", "right")]
        places, starts = runs_at(np.ravel(edges, "F"), 2 * np.arange(len(handles)))
        words, holders = self.arrays["handle_keys"][places], self.arrays["holders_starts"]
        return owners_of(starts), words, holders[words + 1] - holders[words]

    def best_by_words(self, words: Ints, weights: Floats, k: int) -> tuple[Ints, Array]:
        """Passages and their BM25 scores."""
        places, starts = runs_at(self.arrays["holders_starts"], words)
        gains = np.repeat(weights, np.diff(starts)) * self.arrays["impacts"][places]
        scores = np.bincount(self.arrays["holders"][places], gains)
        rows = np.flatnonzero(scores > 0)
        if len(rows) > k:
            rows = rows[np.argpartition(scores[rows], -k)[-k:]]
        return rows, scores[rows]

    def words_of(self, passages: Ints) -> tuple[KeyedText, Ints]:
        """Their sentences, and how many each has."""
        sentences, starts = runs_at(self.arrays["passages"], passages)
        forms = Sentences(self.arrays["tokens"], self.arrays["sentences"]).taken(sentences)
        words = forms._replace(tokens=self.arrays["form_keys"][forms.tokens])
        return KeyedText(self.keys, words).compact(), np.diff(starts)

    def document_of(self, passage: int) -> int:
        return int(self._owners[passage])

    def label(self, document: int) -> tuple[Any, str]:
        """Its id and its opening."""
        kind = int if self.arrays["id_kinds"][document] > 1 else str
        return kind(self._strings("ids").text(document)), self._strings("openings").text(document)

    def passage(self, number: int, forms: Sequence[str] | None = None) -> Passage:
        first, stop = self.arrays["passages"][number : number + 2]
        form = forms.__getitem__ if forms else self._strings("forms").text
        tokens = Sentences(self.arrays["tokens"], self.arrays["sentences"])
        sentences = [list(map(form, tokens.sentence(own).tolist())) for own in range(first, stop)]
        return Passage(self._strings("texts").text(number), sentences)

    def documents(self) -> Iterator[CutDocument]:
        forms = self._strings("forms").texts()
        for number, span in enumerate(pairwise(self.arrays["documents"].tolist())):
            yield CutDocument(
                *self.label(number), [self.passage(own, forms) for own in range(*span)]
            )
