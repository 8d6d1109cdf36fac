"""Indexing a user's documents, and asking the index."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress, islice
from numbers import Integral
from pathlib import Path
from typing import Any, Self, Unpack

from isogloss.api.options import AddOptions, IndexOptions, QueryOptions
from isogloss.api.public import public
from isogloss.core.arrays import filled_rows
from isogloss.core.display import Results
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log, option
from isogloss.core.progress import Listener
from isogloss.core.settings import OutputPath, RunSettings, StrPath
from isogloss.corpus.keyed import KeyedText
from isogloss.corpus.record_pairs import as_text, strings
from isogloss.formats.collections import Document, read_documents
from isogloss.formats.files import InputFile
from isogloss.formats.output import Output, writing
from isogloss.formats.paths import are_texts, paths_in
from isogloss.formats.trec import read_topics, run_lines
from isogloss.run import start_run
from isogloss.search import vector_index
from isogloss.search.hybrid_index import HybridIndex
from isogloss.search.indexing import build_index
from isogloss.search.settings import IndexSettings, QuerySettings
from isogloss.search.stored import INDEX, Hit, open_index
from isogloss.search.vector_index import VectorIndex
from isogloss.space.languages import likeliest_language
from isogloss.space.space import Space, opened
from isogloss.store.folders import MANIFEST
from isogloss.store.guard import unguarded
from isogloss.store.parts import StoredParts, damage_errors
from isogloss.text.settings import FileSettings
from isogloss.vectors.embedding import Embedding

_SAMPLE_DOCUMENTS = 100
_SAMPLE_CHARACTERS = 1000


class Index:
    """Documents of one language, to search in any. Get one from `Index.build` or `Index.load`."""

    def __init__(self, index: HybridIndex | VectorIndex) -> None:
        self._index = index
        self._parts: StoredParts | None = None
        self._manifests: dict[Path, bytes | None] = {}
        """What its folders last held, so that a save does not undo another program's."""

    def __len__(self) -> int:
        return len(self._index)

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} {self.lang} documents>"

    @property
    def lang(self) -> str:
        """The documents' language."""
        return self._index.lang

    @classmethod
    @public(IndexSettings, RunSettings)
    def build(
        cls,
        model: Space | StrPath,
        documents: Mapping[Any, Any] | StrPath | Iterable[Any],
        *,
        lang: str | None = None,
        output: OutputPath | None = None,
        progress: Listener | None = None,
        **options: Unpack[IndexOptions],
    ) -> Self:
        """Index a mapping from id to text, pairs of both, or the paths of files and folders.

        Without `lang`, the documents are taken in the language that covers them best. With `output`
        the index is saved there as it grows; otherwise it is held in memory. It searches by words
        and by vectors together, unless `weighting` or `whiten` asks for sums of vectors alone.
        """
        space, settings = opened(model), IndexSettings.pick(options)
        if output is not None:
            INDEX.check_output(output)
        stream = _documents(documents, settings.encoding)
        head = list(islice(stream, _SAMPLE_DOCUMENTS))
        if head and not lang:
            sample = [document.text[:_SAMPLE_CHARACTERS] for document in head]
            lang = likeliest_language(space, sample, space.languages)
            log.info(f"reading the documents as %s; {option('lang')} names another language", lang)
        lang, stream = space[lang or space.languages[0]].lang, chain(head, stream)
        with start_run(RunSettings.pick(options), progress) as run:
            if settings.is_hybrid:
                empty = HybridIndex(space, lang, settings.pretokenized)
                if output is None:
                    return cls(empty.adding(stream, run))
                empty.save(output, empty.new_blocks(stream, run))
                log.info("the index holds the documents' text")
            else:
                built = build_index(space, stream, lang, settings, run)
                if output is None:
                    return cls(replace(built, blocks=list(built.blocks)))
                built.save(output)
                log.info("the index holds the opening words of each document")
        with unguarded():
            return cls.load(output, space)

    @classmethod
    @public()
    def load(cls, path: StrPath, model: Space | StrPath) -> Self:
        """`model` is the one that the index was built with."""
        manifest, parts = open_index(path, space := opened(model))
        restore = vector_index.restored if "weighting" in manifest else HybridIndex.restored
        with damage_errors(path):
            index = cls(restore(manifest, parts, space))
        index._parts, index._manifests[Path(path).resolve()] = parts, _manifest(path)
        return index

    @public()
    def save(self, path: StrPath) -> None:
        """Write the index to a folder."""
        with INDEX.claimed(path):
            folder, now = Path(path).resolve(), _manifest(path)
            if now and self._manifests.get(folder, now) != now:
                raise IsoglossError(f"{path} has changed since it was read; load it again")
            self._check_whole()
            self._index.save(path)
            self._manifests[folder] = _manifest(path)

    @public(FileSettings, RunSettings)
    def add(
        self,
        documents: Mapping[Any, Any] | StrPath | Iterable[Any],
        *,
        progress: Listener | None = None,
        **options: Unpack[AddOptions],
    ) -> None:
        """Add documents, given as to `build`. One whose id is there already replaces the old one.

        The index's folder changes only with `save`.
        """
        index, stream = self._changeable(), _documents(documents, options.get("encoding"))
        with start_run(RunSettings.pick(options), progress) as run:
            self._index = index.adding(stream, run)

    @public()
    def remove(self, ids: Iterable[Any] | str | int) -> None:
        """Remove one document or several. The index's folder changes only with `save`."""
        index = self._changeable()
        names = {str(ids)} if isinstance(ids, str | Integral | int) else set(map(str, ids))
        if lacking := names.difference(*(block.names for block in index.blocks)):
            raise IsoglossError(f"the index has no document {listed(map(repr, sorted(lacking)))}")
        with start_run(RunSettings()) as run:
            self._index = index.without(names, run)

    def _changeable(self) -> HybridIndex:
        if isinstance(self._index, VectorIndex):
            raise IsoglossError(
                "an index of vectors alone cannot be changed; index again without "
                f"{option('weighting')}"
            )
        self._check_whole()
        return self._index

    def _check_whole(self) -> None:
        """Damage that a query may overlook must not be copied on."""
        if self._parts is not None:
            self._parts.check_whole()

    @public()
    def search(
        self,
        query: str | Sequence[str],
        *,
        source: str | None = None,
        k: int | None = None,
        pretokenized: bool | None = None,
    ) -> list[Hit]:
        """The `k` (10) best documents for a text or a list of tokens in the language `source`."""
        return self.search_topics({"": query}, source=source, k=k, pretokenized=pretokenized)[""]

    @public(QuerySettings)
    def search_topics(
        self,
        topics: Mapping[str, Any] | StrPath,
        *,
        source: str | None = None,
        output: Output | None = None,
        **options: Unpack[QueryOptions],
    ) -> dict[str, list[Hit]]:
        """The best documents for each query of a mapping, or of a file of topics.

        They are also written to `output` as a TREC run, if that is a path or an open file.
        """
        settings, index = QuerySettings.pick(options), self._index
        if not isinstance(topics, Mapping):
            topics = read_topics(InputFile(topics, settings.encoding), settings.field)
        texts = list(strings(topics.values(), "query"))
        if not source:
            source = likeliest_language(index.space, texts, index.space.languages)
            log.info(f"reading the query as %s; {option('source')} names another language", source)
        side = index.space[source]
        with damage_errors("the index"):
            rankings = _rankings(index, texts, side, settings)
        _report_unknown(
            texts, side, settings.pretokenized, is_hybrid=isinstance(index, HybridIndex)
        )
        found = dict(zip(topics, map(Results, rankings), strict=True))
        if output is not None:
            with writing(output) as file:
                for topic, hits in found.items():
                    file.writelines(
                        run_lines(str(topic), [(str(hit.id), hit.score) for hit in hits])
                    )
        return dict(found)


def _manifest(folder: StrPath) -> bytes | None:
    return path.read_bytes() if (path := Path(folder, MANIFEST)).exists() else None


def _rankings(
    index: HybridIndex | VectorIndex, texts: list[str], side: Embedding, settings: QuerySettings
) -> list[list[Hit]]:
    if isinstance(index, VectorIndex):
        vectors = index.encode(texts, side.lang, pretokenized=settings.pretokenized)
        rankings, is_known = index.search(vectors, settings.k), bool(vectors.any())
    else:
        pipeline = side.vocabulary.pipeline
        queries = [KeyedText.of(pipeline, [text], settings.pretokenized) for text in texts]
        rankings = [index.search(query, side.lang, settings.k) for query in queries]
        is_known = any(rankings) or any(key in side for own in queries for key in own.keys)
    if not is_known:
        raise IsoglossError(f"the model knows no word of the query in {side.lang}")
    return rankings


def _documents(documents: Any, encoding: str | None) -> Iterator[Document]:
    if are_texts(documents):
        raise IsoglossError("a list of strings names files; give texts as a mapping by id")
    return read_documents(paths, encoding) if (paths := paths_in(documents)) else _given(documents)


def _given(documents: Any) -> Iterator[Document]:
    if hasattr(documents, "columns") or not isinstance(documents, Iterable):
        raise IsoglossError("give the documents as a mapping or a pandas Series from id to text")
    seen = set()
    for pair in documents.items() if hasattr(documents, "items") else documents:
        name, text = pair if isinstance(pair, tuple | list) and len(pair) == 2 else (None, 0)
        if (text := as_text(text)) is None:
            raise IsoglossError(f"expected a document's id and its text, not {pair!r:.80}")
        if str(name) in seen:
            raise IsoglossError(f"the id {name!r} is used twice")
        seen.add(str(name))
        is_number = isinstance(name, Integral) and not isinstance(name, bool)
        yield Document(int(str(name)) if is_number else str(name), text)


def _report_unknown(
    texts: list[str], side: Embedding, pretokenized: bool, *, is_hybrid: bool
) -> None:
    pipeline = side.vocabulary.pipeline
    keys = (key for text in texts for key in pipeline.keys(text, pretokenized=pretokenized))
    if unknown := dict.fromkeys(key for key in keys if key not in side.vocabulary.ids):
        if is_hybrid:
            log.info(
                "words sought by their spelling, since the model lacks them: %s", listed(unknown)
            )
            return
        has_guess = filled_rows(side.guess(list(unknown)))
        for fate, chosen in (("guessed", has_guess), ("left out", ~has_guess)):
            if words := listed(compress(unknown, chosen)):
                log.warning("words %s because the model lacks them: %s", fate, words)
