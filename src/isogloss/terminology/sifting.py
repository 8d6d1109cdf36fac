"""Quickly sets aside the terms that a text cannot have, which in a short text are nearly all."""

import functools
from collections.abc import Callable

from isogloss.lexicon.occurrences.linked_text import IndexedSide
from isogloss.text.languages import base_language
from isogloss.text.pipeline import TextPipeline
from isogloss.text.separable_verbs import SEPARABLE_VERBS
from isogloss.text.word_forms import forms_of, learns_families, stemmer_of

_LETTERS = 3
_TERMS_KEPT = 100_000


def sieve_of(side: IndexedSide) -> Callable[[str], bool]:
    """Return a test that passes every term that is in the text in any form, and a few others."""
    pipeline = side.pipeline
    if learns_families(pipeline) or side.lang == "ko":
        # Here a word's forms need not begin alike.
        return lambda term: True
    beginnings = {word[:_LETTERS] for word in (*side.keys, *side.stems)}
    if not pipeline.is_spaced:
        beginnings.update(*side.keys)

    def may_occur(term: str) -> bool:
        needed = _beginnings(pipeline, term)
        return not needed or not beginnings.isdisjoint(needed)

    return may_occur


@functools.lru_cache(_TERMS_KEPT)
def _beginnings(pipeline: TextPipeline, term: str) -> set[str]:
    """List how the term's longest word, or its stem, may begin."""
    if not (keys := pipeline.term_words(term)):
        return set()
    if not pipeline.is_spaced:
        return {keys[0][0]}
    words = [max(keys, key=len), pipeline.fold(max(term.split(), key=len))]
    if verbs := SEPARABLE_VERBS.get(base_language(pipeline.lang)):
        # The first word may be a reflexive pronoun.
        words += (verb for rest in (keys, keys[1:]) for verb, _ in verbs.splits(rest))
    stem = stemmer_of(pipeline.lang) or (lambda word: forms_of(pipeline, [word]).stems[0])
    return {form[:_LETTERS] for word in words for form in (word, stem(word))}
