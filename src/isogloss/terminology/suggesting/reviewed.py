"""Finds a glossary's terms in a new sentence, as `check` will look for them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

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
from isogloss.terminology.matching import TermMatch, TermMatcher
from isogloss.terminology.suggesting.results import GLOSSARY, MEMORY, NEW, SuggestedTerm
from isogloss.terminology.suggesting.sentence import NewSentence
from isogloss.text.affixes import affixes_of
from isogloss.text.separable_verbs import SEPARABLE_VERBS
from isogloss.text.symbols import name_span

_SHORTEST_IN_COMPOUND = 4
_LONGEST_IN_COMPOUND = 20


@dataclass(eq=False)
class _Ruling:
    """A source term, and all the entries that have it."""

    matcher: TermMatcher
    entries: list[GlossaryEntry] = field(default_factory=list)

    def translations(self, *statuses: str) -> tuple[str, ...]:
        in_force = (entry for entry in self.entries if not entry.is_rejected)
        terms = (term for entry in in_force for term in entry.targets)
        return tuple(dict.fromkeys(term.text for term in terms if term.status in statuses))


class ReviewedTerms:
    """A glossary, in which a sentence's terms are looked up by their first words."""

    def __init__(
        self, entries: Sequence[GlossaryEntry], source: IndexedSide, target: IndexedSide
    ) -> None:
        self._source, self._target = source, target
        names, rulings = names_in(entries), dict[object, _Ruling]()
        # What a person has touched comes before what was merely extracted.
        for entry in sorted(entries, key=is_untouched):
            for term in entry.sources:
                matcher = TermMatcher(source, term.text, is_name=term.text in names)
                rulings.setdefault(matcher.identity, _Ruling(matcher)).entries.append(entry)
        self._by_first_word = defaultdict(list)
        for ruling in rulings.values():
            for word in self._first_words(ruling.matcher.keys):
                self._by_first_word[word].append(ruling)

    def overrule(
        self, sentence: NewSentence, remembered: list[SuggestedTerm]
    ) -> list[SuggestedTerm]:
        """Give the glossary's terms in a sentence, and those of the model that agree with them."""
        terms, others = [], remembered
        for span, ruling in self._find(sentence):
            same = next((term for term in remembered if (term.start, term.end) == span), None)
            # An entry with an empty translation adds nothing to what the model knows.
            if all(entry.is_rejected for entry in ruling.entries):
                others = [term for term in others if term is not same]
                continue
            term = self._as_ruled(
                ruling, SuggestedTerm(sentence.text[slice(*span)], *span, ""), same
            )
            terms.append(term)
            others = [other for other in others if self._may_stand_beside(other, term)]
        return [*terms, *others]

    def _first_words(self, keys: list[str]) -> set[str]:
        """List what a sentence must have to hold a term. A mere symbol needs nothing."""
        rules = SEPARABLE_VERBS.get(self._source.lang)
        words = [*keys[:1], *(verb for verb, _ in (rules.splits(keys) if rules and keys else ()))]
        return {*words, *map(self._source.stem_of, words)} or {""}

    def _words_in(self, sentence: NewSentence) -> dict[str, None]:
        """List a sentence's words and stems, and the parts of any that may be compounds."""
        side = self._source
        words = ["", *sentence.keys, *map(side.stem_of, sentence.keys)]
        if not side.pipeline.is_spaced or side.lang == "ko":
            words += _parts("".join(sentence.keys), 1)
        elif side.lang != "en" and affixes_of(side.lang).has_compounds:
            words += (part for key in sentence.keys for part in _parts(key, _SHORTEST_IN_COMPOUND))
        return dict.fromkeys(words)

    def _find(self, sentence: NewSentence) -> list[tuple[tuple[int, int], _Ruling]]:
        """Locate the terms. One within a longer term is left to that one, unless it is rejected."""
        rulings = (
            r for word in self._words_in(sentence) for r in self._by_first_word.get(word, ())
        )
        hits = [
            (_span_of(sentence, ruling.matcher, match), ruling, match)
            for ruling in dict.fromkeys(rulings)
            for match in ruling.matcher.find_in(sentence)
            if not match.affix and self._has_same_words(sentence, ruling.matcher, match)
        ]

        def rank(hit: tuple[tuple[int, int], _Ruling, TermMatch]) -> tuple[int, ...]:
            (start, end), ruling, match = hit
            letters, capitals = ruling.matcher.likeness(sentence, match)
            return start, -end, -ruling.matcher.has_capitals, -letters, -capitals

        found, reach = [], 0
        for span, ruling, match in sorted(hits, key=rank):
            if span[1] > reach:
                found.append((span, ruling))
                if not all(entry.is_rejected for entry in ruling.entries):
                    # The words between a verb and its particle may be terms of their own.
                    reach = (
                        min(span[1], sentence.span(_first_run(match.places))[1])
                        if match.places
                        else span[1]
                    )
        return found

    def _has_same_words(
        self, sentence: NewSentence, matcher: TermMatcher, match: TermMatch
    ) -> bool:
        """In English, `format` has no form `formation`, which a matcher allows in a translation."""
        if self._source.lang != "en" or len(match.places) != len(matcher.keys):
            return True
        stem_of = self._source.stem_of
        found = (sentence.keys[place] for place in match.places)
        return list(map(stem_of, found)) == list(map(stem_of, matcher.keys))

    def _as_ruled(
        self, ruling: _Ruling, term: SuggestedTerm, remembered: SuggestedTerm | None
    ) -> SuggestedTerm:
        entry = next(entry for entry in ruling.entries if not entry.is_rejected)
        forbidden = ruling.translations(DEPRECATED)
        term = replace(term, term=ruling.matcher.term, forbidden=forbidden, note=entry.note)
        allowed = [*ruling.translations(PREFERRED), *ruling.translations(ADMITTED)]
        if allowed := [text for text in dict.fromkeys(allowed) if text not in forbidden]:
            is_reviewed = not is_untouched(entry)
            status, confidence = (APPROVED, 1.0) if is_reviewed else (GLOSSARY, entry.confidence)
        elif remembered:
            ruled_out = ruling.translations(DEPRECATED, REJECTED)
            past = remembered.translation, *remembered.alternatives
            allowed = [text for text in past if text and not self._holds(text, ruled_out)]
            status = MEMORY
            confidence = remembered.confidence if remembered.translation in allowed else None
        if not allowed:
            return term
        return replace(
            term,
            translation=allowed[0],
            alternatives=tuple(allowed[1:]),
            confidence=confidence,
            status=status,
        )

    def _may_stand_beside(self, term: SuggestedTerm, ruled: SuggestedTerm) -> bool:
        """Tell whether a model's term is apart from a glossary's, or holds it and agrees."""
        if term.end <= ruled.start or ruled.end <= term.start:
            return True
        if term.start > ruled.start or term.end < ruled.end or term.text == ruled.text:
            return False
        allowed = ruled.translation, *ruled.alternatives
        if term.status == NEW:
            return True
        if ruled.status in (APPROVED, GLOSSARY):
            return self._holds(term.translation, allowed)
        return not self._holds(term.translation, ruled.forbidden)

    def _holds(self, translation: str, terms: Sequence[str]) -> bool:
        sentence = NewSentence(self._target, translation)
        matches = (TermMatcher(self._target, term).find_in(sentence) for term in terms)
        return any(not match.affix for found in matches for match in found)


def _parts(word: str, shortest: int) -> Iterator[str]:
    for start in range(len(word)):
        for stop in range(start + shortest, min(start + _LONGEST_IN_COMPOUND, len(word)) + 1):
            yield word[start:stop]


def _first_run(places: tuple[int, ...]) -> tuple[int, ...]:
    return places if places[-1] - places[0] < len(places) else places[:1]


def _span_of(sentence: NewSentence, matcher: TermMatcher, match: TermMatch) -> tuple[int, int]:
    """Locate a match, with the symbols of a name such as `C++`. Unspaced text may be cut finer."""
    start, end = sentence.span(match.places) if match.places else (0, len(sentence.text))
    place = sentence.text.find(term := matcher.term.strip(), start, end)
    if place >= 0 and not (match.places and sentence.side.pipeline.is_spaced):
        return place, place + len(term)
    return name_span(sentence.text, (start, end))
