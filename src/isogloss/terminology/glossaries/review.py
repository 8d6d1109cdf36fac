"""Keeps a reviewer's work when terms are extracted again.

An extracted entry's id is a key of its term and a digest of all that a reviewer may change.
"""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace

from isogloss.terminology.glossaries.entries import RIVAL, GlossaryEntry
from isogloss.terminology.glossaries.files import GlossaryFile


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:10]


def key_of_term(text: str) -> str:
    return "t" + _digest("".join(filter(str.isalnum, text.casefold())))


def _content(entry: GlossaryEntry) -> str:
    terms = [
        [(own.text, own.status, own.variants * (own.status != RIVAL)) for own in side]
        for side in (entry.sources, entry.targets)
    ]
    return _digest(
        terms,
        [" ".join(own.split()) for own in entry.example],
        entry.status,
        entry.note,
        dict(entry.extra),
    )


def stamped(entry: GlossaryEntry) -> GlossaryEntry:
    return replace(entry, id=f"{key_of_term(entry.term)}-{_content(entry)}")


def is_extracted(entries: Sequence[GlossaryEntry]) -> bool:
    """Whether these began as our own, in this direction."""
    ours = [own for own in entries if re.fullmatch(r"t[\da-f]{10}-[\da-f]{10}", own.id)]
    forward = sum(own.id.startswith(key_of_term(own.term)) for own in ours)
    backward = sum(own.id.startswith(key_of_term(own.translation)) for own in ours)
    return not entries or (bool(ours) and forward >= backward)


def is_untouched(entry: GlossaryEntry) -> bool:
    return entry.id == stamped(entry).id


def renewed(
    earlier: Sequence[GlossaryFile], terms: Sequence[GlossaryEntry], names: Sequence[GlossaryEntry]
) -> GlossaryFile:
    """What a person changed or added, and then the fresh entries of other terms.

    Where two files have edits of one term, the first prevails.
    """
    entries: list[GlossaryEntry] = []
    kept_names: list[GlossaryEntry] = []
    deleted, taken = set[str](), set[str]()
    for file in earlier:
        deleted |= set(file.offered).difference(*map(_keys, (*file.entries, *file.names)))
        for kept, own in ((entries, file.entries), (kept_names, file.names)):
            kept += [
                each for each in own if not is_untouched(each) and taken.isdisjoint(_keys(each))
            ]
        taken.update(*map(_keys, entries + kept_names))
    taken |= deleted
    for kept, fresh in ((entries, terms), (kept_names, names)):
        for entry in fresh:
            if taken.isdisjoint(map(key_of_term, (entry.term, *entry.sources[0].variants))):
                kept.append(stamped(entry))
    offered = sorted(deleted | {key_of_term(own.term) for own in entries + kept_names})
    last = earlier[-1] if earlier else GlossaryFile([])
    return last._replace(entries=entries, names=kept_names, offered=offered)


def _keys(entry: GlossaryEntry) -> set[str]:
    """Of the term that it was extracted as, and of those that it has now."""
    return {entry.id.partition("-")[0], *(key_of_term(own.text) for own in entry.sources)} - {""}
