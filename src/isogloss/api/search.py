"""Indexing a user's documents, and asking the index."""

import logging
from collections.abc import Iterable, Mapping
from itertools import chain, compress, islice
from typing import Any

from isogloss.core.arrays import filled_rows
from isogloss.core.errors import IsoglossError
from isogloss.core.progress import Listener
from isogloss.core.run import start_run
from isogloss.core.settings import RunSettings, StrPath
from isogloss.evaluation.settings import IndexSettings, QuerySettings
from isogloss.evaluation.sides import likeliest_language
from isogloss.search.indexing import build_index
from isogloss.search.vector_index import INDEX, Hit, VectorIndex
from isogloss.space.space import Space
from isogloss.text.documents import read_documents

log = logging.getLogger(__name__)

_SAMPLE_DOCUMENTS = 100
_SAMPLE_CHARACTERS = 1000


def index_documents(
    space: Space,
    paths: Iterable[str],
    output: StrPath,
    *,
    lang: str | None = None,
    progress: Listener | None = None,
    **options: Any,
) -> None:
    settings = IndexSettings.pick(options)
    INDEX.check_output(output)
    documents = read_documents(paths, settings.encoding)
    head = list(islice(documents, _SAMPLE_DOCUMENTS))
    if head and not lang:
        sample = [document.text[:_SAMPLE_CHARACTERS] for document in head]
        lang = likeliest_language(space, sample, space.languages)
        log.info("reading the documents as %s; --lang names another language", lang)
    with start_run(RunSettings.pick(options), progress) as run:
        lang = lang or space.languages[0]
        build_index(space, chain(head, documents), lang, settings, run).save(output)


def ask(
    index: VectorIndex, queries: Mapping[str, str], lang: str | None, settings: QuerySettings
) -> dict[str, list[Hit]]:
    """The best documents for each named query."""
    space, texts = index.space, list(queries.values())
    if not lang:
        lang = likeliest_language(space, texts, space.languages)
        log.info("reading the query as %s; --from names another language", lang)
    vectors = index.encode(texts, lang, pretokenized=settings.pretokenized)
    if not vectors.any():
        raise IsoglossError(f"the model knows no word of the query in {lang}")
    vocabulary = space[lang].vocabulary
    keys = (
        key
        for text in texts
        for key in vocabulary.pipeline.keys(text, pretokenized=settings.pretokenized)
    )
    if unknown := dict.fromkeys(key for key in keys if key not in vocabulary.ids):
        has_guess = filled_rows(space[lang].guess(list(unknown)))
        for fate, chosen in (("guessed", has_guess), ("left out", ~has_guess)):
            if words := ", ".join(compress(unknown, chosen)):
                log.warning("words %s because the model lacks them: %s", fate, words)
    return dict(zip(queries, index.search(vectors, settings.k), strict=True))
