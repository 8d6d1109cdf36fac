"""One language's pile: its texts, their words and their vectors."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.arrays import Floats
from isogloss.core.errors import IsoglossError
from isogloss.core.executor import batches
from isogloss.core.mapped import ArrayFile
from isogloss.core.messages import log
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.encoding import SentenceFile
from isogloss.corpus.keyed import KeyedText
from isogloss.corpus.record_pairs import strings
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.formats.collections import Document, read_documents
from isogloss.formats.documents.reading import READERS
from isogloss.formats.files import InputFile
from isogloss.run import Run
from isogloss.text.sentences import split_sentences
from isogloss.vectors.text_encoder import TextEncoder

_WITH_IDS = ".tsv", ".jsonl", ".ndjson", ".json", ".sgml", ".sgm"
_SHARD_CHARACTERS = 1_000_000
_COST_OF_A_TEXT = 50
"""In characters, for the work that even a short text takes."""


class PileSource(NamedTuple):
    name: str
    lang: str
    texts: Iterable[Document]
    has_ids: bool
    """Otherwise its texts are known by their places."""


def open_pile(given: Any, lang: str, encoding: str | None) -> PileSource:
    """Open a file, a folder, a list of texts, or a mapping from id to text."""
    if not isinstance(given, str | os.PathLike):
        has_ids = hasattr(given, "items") and not hasattr(given, "columns")
        texts = list(strings([text for _, text in given.items()] if has_ids else given, lang))
        ids = [name for name, _ in given.items()] if has_ids else range(len(texts))
        return PileSource(f"the {lang} texts", lang, map(Document, map(str, ids), texts), has_ids)
    path = os.fspath(given)
    if Path(path).is_dir() or (file := InputFile(path, encoding)).ending in _WITH_IDS:
        return PileSource(path, lang, read_documents([path], encoding), True)
    if file.ending in READERS:
        return PileSource(path, lang, _sentences(path, lang, encoding), False)
    lines = (Document(f"line {number}", line) for number, line in enumerate(file.lines(), 1))
    return PileSource(str(file), lang, lines, False)


def _sentences(path: str, lang: str, encoding: str | None) -> Iterator[Document]:
    documents = read_documents([path], encoding)
    lines = (" ".join(line.split()) for document in documents for line in document.text.split("\n"))
    sentences = (sentence for line in lines for sentence in split_sentences(line, lang))
    return (Document(f"sentence {number}", text) for number, text in enumerate(sentences, 1))


@dataclass(frozen=True)
class Pile:
    ids: Sentences
    texts: Sentences
    words: KeyedText
    vectors: Floats

    def __len__(self) -> int:
        return len(self.vectors)


def read_pile(source: PileSource, encoder: TextEncoder, pretokenized: bool, run: Run) -> Pile:
    """Encode the distinct texts of a source into arrays that are mapped from disk."""
    ids, texts, words = (SentenceFile(run.scratch, kind) for kind in (np.uint8, np.uint8, np.int32))
    vectors, keys = ArrayFile(run.scratch, np.float16), numbering()
    shards = batches(
        _distinct(source), _SHARD_CHARACTERS, lambda document: len(document.text) + _COST_OF_A_TEXT
    )
    with run.stage("Reading") as stage:
        for shard, keyed, sums in run.executor.map(_encode_shard, shards, encoder, pretokenized):
            ids.append(Sentences.of_texts(document.id for document in shard))
            texts.append(Sentences.of_texts(document.text for document in shard))
            tokens, starts = keyed.sentences
            words.append(Sentences(numbered(keys, keyed.keys)[tokens], starts))
            vectors.append(sums)
            stage.advance(len(shard))
    if not (encoder.vocabulary.rows_of(list(keys)) >= 0).any():
        raise IsoglossError(
            f"{source.name}: no text has a word that the model knows in {source.lang}"
        )
    table = vectors.mapped().reshape(-1, encoder.dim)
    return Pile(ids.mapped(), texts.mapped(), KeyedText(list(keys), words.mapped()), table)


def _distinct(source: PileSource) -> Iterator[Document]:
    """Leave out repeats, each of which would be its twin's rival and take away its margin."""
    seen, left_out = set(), 0
    for document in source.texts:
        digest = hash(" ".join(document.text.split()))
        if digest in seen or not document.text.strip():
            left_out += 1
        else:
            seen.add(digest)
            yield document
    if left_out:
        log.info("%s: blank or repeated texts left out: %s", source.name, f"{left_out:,}")


def _encode_shard(
    shard: list[Document], encoder: TextEncoder, pretokenized: bool
) -> tuple[list[Document], KeyedText, Floats]:
    keyed = KeyedText.of(
        encoder.vocabulary.pipeline, (document.text for document in shard), pretokenized
    )
    return shard, keyed, encoder.of_words(keyed)
