"""What a glossary is made of, in any format: terms, entries, statuses and named fields."""

import functools
import hashlib
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field, replace

from isogloss.formats.output import Output
from isogloss.text.languages import base_language

PREFERRED = "preferred"
ADMITTED = "admitted"
DEPRECATED = "deprecated"
REJECTED = "rejected"
RIVAL = "rival"
APPROVED = "approved"
"""The status of an entry whose translation is marked as preferred."""

LIST_FIELDS = {
    ADMITTED: "synonyms",
    DEPRECATED: "deprecated",
    RIVAL: "rivals",
    REJECTED: "rejected",
}
"""The field that lists a language's further terms of each status."""
LIST_SEPARATOR = re.compile("[;；|\n]")
COUNT = re.compile(r"\d{1,18}")
TERM_KEY = re.compile(r"t[\da-f]{10}")
OUR_ID = re.compile(rf"(?P<key>{TERM_KEY.pattern})-(?P<copied>r?)(?P<digest>[\da-f]{{10}})")
"""The key of the term that an entry was extracted as, and a digest of all that a reviewer may
change. `r` marks the copy of an entry that was reviewed in another file."""

# The values of TBX and of translation tools, and what reviewers type. The strictest come first.
_STATUS_WORDS = {
    DEPRECATED: "deprecated, forbidden, superseded, obsolete, not recommended, do not use, "
    "don't use, not allowed, disallowed, avoid, banned, prohibited, non-term, verboten, veraltet, "
    "interdit, prohibido, запрещено, 禁用, 禁止",
    REJECTED: "rejected, reject, declined, wrong, incorrect, no, abgelehnt, rejeté, rechazado, "
    "отклонено, 拒绝, 拒絕",
    ADMITTED: "admitted, allowed, permitted, synonym, erlaubt, zugelassen, admis, admitido",
    PREFERRED: "preferred, approved, approve, accepted, confirmed, validated, standardized, ok, "
    "yes, bevorzugt, freigegeben, approuvé, aprobado, утверждено, 批准",
}
_TRUE = frozenset(("true", "yes", "y", "x", "1", "wahr", "vrai", "verdadero", "истина"))
_FALSE = frozenset(("false", "no", "n", "0", "falsch", "faux", "falso", "ложь"))
_WITH_REGION = re.compile(r"(?i)[a-z]{2}([-_]([a-z]{2}|\d{3}|Han[st]|Latn|Cyrl))+")
_BEFORE_A_REMARK = re.compile(r"[,;:(（\n]| [-–—] |\. | by | on ")
_COUNTED = re.compile(rf"(.*\S) \(({COUNT.pattern})×\)")


@dataclass(frozen=True)
class Term:
    """One wording of a glossary entry, in one language."""

    text: str
    status: str = PREFERRED
    """Or `admitted`, for a synonym; `deprecated`, if it is forbidden; `rejected`; or `rival`, if
    the memory has it and nobody has judged it."""
    count: int = 0
    variants: tuple[str, ...] = ()
    """Its other forms in the memory."""


@dataclass(frozen=True)
class GlossaryEntry:
    """One entry of a glossary. Each language's preferred term comes first."""

    sources: tuple[Term, ...]
    targets: tuple[Term, ...]
    confidence: float | None = None
    """About the share of the term's uses that have the preferred translation."""
    example: tuple[str, str] = ("", "")
    status: str = ""
    """A reviewer's verdict. An entry that is `rejected` is neither checked nor exported to TBX."""
    note: str = ""
    id: str = ""
    """Tells whether the entry is still as it was extracted."""
    extra: Mapping[str, str] = field(default_factory=dict)
    """Any other fields, such as a definition, a third language or a reviewer's own columns."""

    @property
    def term(self) -> str:
        return self.sources[0].text if self.sources else ""

    @property
    def translation(self) -> str:
        return self.targets[0].text if self.targets else ""

    @property
    def is_rejected(self) -> bool:
        return meaning_of_status(self.status) == REJECTED


@dataclass
class EntryList:
    """The entries in one part of a file, and the changes that the next write makes to them."""

    entries: list[GlossaryEntry] = field(default_factory=list)
    is_annotated: Callable[[int], bool] = lambda index: False
    """Whether the file has more at an entry than was read, such as a comment or a colour."""
    replaced: dict[int, GlossaryEntry | None] = field(default_factory=dict)
    """By index. None removes the entry."""
    added: list[GlossaryEntry] = field(default_factory=list)
    recounted: dict[int, GlossaryEntry] = field(default_factory=dict)
    """Entries with new counts and rivals, which are written only where that loses nothing."""

    def revised(self) -> list[GlossaryEntry]:
        """Return the entries with the changes made."""
        kept = dict(enumerate(self.entries)) | self.recounted | self.replaced
        return [*filter(None, kept.values()), *self.added]


class GlossaryFile(ABC):
    """A glossary's file, which is changed in place so that what we do not understand stays."""

    def __init__(self, form: str, langs: tuple[str, str]) -> None:
        self.format = form
        self.langs = langs
        self.terms = EntryList()
        self.names = EntryList()
        """The names that are left untranslated. Only a workbook stores them."""
        self.offered: list[str] = []
        """Keys of the terms that were extracted into it, so that deleted ones stay away. CSV and
        TSV do not store them."""
        self.encoding: str | None = None
        """The one that the user named for it."""
        self.is_editable = True
        """Whether there is a place in it for an entry's id and other fields."""

    @abstractmethod
    def write(self, output: Output) -> None:
        """Write the file with its changes. This is done once."""

    def unread(self) -> dict[str, int]:
        """Count, by kind, what the file holds besides its entries."""
        return {}

    def deleted_keys(self) -> set[str]:
        """Return the keys of the terms that were offered in the file and are no longer there."""
        return set(self.offered).difference(*map(keys_of, self.terms.entries + self.names.entries))


def key_of_term(text: str) -> str:
    return "t" + digest("".join(filter(str.isalnum, text.casefold())))


def key_of(entry: GlossaryEntry) -> str:
    """Return the key of the term that an entry was extracted as, or else of the one that it has."""
    found = OUR_ID.match(entry.id)
    return found["key"] if found else key_of_term(entry.term)


def keys_of(entry: GlossaryEntry) -> set[str]:
    """Return the keys of all the terms that an entry stands for."""
    return {key_of(entry), *(key_of_term(term.text) for term in entry.sources)}


def _content_digest(entry: GlossaryEntry) -> str:
    """Digest what a reviewer may change. Users' files hold such digests, so keep the rule."""
    terms = [
        [(term.text, term.status, () if term.status == RIVAL else term.variants) for term in side]
        for side in (entry.sources, entry.targets)
    ]
    example = [" ".join(sentence.split()) for sentence in entry.example]
    return digest(terms, example, entry.status, entry.note, dict(entry.extra))


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:10]


def with_extraction_id(entry: GlossaryEntry) -> GlossaryEntry:
    return replace(entry, id=f"{key_of_term(entry.term)}-{_content_digest(entry)}")


def is_untouched(entry: GlossaryEntry) -> bool:
    """Tell whether an entry is still as it was extracted."""
    return entry.id == with_extraction_id(entry).id


def squeezed(text: str) -> str:
    """Keep only the letters and digits, in lower case: `Part of speech` is `partOfSpeech`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


_MEANINGS = {
    squeezed(word): status for status, words in _STATUS_WORDS.items() for word in words.split(",")
}


@functools.lru_cache(1024)
def meaning_of_status(text: str) -> str:
    """Return the status that `Rejected (JS)` or `deprecatedTerm-admn-sts` stands for, or ""."""
    if text.rstrip().endswith("?"):
        return ""
    verdict = squeezed(_BEFORE_A_REMARK.split(text.strip(" (["))[0])
    bare = verdict.removesuffix("admnsts").removesuffix("term")
    return _MEANINGS.get(verdict) or _MEANINGS.get(bare, "")


def strictest(statuses: Iterable[str]) -> str:
    """Choose among the statuses of one term, so that `forbidden` overrules `approved`."""
    order = [*_STATUS_WORDS, ""]
    stated = filter(None, statuses)
    return min(stated, key=lambda text: order.index(meaning_of_status(text)), default="")


def truth_of(text: str) -> bool | None:
    """Read a flag as a spreadsheet or a person writes it; None if the text is no flag."""
    word = squeezed(text)
    return word in _TRUE if word in _TRUE | _FALSE else None


def with_verdict(entry: GlossaryEntry) -> GlossaryEntry:
    """Give an entry's status to its translation, as a table with a row for each one means it."""
    verdict = meaning_of_status(entry.status)
    if verdict not in (ADMITTED, DEPRECATED):
        return entry
    targets = (
        replace(term, status=verdict) if term.status == PREFERRED else term
        for term in entry.targets
    )
    return replace(entry, targets=tuple(targets))


def turned_round(entry: GlossaryEntry) -> GlossaryEntry:
    """Swap an entry's languages. A status that is of its translation stays with that term."""
    entry = with_verdict(entry)
    status = "" if meaning_of_status(entry.status) in (ADMITTED, DEPRECATED) else entry.status
    example = entry.example[1], entry.example[0]
    return replace(
        entry, sources=entry.targets, targets=entry.sources, example=example, status=status
    )


@functools.cache
def _codes_by_name() -> dict[str, str]:
    """Map the codes of two letters, and their languages' English names, to those codes."""
    from babel import Locale

    names = {code: name for code, name in Locale("en").languages.items() if len(code) == 2}
    return {key: code for code, name in names.items() for key in (code, name.lower())}


def language_named(name: str) -> str | None:
    """Return the code of a field such as `fr`, `pt-BR` or `French`, or None for any other field."""
    # These two head an id and a number far more often than Indonesian and Norwegian.
    if name.lower() in ("id", "no"):
        return None
    if _WITH_REGION.fullmatch(name) and base_language(name) in _codes_by_name():
        return name
    return _codes_by_name().get(name.lower())


def join_terms(terms: Iterable[Term]) -> str:
    """List terms in one field, each with its count."""
    return "; ".join(f"{term.text} ({term.count}×)" if term.count else term.text for term in terms)


def split_terms(text: str, status: str) -> list[Term]:
    """Read the field that `join_terms` writes."""
    terms = []
    for item in filter(None, map(str.strip, LIST_SEPARATOR.split(text))):
        counted = _COUNTED.fullmatch(item)
        terms.append(Term(counted[1], status, int(counted[2])) if counted else Term(item, status))
    return terms


def list_fields(terms: Sequence[Term], lang: str) -> dict[str, str]:
    """List a language's further terms by status. A second preferred term is a synonym."""
    return {
        f"{name} in {lang}": join_terms(listed)
        for status, name in LIST_FIELDS.items()
        if (listed := [t for t in terms if t.status.replace(PREFERRED, ADMITTED) == status])
    }


def language_fields(terms: Sequence[Term], lang: str) -> dict[str, str]:
    """Return the fields that hold the terms of a third language."""
    if terms and terms[0].status in (PREFERRED, ADMITTED):
        return {lang: terms[0].text, **list_fields(terms[1:], lang)}
    return list_fields(terms, lang)


def pop_listed_terms(fields: MutableMapping[str, str], lang: str) -> list[Term]:
    """Take out of `fields` the terms that `list_fields` puts in."""
    return [
        term
        for status, name in LIST_FIELDS.items()
        for term in split_terms(fields.pop(f"{name} in {lang}", ""), status)
    ]


def append_field(fields: MutableMapping[str, str], name: str, text: str) -> None:
    """Set a field, or add a line to it if it is there already."""
    if text:
        fields[name] = f"{fields[name]}\n{text}" if name in fields else text
