"""Which files of two folders are documents, and which belong together by their names."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log
from isogloss.formats.documents.reading import PLAIN, READERS
from isogloss.formats.files import plain_name
from isogloss.formats.paths import files_under
from isogloss.text.languages import names_language, normal_code

_SEPARATOR = re.compile(r"[\W_]+")


class DocumentFile(NamedTuple):
    name: str
    """Within its folder."""
    path: Path
    key: tuple[str, ...]
    """Its name without its ending, and without any mark of either language."""
    marks: frozenset[str]
    """The languages that its name shows."""


def documents_in(folders: tuple[Path, Path], langs: tuple[str, str]) -> list[list[DocumentFile]]:
    """The two may be one folder, or one may lie within the other."""
    sides, skipped = [], Counter[str]()
    places = [Path(os.path.realpath(own)) for own in folders]
    for side, (folder, lang) in enumerate(zip(folders, langs, strict=True)):
        own, other, files = places[side], places[1 - side], []
        inner = folder / other.relative_to(own) if own in other.parents else None
        for path in files_under(folder):
            ending = plain_name(path).suffix.lower()
            # Word keeps a lock file beside an open document.
            if inner in path.parents or path.name.startswith("~$"):
                continue
            if ending in (*READERS, *PLAIN) or names_language(ending[1:], lang):
                files.append(_described(path, folder, langs))
            elif not names_language(ending[1:], langs[1 - side]) and (own != other or not side):
                skipped[ending] += 1
        if own == other and any(lang in file.marks for file in files):
            files = [file for file in files if lang in file.marks]
        files = [file for file in files if file.marks != {langs[1 - side]}]
        if not files:
            raise IsoglossError(f"{folder} holds no document in {lang}")
        sides.append(files)
    if places[0] == places[1] and not any(file.marks for files in sides for file in files):
        example = " and ".join(f"guide.{lang}.html" for lang in langs)
        raise IsoglossError(f"in one folder, names must show the language, as {example} do")
    if skipped:
        counts = listed(f"{count:,} {kind}" for kind, count in skipped.most_common())
        log.info("files left out because they are not documents: %s", counts)
    return sides


def _described(path: Path, folder: Path, langs: tuple[str, str]) -> DocumentFile:
    name = path.relative_to(folder)
    plain = plain_name(name)
    stem = plain.stem if plain.suffix.lower() in (*READERS, *PLAIN) else plain.name
    words = [own for own in _SEPARATOR.split(unicodedata.normalize("NFC", stem).lower()) if own]
    folders = [own for own in name.parent.parts if not _languages(own, langs)]
    marks = {lang for own in name.parent.parts for lang in _languages(own, langs)}
    # Within a name, `de` or `en` is likelier to be a word.
    for mark in (slice(-2, None), slice(-1, None), slice(2), slice(1)):
        is_tag = len(words[mark]) == 1 or _is_subtag(words[mark][-1:])
        if is_tag and (found := _languages("-".join(words[mark]), langs)):
            del words[mark]
            marks |= found
            break
    return DocumentFile(name.as_posix(), path, (*folders, "/", *words), frozenset(marks))


def _is_subtag(words: list[str]) -> bool:
    return any(re.fullmatch("[a-z]{2}|han[st]|latn|cyrl|419", own) for own in words)


def _languages(mark: str, langs: tuple[str, str]) -> set[str]:
    """Of pt-BR and pt-PT, only the one that is named."""
    if not _is_subtag(parts := _SEPARATOR.split(mark.lower())[1:]) and parts:
        return set()
    exact = {lang for lang in langs if normal_code(lang) == normal_code(mark)}
    return exact or {lang for lang in langs if names_language(mark, lang)}


def matched_by_name(
    first: list[DocumentFile], second: list[DocumentFile]
) -> list[tuple[DocumentFile, DocumentFile]]:
    """Files of one format are matched first."""
    keys: list[Callable[[DocumentFile], object]] = [
        lambda file: (file.key, plain_name(file.name).suffix.lower()),
        lambda file: file.key,
    ]
    matches: list[tuple[DocumentFile, DocumentFile]] = []
    for key in keys:
        groups: defaultdict[object, tuple[list[DocumentFile], ...]] = defaultdict(lambda: ([], []))
        for side, files in enumerate((first, second)):
            taken = {match[side] for match in matches}
            for file in files:
                groups[key(file)][side].extend([file] * (file not in taken))
        matches += [(a[0], b[0]) for a, b in groups.values() if len(a) == len(b) == 1]
    return matches
