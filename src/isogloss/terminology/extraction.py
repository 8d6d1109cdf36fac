"""From linked text to a glossary's entries."""

import functools
import math
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from isogloss.core.progress import Listener, Stage
from isogloss.formats.glossary_entries import ADMITTED, PREFERRED, RIVAL, GlossaryEntry, Term
from isogloss.lexicon.occurrences.abbreviations import find_long_form, is_abbreviation
from isogloss.lexicon.occurrences.citation import (
    citation_form,
    group_by_form,
    is_plural,
    usual_spelling,
)
from isogloss.lexicon.occurrences.linked_text import IndexedSide, LinkedText, Mention, TokenRuns
from isogloss.lexicon.occurrences.renderings import Rendering, rank_all_renderings
from isogloss.lexicon.rivals import Usage, find_rivals
from isogloss.lexicon.settings import GlossarySettings
from isogloss.terminology.candidates import TermCandidate, TermFinder
from isogloss.text.symbols import splits_currency

# An entry's merit is `termhood + _CONSISTENCY_WEIGHT * log(consistency)`, where its consistency is
# the confidence of its translation plus half that of each rival.
_CONSISTENCY_WEIGHT = 1.5
_PARTIAL_COST = 1.5
_PLURAL_SHARE = 0.85
"""A term that is plural in this share of its uses is listed as a plural."""
_LEAST_TRANSLATED = 2
OCCURRENCES_READ = 120
_RENDERINGS_TIED = 4
"""An abbreviation of the best translation is sought among so many."""
_VARIANTS_SHOWN = 5
_READ_FOR_VARIANT = 5
_READ_FOR_CAPITALS = 30
_READ_FOR_CURRENCY = 5


class ExtractedTerm(NamedTuple):
    entry: GlossaryEntry
    words: tuple[int, ...]
    """Those of one of its occurrences in the source."""
    merit: float
    is_name: bool
    """Whether it has capitals and is left untranslated."""


def extract(
    text: LinkedText,
    settings: GlossarySettings,
    listener: Listener | None,
    *,
    with_rivals_only: bool = False,
) -> list[ExtractedTerm]:
    """Extract a text's terms and names with their translations, the best first."""
    # Some candidates turn out to have no steady translation.
    candidates = _source_candidates(text, settings.size * 3 // 2 + 100)
    least = _LEAST_TRANSLATED * (2 if with_rivals_only else 1)
    terms: dict[str, ExtractedTerm] = {}
    with Stage("Terms", len(candidates), listener) as stage:
        for candidate, runs, ranked in _with_renderings(text, candidates, least):
            stage.advance()
            if not ranked or ranked[0].uses < _LEAST_TRANSLATED:
                continue
            is_wanted = not with_rivals_only or rival_renderings(text.target, ranked)
            is_sure = round(ranked[0].confidence, 2) >= settings.min_confidence
            if is_wanted and is_sure and not _ends_in_currency(text.source, runs):
                term = _make_entry(text, candidate, runs, ranked)
                terms.setdefault(term.entry.term.lower(), term)
    ranked_terms = sorted(
        _demote_partial(text.source, terms.values()), key=lambda term: -term.merit
    )
    return _note_abbreviations(text.source, ranked_terms)


def _with_renderings(
    text: LinkedText, candidates: list[TermCandidate], least: int = 1
) -> Iterator[tuple[TermCandidate, TokenRuns, list[Rendering]]]:
    """Find each candidate's occurrences and, if it has at least so many, its translations."""
    found = [text.source.find_forms(candidate.words) for candidate in candidates]
    read = [runs if len(runs.starts) >= least else runs.sample(0) for runs in found]
    return zip(candidates, found, rank_all_renderings(text, read, OCCURRENCES_READ), strict=True)


def _ends_in_currency(side: IndexedSide, runs: TokenRuns) -> bool:
    """Tell a run such as `a total of HK`, whose last word mostly belongs to the sign `HK$`."""
    read = list(side.mentions(runs.sample(_READ_FOR_CURRENCY)))
    cut = sum(splits_currency(side.text.text(one.segment), side.span(one)[1]) for one in read)
    return 2 * cut > len(read)


def rival_renderings(side: IndexedSide, ranked: list[Rendering]) -> list[Rendering]:
    """Find the rivals of a term's first rendering. Its abbreviation or long form is none."""
    rivals = find_rivals(ranked, functools.partial(usage_of, side))
    return [rival for rival in rivals if not _are_tied(side, ranked[0], rival)]


def _are_tied(side: IndexedSide, one: Rendering, other: Rendering) -> bool:
    """Tell whether the text defines one of two translations as short for the other."""
    short, long = sorted((one, other), key=lambda rendering: len(rendering.words))
    if len(long.words) == 1:
        return False
    return _families(side, find_long_form(side, short.runs)) == _families(side, long.words)


def _families(side: IndexedSide, words: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(side.arrays.families[list(words)].tolist())


def _demote_partial(side: IndexedSide, terms: Collection[ExtractedTerm]) -> Iterator[ExtractedTerm]:
    """Lower the merit of a phrase that has the same translation as a part of it."""
    translations = {_families(side, term.words): term.entry.translation.lower() for term in terms}
    for term in terms:
        whole = _families(side, term.words)
        parts = (part for cut in range(1, len(whole)) for part in (whole[:cut], whole[cut:]))
        is_partial = translations[whole] in map(translations.get, parts)
        yield term._replace(merit=term.merit - _PARTIAL_COST * is_partial)


def _note_abbreviations(side: IndexedSide, terms: list[ExtractedTerm]) -> list[ExtractedTerm]:
    """Name its long form in the note of an abbreviation, and it in that of the long form."""
    notes = {}
    for term in terms:
        if len(term.words) == 1 and is_abbreviation(term.entry.term):
            if not (words := find_long_form(side, side.find_forms(term.words))):
                continue
            runs = side.find_forms(words, across_breaks=True).sample(_READ_FOR_CAPITALS)
            long_form = usual_spelling(side, list(side.mentions(runs)))
            notes[_families(side, term.words)] = f"Short for {long_form}"
            notes.setdefault(_families(side, words), f"Abbreviated as {term.entry.term}")
    return [
        term._replace(entry=replace(term.entry, note=notes.get(_families(side, term.words), "")))
        for term in terms
    ]


def usage_of(side: IndexedSide, rendering: Rendering) -> Usage:
    keys = [side.keys[word] for word in rendering.words if not side.arrays.is_stop[word]]
    return Usage(rendering.uses, rendering.confidence, keys, list(map(side.stem_of, keys)))


def _source_candidates(text: LinkedText, most: int) -> list[TermCandidate]:
    """Find the source's likeliest terms: as translations of English ones, if the target is English.

    Noun phrases are best recognised in English.
    """
    if text.target.lang != "en" or text.source.lang == "en":
        return TermFinder(text.source).candidates()[:most]
    candidates: dict[tuple[int, ...], TermCandidate] = {}
    english = TermFinder(text.target).candidates()[:most]
    for (_, termhood), _, ranked in _with_renderings(text.reversed(), english):
        if ranked and not text.source.arrays.is_stop[(words := ranked[0].words)[0]]:
            candidate = TermCandidate(words, termhood + math.log(ranked[0].confidence))
            candidates.setdefault(_families(text.source, words), candidate)
    return list(candidates.values())


def _make_entry(
    text: LinkedText, candidate: TermCandidate, runs: TokenRuns, ranked: list[Rendering]
) -> ExtractedTerm:
    source, target = text.source, text.target
    mentions = list(source.mentions(runs.sample(OCCURRENCES_READ)))
    plurals = sum(is_plural(source, mention.words) for mention in mentions)
    singular = plurals < _PLURAL_SHARE * len(mentions)
    cited = [mention for mention in mentions if is_plural(source, mention.words) != singular]
    positions = {mention.position for mention in cited}

    def translation(rendering: Rendering, status: str) -> Term:
        same_number = [
            found.target for found in rendering.occurrences if found.source.position in positions
        ]
        form = citation_form(target, same_number or rendering.mentions, singular=singular)
        return Term(form, status, rendering.uses, _variants(target, form, rendering.mentions))

    form = citation_form(source, cited, singular=singular)
    best, rivals = ranked[0], rival_renderings(target, ranked)
    tied = [other for other in ranked[1:_RENDERINGS_TIED] if _are_tied(target, best, other)]
    entry = GlossaryEntry(
        (Term(form, PREFERRED, len(runs.starts), _variants(source, form, mentions)),),
        (
            translation(best, PREFERRED),
            *(translation(other, ADMITTED) for other in tied),
            *(translation(rival, RIVAL) for rival in rivals),
        ),
        round(best.confidence, 2),
        best.examples(text)[0],
    )
    consistency = sum(one.confidence for one in (best, *tied))
    consistency += sum(rival.confidence for rival in rivals) / 2
    merit = candidate.termhood + _CONSISTENCY_WEIGHT * math.log(consistency)
    is_name = form.lower() == entry.translation.lower() and _has_capitals(source, mentions)
    return ExtractedTerm(entry, candidate.words, merit, is_name)


def _variants(side: IndexedSide, cited: str, mentions: list[Mention]) -> tuple[str, ...]:
    """List a term's commonest other forms."""
    groups = group_by_form(side, mentions, singular=False)[:_VARIANTS_SHOWN]
    spellings = (usual_spelling(side, group[:_READ_FOR_VARIANT]) for group in groups)
    return tuple(spelling for spelling in spellings if spelling.lower() != cited.lower())


def _has_capitals(side: IndexedSide, mentions: list[Mention]) -> bool:
    """Tell a name from a loan word, which is written in lower case within a sentence."""
    inner = [mention for mention in mentions if not mention.follows_break] or mentions
    read = inner[:_READ_FOR_CAPITALS]
    return 2 * sum(not side.written(mention).islower() for mention in read) > len(read)
