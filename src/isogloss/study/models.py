"""The models of a study: trained when first needed, and kept."""

import json
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from isogloss.api.train import train
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.corpus.document_sources import DocumentSource, stored_documents
from isogloss.corpus.pairs import Skipped
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources
from isogloss.corpus.vocabulary import numbering
from isogloss.space.space import Space, load
from isogloss.store.atomic import replacing
from isogloss.store.folders import CHECKPOINT_FOLDER, MANIFEST
from isogloss.study.cells import CacheKeys
from isogloss.study.plan import CorpusEntry, Options, Row


class ModelStore:
    def __init__(self, folder: Path, keys: CacheKeys, run_options: Options) -> None:
        """`run_options` holds the options of `train` that are the same for every model."""
        self._folder, self._keys, self._run_options = folder, keys, run_options
        self._failures: dict[str, Exception] = {}

    def key(self, row: Row) -> str:
        corpus, memory = row.corpus, self._run_options.get("memory")
        options = row.options | corpus.options
        return f"{row.method}-" + self._keys.make(
            corpus.files, options, corpus.langs, corpus.limit, memory
        )

    def space(self, row: Row) -> Space:
        key = self.key(row)
        if key in self._failures:
            raise self._failures[key]
        if not (self._folder / key / MANIFEST).exists():
            try:
                self._train(row, self._folder / key)
            except Exception as error:
                self._failures[key] = error
                raise
        return load(self._folder / key)

    def trained(self, rows: Iterable[Row]) -> list[Space]:
        """Load the models of these rows, but for any that cannot be trained. Its cells say why."""
        spaces = []
        for row in rows:
            with suppress(Exception):
                spaces.append(self.space(row))
        return spaces

    def seconds(self, row: Row) -> float | None:
        record = self._folder / f"{self.key(row)}.json"
        return json.loads(record.read_bytes())["seconds"] if record.exists() else None

    def _train(self, row: Row, output: Path) -> None:
        log.info("training %s: %s", row.name, output.name)
        started, options = time.monotonic(), row.options | row.corpus.options | self._run_options

        def attempt(*, resume: bool) -> None:
            corpus = _read_corpus(row.corpus)
            langs = None if isinstance(corpus, dict) else row.corpus.langs
            train(corpus, langs=langs, method=row.method, output=output, resume=resume, **options)

        unfinished = (output / CHECKPOINT_FOLDER).exists()
        try:
            attempt(resume=unfinished)
        except IsoglossError as error:
            if not unfinished:
                raise
            # A checkpoint that is refused, as after an upgrade, must not cost the cell.
            log.info("%s starts again: %s", row.name, error)
            shutil.rmtree(output, ignore_errors=True)
            attempt(resume=False)
        with replacing(output.with_suffix(".json")) as draft:
            draft.write_text(json.dumps({"seconds": time.monotonic() - started}))


def _read_corpus(corpus: CorpusEntry) -> Any:
    """Give the corpus as `train` takes it: its files, or else its first pairs or concepts."""
    if corpus.limit is None:
        return corpus.files
    reading = CorpusSettings.pick(corpus.options)
    if documents := stored_documents(corpus.files, reading.encoding):
        return _first_concepts(documents, corpus.limit)
    by_languages: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for source in open_sources(corpus.files, corpus.langs, reading):
        pairs = (row for row in source.rows if not isinstance(row, Skipped))
        by_languages.setdefault(source.langs, []).extend(islice(pairs, corpus.limit))
    return by_languages


def _first_concepts(source: DocumentSource, limit: int) -> Iterator[dict[str, str]]:
    numbers = numbering()
    for concept, text, _, lang, _ in source.documents:
        if numbers[concept] < limit:
            yield {"concept": concept, "lang": lang, "text": text}
