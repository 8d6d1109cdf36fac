"""Finds a glossary's terms in a new sentence, and lets them overrule the model's."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from isogloss.formats.glossary_entries import (
    ADMITTED,
    APPROVED,
    DEPRECATED,
    PREFERRED,
    REJECTED,
    GlossaryEntry,
    is_untouched,
)
from isogloss.lexicon.occurrences.linked_text import IndexedSide
from isogloss.terminology.checking import names_in
from isogloss.terminology.glossaries.files import overruling_entries
from isogloss.terminology.matching import TermMatch, TermMatcher, are_adjacent
from isogloss.terminology.suggesting.results import GLOSSARY, MEMORY, NEW, SuggestedTerm
from isogloss.terminology.suggesting.sentence import NewSentence
from isogloss.text.affixes import affixes_of
from isogloss.text.offsets import Span
from isogloss.text.separable_verbs import SEPARABLE_VERBS
from isogloss.text.symbols import name_span

# The sizes, in letters, of the words that are sought within a compound.
_SHORTEST_PART = 4
_LONGEST_PART = 20


@dataclass(eq=False)
class _Rule:
    """A source term, and those of its entries that are not rejected."""

    matcher: TermMatcher
    entries: list[GlossaryEntry] = field(default_factory=list)

    def translations(self, *statuses: str) -> list[str]:
        terms = [term for entry in self.entries for term in entry.targets]
        texts = (term.text for status in statuses for term in terms if term.status == status)
        return list(dict.fromkeys(texts))


class _Hit(NamedTuple):
    span: Span
    rule: _Rule
    match: TermMatch


class ReviewedTerms:
    """A glossary, in which a sentence's terms are looked up by their first words."""

    def __init__(
        self, entries: Sequence[GlossaryEntry], source: IndexedSide, target: IndexedSide
    ) -> None:
        self._source, self._target = source, target
        names, rules = names_in(entries), dict[object, _Rule]()
        for entry in sorted(overruling_entries(entries), key=is_untouched):
            for term in entry.sources:
                matcher = TermMatcher(source, term.text, is_name=term.text in names)
                rule = rules.setdefault(matcher.identity, _Rule(matcher))
                if not entry.is_rejected and term.status != REJECTED:
                    rule.entries.append(entry)
        self._by_first_word = defaultdict(list)
        for rule in rules.values():
            for word in self._first_words(rule.matcher.keys):
                self._by_first_word[word].append(rule)

    def overrule(self, sentence: NewSentence, spotted: list[SuggestedTerm]) -> list[SuggestedTerm]:
        """Give the glossary's terms in a sentence, and those of the model that agree with them."""
        ruled, others = [], {(term.start, term.end): term for term in spotted}
        for span, rule, _ in _outermost(sentence, self._find(sentence)):
            same = others.pop(span, None)
            if rule.entries:
                bare = SuggestedTerm(sentence.text[slice(*span)], *span, rule.matcher.term)
                ruled.append(self._apply(rule, bare, same))
        agreeing = (t for t in others.values() if all(self._agree(t, other) for other in ruled))
        return [*ruled, *agreeing]

    def _first_words(self, keys: list[str]) -> set[str]:
        """List the words of which a sentence must have one. A mere symbol needs none."""
        verbs = SEPARABLE_VERBS.get(self._source.lang)
        words = [*keys[:1], *(verb for verb, _ in (verbs.splits(keys) if verbs and keys else ()))]
        return {*words, *map(self._source.stem_of, words)} or {""}

    def _words_in(self, sentence: NewSentence) -> list[str]:
        """List a sentence's words and stems, and the parts of any that may be compounds."""
        side = self._source
        words = ["", *sentence.keys, *map(side.stem_of, sentence.keys)]
        if not side.pipeline.is_spaced or side.lang == "ko":
            words += _parts("".join(sentence.keys), 1)
        elif side.lang != "en" and affixes_of(side.lang).has_compounds:
            words += (part for key in sentence.keys for part in _parts(key, _SHORTEST_PART))
        return words

    def _find(self, sentence: NewSentence) -> Iterator[_Hit]:
        words = dict.fromkeys(self._words_in(sentence))
        for rule in dict.fromkeys(r for word in words for r in self._by_first_word.get(word, ())):
            for match in rule.matcher.find_in(sentence):
                if not match.affix and self._is_same_term(sentence, rule.matcher.keys, match):
                    yield _Hit(_locate(sentence, rule.matcher.term, match), rule, match)

    def _is_same_term(self, sentence: NewSentence, keys: list[str], match: TermMatch) -> bool:
        """Tell `file formats` from `file formation`, which a matcher takes for the same term."""
        if self._source.lang != "en" or len(match.places) != len(keys):
            return True
        stem_of, found = self._source.stem_of, (sentence.keys[place] for place in match.places)
        return list(map(stem_of, found)) == list(map(stem_of, keys))

    def _apply(self, rule: _Rule, term: SuggestedTerm, same: SuggestedTerm | None) -> SuggestedTerm:
        """Translate a term by its entries, or else as the model does, unless they forbid that."""
        entry, forbidden = rule.entries[0], rule.translations(DEPRECATED)
        term = replace(term, forbidden=tuple(forbidden), note=entry.note)
        if allowed := [t for t in rule.translations(PREFERRED, ADMITTED) if t not in forbidden]:
            entry = next(e for e in rule.entries if allowed[0] in (t.text for t in e.targets))
            is_reviewed = entry.status == APPROVED or not is_untouched(entry)
            status, confidence = (APPROVED, 1.0) if is_reviewed else (GLOSSARY, entry.confidence)
        elif same:
            past, wrong = (
                (same.translation, *same.alternatives),
                rule.translations(DEPRECATED, REJECTED),
            )
            allowed = [text for text in past if text and not self._holds(text, wrong)]
            status, confidence = MEMORY, same.confidence if same.translation in allowed else None
        if not allowed:
            return term
        term = replace(term, translation=allowed[0], alternatives=tuple(allowed[1:]))
        return replace(term, status=status, confidence=confidence)

    def _agree(self, term: SuggestedTerm, ruled: SuggestedTerm) -> bool:
        """Tell whether a model's term is apart from a glossary's, or holds it and obeys it."""
        if term.end <= ruled.start or ruled.end <= term.start:
            return True
        if term.start > ruled.start or term.end < ruled.end:
            return not (ruled.translation or ruled.forbidden)
        if term.status != NEW and ruled.status in (APPROVED, GLOSSARY):
            return self._holds(term.translation, (ruled.translation, *ruled.alternatives))
        return not self._holds(term.translation, ruled.forbidden)

    def _holds(self, translation: str, terms: Sequence[str]) -> bool:
        sentence = NewSentence(self._target, translation)
        matches = (TermMatcher(self._target, term).find_in(sentence) for term in terms)
        return any(not match.affix for found in matches for match in found)


def _outermost(sentence: NewSentence, hits: Iterator[_Hit]) -> Iterator[_Hit]:
    """Leave a term to a longer one around it, or to one at its place that is spelt more like it."""

    def rank(hit: _Hit) -> tuple[int, ...]:
        (start, end), matcher = hit.span, hit.rule.matcher
        letters, capitals = matcher.likeness(sentence, hit.match)
        return start, -end, -matcher.has_capitals, -letters, -capitals

    reach, last = 0, None
    for hit in sorted(hits, key=rank):
        if hit.span[1] > reach and hit.span != last:
            yield hit
            last = hit.span
            # The terms within one that has no translation still count.
            reach = hit.span[1] if hit.rule.translations(PREFERRED, ADMITTED) else reach


def _parts(word: str, shortest: int) -> Iterator[str]:
    for start in range(len(word)):
        for stop in range(start + shortest, min(start + _LONGEST_PART, len(word)) + 1):
            yield word[start:stop]


def _locate(sentence: NewSentence, term: str, match: TermMatch) -> Span:
    """Find a match's characters: of a symbol, a compound's part, a verb apart, or whole words."""
    places, term = match.places, term.strip()
    if not places:
        return (start := sentence.text.index(term)), start + len(term)
    start, end = sentence.span(places if are_adjacent(places) else places[:1])
    part = re.compile(re.escape(term), re.IGNORECASE).search(sentence.text, start, end)
    longest_ending = _SHORTEST_PART - 1 if sentence.side.pipeline.is_spaced else 0
    if part and (part.start() > start or end - part.end() > longest_ending):
        return part.span()
    return name_span(sentence.text, (start, end))
