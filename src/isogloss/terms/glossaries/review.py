"""Keeps a reviewer's work when terms are extracted again.

An extracted entry's id is a key of its term and a digest of all that a reviewer may change.
"""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace

from isogloss.terms.glossaries.entries import RIVAL, GlossaryEntry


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


def is_stamped(entry: GlossaryEntry) -> bool:
    return bool(re.fullmatch(r"t[\da-f]{10}-[\da-f]{10}", entry.id))


def is_untouched(entry: GlossaryEntry) -> bool:
    return entry.id == stamped(entry).id


def merged(
    fresh: Sequence[GlossaryEntry], reviewed: Sequence[GlossaryEntry], deleted: set[str]
) -> list[GlossaryEntry]:
    """The entries that a person changed or added, and then the fresh ones of other terms."""
    kept = [own for own in reviewed if not is_untouched(own)]
    taken = deleted | {key for own in kept for key in keys_of(own)}

    def is_new(entry: GlossaryEntry) -> bool:
        forms = entry.term, *entry.sources[0].variants
        return taken.isdisjoint(map(key_of_term, forms))

    return kept + list(filter(is_new, fresh))


def keys_of(entry: GlossaryEntry) -> set[str]:
    """Of the term that it was extracted as, and of those that it has now."""
    return {entry.id.partition("-")[0], *(key_of_term(own.text) for own in entry.sources)}
