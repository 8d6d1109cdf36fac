"""Builds or opens whichever kind of index the settings or a folder call for."""

from collections.abc import Iterator
from itertools import chain, islice

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.core.settings import StrPath
from isogloss.formats.collections import Document
from isogloss.search.base import INDEX, IndexJob, SearchIndex
from isogloss.search.hybrid_index import HybridIndex
from isogloss.search.settings import IndexSettings
from isogloss.search.vector_index import VectorIndex
from isogloss.space.languages import likeliest_language
from isogloss.space.space import Space
from isogloss.store.parts import StoredParts, damage_errors

# The documents' language is told from the first characters of the first documents.
_SAMPLE_DOCUMENTS = 100
_SAMPLE_CHARACTERS = 1000


def index_class(settings: IndexSettings) -> type[SearchIndex]:
    return HybridIndex if settings.is_hybrid else VectorIndex


def open_index(path: StrPath, space: Space) -> tuple[SearchIndex, StoredParts]:
    """Open a folder, and refuse it if another model made it."""
    manifest, parts = INDEX.open(path, whole=False)
    has_sentences = bool(space.sentence_vectors)
    with damage_errors(path):
        made_with = manifest["space"], manifest.get("sentence_vectors", has_sentences)
    if made_with != (space.fingerprint, has_sentences):
        raise IsoglossError(f"{path} was made with another model; use that one, or index again")
    kind = VectorIndex if "weighting" in manifest else HybridIndex
    with damage_errors(path):
        return kind.of_parts(manifest, parts, space), parts


def plan_index(
    space: Space, documents: Iterator[Document], lang: str | None, settings: IndexSettings
) -> IndexJob:
    """Settle the documents' language: by default, the one that covers the first of them best."""
    head = list(islice(documents, _SAMPLE_DOCUMENTS))
    if head and not lang:
        sample = [document.text[:_SAMPLE_CHARACTERS] for document in head]
        lang = likeliest_language(space, sample, space.languages)
        log.info(f"reading the documents as %s; {option('lang')} names another language", lang)
    return IndexJob(space, chain(head, documents), space[lang or space.languages[0]].lang, settings)
