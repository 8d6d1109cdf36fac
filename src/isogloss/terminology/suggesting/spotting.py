"""Chooses the terms of a new sentence, and translates them as the model's text does."""

import functools

from isogloss.lexicon.lexicon import Lexicon
from isogloss.lexicon.occurrences.citation import citation_form
from isogloss.lexicon.occurrences.linked_text import IndexedSide
from isogloss.lexicon.occurrences.renderings import rank_renderings
from isogloss.terminology.candidates import TermFinder
from isogloss.terminology.suggesting.results import MEMORY, SuggestedTerm
from isogloss.terminology.suggesting.sentence import NewSentence


class TermSpotter:
    def __init__(self, lexicon: Lexicon, source: IndexedSide) -> None:
        self._text, self._finder = lexicon.linked_text, TermFinder(source)
        self._past = functools.lru_cache(20000)(self._look_up)

    def terms(self, sentence: NewSentence) -> list[SuggestedTerm]:
        terms = []
        capitals = [token[:1].isupper() for token in sentence.tokens]
        for start, stop, is_free in self._finder.spans(sentence.keys, sentence.gaps[:-1], capitals):
            joint = " " if sentence.side.pipeline.is_spaced else ""
            if (
                is_free
                and self._text
                and (past := self._past(joint.join(sentence.keys[start:stop])))
            ):
                span = sentence.span(range(start, stop))
                text = sentence.text[slice(*span)]
                terms.append(SuggestedTerm(text, *span, text, *past, MEMORY))
        return terms

    def _look_up(self, phrase: str) -> tuple[str, float] | None:
        text = self._text
        runs = text.source.find(phrase, inflected=True)
        if not len(runs.starts) or self._finder.termhood(runs) < -2:
            return None
        if ranked := rank_renderings(text, runs, 20):
            return citation_form(text.target, ranked[0].mentions), ranked[0].confidence
        return None
