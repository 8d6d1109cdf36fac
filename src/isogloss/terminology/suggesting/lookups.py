"""What a model knows of a phrase: from its linked text, or else from its word lists."""

import functools
import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from isogloss.lexicon.evidence import NO_ROW
from isogloss.lexicon.lexicon import Lexicon
from isogloss.lexicon.occurrences.citation import citation_form, is_plural
from isogloss.lexicon.occurrences.linked_text import IndexedSide, LinkedText, Mention
from isogloss.lexicon.occurrences.renderings import rank_renderings
from isogloss.lexicon.settings import TranslateSettings
from isogloss.terminology.candidates import TermFinder
from isogloss.terminology.extraction import rival_renderings
from isogloss.text.commonness import commonness

Keys = tuple[str, ...]
Features = Mapping[str, float]

_PHRASES_KEPT = 50_000
_READ_TO_JUDGE = 12
"""So many occurrences show whether a phrase is a term."""
_READ_TO_TRANSLATE = 40
_PLURAL_SHARE = 0.5
"""An English translation is given as a plural if it mostly is one, and the term has no number."""
_LEAST_KEYNESS = 4
"""Without a text, a word is a term if it is this many times as common in the model as at large."""
_LEAST_SHARE = 1e-4
"""Stands for the share of a rarer word, or of one whose count the model lacks."""


class PastTerm(NamedTuple):
    term: str
    translation: str
    confidence: float | None
    alternatives: tuple[str, ...] = ()


class TextLookup:
    """Judges and translates phrases by their occurrences. The latest answers are kept."""

    def __init__(self, text: LinkedText, finder: TermFinder) -> None:
        self._text, self._finder = text, finder
        self._english = TermFinder(text.target) if text.target.lang == "en" else None
        self.features = functools.lru_cache(_PHRASES_KEPT)(self._features)
        self.translate = functools.lru_cache(_PHRASES_KEPT)(self._translate)

    def _features(self, keys: Keys) -> Features | None:
        """Describe how a phrase was used and translated, if it ever was."""
        source, target = self._text.sides
        runs = source.find(_joined(source, keys), inflected=True)
        if not (len(runs.starts) and (ranked := rank_renderings(self._text, runs, _READ_TO_JUDGE))):
            return None
        best, weights = ranked[0], ranked[0].weights
        features = {
            "termhood": self._finder.termhood(runs),
            "keyness": float(
                self._finder._known.keyness[[source.ids.get(k, -1) for k in keys]].mean()
            ),
            "log_count": math.log(len(runs.starts)),
            "log_confidence": math.log(best.confidence),
            "clean_links": sum(weights) / len(weights),
        }
        if self._english:
            # Noun phrases are best recognised in English.
            mention = min(best.mentions, key=lambda mention: mention.follows_break)
            features["english_termhood"] = self._english.termhood(best.runs)
            features["english_word"] = len(mention.places) == 1
            features["english_capital"] = target.written(mention)[:1].isupper()
        return features

    def _translate(self, keys: Keys) -> PastTerm | None:
        source, target = self._text.sides
        runs = source.find(_joined(source, keys), inflected=True)
        if not (ranked := rank_renderings(self._text, runs, _READ_TO_TRANSLATE)):
            return None

        def cite(mentions: list[Mention]) -> str:
            plurals = sum(is_plural(target, mention.words) for mention in mentions)
            is_plural_term = not source.pipeline.is_spaced and plurals > _PLURAL_SHARE * len(
                mentions
            )
            return citation_form(target, mentions, singular=not is_plural_term)

        best, *rivals = (
            cite(one.mentions) for one in (ranked[0], *rival_renderings(target, ranked))
        )
        term = citation_form(source, [found.source for found in ranked[0].occurrences])
        return PastTerm(term, best, round(ranked[0].confidence, 2), tuple(rivals))


class ListLookup:
    """Judges and translates the words and phrases that a model lists."""

    def __init__(self, lexicon: Lexicon, source: IndexedSide) -> None:
        self._lexicon, self._source = lexicon, source
        words = lexicon.source.embedding
        shares = np.maximum(words.counts / max(words.counts.sum(), 1), _LEAST_SHARE)
        at_large = commonness(source.pipeline, words.keys, words.counts).shares
        self._is_common = shares < _LEAST_KEYNESS * at_large
        self.translate = functools.lru_cache(_PHRASES_KEPT)(self._translate)

    def features(self, keys: Keys) -> Features | None:
        if (row := self._row_of(keys)) == NO_ROW:
            return None
        return {"is_common": row < len(self._is_common) and self._is_common[row]}

    def _translate(self, keys: Keys) -> PastTerm:
        queries = self._lexicon.known(np.array([row := self._row_of(keys)]))
        ((best,),) = self._lexicon.translations(queries, TranslateSettings(k=1))
        return PastTerm(self._lexicon.source.texts[row], best.word, best.confidence)

    def _row_of(self, keys: Keys) -> int:
        for words in (keys, tuple(map(self._source.stem_of, keys))):
            if (row := self._lexicon.source.find(_joined(self._source, words))) != NO_ROW:
                return row
        return NO_ROW


def _joined(side: IndexedSide, keys: Keys) -> str:
    return (" " if side.pipeline.is_spaced else "").join(keys)
