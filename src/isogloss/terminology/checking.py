"""Finds the segments that depart from a glossary, or from the memory's own usual translation."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from isogloss.core.messages import log
from isogloss.lexicon.occurrences.citation import citation_form, target_use
from isogloss.lexicon.occurrences.linked_text import LinkedText, Side
from isogloss.lexicon.occurrences.projection import Sentence
from isogloss.lexicon.occurrences.renderings import renderings
from isogloss.terminology.extraction import Extracted, rivals_of
from isogloss.terminology.glossaries.entries import (
    DEPRECATED,
    REJECTED,
    RIVAL,
    GlossaryEntry,
    Term,
    keyword,
)
from isogloss.text.commonness import function_words
from isogloss.text.word_forms import differ_by_an_ending

MISSING, FORBIDDEN, INCONSISTENT = "missing", "forbidden", "inconsistent"
_LEAST_IN_COMPOUND = 4


@dataclass(frozen=True)
class Finding:
    """A place where a segment departs from the glossary."""

    id: str
    """The segment's id, or else its line."""
    file: str
    problem: str
    """`missing`, `forbidden` or `inconsistent`."""
    term: str
    expected: str
    found: str
    """The forbidden or unusual translation."""
    source: str
    target: str


class _Wording:
    """A translation, in any of its forms."""

    def __init__(self, side: Side, term: Term) -> None:
        self.text, self._side = term.text, side
        self._keys = side.pipeline.term_words(term.text)
        self._stems = list(map(side.stem_of, self._keys))
        self._is_stop = function_words(side.pipeline, self._keys, np.zeros(len(self._keys), int))

    def places_in(self, sentence: Sentence) -> list[range]:
        side = self._side
        keys = [side.keys[word] for word in sentence.words]
        if not side.pipeline.is_spaced:
            return _joined_places("".join(self._keys), keys)
        stems = [side.stems[own] for own in sentence.families]
        found = [
            own for start in range(len(keys)) if (own := self._from(start, keys, stems, sentence))
        ]
        # A compound may be written closed, open or with a hyphen, and stand within a longer one.
        whole = "".join(self._keys)
        if len(whole) >= _LEAST_IN_COMPOUND and not found:
            found = _joined_places(whole, keys)
        return found

    def _from(
        self, start: int, keys: list[str], stems: list[str], sentence: Sentence
    ) -> range | None:
        """Function words may come and go between the term's other words."""
        at = start
        for number, (key, stem) in enumerate(zip(self._keys, self._stems, strict=True)):
            is_optional = number > 0 and self._is_stop[number]
            while (
                number
                and at + 1 < len(keys)
                and sentence.is_stop[at]
                and keys[at] != key
                and not is_optional
            ):
                at += 1
            if at < len(keys) and (stems[at] == stem or differ_by_an_ending(key, keys[at])):
                at += 1
            elif not is_optional:
                return None
        return range(start, at) if at > start else None


def _joined_places(text: str, keys: list[str]) -> list[range]:
    ends, joined, found = list(accumulate(map(len, keys))), "".join(keys), []
    at = joined.find(text) if text else -1
    while at >= 0:
        found.append(range(bisect_right(ends, at), bisect_left(ends, at + len(text)) + 1))
        at = joined.find(text, at + 1)
    return found


class _Rule(NamedTuple):
    term: str
    approved: list[_Wording]
    forbidden: list[_Wording]


def against_glossary(text: LinkedText, entries: Sequence[GlossaryEntry]) -> Iterator[Finding]:
    """A term within a longer one of the glossary is left to that one."""
    rules: dict[str, _Rule] = {}
    for entry in entries:
        for term in entry.sources if keyword(entry.status) != REJECTED else ():
            # Of a term with several entries, any sense's translation will do.
            rule = rules.setdefault(
                text.source.pipeline.phrase_key(term.text), _Rule(term.text, [], [])
            )
            for own in entry.targets:
                if own.status != RIVAL:
                    wordings = rule.forbidden if own.status == DEPRECATED else rule.approved
                    wordings.append(_Wording(text.target, own))
    hits: defaultdict[int, list[tuple[int, int, _Rule]]] = defaultdict(list)
    for rule in rules.values():
        if rule.approved or rule.forbidden:
            runs = text.source.find(rule.term, inflected=True)
            columns = text.source.segments_of(runs.starts), *runs
            for segment, start, stop in zip(*(own.tolist() for own in columns), strict=True):
                hits[segment].append((start, stop, rule))
    log.info("segments with a term of the glossary: %s", f"{len(hits):,}")
    for segment, found in sorted(hits.items()):
        outer = [
            (start, stop, rule)
            for start, stop, rule in found
            if not any(a <= start and stop <= b and b - a > stop - start for a, b, _ in found)
        ]
        yield from _findings(text, segment, outer)


def _findings(
    text: LinkedText, segment: int, hits: list[tuple[int, int, _Rule]]
) -> Iterator[Finding]:
    sentence = Sentence.of(text.target, segment)
    # The singular and the plural may be entries of their own.
    by_place: defaultdict[tuple[int, int], list[_Rule]] = defaultdict(list)
    for start, stop, rule in hits:
        by_place[start, stop].append(rule)
    groups = {rules[0].term: rules for _, rules in sorted(by_place.items())}
    approved = {
        term: [
            place for rule in rules for own in rule.approved for place in own.places_in(sentence)
        ]
        for term, rules in groups.items()
    }
    allowed = [place for places in approved.values() for place in places]
    for term, rules in groups.items():
        expected = "; ".join(dict.fromkeys(own.text for rule in rules for own in rule.approved))
        barred = [
            own.text
            for rule in rules
            for own in rule.forbidden
            if any(
                not any(set(place) <= set(each) for each in allowed)
                for place in own.places_in(sentence)
            )
        ]
        if barred or (expected and not approved[term]):
            yield _finding(
                text, segment, FORBIDDEN if barred else MISSING, term, expected, "; ".join(barred)
            )


def _finding(text: LinkedText, segment: int, *what: str) -> Finding:
    sides = text.source.text.text(segment), text.target.text.text(segment)
    return Finding(*(*text.places.of(segment), *what, *sides))


def inconsistencies(text: LinkedText, terms: Sequence[Extracted]) -> Iterator[Finding]:
    """Term by term, the segments that have a rival of the usual translation."""
    for entry, words, *_ in terms:
        if len(entry.targets) < 2:
            continue
        ranked = renderings(text, text.source.find_words(words, inflected=True))
        rivals = rivals_of(text.target, ranked)
        usual, *others = (
            citation_form(text.target, map(target_use, own.occurrences), wants_base=True)
            for own in (ranked[0], *rivals)
        )
        for form, rival in zip(others, rivals, strict=True):
            for segment in dict.fromkeys(own.segment for own in rival.occurrences):
                yield _finding(text, segment, INCONSISTENT, entry.term, usual, form)
