"""Indexing a user's documents, and asking the index."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress, islice
from numbers import Integral
from typing import Any, Self, Unpack

from isogloss.api.options import IndexOptions, QueryOptions
from isogloss.api.public import public
from isogloss.core.arrays import filled_rows
from isogloss.core.display import Results
from isogloss.core.errors import IsoglossError
from isogloss.core.guard import guarding
from isogloss.core.messages import listed, log
from isogloss.core.progress import Listener
from isogloss.core.run import start_run
from isogloss.core.settings import RunSettings, StrPath
from isogloss.corpus.record_pairs import as_text, strings
from isogloss.evaluation.retrieval.trec import read_topics, run_lines
from isogloss.search.indexing import build_index
from isogloss.search.settings import IndexSettings, QuerySettings
from isogloss.search.vector_index import INDEX, Hit, VectorIndex, load_index
from isogloss.space.languages import likeliest_language
from isogloss.space.space import Space, opened
from isogloss.text.documents import Document, read_documents
from isogloss.text.files import InputFile
from isogloss.text.output import Output, writing
from isogloss.text.paths import are_texts, paths_in
from isogloss.vectors.embedding import Embedding

_SAMPLE_DOCUMENTS = 100
_SAMPLE_CHARACTERS = 1000


class Index:
    """Documents of one language, to search in any. Get one from `Index.build` or `Index.load`."""

    def __init__(self, vectors: VectorIndex) -> None:
        self._vectors = vectors

    def __len__(self) -> int:
        return sum(len(block["vectors"]) for block in self._vectors.blocks)

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} {self.lang} documents>"

    @property
    def lang(self) -> str:
        return self._vectors.lang

    @classmethod
    @public(IndexSettings, RunSettings)
    def build(
        cls,
        model: Space | StrPath,
        documents: Mapping[Any, Any] | StrPath | Iterable[Any],
        *,
        lang: str | None = None,
        output: StrPath | None = None,
        progress: Listener | None = None,
        **options: Unpack[IndexOptions],
    ) -> Self:
        """Index a mapping from id to text, pairs of both, or the paths of files and folders.

        Without `lang`, the documents are taken in the language that covers them best. With `output`
        the index is saved there as it grows; otherwise it is held in memory.
        """
        space, settings, paths = opened(model), IndexSettings.pick(options), paths_in(documents)
        if output is not None:
            INDEX.check_output(output)
        if are_texts(documents):
            raise IsoglossError("a list of strings names files; give texts as a mapping by id")
        id_kinds: set[bool] = set()
        stream = read_documents(paths, settings.encoding) if paths else _given(documents, id_kinds)
        head = list(islice(stream, _SAMPLE_DOCUMENTS))
        if head and not lang:
            sample = [document.text[:_SAMPLE_CHARACTERS] for document in head]
            lang = likeliest_language(space, sample, space.languages)
            log.info("reading the documents as %s; --lang names another language", lang)
        with start_run(RunSettings.pick(options), progress) as run:
            built = build_index(
                space, chain(head, stream), lang or space.languages[0], settings, run
            )
            built = replace(built, has_integer_ids=id_kinds == {True})
            if output is None:
                return cls(replace(built, blocks=list(built.blocks)))
            built.save(output)
        with guarding((), inherit=False):
            return cls.load(output, space)

    @classmethod
    @public()
    def load(cls, path: StrPath, model: Space | StrPath) -> Self:
        """`model` is the one that the index was built with."""
        return cls(load_index(path, opened(model)))

    @public()
    def save(self, path: StrPath) -> None:
        self._vectors.save(path)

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
        settings, index = QuerySettings.pick(options), self._vectors
        if not isinstance(topics, Mapping):
            topics = read_topics(InputFile(topics, settings.encoding), settings.field)
        texts = list(strings(topics.values(), "query"))
        if not source:
            source = likeliest_language(index.space, texts, index.space.languages)
            log.info("reading the query as %s; --from names another language", source)
        vectors = index.encode(texts, source, pretokenized=settings.pretokenized)
        if not vectors.any():
            raise IsoglossError(f"the model knows no word of the query in {source}")
        _report_unknown(texts, index.space[source], settings.pretokenized)
        found = dict(zip(topics, index.search(vectors, settings.k), strict=True))
        if output is not None:
            with writing(output) as file:
                for topic, hits in found.items():
                    file.writelines(run_lines(str(topic), [(hit.id, hit.score) for hit in hits]))
        kind = int if index.has_integer_ids else str
        return {
            topic: Results(hit._replace(id=kind(hit.id)) for hit in hits)
            for topic, hits in found.items()
        }


def _given(documents: Any, id_kinds: set[bool]) -> Iterator[Document]:
    """`id_kinds` gathers whether each id is a whole number."""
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
        id_kinds.add(isinstance(name, Integral) and not isinstance(name, bool))
        yield Document(str(name), text)


def _report_unknown(texts: list[str], side: Embedding, pretokenized: bool) -> None:
    pipeline = side.vocabulary.pipeline
    keys = (key for text in texts for key in pipeline.keys(text, pretokenized=pretokenized))
    if unknown := dict.fromkeys(key for key in keys if key not in side.vocabulary.ids):
        has_guess = filled_rows(side.guess(list(unknown)))
        for fate, chosen in (("guessed", has_guess), ("left out", ~has_guess)):
            if words := listed(compress(unknown, chosen)):
                log.warning("words %s because the model lacks them: %s", fate, words)
