"""Indexing a user's documents, and asking the index."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, Self, Unpack

from isogloss.api.options import AddOptions, IndexOptions, QueryOptions
from isogloss.api.public import public
from isogloss.core.display import Results
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.core.progress import Listener
from isogloss.core.settings import FileOrData, OutputPath, RunSettings, StrPath
from isogloss.corpus.record_pairs import strings
from isogloss.formats.output import Output, writing
from isogloss.formats.trec import run_lines
from isogloss.run import start_run
from isogloss.search.base import INDEX, Hit, SearchIndex
from isogloss.search.indexes import index_class, open_index, plan_index
from isogloss.search.inputs import open_documents, open_topics
from isogloss.search.settings import IndexSettings, QuerySettings
from isogloss.space.languages import likeliest_language
from isogloss.space.space import Space, as_space
from isogloss.store.folders import MANIFEST
from isogloss.store.guard import unguarded
from isogloss.store.parts import StoredParts, damage_errors
from isogloss.text.settings import FileSettings


class Index:
    """Documents of one language, to search in any. Get one from `Index.build` or `Index.load`."""

    def __init__(self, index: SearchIndex, parts: StoredParts | None = None) -> None:
        self._index = index
        self._parts = parts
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
        documents: FileOrData,
        *,
        lang: str | None = None,
        output: OutputPath | None = None,
        progress: Listener | None = None,
        **options: Unpack[IndexOptions],
    ) -> Self:
        """Index files and folders, a mapping from id to text, pairs of both, or records.

        Records, such as the rows of a DataFrame, have a `text` and perhaps an `id` and a `title`.
        Without `lang`, the documents are taken in the language that covers them best. With `output`
        the index is saved there as it grows; otherwise it is held in memory. It searches by words
        and by vectors together, unless `weighting` or `whiten` asks for sums of vectors alone.
        """
        space, settings = as_space(model), IndexSettings.pick(options)
        if output is not None:
            INDEX.check_output(output)
        job = plan_index(space, open_documents(documents, settings.encoding), lang, settings)
        with start_run(RunSettings.pick(options), progress) as run:
            if output is None:
                return cls(index_class(settings).build(job, run))
            index_class(settings).write(job, run, output)
        with unguarded():
            return cls.load(output, space)

    @classmethod
    @public()
    def load(cls, path: StrPath, model: Space | StrPath) -> Self:
        """Open an index's folder. `model` is the one that it was built with."""
        index = cls(*open_index(path, as_space(model)))
        index._manifests[Path(path).resolve()] = _read_manifest(path)
        return index

    @public()
    def save(self, path: StrPath) -> None:
        """Write the index to a folder."""
        with INDEX.claimed(path):
            folder, now = Path(path).resolve(), _read_manifest(path)
            if now and self._manifests.get(folder, now) != now:
                raise IsoglossError(f"{path} has changed since it was read; load it again")
            self._verified().save(path)
            self._manifests[folder] = _read_manifest(path)

    @public(FileSettings, RunSettings)
    def add(
        self,
        documents: FileOrData,
        *,
        progress: Listener | None = None,
        **options: Unpack[AddOptions],
    ) -> None:
        """Add documents, given as to `build`. One whose id is there already replaces the old one.

        The index's folder changes only with `save`.
        """
        stream = open_documents(documents, options.get("encoding"))
        with start_run(RunSettings.pick(options), progress) as run:
            self._index = self._verified().add(stream, run)

    @public()
    def remove(self, ids: Iterable[Any] | str | int) -> None:
        """Remove one document or several. The index's folder changes only with `save`."""
        names = {str(ids)} if isinstance(ids, str | Integral | int) else set(map(str, ids))
        with start_run(RunSettings()) as run:
            self._index = self._verified().remove(names, run)

    def _verified(self) -> SearchIndex:
        """Check every stored file, so that damage which a query may overlook is not copied."""
        if self._parts is not None:
            self._parts.check_whole()
        return self._index

    @public()
    def search(
        self,
        query: str | Sequence[str],
        *,
        source: str | None = None,
        k: int | None = None,
        pretokenized: bool | None = None,
    ) -> list[Hit]:
        """Find the `k` (10) best documents for a text or tokens in the language `source`."""
        settings = QuerySettings.pick({"k": k, "pretokenized": pretokenized})
        return self._find(list(strings([query], "query")), source, settings)[0]

    @public(QuerySettings)
    def search_topics(
        self,
        topics: FileOrData,
        *,
        source: str | None = None,
        output: Output | None = None,
        **options: Unpack[QueryOptions],
    ) -> dict[str, list[Hit]]:
        """Find the best documents for each topic: of a file, a mapping, pairs or records.

        They are also written to `output` as a TREC run, if that is a path or an open file.
        """
        settings = QuerySettings.pick(options)
        queries = open_topics(topics, settings)
        rankings = self._find(list(queries.values()), source, settings)
        if output is not None:
            with writing(output) as file:
                for topic, hits in zip(queries, rankings, strict=True):
                    ranking = [(str(hit.id), hit.score) for hit in hits]
                    file.writelines(run_lines(str(topic), ranking))
        return dict(zip(queries, rankings, strict=True))

    def _find(
        self, texts: list[str], source: str | None, settings: QuerySettings
    ) -> list[list[Hit]]:
        space = self._index.space
        if not source:
            source = likeliest_language(space, texts, space.languages)
            log.info(f"reading the query as %s; {option('source')} names another language", source)
        lang = space[source].lang
        with damage_errors("the index"):
            rankings = self._index.find(texts, lang, settings.k, settings.pretokenized)
        return list(map(Results, rankings))


def _read_manifest(folder: StrPath) -> bytes | None:
    return path.read_bytes() if (path := Path(folder, MANIFEST)).exists() else None
