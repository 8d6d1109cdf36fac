"""Reads the two sides that a user gives: files, folders, or the texts themselves."""

import os
from collections.abc import Container, Iterable, Mapping
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.core.progress import Listener, Stage
from isogloss.core.settings import StrPath
from isogloss.corpus.record_pairs import strings
from isogloss.formats.files import STANDARD_INPUT, InputFile
from isogloss.pairing.folders import DocumentFile, list_documents, match_by_name
from isogloss.pairing.sentences import Sentence, read_sentences, split_paragraphs
from isogloss.pairing.settings import PairSettings

Documents = StrPath | Mapping[Any, Any] | Iterable[str]
"""A file, a folder, a list of paragraphs, or a mapping from name to text or paragraphs."""

_MARKED_ENCODINGS = "utf16", "utf32"
"""A file in one of these begins with a byte-order mark."""


class SplitDocument(NamedTuple):
    name: str
    numbers: list[int]
    """Those of its sentences, among which blank lines were counted."""
    sentences: list[Sentence]

    @classmethod
    def of(cls, name: str, sentences: list[Sentence]) -> "SplitDocument":
        numbers = [number for number, sentence in enumerate(sentences) if sentence.text]
        return cls(name, numbers, [sentences[number] for number in numbers])

    def only(self, wanted: Container[int]) -> "SplitDocument":
        """Keep the sentences that have these numbers."""
        kept = [number in wanted for number in self.numbers]
        numbers, sentences = compress(self.numbers, kept), compress(self.sentences, kept)
        return SplitDocument(self.name, list(numbers), list(sentences))


DocumentPair = tuple[SplitDocument, SplitDocument]


def name_side(side: Documents, lang: str) -> str:
    return os.fspath(side) if isinstance(side, str | os.PathLike) else f"the {lang} text"


def read_sides(
    sides: tuple[Any, Any],
    langs: tuple[str, str],
    settings: PairSettings,
    listener: Listener | None,
) -> tuple[list[DocumentPair], list[list[SplitDocument]]]:
    """Return the documents that belong together by name, and each side's others."""
    readers = [
        _SideReader(lang, encoding, settings.presplit)
        for lang, encoding in zip(langs, settings.encodings, strict=True)
    ]
    paths = [Path(side) for side in sides if isinstance(side, str | os.PathLike)]
    folders = [path for path in paths if path.is_dir()]
    mappings = [side for side in sides if isinstance(side, Mapping)]
    names: list[tuple[Any, Any]]
    if len(folders) == 2:
        files = list_documents((folders[0], folders[1]), langs)
        with Stage("Reading", sum(map(len, files)), listener) as stage:
            first, second = (readers[side].read_files(files[side], stage) for side in (0, 1))
        names = sorted(match_by_name(*files))
    elif len(mappings) == 2:
        first, second = map(_SideReader.read_mapping, readers, mappings)
        names = [(name, name) for name in first if name in second]
    elif folders or mappings:
        raise IsoglossError(
            "only one side has several documents; give two folders or two files"
            if len(paths) == 2
            else "give both sides as mappings of documents, or neither"
        )
    else:
        only = readers[0].read_one(sides[0]), readers[1].read_one(sides[1])
        if len(paths) == 2 and STANDARD_INPUT not in sides and paths[0].samefile(paths[1]):
            raise IsoglossError(f"{paths[0]} is given for both languages")
        return [only], [[], []]
    named = [
        (first.pop(name), second.pop(partner))
        for name, partner in names
        if first[name].sentences and second[partner].sentences
    ]
    return named, [list(first.values()), list(second.values())]


class _SideReader(NamedTuple):
    lang: str
    encoding: str | None
    presplit: bool

    def read_one(self, side: Any) -> SplitDocument:
        if isinstance(side, str | os.PathLike):
            document = self._read_file(side, Path(side).name)
        else:
            document = self._split(strings(side, self.lang), self.lang)
        if not document.sentences:
            raise IsoglossError(f"{name_side(side, self.lang)} has no text")
        return document

    def read_mapping(self, texts: Mapping[Any, Any]) -> dict[Any, SplitDocument]:
        return {
            name: self._split(
                text.split("\n") if isinstance(text, str) else strings(text, self.lang), str(name)
            )
            for name, text in texts.items()
        }

    def read_files(self, files: list[DocumentFile], stage: Stage) -> dict[Any, SplitDocument]:
        documents = {}
        for file in files:
            documents[file] = self._read_file(file.path, file.name)
            stage.advance()
        return documents

    def _read_file(self, path: StrPath, name: str) -> SplitDocument:
        file = InputFile(path, self.encoding)
        needs_mark = file.encoding.lower().replace("-", "").replace("_", "") in _MARKED_ENCODINGS
        if needs_mark and file.size is not None and not file.has_mark():
            file = InputFile(path)
        return SplitDocument.of(name, read_sentences(file, self.lang, presplit=self.presplit))

    def _split(self, paragraphs: Iterable[str], name: str) -> SplitDocument:
        sentences = split_paragraphs(paragraphs, self.lang, presplit=self.presplit)
        return SplitDocument.of(name, sentences)
