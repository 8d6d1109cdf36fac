"""Documents from folders, JSON Lines, tab-separated lines and TREC or NTCIR collections."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from isogloss.core.errors import IsoglossError, line_error, os_errors
from isogloss.core.messages import listed, log
from isogloss.formats import sgml
from isogloss.formats.delimited_text import unquoted
from isogloss.formats.documents.reading import PLAIN, READERS, read_blocks
from isogloss.formats.files import STANDARD_INPUT, InputFile, plain_name
from isogloss.formats.json_lines import json_records
from isogloss.store.folders import MANIFEST

_JSON_LINES = (".jsonl", ".ndjson")
_TEXT = (*PLAIN, *READERS, ".tsv", ".sgml", ".sgm", *_JSON_LINES)
ID_KEYS = ("id", "_id", "docid", "docno")
TEXT_KEYS = ("text", "contents", "content", "body")
_NOT_TEXT = ("docno", "docid", "lang", "date")
_OPENS_DOCUMENT = re.compile(r"<DOC[\s>]", re.IGNORECASE)
_SNIFFED_BYTES = 1000


class Document(NamedTuple):
    id: Any
    """Its name, or else its line or path. Linked documents have that of their concept.

    It is text, unless a Python user gave a whole number.
    """
    text: str
    label: Any = ""
    """Its class, where it has one."""
    lang: str = ""
    place: str = ""
    """Where it was read, for messages."""


def read_documents(paths: Iterable[str], encoding: str | None) -> Iterator[Document]:
    """Yield the documents of files and folders. No two may share an id."""
    seen = set()
    paths, unread = list(paths), list[str]()
    for name, file in _find_files(paths, encoding):
        documents = _read_file(name, file)
        # One scan must not keep a whole folder from being searched.
        if file.path not in paths and file.ending in READERS:
            try:
                documents = iter(list(documents))
            except IsoglossError as error:
                unread.append(f"{name} ({error.message.removeprefix(str(file)).strip(':, ')})")
        for number, document in documents:
            if document.id in seen:
                raise line_error(file, number, f"the id {document.id!r} is used twice")
            seen.add(document.id)
            yield document
    if unread:
        log.warning("files left out because they cannot be read: %s", listed(unread))


def _read_tabbed(file: InputFile, lines: Iterable[str]) -> Iterator[tuple[int, Document]]:
    """Read lines of `id<TAB>text`. Any further columns are part of the text."""
    for number, line in enumerate(lines, 1):
        name, tab, text = (part.strip(" ") for part in line.partition("\t"))
        if not line.strip() or (number == 1 and unquoted(name).lower() in ID_KEYS):
            continue
        if not (name and tab):
            raise line_error(file, number, "expected an id, a tab and the text")
        yield number, Document(unquoted(name), unquoted(text.strip()))


def peek_lines(file: InputFile) -> tuple[str, Iterator[str]]:
    """Return the first line that is not blank, and all the lines."""
    lines, head = file.lines(), []
    for line in lines:
        head.append(line)
        if line.strip():
            break
    return "".join(head).lstrip(), chain(head, lines)


def _find_files(paths: list[str], encoding: str | None) -> Iterator[tuple[str, InputFile]]:
    """Yield each file with its name, which counts from its folder if that is the only path."""
    skipped: Counter[str] = Counter()
    for path in paths:
        if not Path(path).is_dir():
            yield path, InputFile(path, encoding)
            continue
        with os_errors("read", path):
            found = sorted(filter(Path.is_file, Path(path).rglob("*")))
        for place in found:
            name = place.relative_to(path)
            if any(part.startswith(".") for part in name.parts):
                skipped["hidden"] += 1
                continue
            if place.with_name(MANIFEST).exists():
                continue
            file = InputFile(place, encoding)
            if (suffix := plain_name(place).suffix.lower()) in _TEXT or _is_collection(file):
                yield (name if len(paths) == 1 else place).as_posix(), file
            else:
                skipped[suffix] += 1
    if skipped:
        counts = listed(f"{count:,} {kind}" for kind, count in skipped.most_common())
        log.warning("files left out because they are hidden or not text: %s", counts)


def _is_collection(file: InputFile) -> bool:
    """Tell a TREC collection by its content, since its name is a date or a number."""
    with file.binary() as stream:
        return b"<DOCNO>" in stream.read(_SNIFFED_BYTES).upper()


def _read_file(name: str, file: InputFile) -> Iterator[tuple[int, Document]]:
    if (suffix := file.ending) in READERS:
        yield 1, Document(name, "\n".join(block.plain for block in read_blocks(file)))
        return
    first, lines = peek_lines(file)
    is_unnamed = file.path == STANDARD_INPUT or file.size is None
    if suffix in (*_JSON_LINES, ".json") or (is_unnamed and first.startswith("{")):
        yield from _read_json_lines(name, file, lines)
    elif suffix == ".tsv":
        yield from _read_tabbed(file, lines)
    elif _OPENS_DOCUMENT.match(first) or (first.startswith("<") and _is_marked_up(file)):
        for number, fields in sgml.records(file, lines, ("doc",), _NOT_TEXT):
            if not fields.get("docno"):
                raise line_error(file, number, "this document has no DOCNO")
            yield number, Document(fields["docno"], fields[sgml.BODY])
    elif suffix == ".csv":
        raise IsoglossError(f"{file}: save a table as .tsv, with an id and a text on each line")
    else:
        yield 1, Document(name, "\n".join(lines))


def _is_marked_up(file: InputFile) -> bool:
    return file.size is not None and _is_collection(InputFile(file.path))


def _read_json_lines(
    name: str, file: InputFile, lines: Iterable[str]
) -> Iterator[tuple[int, Document]]:
    for number, record in json_records(file, lines):
        if record is None:
            continue
        text = _first_of(record, TEXT_KEYS) if isinstance(record, dict) else None
        if not isinstance(text, str):
            raise line_error(file, number, 'expected an object with a "text"')
        given_id, title = _first_of(record, ID_KEYS), record.get("title")
        document_id = f"{name}:{number}" if given_id is None else str(given_id)
        text = f"{title}\n{text}" if title else text
        # JSON can spell half of a surrogate pair, which no encoding can hold.
        parts = (part.encode(errors="replace").decode() for part in (document_id, text))
        yield number, Document(*parts)


def _first_of(record: dict[str, Any], keys: Iterable[str]) -> Any:
    return next((record[key] for key in keys if key in record), None)
