"""Reads the segments that are to be translated, from documents, folders and memories."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.corpus.memories import source_words
from isogloss.formats import memory_tables
from isogloss.formats.documents.reading import PLAIN, READERS
from isogloss.formats.files import InputFile, plain_name
from isogloss.formats.memories import MEMORY_FORMATS, memory_format
from isogloss.formats.paths import files_under
from isogloss.formats.units import UNTRANSLATED, Losses, Unit, as_string, is_blank
from isogloss.pairing.sentences import read_sentences, split_paragraphs
from isogloss.text.languages import names_language
from isogloss.text.markup import without_markup

_TABLES = ".xlsx", ".csv", ".tsv"


class JobSegment(NamedTuple):
    file: str
    name: str
    words: str
    """Without markup. It remembers how it was given."""
    unit: Unit


class JobFile(NamedTuple):
    file: InputFile
    units: list[Unit]
    """All that it holds, translated or not."""
    segments: list[JobSegment]


def format_of(file: InputFile) -> str | None:
    """Name a memory's format. A catalogue's template is read as a catalogue."""
    return "po" if file.ending == ".pot" else MEMORY_FORMATS.get(file.ending)


def read_job(paths: Sequence[str], langs: tuple[str, str], encoding: str | None) -> list[JobFile]:
    files = [
        _read_file(InputFile(path, encoding), langs)
        for given in paths
        for path in (_sources_in(Path(given), langs[0]) if Path(given).is_dir() else [given])
    ]
    if done := sum(len(file.units) - len(file.segments) for file in files):
        log.info("segments left out as translated, or not for translation: %s", f"{done:,}")
    if not any(file.units for file in files):
        raise IsoglossError(f"there is no text to translate in {', '.join(paths)}")
    return files


def text_segments(sentences: Sequence[str], file: str = "") -> list[JobSegment]:
    """Number some sentences of running text."""
    return [
        JobSegment(file, str(number), without_markup(text, text), Unit([text], id=str(number)))
        for number, text in enumerate(sentences, 1)
    ]


def split_text(text: str, lang: str) -> list[str]:
    # JSON can hold half of a surrogate pair, which the splitter cannot take.
    lines = text.encode(errors="replace").decode().split("\n")
    return [sentence.text for sentence in split_paragraphs(lines, lang, presplit=False)]


def _sources_in(folder: Path, lang: str) -> list[Path]:
    paths = files_under(folder)
    endings = *READERS, *PLAIN, *MEMORY_FORMATS, ".pot"
    sources = [
        path
        for path in paths
        for ending in [plain_name(path).suffix.lower()]
        # Word keeps a lock file beside an open document.
        if (ending in endings or names_language(ending[1:], lang)) and path.name[:2] != "~$"
    ]
    if others := len(paths) - len(sources):
        log.info("files of %s left out as neither documents nor memories: %s", folder, others)
    return sources


def _read_file(file: InputFile, langs: tuple[str, str]) -> JobFile:
    if not format_of(file) and file.ending not in _TABLES:
        sentences = read_sentences(file, langs[0], presplit=False)
        segments = text_segments([sentence.text for sentence in sentences], file.path)
        return JobFile(file, [segment.unit for segment in segments], segments)
    units = list(_read_units(file, langs))
    segments = [
        JobSegment(file.path, unit.id or unit.place, source_words(unit), unit)
        for unit in units
        if _needs_translation(unit)
    ]
    return JobFile(file, units, segments)


def _read_units(file: InputFile, langs: tuple[str, str]) -> Iterator[Unit]:
    if not format_of(file):
        yield from memory_tables.read_units(file, langs, None, Losses())
        return
    reader = memory_format(".po" if format_of(file) == "po" else file.ending)
    for unit in reader.read_units(file, langs, Losses()):
        if unit.is_reversed and not unit.skip_reason:
            raise IsoglossError(
                f"{file} translates from {langs[1]}; give {option('source', langs[1])}"
            )
        yield replace(unit, skip_reason="") if unit.skip_reason == UNTRANSLATED else unit


def _needs_translation(unit: Unit) -> bool:
    """Tell a segment that is empty or a draft, or that a tool filled with a copy of its source."""
    is_copy = as_string(unit.target) == as_string(unit.source) and not unit.state
    is_open = is_blank(unit.target) or unit.is_draft or is_copy
    return is_open and not unit.skip_reason and not is_blank(unit.source)
