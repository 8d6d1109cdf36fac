"""From linked text to a glossary's entries."""

import math
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Ints
from isogloss.core.progress import Listener, Stage
from isogloss.lexicon.occurrences.citation import (
    Use,
    citation_form,
    is_plural,
    ranked_forms,
    source_use,
    spelling,
    target_use,
)
from isogloss.lexicon.occurrences.linked_text import BREAK, LinkedText, Side
from isogloss.lexicon.occurrences.lookup import best_examples, example
from isogloss.lexicon.occurrences.renderings import Rendering, renderings
from isogloss.lexicon.settings import GlossarySettings
from isogloss.terminology.candidates import Candidate, candidates
from isogloss.terminology.glossaries.entries import PREFERRED, RIVAL, GlossaryEntry, Term
from isogloss.text.languages import base_language
from isogloss.text.word_forms import are_variants

RIVAL_COUNT, RIVAL_SHARE = 2, 0.12
CONSISTENCY, PLURAL_SHARE = 1.5, 0.85
_OCCURRENCES_READ, _SHOWN_VARIANTS = 120, 5


class Extracted(NamedTuple):
    entry: GlossaryEntry
    words: Ints
    merit: float
    is_name: bool


def extract(
    text: LinkedText, settings: GlossarySettings, listener: Listener | None
) -> list[Extracted]:
    """The best first, with the names that are left untranslated among them."""
    # Some candidates turn out to have no steady translation.
    tried = _candidates(text, settings.size * 3 // 2 + 100)
    found: dict[str, Extracted] = {}
    with Stage("Terms", len(tried), listener) as stage:
        for candidate in tried:
            own = _extracted(text, candidate)
            if own and (own.entry.confidence or 0) >= settings.min_confidence:
                found.setdefault(own.entry.term.lower(), own)
            stage.advance()
    return sorted(found.values(), key=lambda own: -own.merit)


def _candidates(text: LinkedText, most: int) -> list[Candidate]:
    """Noun phrases are best told in English, so into English they are sought on that side."""
    if (
        base_language(text.target.pipeline.lang) != "en"
        or base_language(text.source.pipeline.lang) == "en"
    ):
        return candidates(text.source)[:most]
    found: dict[tuple[int, ...], Candidate] = {}
    for words, termhood in candidates(text.target)[:most]:
        runs = text.target.find_words(words, inflected=True)
        for best in renderings(text.reversed(), runs, _OCCURRENCES_READ)[:1]:
            own = best.occurrences[0]
            candidate = Candidate(
                np.array(target_use(own).words), termhood + math.log(best.confidence)
            )
            found.setdefault(own.families, candidate)
    return list(found.values())


def _extracted(text: LinkedText, candidate: Candidate) -> Extracted | None:
    source, target = text.source, text.target
    runs = source.find_words(candidate.words, inflected=True)
    ranked = renderings(text, runs, _OCCURRENCES_READ)
    if not ranked or ranked[0].uses < 2:
        return None
    best = ranked[0]
    uses = [source_use(own) for each in ranked for own in each.occurrences]
    # A term that is hardly ever singular is listed as a plural.
    plurals = [use for use in uses if is_plural(source, use.words)]
    is_singular = len(plurals) < PLURAL_SHARE * len(uses)
    cited = [use for use in uses if not is_plural(source, use.words)] if is_singular else plurals
    if 2 * sum(use.sentence.is_stop[use.places.start] for use in cited) > len(cited):
        return None
    places = {(use.segment, use.places) for use in cited}

    def translation(own: Rendering, status: str) -> Term:
        fitting = [each for each in own.occurrences if (each.segment, each.own) in places]
        form = citation_form(
            target, map(target_use, fitting or own.occurrences), wants_base=is_singular
        )
        return _term(target, form, status, own.uses, list(map(target_use, own.occurrences)))

    term = _term(
        source,
        citation_form(source, cited, wants_base=is_singular),
        PREFERRED,
        len(runs.starts),
        uses,
    )
    rivals = rivals_of(target, ranked)
    targets = translation(best, PREFERRED), *(translation(own, RIVAL) for own in rivals)
    shown = example(text, best_examples(best.occurrences)[0])
    entry = GlossaryEntry((term,), targets, round(best.confidence, 2), shown)
    steady = best.confidence + sum(own.confidence for own in rivals) / 2
    is_same = term.text.lower() == targets[0].text.lower()
    return Extracted(
        entry,
        candidate.words,
        candidate.termhood + CONSISTENCY * math.log(steady),
        is_same and _is_name(source, uses),
    )


def _term(side: Side, text: str, status: str, count: int, uses: list[Use]) -> Term:
    forms = ranked_forms(side, uses, wants_base=False)[:_SHOWN_VARIANTS]
    variants = (spelling(side, own[:5]) for own in forms)
    return Term(text, status, count, tuple(own for own in variants if own.lower() != text.lower()))


def _is_name(side: Side, uses: list[Use]) -> bool:
    """A loan word is written in lower case within a sentence."""
    inner = [use for use in uses if use.sentence.gaps[use.places.start] != BREAK] or uses
    return 2 * sum(not use.written(side).islower() for use in inner[:30]) > len(inner[:30])


def rivals_of(side: Side, ranked: list[Rendering]) -> list[Rendering]:
    """The established translations after the first that are other words, not other forms."""

    def spellings(own: Rendering) -> tuple[str, str]:
        words = [
            word for word in target_use(own.occurrences[0]).words if not side.arrays.is_stop[word]
        ]
        stems = (side.stems[side.arrays.families[word]] for word in words)
        return " ".join(side.keys[word] for word in words), " ".join(stems)

    distinct = ranked[:1]
    for own in ranked[1:]:
        if own.uses >= RIVAL_COUNT and own.confidence >= RIVAL_SHARE:
            alike = (any(map(are_variants, spellings(own), spellings(other))) for other in distinct)
            distinct += [own] * (not any(alike))
    return distinct[1:]
