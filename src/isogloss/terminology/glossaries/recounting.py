"""Brings the counts and rivals of a reviewed entry up to date."""

from collections import Counter
from dataclasses import replace

import numpy as np

from isogloss.formats.glossary_entries import (
    OUR_ID,
    RIVAL,
    GlossaryEntry,
    Term,
    is_untouched,
    with_extraction_id,
)
from isogloss.lexicon.occurrences.citation import citation_form
from isogloss.lexicon.occurrences.linked_text import IndexedSide, LinkedText, TokenRuns
from isogloss.lexicon.occurrences.renderings import Rendering, rank_renderings
from isogloss.lexicon.rivals import Usage
from isogloss.terminology.extraction import OCCURRENCES_READ, rival_renderings, usage_of
from isogloss.text.symbols import Symbols, has_inner_punctuation

_READ_FOR_WORDS = 20
"""So many occurrences show how the text mostly cuts a term into words."""


def recounted(text: LinkedText, entry: GlossaryEntry) -> GlossaryEntry:
    """Count an entry's terms in the text, and list the translations that nobody has judged.

    The first translation gets a count, and any other term only if it has one already.
    """
    if not (entry.sources and entry.targets) or _has_foreign_figures(entry):
        return entry
    runs = _find_as_extracted(text.source, entry.term)
    ranked = rank_renderings(text, runs, OCCURRENCES_READ)
    # A rival without a count was typed by the reviewer.
    first, *others = entry.targets
    others = [term for term in others if term.status != RIVAL or not term.count]
    uses, confidence = _figures(text, runs, ranked, first.text)
    targets = [replace(first, count=uses)] + [
        replace(term, count=term.count and _figures(text, runs, ranked, term.text)[0])
        for term in others
    ]
    source = replace(entry.sources[0], count=entry.sources[0].count and len(runs.starts))
    new = replace(
        entry,
        sources=(source, *entry.sources[1:]),
        targets=(*targets, *_unjudged(text.target, ranked, targets, entry.targets)),
        confidence=round(confidence, 2) if uses else None,
    )
    return with_extraction_id(new) if is_untouched(entry) else new


def _find_as_extracted(side: IndexedSide, term: str) -> TokenRuns:
    """Find a term by extraction's rule, `find_forms`, which leaves out its possessives."""
    in_any_form, as_written = (side.find(term, inflected=inflected) for inflected in (True, False))
    known = as_written if len(as_written.starts) else in_any_form
    forms = Counter(mention.words for mention in side.mentions(known.sample(_READ_FOR_WORDS)))
    # Words alone would not tell `C++` from `C`.
    if not forms or any(Symbols.of(term)):
        return in_any_form
    return side.find_forms(forms.most_common(1)[0][0], across_breaks=has_inner_punctuation(term))


def _has_foreign_figures(entry: GlossaryEntry) -> bool:
    """Tell whether a count or a confidence is somebody else's.

    Ours are numbers, and an entry that we did not extract has both or neither.
    """
    was_extracted = (found := OUR_ID.match(entry.id)) and not found["copied"]
    has_only_one = bool(entry.targets[0].count) != (entry.confidence is not None)
    has_remark = not entry.extra.keys().isdisjoint(("count", "confidence"))
    return has_remark or (has_only_one and not was_extracted)


def _figures(
    text: LinkedText, runs: TokenRuns, ranked: list[Rendering], translation: str
) -> tuple[int, float]:
    """Return the uses and the confidence of one translation of the term that `runs` holds."""
    found = text.target.find(translation, inflected=True)
    places = set(zip(*(ends.tolist() for ends in found), strict=True))
    for rendering in ranked:
        if not places.isdisjoint(zip(*(ends.tolist() for ends in rendering.runs), strict=True)):
            return rendering.uses, rendering.confidence
    # The reviewer drew the translation's limits otherwise than we do.
    segments = text.source.segments_of(runs.starts), text.target.segments_of(found.starts)
    uses = min(int(np.isin(*segments).sum()), int(np.isin(*segments[::-1]).sum()))
    return uses, uses / (len(runs.starts) + 1)


def _unjudged(
    side: IndexedSide, ranked: list[Rendering], judged: list[Term], listed: tuple[Term, ...]
) -> list[Term]:
    """List the established translations that are no variants of the judged ones."""

    def is_among(rendering: Rendering, term: Term) -> bool:
        words = side.pipeline.term_words(term.text)
        keys = [
            key for key in words if key not in side.ids or not side.arrays.is_stop[side.ids[key]]
        ]
        usage = Usage(0, 0, keys or words, list(map(side.stem_of, keys or words)))
        return bool(words) and usage_of(side, rendering).is_variant_of(usage)

    rivals = []
    for rendering in [*ranked[:1], *rival_renderings(side, ranked)]:
        is_judged = any(is_among(rendering, term) for term in judged)
        if usage_of(side, rendering).is_established and not is_judged:
            # One that is listed already keeps its form.
            forms = (term.text for term in listed if is_among(rendering, term))
            form = next(forms, "") or citation_form(side, rendering.mentions)
            rivals.append(Term(form, RIVAL, rendering.uses))
    return rivals
