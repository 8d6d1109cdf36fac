"""Opens what a user gives `train`, whatever its kind, as one value."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from isogloss.core.progress import Listener
from isogloss.corpus.document_sources import (
    DocumentSource,
    given_documents,
    is_record,
    stored_documents,
)
from isogloss.corpus.pairs import ParallelSource
from isogloss.corpus.record_pairs import as_records
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs, open_sources
from isogloss.formats.files import plain_name
from isogloss.formats.paths import paths_in, split_label
from isogloss.space.space import Space, load
from isogloss.store.folders import MANIFEST
from isogloss.training.documents import paired_if_documents
from isogloss.training.extra_text import (
    Mono,
    monolingual_sources,
)
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.importing import read_languages

_VECTOR_ENDINGS = (".vec", ".bin")


@dataclass(frozen=True)
class OpenCorpus:
    """A corpus whose text is not read yet: parallel text, linked documents or finished vectors."""

    langs: Langs | None
    """As the user named them."""
    reading: CorpusSettings
    monolingual: list[ParallelSource] = field(default_factory=list)
    parallel: list[ParallelSource] = field(default_factory=list)
    documents: DocumentSource | None = None
    vectors: list[Embedding] = field(default_factory=list)


def open_corpus(
    corpus: CorpusLike | Space | None,
    langs: Langs | None,
    reading: CorpusSettings,
    *,
    mono: Mono | None = None,
    pair: bool = False,
    listener: Listener | None = None,
) -> OpenCorpus:
    """Tell which kind of corpus this is, and open it. Two translated documents are paired."""
    given = paired_if_documents(corpus, langs, reading, listener, is_asked=pair)
    opened = OpenCorpus(langs, reading)
    if given is not None:
        opened = _with_main_text(opened, given)
    monolingual = monolingual_sources(mono or (), reading.encoding, opened.parallel)
    return replace(opened, monolingual=monolingual)


def _with_main_text(opened: OpenCorpus, given: Any) -> OpenCorpus:
    encoding = opened.reading.encoding
    if _holds_vectors(given):
        return replace(opened, vectors=_read_vectors(given, encoding))
    given = opened_if_linked(given, encoding)
    if isinstance(given, DocumentSource):
        return replace(opened, documents=given)
    return replace(opened, parallel=open_sources(given, opened.langs, opened.reading))


def opened_if_linked(corpus: Any, encoding: str | None) -> Any:
    """Return linked documents as a DocumentSource, and any other corpus still unread."""
    if paths_in(corpus) is not None:
        return stored_documents(corpus, encoding) or corpus
    if (
        hasattr(corpus, "as_corpus")
        or isinstance(corpus, Mapping)
        or not isinstance(corpus, Iterable)
    ):
        return corpus
    items: Iterator[Any] = iter(as_records(corpus))
    head = list(islice(items, 1))
    items = chain(head, items)
    if any(map(is_record, head)):
        return given_documents(items)
    # A list or a data frame can be read again; other iterables may have lost their first item.
    return corpus if isinstance(corpus, list) or hasattr(corpus, "itertuples") else items


def _holds_vectors(corpus: object) -> bool:
    """Whether this is a Space, a model folder or word2vec files."""
    return isinstance(corpus, Space) or any(
        _is_model(path) or plain_name(path).suffix.lower() in _VECTOR_ENDINGS
        for _, path in map(split_label, paths_in(corpus) or ())
    )


def _is_model(path: str) -> bool:
    return (Path(path) / MANIFEST).exists()


def _read_vectors(corpus: object, encoding: str | None) -> list[Embedding]:
    paths = paths_in(corpus) or []
    if len(paths) == 1 and _is_model(folder := split_label(paths[0])[1]):
        corpus = load(folder)
    if isinstance(corpus, Space):
        corpus.check_whole()
        return [corpus[lang] for lang in corpus]
    return read_languages(paths, encoding)
