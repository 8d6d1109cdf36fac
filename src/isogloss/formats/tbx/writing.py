"""Writes a glossary's entry as a concept of TBX."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from isogloss.formats.glossary_entries import (
    ADMITTED,
    APPROVED,
    DEPRECATED,
    PREFERRED,
    REJECTED,
    RIVAL,
    GlossaryEntry,
    Term,
    join_terms,
    language_named,
    meaning_of_status,
    pop_listed_terms,
    squeezed,
    with_verdict,
)
from isogloss.formats.xml_tree import Element, add_child

# Fields with the names of these data categories of TBX-Basic are written as such.
_OF_CONCEPT = ("subjectField", "definition")
_OF_TERM = ("partOfSpeech", "grammaticalGender", "termType", "geographicalUsage")


class Tags(NamedTuple):
    """What one form of TBX calls its elements."""

    root: str
    concept: str
    language: str
    term: str


def fill_concept(
    concept: Element, entry: GlossaryEntry, tags: Tags, codes: Mapping[str, str]
) -> list[str]:
    """Write an entry into an empty concept, and return the fields that became notes.

    `codes` holds the file's code for each of the entry's two languages.
    """
    entry, extra = with_verdict(entry), dict(entry.extra)
    for category in _OF_CONCEPT:
        _add_category(concept, "descrip", category, extra)
    _add_note(concept, entry.note, facts_of(entry))
    end_of_notes = len(concept)
    sides = list(zip(codes, (entry.sources, entry.targets), entry.example, strict=True))
    for lang in _further_languages(extra):
        terms = (Term(extra.pop(lang, "")), *pop_listed_terms(extra, lang))
        sides.append((lang, terms, extra.pop(f"example in {lang}", "")))
    for lang, terms, example in sides:
        if exported := list(filter(_is_exported_term, terms)):
            code = codes.get(lang) or language_named(lang) or lang
            section = add_child(concept, tags.language, lang=code)
            is_approved = lang in codes and meaning_of_status(entry.status) == PREFERRED
            _fill_language(section, tags, lang, exported, example, extra, is_approved)
    for place, (name, text) in enumerate(extra.items(), end_of_notes):
        concept.insert(place, add_child(concept, "note", f"{name}: {text}"))
    return list(extra)


def _fill_language(
    section: Element,
    tags: Tags,
    lang: str,
    terms: Iterable[Term],
    example: str,
    extra: dict[str, str],
    is_approved: bool,
) -> None:
    """Add a language's terms, with those fields of `extra` that TBX has a place for."""
    _add_category(section, "descrip", "definition", extra, lang)
    for number, term in enumerate(terms):
        group = add_child(section, tags.term)
        add_child(group, "term", term.text)
        if term.status != PREFERRED or is_approved:
            add_child(group, "termNote", f"{term.status}Term-admn-sts", type="administrativeStatus")
        if number == 0:
            for category in _OF_TERM:
                _add_category(group, "termNote", category, extra, lang)
            if example:
                add_child(group, "descrip", example, type="context")
            _add_category(group, "descrip", "context", extra, lang)
        facts = {"uses": term.count or "", "variants": "; ".join(term.variants)}
        _add_note(group, extra.pop(f"note in {lang}", ""), facts)


def is_exported(entry: GlossaryEntry) -> bool:
    """Tell whether an entry goes into TBX, whose every term other tools offer to a translator."""
    return not entry.is_rejected and any(map(_is_exported_term, entry.sources + entry.targets))


def _is_exported_term(term: Term) -> bool:
    return bool(term.text) and term.status not in (RIVAL, REJECTED)


def facts_of(entry: GlossaryEntry) -> dict[str, object]:
    """Return what a concept's note says. Tools show that note beside a forbidden term too."""
    verdict = meaning_of_status(entry.status)
    has_forbidden = any(term.status == DEPRECATED for term in entry.sources + entry.targets)
    has_translation = any(map(_is_exported_term, entry.targets))
    is_marked = verdict in (ADMITTED, DEPRECATED) or entry.status == APPROVED
    is_misleading = has_forbidden and verdict == PREFERRED
    return {
        "confidence": "" if entry.confidence is None else entry.confidence,
        "status": "" if has_translation and (is_marked or is_misleading) else entry.status,
        "rivals": join_terms(term for term in entry.targets if term.status == RIVAL),
    }


def _add_note(parent: Element, note: str, facts: Mapping[str, object]) -> None:
    lines = [note, *(f"{name}: {value}" for name, value in facts.items() if value != "")]
    if text := "\n".join(filter(None, lines)):
        add_child(parent, "note", text)


def _add_category(
    parent: Element, tag: str, category: str, extra: dict[str, str], lang: str = ""
) -> None:
    """Move the field that is named like a data category from `extra` into an element."""
    wanted = squeezed(f"{category} in {lang}" if lang else category) if extra else ""
    for name in [name for name in extra if squeezed(name) == wanted]:
        text = extra.pop(name)
        for value in filter(None, text.split("\n") if category == "context" else [text]):
            add_child(parent, tag, value, type=category)


def _further_languages(extra: Mapping[str, str]) -> list[str]:
    """Return the languages of such fields as `fr` and `deprecated in fr`."""
    names = (re.sub("^(synonyms|deprecated) in ", "", name) for name in extra)
    return [name for name in dict.fromkeys(names) if language_named(name)]
