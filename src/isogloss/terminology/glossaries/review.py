"""Extracts terms into glossaries that people have edited, and keeps their work.

An entry that is still as it was extracted is renewed or removed where it stands. Any other only
gets new counts and rivals, and is copied to the outputs that lack it. A term that was deleted stays
away.
"""

import functools
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.core.progress import Listener
from isogloss.core.settings import StrPath
from isogloss.formats.glossary_entries import (
    DEPRECATED,
    OUR_ID,
    RIVAL,
    EntryList,
    GlossaryEntry,
    GlossaryFile,
    digest,
    is_untouched,
    key_of,
    key_of_term,
    keys_of,
    meaning_of_status,
    squeezed,
    with_extraction_id,
)
from isogloss.formats.output import Output
from isogloss.formats.units import describe_losses
from isogloss.lexicon.occurrences.linked_text import LinkedText
from isogloss.lexicon.settings import GlossarySettings
from isogloss.store.atomic import editing, replacing_together
from isogloss.store.guard import file_id, unguarded
from isogloss.terminology.extraction import extract
from isogloss.terminology.glossaries.files import (
    FileVersion,
    GlossaryLike,
    LoadedGlossary,
    can_rewrite,
    new_glossary,
    open_given,
    output_format,
)
from isogloss.terminology.glossaries.recounting import recounted

_Recount = Callable[[GlossaryEntry], GlossaryEntry]


class Destinations(NamedTuple):
    output: Output | None
    names: StrPath | None
    reviewed: GlossaryLike | None


class _Part:
    """A list of terms or of names in one file, sorted into reviewed and untouched entries."""

    def __init__(self, name: object, entries: EntryList) -> None:
        self.name, self.list = name, entries
        self.reviewed: defaultdict[str, list[int]] = defaultdict(list)
        self.untouched: defaultdict[str, list[int]] = defaultdict(list)
        for index, entry in enumerate(entries.entries):
            is_free = is_untouched(entry) and not entries.is_annotated(index)
            (self.untouched if is_free else self.reviewed)[key_of(entry)].append(index)
            if is_free:
                entries.replaced[index] = None

    def version_of(self, key: str) -> list[GlossaryEntry]:
        return [self.list.entries[index] for index in self.reviewed.get(key, ())]

    def is_annotated(self, key: str) -> bool:
        return any(map(self.list.is_annotated, self.reviewed.get(key, ())))

    def put(self, entry: GlossaryEntry) -> None:
        """Put an entry in the place of its term's untouched one, or else at the end."""
        if places := self.untouched[key_of(entry)]:
            self.list.replaced[places.pop(0)] = entry
        else:
            self.list.added.append(entry)

    def adopt(self, key: str, entries: list[GlossaryEntry], recount: _Recount) -> None:
        """Take the latest entries of a reviewed term, which may be of another file."""
        places = self.reviewed.get(key, [])
        if _digests(self.version_of(key)) == _digests(entries):
            for index in places:
                if copy := self.list.replaced.get(index):
                    self.list.replaced[index] = recount(copy)
                else:
                    self.list.recounted[index] = recount(self.list.entries[index])
            return
        self.list.replaced |= dict.fromkeys(places)
        self.untouched[key][:0] = places
        for entry in entries:
            self.put(_as_copy(recount(entry)))


class _Merge:
    """The terms, or else the names, of all the files in a run."""

    def __init__(
        self, outputs: list[_Part], reviewed: list[_Part], deleted: set[str], recount: _Recount
    ) -> None:
        """Bring the latest version of each reviewed term to the outputs."""
        self._outputs, self._deleted = outputs, deleted
        self.entries: list[GlossaryEntry] = []
        parts = reviewed + outputs
        for key in dict.fromkeys(key for part in parts for key in part.reviewed):
            latest = _latest_version(key, parts)
            is_mere_copy = all(map(_is_unchanged_copy, latest)) and not any(
                part.is_annotated(key) for part in parts
            )
            if key in deleted and is_mere_copy:
                latest = []
            for part in outputs:
                part.adopt(key, latest, recount)
            self.entries += map(recount, latest)

    def add_fresh(self, fresh: Iterable[GlossaryEntry], taken: set[str]) -> None:
        """Add those extracted entries of which no form was reviewed or deleted."""
        barred = taken | self._deleted
        for entry in map(with_extraction_id, fresh):
            if barred.isdisjoint(map(key_of_term, (entry.term, *entry.sources[0].variants))):
                self.entries.append(entry)
                for part in self._outputs:
                    part.put(entry)

    def offered(self) -> set[str]:
        return self._deleted | {key_of_term(entry.term) for entry in self.entries}


@contextmanager
def holding_outputs(to: Destinations, named_format: str | None) -> Iterator[None]:
    """Refuse a bad output now, and later one that somebody saves or extracts into meanwhile."""
    with ExitStack() as stack:
        for output, form in ((to.output, named_format), (to.names, None)):
            if output is not None:
                output_format(output, form)
            if isinstance(output, str | os.PathLike):
                stack.enter_context(editing(output))
        yield


def extract_into(
    text: LinkedText, to: Destinations, settings: GlossarySettings, listener: Listener | None
) -> LoadedGlossary:
    """Extract a text's terms and names, merge them with the reviewed ones, and write the files."""
    langs = text.source.pipeline.lang, text.target.pipeline.lang
    main, reviewed = _open_main(to, langs, settings)
    listing = _open_output(to.names, langs, None, main.encoding)
    name = to.reviewed if isinstance(to.reviewed, str | os.PathLike) else option("reviewed")
    recount = functools.partial(recounted, text)
    terms = _Merge(
        [_Part(to.output, main.terms)],
        [_Part(name, reviewed.terms)],
        main.deleted_keys() | reviewed.deleted_keys(),
        recount,
    )
    # Only a workbook holds both, so only there can a missing name have been deleted.
    books = [file for file in (main, reviewed) if file.format == "xlsx"]
    names = _Merge(
        [_Part(to.output, main.names), _Part(to.names, listing.terms)],
        [_Part(name, reviewed.names)],
        listing.deleted_keys().union(*(book.deleted_keys() for book in books)),
        recount,
    )
    kept, taken = len(terms.entries), set[str]().union(*map(keys_of, terms.entries + names.entries))
    found = extract(text, settings, listener)
    terms.add_fresh([item.entry for item in found if not item.is_name][: settings.size], taken)
    names.add_fresh([item.entry for item in found if item.is_name][: settings.size], taken)
    offered = sorted(terms.offered() | names.offered())
    main.offered = offered if main in books else sorted(terms.offered())
    listing.offered = sorted(names.offered())
    _write_together(to, main, listing)
    summary = f"{len(terms.entries):,} entries" + (
        f", {kept:,} of them as reviewed" if kept else ""
    )
    log.info("%s; names left untranslated: %s", summary, f"{len(names.entries):,}")
    origin = None if to.output is None else FileVersion.of(to.output, main.encoding)
    return LoadedGlossary(terms.entries, langs, names.entries, offered, origin)


def _write_together(to: Destinations, main: GlossaryFile, listing: GlossaryFile) -> None:
    # A new TBX file cannot be empty.
    can_list = listing.format != "tbx" or listing.terms.entries or listing.terms.added
    with replacing_together(), unguarded():
        if to.output is not None:
            main.write(to.output)
        if to.names is not None and can_list:
            listing.write(to.names)


def _open_main(
    to: Destinations, langs: tuple[str, str], settings: GlossarySettings
) -> tuple[GlossaryFile, GlossaryFile]:
    """Return the file that becomes the output, and the reviewed one, or else an empty one."""
    encoding, empty = settings.glossary_encoding, new_glossary("tsv", langs)
    is_same = _has_content(to.output) and _id_of(to.reviewed) == _id_of(to.output)
    if to.reviewed is None or is_same:
        return _open_output(to.output, langs, settings.format, encoding), empty
    reviewed = open_given(to.reviewed, langs, encoding)
    if to.output is not None:
        is_new = not _has_content(to.output)
        if is_new and not encoding and can_rewrite(reviewed, to.output, settings.format):
            _mark_as_copies(reviewed)
            return reviewed, empty
        if losses := describe_losses(reviewed.unread()):
            log.warning("%s: not carried over to the output: %s", to.reviewed, "; ".join(losses))
    return _open_output(to.output, langs, settings.format, None), reviewed


def _id_of(given: object) -> object:
    return file_id(given) if isinstance(given, str | os.PathLike) else None


def _has_content(output: Output | None) -> bool:
    is_file = isinstance(output, str | os.PathLike) and Path(output).is_file()
    return is_file and Path(str(output)).stat().st_size > 0


def _open_output(
    output: Output | None, langs: tuple[str, str], named_format: str | None, encoding: str | None
) -> GlossaryFile:
    """Read an output that exists, so as to change it in place, or else begin a new one."""
    if output is None:
        return new_glossary("xlsx", langs)
    if not _has_content(output):
        return new_glossary(output_format(output, named_format), langs)
    with unguarded():
        file = open_given(str(output), langs, encoding)
    advice = f"choose another output, and give it as {option('reviewed')}"
    if not file.is_editable or not _was_extracted(file):
        cause = "{} is not a glossary that was extracted from {} to {}".format(output, *langs)
        raise IsoglossError(f"{cause}; {advice}")
    if not can_rewrite(file, output, named_format):
        raise IsoglossError(f"{output} is {file.format}, not {named_format}; {advice}")
    return file


def _was_extracted(file: GlossaryFile) -> bool:
    """Tell whether a glossary began as ours, in this direction. Another may be a corpus."""
    entries = [*file.terms.entries, *file.names.entries]
    ours = [(entry, found) for entry in entries if (found := OUR_ID.match(entry.id))]
    keyed = [(entry, found["key"]) for entry, found in ours if not found["copied"]]
    forward = sum(key == key_of_term(entry.term) for entry, key in keyed)
    backward = sum(key == key_of_term(entry.translation) for entry, key in keyed)
    return bool(ours or file.offered or not entries) and forward >= backward


def _latest_version(key: str, parts: Sequence[_Part]) -> list[GlossaryEntry]:
    """Choose among the files' entries for a term. Two different edits of it are refused."""
    versions = {part: part.version_of(key) for part in parts if part.reviewed.get(key)}
    changed = {
        part: entries for part, entries in versions.items() if not all(map(is_untouched, entries))
    }
    edited = {
        part: entries
        for part, entries in changed.items()
        if not all(map(_is_unchanged_copy, entries))
    }
    # An edited copy supersedes the version that it was copied from.
    newest = {
        part: entries
        for part, entries in edited.items()
        if not any(
            _copied_digests(other) == _digests(entries) != _digests(other)
            for other in edited.values()
        )
    }
    (first, latest), *others = (newest or changed or versions).items()
    for part, entries in others if newest else ():
        if _digests(entries) != _digests(latest):
            raise IsoglossError(
                f"the entry {latest[0].term!r} was edited in one way in {first.name} and in "
                f"another in {part.name}; make them agree, or choose another output"
            )
    return latest


def _review_digest(entry: GlossaryEntry) -> str:
    """Digest what a reviewer decided, in such a way that it is the same in every format."""
    terms = [
        sorted((term.text, term.status == DEPRECATED) for term in side if term.status != RIVAL)
        for side in (entry.sources, entry.targets)
    ]
    fields = sorted((squeezed(name), text.split()) for name, text in entry.extra.items())
    texts = [text.split() for text in (entry.note, *entry.example)]
    return digest(terms, meaning_of_status(entry.status) or entry.status, texts, fields)


def _digests(entries: Sequence[GlossaryEntry]) -> list[str]:
    return sorted(map(_review_digest, entries))


def _copied_digests(entries: Sequence[GlossaryEntry]) -> list[str]:
    """Return the digests that those entries which are copies had when they were copied."""
    ids = (OUR_ID.match(entry.id) for entry in entries)
    return sorted(found["digest"] for found in ids if found and found["copied"])


def _is_unchanged_copy(entry: GlossaryEntry) -> bool:
    return _copied_digests([entry]) == _digests([entry])


def _as_copy(entry: GlossaryEntry) -> GlossaryEntry:
    """Give an entry the id of a copy. An id from another program follows ours."""
    found = OUR_ID.match(entry.id)
    rest = entry.id[found.end() :] if found else entry.id and f"-{entry.id}"
    return replace(entry, id=f"{key_of(entry)}-r{_review_digest(entry)}{rest}")


def _mark_as_copies(file: GlossaryFile) -> None:
    """Mark the edits in a reviewed file that becomes a new output, so that later ones follow."""
    for part in (file.terms, file.names):
        for index, entry in enumerate(part.entries):
            is_ours = not entry.id or OUR_ID.match(entry.id)
            is_fixed = file.format.startswith("tbx") and (
                entry.is_rejected or part.is_annotated(index)
            )
            if is_ours and not is_untouched(entry) and not is_fixed:
                part.replaced[index] = _as_copy(entry)
