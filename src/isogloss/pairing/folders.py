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
_SUBTAG = re.compile("[a-z]{2}|han[st]|latn|cyrl|419")


class DocumentFile(NamedTuple):
    name: str
    """Within its folder."""
    path: Path
    key: tuple[str, ...]
    """Its name without its ending, and without any mark of either language."""
    langs: frozenset[str]
    """The languages that its name shows."""


def list_documents(folders: tuple[Path, Path], langs: tuple[str, str]) -> list[list[DocumentFile]]:
    """List each side's documents. The two may be one folder, or one may lie within the other."""
    sides, skipped = [], Counter[str]()
    roots = [Path(os.path.realpath(folder)) for folder in folders]
    is_one_folder = roots[0] == roots[1]
    for side, (folder, lang) in enumerate(zip(folders, langs, strict=True)):
        root, other_root, other_lang = roots[side], roots[1 - side], langs[1 - side]
        inner = folder / other_root.relative_to(root) if root in other_root.parents else None
        files = []
        for path in files_under(folder):
            ending = plain_name(path).suffix.lower()
            # Word keeps a lock file beside an open document.
            if inner in path.parents or path.name.startswith("~$"):
                continue
            if ending in (*READERS, *PLAIN) or names_language(ending[1:], lang):
                files.append(_describe_file(path, folder, langs))
            elif not names_language(ending[1:], other_lang) and not (is_one_folder and side):
                skipped[ending] += 1
        if is_one_folder and any(lang in file.langs for file in files):
            files = [file for file in files if lang in file.langs]
        files = [file for file in files if file.langs != {other_lang}]
        if not files:
            raise IsoglossError(f"{folder} holds no document in {lang}")
        sides.append(files)
    if is_one_folder and not any(file.langs for files in sides for file in files):
        example = " and ".join(f"guide.{lang}.html" for lang in langs)
        raise IsoglossError(f"in one folder, names must show the language, as {example} do")
    if skipped:
        counts = listed(f"{count:,} {kind}" for kind, count in skipped.most_common())
        log.info("files left out because they are not documents: %s", counts)
    return sides


def _describe_file(path: Path, folder: Path, langs: tuple[str, str]) -> DocumentFile:
    name = path.relative_to(folder)
    plain = plain_name(name)
    stem = plain.stem if plain.suffix.lower() in (*READERS, *PLAIN) else plain.name
    words = list(filter(None, _SEPARATOR.split(unicodedata.normalize("NFC", stem).lower())))
    folders = [part for part in name.parent.parts if not _langs_named(part, langs)]
    shown = {lang for part in name.parent.parts for lang in _langs_named(part, langs)}
    # Only at either end: within a name, `de` or `en` is likelier to be a word.
    for end in (slice(-2, None), slice(-1, None), slice(2), slice(1)):
        if named := _langs_named("-".join(words[end]), langs):
            del words[end]
            shown |= named
            break
    return DocumentFile(name.as_posix(), path, (*folders, "/", *words), frozenset(shown))


def _langs_named(label: str, langs: tuple[str, str]) -> set[str]:
    """Return the languages that a label such as `pt_BR` names. An exact code wins."""
    subtags = _SEPARATOR.split(label.lower())[1:]
    if subtags and not any(map(_SUBTAG.fullmatch, subtags)):
        return set()
    exact = {lang for lang in langs if normal_code(lang) == normal_code(label)}
    return exact or {lang for lang in langs if names_language(label, lang)}


def match_by_name(
    first: list[DocumentFile], second: list[DocumentFile]
) -> list[tuple[DocumentFile, DocumentFile]]:
    """Match the files whose key only one on each side has. Files of one format go first."""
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
                if file not in taken:
                    groups[key(file)][side].append(file)
        matches += [(a[0], b[0]) for a, b in groups.values() if len(a) == len(b) == 1]
    return matches
