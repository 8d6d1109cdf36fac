"""Finds the segments that depart from a glossary, or from the memory's usual translation."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.core.progress import Listener
from isogloss.formats.glossary_entries import DEPRECATED, RIVAL, GlossaryEntry
from isogloss.lexicon.occurrences.citation import citation_form
from isogloss.lexicon.occurrences.linked_text import (
    BREAK,
    HYPHEN,
    NO_LINK,
    IndexedSide,
    LinkedText,
    Mention,
)
from isogloss.lexicon.occurrences.renderings import Rendering, rank_renderings
from isogloss.lexicon.settings import GlossarySettings
from isogloss.terminology.extraction import extract, rival_renderings
from isogloss.terminology.matching import SentenceText, TermMatch, TermMatcher, are_adjacent
from isogloss.terminology.sifting import sieve_of
from isogloss.text.affixes import affixes_of

MISSING = "missing"
FORBIDDEN = "forbidden"
INCONSISTENT = "inconsistent"

# The chance that a departure is a fault.
_FORBIDDEN_CHANCE = 0.95
_MISSING_CHANCE = 0.75
_RIVAL_CHANCES = 0.15, 0.5, 0.7
"""By how many signs there are of one sense: several words, and few translations."""
_NARROW_SHARE = 0.85
"""A word has few senses if two translations have this share of its uses."""

_SWAPPED_RATIO = 3
"""A glossary is the wrong way round if over this many times as many terms occur that way."""
_LONGEST_CHANCE_GLOSSARY = 10
"""In a longer glossary, one term may occur in the other language by chance."""

Places = tuple[int, ...]


class Departure(NamedTuple):
    """A place where a segment departs from the glossary, or from the usual translation."""

    segment: int
    problem: str
    wordings: tuple[str, str, str]
    """The term, its expected translation, and the one that was found."""
    places: tuple[Sequence[int], Sequence[int]]
    """The tokens at fault on each side."""
    chance: float
    """That it is a fault."""


@dataclass(eq=False)
class _TermRule:
    """A source term, with the translations of all its entries."""

    source: TermMatcher
    approved: list[TermMatcher] = field(default_factory=list)
    forbidden: list[TermMatcher] = field(default_factory=list)


def find_inconsistencies(text: LinkedText, listener: Listener | None) -> Iterator[Departure]:
    """List, term by term, the segments that have a rival of the usual translation."""
    for term in extract(text, GlossarySettings(), listener, with_rivals_only=True):
        ranked = rank_renderings(text, text.source.find_forms(term.words))
        usual = citation_form(text.target, ranked[0].mentions)
        for rival in rival_renderings(text.target, ranked):
            form = citation_form(text.target, rival.mentions)
            wordings = term.entry.term, usual, form
            share = ranked[0].confidence + rival.confidence
            is_mislinked = _stands_beside(ranked[0], rival) or _stands_beside(rival, ranked[0])
            by_segment = {found.source.segment: found for found in rival.occurrences}
            for segment, found in by_segment.items():
                places = found.source.places, found.target.places
                chance = _chance_of_rival(text.source.written(found.source), wordings, share)
                chance = _RIVAL_CHANCES[0] if is_mislinked else chance
                yield Departure(segment, INCONSISTENT, wordings, places, chance)


def _stands_beside(one: Rendering, other: Rendering) -> bool:
    """Tell whether most sentences with one translation hold the other too.

    Then one of the two was probably linked to the term by mistake, and translates another word.
    """
    families = set(other.mentions[0].families)
    together = sum(families.issubset(mention.sentence.families) for mention in one.mentions)
    return 2 * together > len(one.mentions)


def _chance_of_rival(written: str, wordings: tuple[str, str, str], share: float) -> float:
    """Judge a rival by how the term is `written`, and by both translations' `share` of its uses."""
    term, *translations = wordings
    if not written.islower() and written in translations:
        # It is a part of a name, as in `Sunday Times`.
        return _RIVAL_CHANCES[0]
    return _RIVAL_CHANCES[(" " in term) + (share >= _NARROW_SHARE)]


def check_glossary(
    text: LinkedText, entries: Sequence[GlossaryEntry], align: Callable[[], LinkedText]
) -> Iterator[Departure]:
    """List the segments in which a term lacks its translation, or has a forbidden one.

    `align` gives the text with its links, which only show what stands in a missing term's place.
    """
    require_direction(text, entries)
    hits: defaultdict[int, defaultdict[Places, list[_TermRule]]]
    hits = defaultdict(lambda: defaultdict(list))
    for rule in _term_rules(text, entries):
        for segment, places in rule.source.find_all():
            hits[segment][places].append(rule)
    if not hits:
        log.warning("no term of the glossary occurs in the %s text", text.langs[0])
    log.info("segments with a term of the glossary: %s", f"{len(hits):,}")
    for segment in sorted(hits):
        yield from _check_segment(text, segment, hits[segment], align)


def _term_rules(text: LinkedText, entries: Sequence[GlossaryEntry]) -> list[_TermRule]:
    """Merge the entries of each source term, since any sense's translation will do."""
    names, may_occur = names_in(entries), sieve_of(text.source)
    rules: dict[object, _TermRule] = {}
    for entry in entries:
        for term in (term for term in entry.sources if may_occur(term.text)):
            matcher = TermMatcher(text.source, term.text, is_name=term.text in names)
            rule = rules.setdefault(matcher.identity, _TermRule(matcher))
            for target in entry.targets:
                if target.status != RIVAL:
                    matchers = rule.forbidden if target.status == DEPRECATED else rule.approved
                    matchers.append(TermMatcher(text.target, target.text))
    return [rule for rule in rules.values() if rule.approved or rule.forbidden]


def names_in(entries: Sequence[GlossaryEntry]) -> set[str]:
    """Find the source terms whose first capital is meant, as that of `Word` is.

    Such a term is listed in lower case too, or else is left untranslated in a glossary that does
    not capitalise its other terms.
    """
    terms = {term.text for entry in entries for term in entry.sources}
    names = {term for term in terms if term != term.lower() and term.lower() in terms}
    capitalised = [entry.term[:1].isupper() for entry in entries if not _is_untranslated(entry)]
    if 2 * sum(capitalised) <= len(capitalised):
        names.update(entry.term for entry in entries if _is_untranslated(entry))
    return names


def _is_untranslated(entry: GlossaryEntry) -> bool:
    return entry.term.casefold() == entry.translation.casefold()


def require_direction(text: LinkedText, entries: Sequence[GlossaryEntry]) -> None:
    """Refuse a glossary whose terms occur in the text mostly the other way round."""
    translated = [entry for entry in entries if not _is_untranslated(entry)]
    terms = {entry.term for entry in translated}
    translations = {entry.translation for entry in translated}

    def count_found(side: IndexedSide, wordings: set[str]) -> int:
        possible = filter(sieve_of(side), wordings)
        return sum(len(side.find(wording, inflected=True).starts) > 0 for wording in possible)

    by_chance = int(len(translated) > _LONGEST_CHANCE_GLOSSARY)
    limit = max(_SWAPPED_RATIO * count_found(text.source, terms), by_chance)
    source, target = text.langs
    if count_found(text.source, translations) > limit:
        cause = f"translations occur in the {source} text"
    elif count_found(text.target, terms) > limit:
        cause = f"terms occur in the {target} text"
    else:
        return
    raise IsoglossError(
        f"the glossary does not go from {source} to {target}: its {cause}; head each of its "
        f"columns with its language, or check {option('langs')}"
    )


def _check_segment(
    text: LinkedText,
    segment: int,
    hits: dict[Places, list[_TermRule]],
    align: Callable[[], LinkedText],
) -> Iterator[Departure]:
    source, target = (SentenceText(side, side.sentence(segment)) for side in text.sides)
    terms = _terms_to_check(hits)
    matches = {
        matcher: [matcher.with_any_negation(target, match) for match in matcher.find_in(target)]
        for _, rules in terms
        for rule in rules
        for matcher in rule.approved
    }
    allowed = [
        (matcher, match)
        for matcher, found in matches.items()
        for match in found
        if not match.affix or _translates_word(source, target, match, hits)
    ]
    for places, rules in terms:
        term = rules[0].source.term
        approved = [matcher for rule in rules for matcher in rule.approved]
        expected = _join_terms(approved)
        forbidden = (matcher for rule in rules for matcher in rule.forbidden)
        if used := {found: at for found in forbidden if (at := _use_of(found, target, allowed))}:
            marked = sorted({place for match in used.values() for place in match.places})
            wordings = term, expected, _join_terms(list(used))
            yield Departure(segment, FORBIDDEN, wordings, (places, marked), _FORBIDDEN_CHANCE)
        elif approved and not any(matcher in approved for matcher, _ in allowed):
            derived = [match.places for matcher in approved for match in matches[matcher]]
            instead: Sequence[int] = derived[0] if derived else ()
            if places and not derived:
                taken = {place for _, match in allowed for place in match.places}
                instead = _stand_in(align(), segment, places, taken, len(approved[0].keys))
            found = target.written(instead) if instead else ""
            yield Departure(
                segment, MISSING, (term, expected, found), (places, instead), _MISSING_CHANCE
            )


def _terms_to_check(hits: dict[Places, list[_TermRule]]) -> list[tuple[Places, list[_TermRule]]]:
    """Keep one place for each term, and leave a term within a longer one to that one.

    Several rules hold at one place if the singular and the plural are entries of their own.
    """
    covering = defaultdict(list)
    for places in hits:
        for place in places:
            covering[place].append(set(places))
    terms: dict[_TermRule, tuple[Places, list[_TermRule]]] = {}
    for places, rules in sorted(hits.items()):
        if not places:
            # Symbols such as `€` are no tokens, and each is a term of its own.
            terms |= {rule: (places, [rule]) for rule in rules}
        elif not any(set(places) < other for other in covering[places[0]]):
            # Beside `ON`, the entry `on` does not hold for the word in capitals.
            strict = [rule for rule in rules if rule.source.has_capitals] or rules
            terms.setdefault(strict[0], (places, strict))
    return list(terms.values())


def _translates_word(
    source: SentenceText, target: SentenceText, match: TermMatch, terms: Collection[Places]
) -> bool:
    """Tell whether an affix stands for a source word: `unsichtbar` for `not visible`."""
    affixes, in_source = affixes_of(target.side.lang), affixes_of(source.side.lang)
    if match.affix in affixes.negating | affixes.negating_suffixes:
        return source.count_negations() > target.count_negations(match.places)
    # As `Untermenü` for `sub menu`.
    before_terms = {source.keys[places[0] - 1] for places in terms if places and places[0]}
    has_prefix = not before_terms.isdisjoint(in_source.deriving - in_source.opposing)
    return has_prefix and match.affix not in affixes.opposing


def _use_of(
    forbidden: TermMatcher, target: SentenceText, allowed: list[tuple[TermMatcher, TermMatch]]
) -> TermMatch | None:
    """Find a forbidden term where no approved one fits the words as well."""
    for match in forbidden.find_in(target):
        if not match.affix and not any(
            set(match.places) <= set(other.places)
            and approved.likeness(target, other) >= forbidden.likeness(target, match)
            for approved, other in allowed
        ):
            return match
    return None


def _stand_in(
    text: LinkedText, segment: int, places: Places, taken: Collection[int], size: int
) -> range:
    """Find the target's words in a term's place: those linked to it, and unclaimed ones beside.

    The places that are `taken` translate other terms. The approved translation has `size` words.
    """
    source, sentence = (side.sentence(segment) for side in text.sides)
    # Of a verb and its separated particle, the first word's links are followed.
    last = places[-1] if are_adjacent(places) else places[0]
    ranked = rank_renderings(text, Mention(source, range(places[0], last + 1)).run)
    linked = ranked[0].mentions[0].places if ranked else range(0)
    unclaimed = [
        place
        for place, partner in enumerate(sentence.partners)
        if (partner == NO_LINK or partner in places or source.is_stop[partner])
        and not (sentence.is_stop[place] or place in taken)
    ]
    if all(place in taken for place in linked):
        if not unclaimed:
            return linked
        diagonal = (places[0] + 0.5) / len(source.words) * len(sentence.words) - 0.5
        nearest = min(unclaimed, key=lambda place: abs(place - diagonal))
        linked = range(nearest, nearest + 1)
    start, stop = linked.start, linked.stop

    def joins(gap: int, place: int) -> bool:
        return gap == HYPHEN or (gap != BREAK and place in unclaimed and stop - start < size)

    while joins(sentence.gaps[stop], stop):
        stop += 1
    while joins(sentence.gaps[start], start - 1):
        start -= 1
    return range(start, stop)


def _join_terms(matchers: list[TermMatcher]) -> str:
    return "; ".join(dict.fromkeys(matcher.term for matcher in matchers))
