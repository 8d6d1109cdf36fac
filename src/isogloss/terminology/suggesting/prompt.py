"""Suggestions as a few lines of text, for a language model's prompt or a translator's note."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap

from isogloss.formats.glossary_entries import APPROVED
from isogloss.terminology.suggesting.results import MEMORY, FuzzyMatch, SuggestedTerm, Suggestion
from isogloss.text.offsets import with_marks


def describe_term(term: SuggestedTerm) -> str:
    """Write a term as `layer → Ebene (also: Schicht; never: Lage)`."""
    remarks = [
        *(["also: " + ", ".join(term.alternatives)] if term.alternatives else []),
        *(["never: " + ", ".join(term.forbidden)] if term.forbidden else []),
        *([term.note] if term.note else []),
    ]
    line = f"{term.term} → {term.translation or '?'}" if term.translation or remarks else term.term
    return _one_line(f"{line} ({'; '.join(remarks)})" if remarks else line)


def main_terms(suggestion: Suggestion) -> Iterator[SuggestedTerm]:
    """Leave out the model's terms that lie within a longer one which has a translation."""
    reach = 0
    for term in suggestion.terms:
        if term.end > reach or term.status != MEMORY or term.forbidden:
            yield term
        if term.translation:
            reach = max(reach, term.end)


def prompt_block(suggestions: Sequence[Suggestion], langs: tuple[str, str]) -> str:
    """List each term once, and then each sentence's nearest past pairs."""
    terms = [term for suggestion in suggestions for term in main_terms(suggestion)]
    approved = [term for term in terms if term.status == APPROVED]
    past = [term for term in terms if term.translation and term.status != APPROVED]
    new = [term for term in terms if not term.translation]
    direction = " → ".join(langs)
    sections = {
        f"Approved terms ({direction}), which must be used:": map(describe_term, approved),
        f"Terms as they were translated before ({direction}):": map(describe_term, past),
        "Terms with no translation yet:": map(describe_term, new),
        "Similar past sentences, with the [[differences]] marked:": map(
            _describe_matches, suggestions
        ),
    }
    return "\n".join(filter(None, starmap(_section, sections.items())))


def _section(title: str, lines: Iterable[str]) -> str:
    distinct = dict.fromkeys(filter(None, lines))
    return "\n".join([title, *(f"- {line}" for line in distinct), ""]) if distinct else ""


def _describe_matches(suggestion: Suggestion) -> str:
    if not suggestion.matches:
        return ""
    new = with_marks(suggestion.source, suggestion.matches[0].added, "[[", "]]")
    return "\n  ".join([_one_line(new), *map(describe_match, suggestion.matches)])


def describe_match(match: FuzzyMatch) -> str:
    old = with_marks(match.source, match.removed, "[[", "]]")
    return _one_line(f"{match.percent}%: {old} → {match.target}")


def _one_line(text: str) -> str:
    return "\\n".join(text.splitlines())
