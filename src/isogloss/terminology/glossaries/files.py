"""Loads and saves a glossary in the format that its name tells, or takes one from memory."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.core.settings import StrPath
from isogloss.formats.files import InputFile
from isogloss.formats.glossary_entries import (
    REJECTED,
    RIVAL,
    EntryList,
    GlossaryEntry,
    GlossaryFile,
    is_untouched,
    key_of,
    key_of_term,
    turned_round,
    with_verdict,
)
from isogloss.formats.glossary_tables import NewTable, TableFile, languages_of_table
from isogloss.formats.output import Output, checked_format, ending_of
from isogloss.formats.paths import is_url
from isogloss.formats.table_output import TABLES
from isogloss.formats.tbx.file import TbxFile
from isogloss.lexicon.settings import GlossarySettings
from isogloss.store.atomic import editing, file_digest
from isogloss.store.guard import file_id, unguarded
from isogloss.text.languages import matching_codes

ENDINGS = (*TABLES, "tbx")

GlossaryLike = (
    StrPath | Iterable[GlossaryEntry] | Iterable[Sequence[str]] | Mapping[str, str | Sequence[str]]
)
"""A file, entries, rows as a table has them, each term's translations, or a DataFrame."""


class FileVersion(NamedTuple):
    """The file that a glossary came from, which may hold more than its entries."""

    path: Path
    encoding: str | None
    digest: str

    @classmethod
    def of(cls, name: Output, encoding: str | None) -> "FileVersion | None":
        if not isinstance(name, str | os.PathLike) or is_url(str(name)) or not Path(name).is_file():
            return None
        return cls(Path(name).absolute(), encoding, file_digest(Path(name)))


class LoadedGlossary(list[GlossaryEntry]):
    """Entries in memory, with what is needed to save them again."""

    def __init__(
        self,
        entries: Iterable[GlossaryEntry],
        langs: tuple[str, str],
        names: Iterable[GlossaryEntry] = (),
        offered: Iterable[str] = (),
        origin: FileVersion | None = None,
    ) -> None:
        super().__init__(entries)
        self.langs = langs
        self.names = list(names)
        """Names that the memory leaves untranslated."""
        self._offered, self._origin = list(offered), origin


def output_format(output: Output, named: str | None) -> str:
    """Return the format that was named, or else that of the output. Refuse a bad output early."""
    return checked_format(output, ENDINGS, GlossarySettings(format=named).format)


def new_glossary(form: str, langs: tuple[str, str]) -> GlossaryFile:
    return TbxFile.new(form, langs) if form.startswith("tbx") else NewTable(form, langs)


def read_glossary(file: InputFile, langs: tuple[str, str] | None) -> GlossaryFile:
    """Read a file. Without `langs`, its first two languages are the pair."""
    glossary: GlossaryFile
    if file.ending in (".tbx", ".xml"):
        glossary = TbxFile.read(file, langs)
    else:
        glossary = TableFile(file, langs or languages_of_table(file))
    glossary.encoding = file.named_encoding
    return glossary


def can_rewrite(glossary: GlossaryFile, output: Output, named_format: str | None) -> bool:
    """Tell whether a file that was read can be changed in place, and then written to `output`."""
    is_path = isinstance(output, str | os.PathLike)
    return is_path and glossary.is_editable and _has_format(glossary, output, named_format)


def _has_format(glossary: GlossaryFile, output: Output, named: str | None) -> bool:
    form = named or ending_of(output) or "tsv"
    # The ending .tbx stands for both forms of TBX.
    return form == glossary.format or (not named and glossary.format == f"{form}-basic")


def open_given(given: GlossaryLike, langs: tuple[str, str], encoding: str | None) -> GlossaryFile:
    """Read a glossary that is given beside a corpus, whose encoding is another option."""
    if isinstance(given, str | os.PathLike):
        return read_glossary(InputFile(given, encoding, encoding_option="glossary_encoding"), langs)
    if isinstance(given, LoadedGlossary):
        return _from_loaded(given, langs)
    data: Any = list(given) if isinstance(given, Iterator) else given
    if isinstance(data, Sequence) and all(isinstance(item, GlossaryEntry) for item in data):
        return _in_memory(data, langs)
    return _in_memory(TableFile(data, langs).terms.entries, langs)


def _in_memory(entries: Iterable[GlossaryEntry], langs: tuple[str, str]) -> GlossaryFile:
    glossary = NewTable("xlsx", langs)
    glossary.terms.entries, glossary.is_editable = list(map(with_verdict, entries)), False
    return glossary


def _from_loaded(given: LoadedGlossary, langs: tuple[str, str]) -> GlossaryFile:
    if not (codes := matching_codes(given.langs, langs)):
        raise IsoglossError("the glossary is of {} and {}".format(*given.langs))
    oriented = with_verdict if codes == given.langs else turned_round
    glossary = _in_memory(map(oriented, given), langs)
    glossary.names.entries, glossary.offered = list(map(oriented, given.names)), given._offered
    return glossary


def overruling_entries(entries: Iterable[GlossaryEntry]) -> Iterator[GlossaryEntry]:
    """Of a glossary that was extracted in the other direction, keep only what a person chose.

    Many extracted terms may share one translation, which does not make each a translation of it.
    """
    for entry in entries:
        if is_untouched(entry):
            yield entry
        elif not (is_untouched(turned_round(entry)) or (entry.is_rejected and _is_turned(entry))):
            yield replace(entry, sources=tuple(t for t in entry.sources if t.status != RIVAL))


def _is_turned(entry: GlossaryEntry) -> bool:
    """Tell by its id whether an entry was extracted for the term that is now its translation."""
    return key_of_term(entry.term) != key_of(entry) == key_of_term(entry.translation)


def given_entries(
    given: GlossaryLike, langs: tuple[str, str], encoding: str | None = None
) -> list[GlossaryEntry]:
    """Return the terms and names that are in force, and count the entries that are not."""
    glossary = open_given(given, langs, encoding)
    listed = [*glossary.terms.entries, *glossary.names.entries]
    entries = list(overruling_entries(listed))
    if backward := len(listed) - len(entries):
        log.warning(
            "glossary entries skipped as extracted in the other direction and not approved: %s",
            f"{backward:,}",
        )
    in_force = [_without_unjudged(entry) for entry in entries if not entry.is_rejected]
    usable = [entry for entry in in_force if entry.sources and entry.targets]
    rejected, incomplete = len(entries) - len(in_force), len(in_force) - len(usable)
    if not (usable or rejected or backward):
        raise IsoglossError("the glossary holds no term with a translation")
    if rejected:
        log.info("glossary entries skipped as rejected: %s", f"{rejected:,}")
    if incomplete:
        log.info("glossary entries skipped for want of a term or a translation: %s", incomplete)
    return usable


def _without_unjudged(entry: GlossaryEntry) -> GlossaryEntry:
    sources, targets = (
        tuple(term for term in terms if term.status not in (RIVAL, REJECTED))
        for terms in (entry.sources, entry.targets)
    )
    return replace(entry, sources=sources, targets=targets)


def load_glossary(path: StrPath, langs: tuple[str, str], encoding: str | None) -> LoadedGlossary:
    source = InputFile(path, encoding)
    origin, file = FileVersion.of(path, encoding), read_glossary(source, langs)
    return LoadedGlossary(file.terms.entries, langs, file.names.entries, file.offered, origin)


def _filled_anew(glossary: LoadedGlossary, form: str) -> GlossaryFile:
    """Make a file that holds the glossary's entries and nothing else."""
    file = new_glossary(form, glossary.langs)
    file.terms.added, file.names.added = list(glossary), glossary.names
    # A name that the format cannot hold must not pass for one that was deleted.
    lost = set() if form == "xlsx" else {key_of_term(name.term) for name in glossary.names}
    file.offered = [key for key in glossary._offered if key not in lost]
    return file


def save_glossary(glossary: LoadedGlossary, output: Output, named_format: str | None) -> None:
    """Write a glossary. In the format that it came in, all else that its file held is kept."""
    form, origin = output_format(output, named_format), glossary._origin
    if origin is None or not isinstance(output, str | os.PathLike):
        _filled_anew(glossary, form).write(output)
        return
    with editing(output), unguarded():
        is_same_file = origin.path.exists() and file_id(origin.path) == file_id(output)
        file = None
        if FileVersion.of(origin.path, origin.encoding) == origin:
            file = read_glossary(InputFile(origin.path, origin.encoding), glossary.langs)
        elif is_same_file:
            raise IsoglossError(f"{output} was changed since it was read, so it is left as it is")
        if file and _has_format(file, output, named_format) and (file.is_editable or is_same_file):
            in_order = [_match(file.terms, glossary), _match(file.names, glossary.names)]
            # Rows do not move, so a new order takes a new file, if that loses nothing.
            if not all(in_order) and file.is_editable and not _holds_more(file):
                file = _filled_anew(glossary, file.format)
        elif file and is_same_file and _holds_more(file):
            raise IsoglossError(f"{output} would lose what it holds besides its entries")
        else:
            file = _filled_anew(glossary, form)
        file.write(output)
    if is_same_file:
        glossary._origin = FileVersion.of(output, file.encoding)


def _holds_more(file: GlossaryFile) -> bool:
    return bool(file.unread()) or any(map(file.terms.is_annotated, range(len(file.terms.entries))))


def _match(stored: EntryList, entries: Sequence[GlossaryEntry]) -> bool:
    """Note the changes that turn `stored` into `entries`. Tell whether the order will be theirs."""
    places = defaultdict(list)
    for index, entry in enumerate(stored.entries):
        places[entry.id or entry.term].append(index)
        stored.replaced[index] = None
    for entry in entries:
        if indices := places[entry.id or entry.term]:
            index = next((index for index in indices if stored.entries[index] == entry), indices[0])
            indices.remove(index)
            stored.replaced[index] = entry
        else:
            stored.added.append(entry)
    return stored.revised() == list(entries)
