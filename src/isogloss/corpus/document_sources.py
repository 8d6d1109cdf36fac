"""Readers of linked documents: JSON Lines, a folder for each language, or records from Python."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, option
from isogloss.corpus.sources import Langs
from isogloss.formats.collections import Document
from isogloss.formats.files import InputFile, plain_name
from isogloss.formats.json_lines import json_records
from isogloss.formats.paths import files_under, paths_in, split_label, visible_entries
from isogloss.text.languages import checked_code, is_code

_FIELDS = ("concept", "lang", "text")
_RECORD = re.compile(r'\s*([{[].*)?"concept"\s*:')
_HEAD_LINES = 5


@dataclass(frozen=True)
class DocumentSource:
    name: str
    documents: Iterable[Document]
    files: list[InputFile] = field(default_factory=list)


def language_list(langs: Langs) -> list[str]:
    codes = [code.strip() for code in (langs.split(",") if isinstance(langs, str) else langs)]
    if len({code.lower() for code in codes}) < len(codes):
        raise IsoglossError(f"{option('langs')} names a language twice: {langs!r}")
    return list(map(checked_code, codes))


def is_record(item: object) -> bool:
    return isinstance(item, Mapping) and "concept" in item


def given_documents(records: Iterable[Any]) -> DocumentSource:
    numbered = enumerate(records, 1)
    return DocumentSource(
        "the corpus", (_check_document(item, f"document {n}") for n, item in numbered)
    )


def stored_documents(corpus: object, encoding: str | None) -> DocumentSource | None:
    """Open the folders or files that `corpus` names; None if they hold no linked documents."""
    arguments = paths_in(corpus)
    if arguments is None:
        return None
    name, labelled = listed(arguments), list(map(split_label, arguments))
    if any(Path(path).is_dir() for _, path in labelled):
        return DocumentSource(name, _read_folders(_language_folders(labelled), encoding))
    if not any(_holds_records(InputFile(path, encoding)) for _, path in labelled):
        return None
    if any(label for label, _ in labelled):
        raise IsoglossError(
            f"{name}: linked documents name their languages; choose with {option('langs', ...)}"
        )
    files = [InputFile(path, encoding) for path in arguments]
    return DocumentSource(name, (item for file in files for item in _read_json_lines(file)), files)


def _holds_records(file: InputFile) -> bool:
    # A pipe cannot be read twice.
    if file.size is None:
        return False
    try:
        return any(map(_RECORD.match, islice(filter(str.strip, file.lines()), _HEAD_LINES)))
    except IsoglossError:
        # It may be an archive; if not, its reader names the fault.
        return file.ending == ".jsonl"


def _read_json_lines(file: InputFile) -> Iterator[Document]:
    for number, record in json_records(file):
        if record is not None:
            yield _check_document(record, f"{file}, line {number}")


def _check_document(record: object, place: str) -> Document:
    if not isinstance(record, Mapping):
        raise IsoglossError(f"{place}: expected an object with concept, lang and text")
    concept, lang, text = map(record.get, _FIELDS)
    values = str(concept) if type(concept) is int else concept, lang, text
    for name, value in zip(_FIELDS, values, strict=True):
        if not isinstance(value, str):
            raise IsoglossError(
                f"{place}: {name!r} is {'not text' if name in record else 'missing'}"
            )
    lang = str(lang).strip()
    if not is_code(lang):
        raise IsoglossError(f"{place}: {lang!r:.40} is not a language code such as en or pt-BR")
    return Document(_clean_name(str(concept), place), str(text), lang=lang, place=place)


def _clean_name(concept: str, place: str) -> str:
    """Make a concept's name fit in one column of a line, and in UTF-8."""
    if not concept.strip():
        raise IsoglossError(f"{place}: 'concept' is empty")
    return " ".join(concept.encode(errors="backslashreplace").decode().split())


def _language_folders(labelled: list[tuple[str, str]]) -> list[tuple[str, Path]]:
    folders = [(label, Path(path)) for label, path in labelled]
    for _, folder in folders:
        if not folder.is_dir():
            raise IsoglossError(f"{folder} is not a folder; give only folders or only files")
    if len(folders) == 1 and not folders[0][0]:
        parent = folders[0][1]
        folders = [("", path) for path in visible_entries(parent) if path.is_dir()]
        if not folders:
            raise IsoglossError(
                f"{parent} holds no folder for each language; name them as in en=DIR de=DIR"
            )
    named = [(label or folder.resolve().name, folder) for label, folder in folders]
    for lang, folder in named:
        if not is_code(lang):
            raise IsoglossError(f"{folder} is not named after a language; give it as LANG={folder}")
    return named


def _read_folders(folders: list[tuple[str, Path]], encoding: str | None) -> Iterator[Document]:
    for lang, folder in folders:
        for path in files_under(folder):
            name = (path.parent.relative_to(folder) / plain_name(path)).as_posix()
            text = "\n".join(InputFile(path, encoding).lines())
            concept = _clean_name(name.removesuffix(".txt"), str(path))
            yield Document(concept, text, lang=lang, place=str(path))
