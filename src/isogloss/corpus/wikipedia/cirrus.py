"""CirrusSearch dumps: an action line, then a document with plain text and its Wikidata item."""

import re
from collections.abc import Iterator
from typing import Any

from isogloss.corpus.wikipedia import records
from isogloss.corpus.wikipedia.records import Format, Omission, Record, Shard
from isogloss.corpus.wikipedia.variants import resolve_variants
from isogloss.corpus.wikipedia.wikitext import tidied

# Documents have no mark for disambiguation pages, but list every template that they use.
_DISAMBIGUATION_TEMPLATES = frozenset(
    {
        "Template:Disambiguation",
        "Template:Disambig",
        "Template:Human name disambiguation",
        "Template:Place name disambiguation",
        "Template:Disambiguation page short description",
        "Vorlage:Begriffsklärung",
        "Plantilla:Desambiguación",
        "Modèle:Homonymie",
        "Mall:Förgrening",
        "Mall:Gren",
        "Template:消歧义",
        "Template:消歧義",
    }
)
_DISAMBIGUATION_TITLES = (
    "(disambiguation)",
    "(Begriffsklärung)",
    "(desambiguación)",
    "(homonymie)",
    "(olika betydelser)",
    "(消歧义)",
    "(消歧義)",
)
_ACTION = re.compile(rb'\s*\{\s*"index"\s*:')


def _find_boundary(data: bytes) -> int:
    """Find where the last whole record ends. An action line stays with its document."""
    end = records.after_last_line(data)
    last = records.after_last_line(data[:end].rstrip())
    return last if _ACTION.match(data, last) else end


def _read(shard: Shard) -> Iterator[Record]:
    lines = shard.objects()
    for offset, action in lines:
        if not isinstance(action.get("index"), dict):
            raise shard.error(offset, 'expected an action such as {"index": {"_id": "12"}}')
        offset, document = next(lines, (offset, {"index": None}))
        if "index" in document:
            raise shard.error(offset, "an action has no document; the file may be cut short")
        if not all(isinstance(document.get(field) or "", str) for field in ("title", "text")):
            raise shard.error(offset, "title and text must be strings")
        yield _make_record(records.page_number(action["index"].get("_id")), document)


def _make_record(page: int | None, document: dict[str, Any]) -> Record:
    title = document.get("title") or ""
    if document.get("namespace") not in (0, "0", None):
        return Omission.NAMESPACE
    if document.get("page_type") == "redirect":
        return Omission.REDIRECT
    if title.endswith(_DISAMBIGUATION_TITLES) or _is_marked_ambiguous(document):
        return Omission.DISAMBIGUATION
    text = tidied(resolve_variants(document.get("text") or ""))
    return records.article(page, records.item_number(document.get("wikibase_item")), title, text)


def _is_marked_ambiguous(document: dict[str, Any]) -> bool:
    templates = document.get("template")
    names = map(str, templates) if isinstance(templates, list) else ()
    source = str(document.get("source_text"))
    return not _DISAMBIGUATION_TEMPLATES.isdisjoint(names) or "__DISAMBIG__" in source


CIRRUS = Format(_ACTION, re.compile(rb'"wiki"\s*:\s*"(\w+)wiki"'), _find_boundary, _read)
