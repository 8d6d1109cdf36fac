"""Reads a concept of TBX, in any dialect, as a glossary's entry."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from lxml import etree

from isogloss.formats.glossary_entries import (
    ADMITTED,
    APPROVED,
    DEPRECATED,
    PREFERRED,
    REJECTED,
    RIVAL,
    GlossaryEntry,
    Term,
    append_field,
    language_fields,
    meaning_of_status,
    split_terms,
    squeezed,
    strictest,
    truth_of,
    with_verdict,
)
from isogloss.formats.xml_tree import XML_LANG, Element, local_name
from isogloss.text.languages import normal_code

LANGUAGES = "langSet", "langSec"
TERM_GROUPS = "tig", "ntig", "termSec"
FACT = re.compile(
    r"(confidence(?=: -?\d+(?:\.\d+)?$)|uses(?=: \d{1,18}$)|status|variants|rivals): (.*)"
)
"""A line of a note that holds one of our own fields."""
_RANKS = (PREFERRED, "", ADMITTED, DEPRECATED, REJECTED)
"""The order of a language's terms, by the status that the file states."""


class _Metadata(NamedTuple):
    """What is said of a concept, a language or a term, apart from the sections within it."""

    status: str
    facts: dict[str, str]
    fields: dict[str, str]


class _ReadTerm(NamedTuple):
    term: Term
    stated_status: str
    fields: dict[str, str]


def read_concept(
    concept: Element, langs: tuple[str, str], lang_by_code: Mapping[str, str], declared: list[str]
) -> GlossaryEntry:
    """Read an entry. Data categories that it has no attribute for go into its `extra`.

    So do the notes that begin with a `declared` name.
    """
    status, facts, extra = _read_metadata(concept, declared)
    languages = _read_languages(concept, lang_by_code, extra)
    sources, targets = (languages.pop(lang, []) for lang in langs)
    example = _move_fields(sources, langs[0], extra), _move_fields(targets, langs[1], extra)
    for lang, terms in languages.items():
        append_field(extra, f"example in {lang}", _move_fields(terms, lang, extra))
        extra |= language_fields([read.term for read in terms], lang)
    mark = targets[0].stated_status if targets else ""
    entry = GlossaryEntry(
        tuple(read.term for read in sources),
        (*(read.term for read in targets), *split_terms(facts.get("rivals", ""), RIVAL)),
        float(facts["confidence"]) if "confidence" in facts else None,
        example,
        strictest([facts.get("status", ""), status]) or mark.replace(PREFERRED, APPROVED),
        extra.pop("note", ""),
        concept.get("id", ""),
        extra,
    )
    return with_verdict(entry)


def _read_languages(
    concept: Element, lang_by_code: Mapping[str, str], extra: dict[str, str]
) -> dict[str, list[_ReadTerm]]:
    """Return each language's terms, best first, and put its other fields into `extra`."""
    languages = defaultdict(list)
    for section in descendants(concept, LANGUAGES):
        code = language_of(section)
        lang = lang_by_code.get(normal_code(code), code)
        status, _, fields = _read_metadata(section)
        for name, text in fields.items():
            append_field(extra, f"{name} in {lang}", text)
        for group in descendants(section, TERM_GROUPS):
            for term in _read_terms(group, status):
                languages[lang].append(term)
    return {
        lang: sorted(terms, key=lambda read: _RANKS.index(read.stated_status))
        for lang, terms in languages.items()
    }


def _read_metadata(section: Element, declared: Iterable[str] = ()) -> _Metadata:
    statuses, facts, fields = [], dict[str, str](), dict[str, str]()
    for element in children_of(section):
        if local_name(element) in ("term", *LANGUAGES, *TERM_GROUPS):
            continue
        # TBX names a category by an attribute or, in its other style, by the tag.
        name, text = element.get("type") or local_name(element), text_of(element)
        kind, flag = squeezed(name), truth_of(text)
        if local_name(element) == "note":
            _read_note(text, declared, facts, fields)
        elif meaning_of_status(name) and flag is not None:
            statuses.append(name if flag else "")
        elif re.search("status|^usage$|^normativeauthori", kind) and meaning_of_status(text):
            statuses.append(text)
        else:
            # Contexts are told apart by their lines.
            text = " ".join(text.split()) if name == "context" else text
            append_field(fields, "definition" if name == "descrip" else name, text)
    # Weblate keeps its flags in an attribute.
    if "forbidden" in re.split(r"[,\s]+", section.get("weblate-flags", "")):
        statuses.append("forbidden")
    return _Metadata(strictest(statuses), facts, fields)


def children_of(section: Element) -> Iterator[Element]:
    """Yield a section's children, with the members of a group such as `<descripGrp>` among them."""
    for child in section.iterchildren(etree.Element):
        yield from children_of(child) if local_name(child).endswith("Grp") else [child]


def _read_note(
    text: str, declared: Iterable[str], facts: dict[str, str], fields: dict[str, str]
) -> None:
    for name in declared:
        if text.startswith(f"{name}: "):
            append_field(fields, name, text.removeprefix(f"{name}: "))
            return
    lines = []
    # Our facts follow the reviewer's note, which may have lines that look like them.
    for line in reversed(text.split("\n")):
        fact = FACT.fullmatch(line.strip())
        if fact and fact[1] not in facts:
            facts[fact[1]] = fact[2]
        else:
            lines.append(line)
    append_field(fields, "note", "\n".join(reversed(lines)))


def _read_terms(group: Element, status_of_language: str) -> Iterator[_ReadTerm]:
    status, facts, fields = _read_metadata(group)
    stated = meaning_of_status(strictest([status, facts.get("status", "")]) or status_of_language)
    variants = tuple(term.text for term in split_terms(facts.get("variants", ""), ""))
    for element in group.iter("{*}term"):
        if text := " ".join(text_of(element).split()):
            term = Term(text, stated or PREFERRED, int(facts.get("uses", 0)), variants)
            yield _ReadTerm(term, stated, fields)


def _move_fields(terms: list[_ReadTerm], lang: str, extra: dict[str, str]) -> str:
    """Put the fields of a language's terms into `extra`, but return the first context."""
    example = ""
    for number, (term, _, fields) in enumerate(terms):
        for name, text in fields.items():
            if name == "context" and not example:
                example, _, text = text.partition("\n")
            label = f"{term.text}: " if number and text else ""
            append_field(extra, f"{name} in {lang}", label + text)
    return example


def descendants(parent: Element, names: Iterable[str]) -> list[Element]:
    return list(parent.iter(*("{*}" + name for name in names)))


def text_of(element: Element) -> str:
    return str(element.xpath("string()") if len(element) else element.text or "").strip()


def language_of(section: Element) -> str:
    return str(section.get(XML_LANG) or section.get("lang") or "")
