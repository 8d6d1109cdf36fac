"""Documents and topics, from files or from Python's mappings, records and data frames."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed
from isogloss.corpus.record_pairs import as_records, as_text, strings
from isogloss.formats.collections import ID_KEYS, TEXT_KEYS, Document, read_documents
from isogloss.formats.files import InputFile
from isogloss.formats.paths import are_texts, paths_in
from isogloss.formats.trec import ID_HEADINGS, QUERY_HEADINGS, read_topics
from isogloss.search.settings import QuerySettings


def open_documents(documents: Any, encoding: str | None) -> Iterator[Document]:
    if are_texts(documents):
        raise IsoglossError("a list of strings names files; give texts as a mapping by id")
    paths = paths_in(documents)
    return read_documents(paths, encoding) if paths else _given_documents(documents)


def open_topics(topics: Any, settings: QuerySettings) -> dict[Any, str]:
    """Return each topic's query, by its id."""
    if isinstance(topics, str | os.PathLike):
        return read_topics(InputFile(topics, settings.encoding), settings.field)
    items = list(_items(topics, "query", ID_HEADINGS, QUERY_HEADINGS))
    texts = strings((text for _, text, _ in items), "query")
    return {name: text for (name, _, _), text in zip(items, texts, strict=True)}


def _given_documents(documents: Any) -> Iterator[Document]:
    for name, value, record in _items(documents, "document", ID_KEYS, TEXT_KEYS):
        if (text := as_text(value)) is None:
            raise IsoglossError(f"expected a document's id and its text, not {(name, value)!r:.80}")
        if title := as_text(record.get("title")):
            text = f"{title}\n{text}"
        is_integer = isinstance(name, Integral) and not isinstance(name, bool)
        yield Document(int(name) if is_integer else str(name), text)


def _items(
    given: Any, noun: str, id_keys: Sequence[str], text_keys: Sequence[str]
) -> Iterator[tuple[Any, Any, Mapping[Any, Any]]]:
    """Yield the id, the text and any record of each item. No two may share an id.

    A record without an id has its place, or its label in a DataFrame's index.
    """
    rows: Iterable[tuple[Any, Any]]
    if hasattr(given, "itertuples"):
        rows = zip(given.index, as_records(given), strict=True)
    elif isinstance(given, Iterable):
        rows = enumerate(given.items() if hasattr(given, "items") else given)
    else:
        raise IsoglossError(f"expected paths, a mapping from id to text or a table, not {given!r}")
    seen = set()
    for place, row in rows:
        if isinstance(row, Mapping):
            record = {str(key).lower(): value for key, value in row.items()}
            texts = [record[key] for key in text_keys if key in record]
            if not texts:
                wanted, keys = " or ".join(text_keys), listed(map(str, row))
                raise IsoglossError(f"a {noun}'s text must stand under {wanted}, not {keys:.80}")
            name, text = next((record[key] for key in id_keys if key in record), place), texts[0]
        elif isinstance(row, tuple | list) and len(row) == 2:
            (name, text), record = row, {}
        else:
            raise IsoglossError(f"expected a {noun}'s id and its text, not {row!r:.80}")
        if str(name) in seen:
            raise IsoglossError(f"the id {name!r} is used twice")
        seen.add(str(name))
        yield name, text, record
