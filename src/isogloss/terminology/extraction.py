"""From linked text to a glossary's entries."""

import functools
import math
from typing import NamedTuple

from isogloss.core.progress import Listener, Stage
from isogloss.formats.glossary_entries import PREFERRED, RIVAL, GlossaryEntry, Term
from isogloss.lexicon.occurrences.citation import (
    citation_form,
    group_by_form,
    is_plural,
    usual_spelling,
)
from isogloss.lexicon.occurrences.linked_text import IndexedSide, LinkedText, Mention
from isogloss.lexicon.occurrences.renderings import Rendering, rank_renderings
from isogloss.lexicon.rivals import Usage, find_rivals
from isogloss.lexicon.settings import GlossarySettings
from isogloss.terminology.candidates import TermCandidate, TermFinder

# An entry's merit is `termhood + _CONSISTENCY_WEIGHT * log(consistency)`, where its consistency is
# the confidence of its translation plus half that of each rival.
_CONSISTENCY_WEIGHT = 1.5
_PLURAL_SHARE = 0.85
"""A term that is plural in this share of its uses is listed as a plural."""
_LEAST_TRANSLATED = 2
OCCURRENCES_READ = 120
_VARIANTS_SHOWN = 5
_READ_FOR_VARIANT = 5
_READ_FOR_CAPITALS = 30


class ExtractedTerm(NamedTuple):
    entry: GlossaryEntry
    words: tuple[int, ...]
    """Those of one of its occurrences in the source."""
    merit: float
    is_name: bool
    """Whether it has capitals and is left untranslated."""


def extract(
    text: LinkedText, settings: GlossarySettings, listener: Listener | None
) -> list[ExtractedTerm]:
    """Extract a text's terms and names with their translations, the best first."""
    # Some candidates turn out to have no steady translation.
    candidates = _source_candidates(text, settings.size * 3 // 2 + 100)
    terms: dict[str, ExtractedTerm] = {}
    with Stage("Terms", len(candidates), listener) as stage:
        for candidate in candidates:
            term = _translate_candidate(text, candidate)
            if term and (term.entry.confidence or 0) >= settings.min_confidence:
                terms.setdefault(term.entry.term.lower(), term)
            stage.advance()
    return sorted(terms.values(), key=lambda term: -term.merit)


def rival_renderings(side: IndexedSide, ranked: list[Rendering]) -> list[Rendering]:
    """Find the rivals of a term's first rendering."""
    return find_rivals(ranked, functools.partial(usage_of, side))


def usage_of(side: IndexedSide, rendering: Rendering) -> Usage:
    words = rendering.occurrences[0].target.words
    keys = [side.keys[word] for word in words if not side.arrays.is_stop[word]]
    return Usage(rendering.uses, rendering.confidence, keys, list(map(side.stem_of, keys)))


def _source_candidates(text: LinkedText, most: int) -> list[TermCandidate]:
    """Find the source's likeliest terms: as translations of English ones, if the target is English.

    Noun phrases are best recognised in English.
    """
    if text.target.lang != "en" or text.source.lang == "en":
        return TermFinder(text.source).candidates()[:most]
    candidates: dict[tuple[int, ...], TermCandidate] = {}
    for words, termhood in TermFinder(text.target).candidates()[:most]:
        runs = text.target.find_forms(words)
        if ranked := rank_renderings(text.reversed(), runs, OCCURRENCES_READ):
            mention = ranked[0].occurrences[0].target
            candidate = TermCandidate(mention.words, termhood + math.log(ranked[0].confidence))
            candidates.setdefault(mention.families, candidate)
    return list(candidates.values())


def _translate_candidate(text: LinkedText, candidate: TermCandidate) -> ExtractedTerm | None:
    source, target = text.source, text.target
    runs = source.find_forms(candidate.words)
    ranked = rank_renderings(text, runs, OCCURRENCES_READ)
    if not ranked or ranked[0].uses < _LEAST_TRANSLATED:
        return None
    mentions = [found.source for rendering in ranked for found in rendering.occurrences]
    plurals = sum(is_plural(source, mention.words) for mention in mentions)
    singular = plurals < _PLURAL_SHARE * len(mentions)
    cited = [mention for mention in mentions if is_plural(source, mention.words) != singular]
    if 2 * sum(source.arrays.is_stop[mention.words[0]] for mention in cited) > len(cited):
        return None
    positions = {mention.position for mention in cited}

    def translation(rendering: Rendering, status: str) -> Term:
        same_number = [
            found.target for found in rendering.occurrences if found.source.position in positions
        ]
        form = citation_form(target, same_number or rendering.mentions, singular=singular)
        return Term(form, status, rendering.uses, _variants(target, form, rendering.mentions))

    form = citation_form(source, cited, singular=singular)
    best, rivals = ranked[0], rival_renderings(target, ranked)
    entry = GlossaryEntry(
        (Term(form, PREFERRED, len(runs.starts), _variants(source, form, mentions)),),
        (translation(best, PREFERRED), *(translation(rival, RIVAL) for rival in rivals)),
        round(best.confidence, 2),
        best.examples(text)[0],
    )
    consistency = best.confidence + sum(rival.confidence for rival in rivals) / 2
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
