"""What a model knows of a phrase: from its linked text, or else from its word lists."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats
from isogloss.lexicon.evidence import NO_ROW
from isogloss.lexicon.lexicon import Lexicon
from isogloss.lexicon.occurrences.citation import citation_form
from isogloss.lexicon.occurrences.linked_text import (
    BREAK,
    NO_LINK,
    IndexedSide,
    LinkedText,
    Mention,
    TokenRuns,
)
from isogloss.lexicon.occurrences.lookup import answer_form
from isogloss.lexicon.occurrences.renderings import Rendering, rank_all_renderings
from isogloss.lexicon.settings import TranslateSettings
from isogloss.terminology.candidates import TermFinder
from isogloss.terminology.extraction import rival_renderings
from isogloss.text import english
from isogloss.text.commonness import commonness

Keys = tuple[str, ...]
Features = Mapping[str, float]

BEST_TRANSLATION: Features = {
    "log_confidence": 0,
    "clean_links": 1,
    "english_name": 1,
    "english_termhood": 5,
    "english_word": 0,
    "english_capital": 1,
    "english_phrase": 1,
}
"""About the best that a translation's features can be. They are costly to find."""

_PHRASES_KEPT = 20_000
_FINDS_KEPT = 50
"""Enough for a sentence. A common word's occurrences take megabytes."""
_OCCURRENCES_READ = 20
_RECENCY_EXPONENT = 0.4
"""Half of the occurrences that are read come from the last quarter."""
_RENDERINGS_KEPT = 4
_TOKENS_FOR_VERBS = 2_000_000
_LEAST_KEYNESS = 4
"""Without a text, a word is a term if it is this many times as common in the model as at large."""
_LEAST_SHARE = 1e-4
"""Stands for the share of a rarer word, or of one whose count the model lacks."""


class Wording(NamedTuple):
    """A term and its translations, in their dictionary forms."""

    term: str
    translation: str
    alternatives: tuple[str, ...] = ()


class PastTranslation(NamedTuple):
    confidence: float | None
    features: Features
    spell: Callable[[], Wording]
    """Called only for the phrases that are chosen as terms."""


class TextLookup:
    """Describes and translates phrases by their occurrences. The latest answers are kept."""

    def __init__(self, text: LinkedText, finder: TermFinder) -> None:
        self._text, self._finder = text, finder
        # Noun phrases are best recognised in English.
        self._english = TermFinder(text.target) if text.target.lang == "en" else None
        self._verb_shares = _verb_shares(text) if self._english else None
        self._find = functools.lru_cache(_FINDS_KEPT)(self._find_runs)
        self.usage = functools.lru_cache(_PHRASES_KEPT)(self._usage)
        self._translated: dict[Keys, PastTranslation | None] = {}

    def translate(self, phrases: Sequence[Keys]) -> list[PastTranslation | None]:
        """Translate several phrases, which is much faster than one at a time."""
        if len(self._translated) > _PHRASES_KEPT:
            self._translated = {}
        # Another thread may replace the attribute meanwhile.
        translated = self._translated
        new = [keys for keys in dict.fromkeys(phrases) if keys not in translated]
        samples = [_mostly_latest(self._find(keys)) for keys in new]
        for keys, renderings in zip(new, rank_all_renderings(self._text, samples), strict=True):
            translated[keys] = self._describe(renderings) if renderings else None
        return [translated[keys] for keys in phrases]

    def boundary(self, key: str) -> float:
        """Tell how surely a word ends a noun phrase beside it, by what it is in English."""
        word = self._text.source.ids.get(key)
        return 0.5 if word is None or self._verb_shares is None else float(self._verb_shares[word])

    def _find_runs(self, keys: Keys) -> TokenRuns:
        return self._text.source.find(self._text.source.pipeline.join(keys), inflected=True)

    def _usage(self, keys: Keys) -> Features | None:
        """Describe how the text uses a phrase, if it does."""
        if not len((runs := self._find(keys)).starts):
            return None
        source = self._text.source
        features = {
            "termhood": self._finder.termhood(runs),
            "keyness": self._finder.keyness(keys),
            "log_count": math.log(len(runs.starts)),
            "log_contexts": math.log(_count_contexts(source, runs.sample(_OCCURRENCES_READ))),
        }
        if self._verb_shares is not None:
            shares = self._verb_shares[source.arrays.words[runs.starts[0] : runs.stops[0]]].tolist()
            features |= {"verb_first": shares[0], "verb_last": shares[-1], "verb": max(shares)}
        return features

    def _describe(self, ranked: list[Rendering]) -> PastTranslation:
        best, target = ranked[0], self._text.target
        features = {"log_confidence": math.log(best.confidence), "clean_links": best.weights.mean()}
        if self._english:
            mention = min(target.mentions(best.runs), key=lambda mention: mention.follows_break)
            keys = [target.keys[word] for word in mention.words]
            gaps = mention.sentence.gaps[mention.places.start : mention.places.stop]
            has_capital = target.written(mention)[:1].isupper()
            spans = self._english.spans(keys, gaps, [has_capital] * len(keys))
            features |= {
                "english_termhood": self._english.termhood(best.runs),
                "english_word": len(keys) == 1,
                "english_capital": has_capital,
                "english_name": _is_whole_name(target, mention),
                "english_phrase": (0, len(keys)) in (span[:2] for span in spans),
            }
        spell = functools.cache(functools.partial(self._spell, ranked[:_RENDERINGS_KEPT]))
        return PastTranslation(round(best.confidence, 2), features, spell)

    def _spell(self, ranked: list[Rendering]) -> Wording:
        source, target = self._text.sides
        term = citation_form(source, list(source.mentions(ranked[0].sources)))
        rivals = (answer_form(rival, term) for rival in rival_renderings(target, ranked))
        return Wording(term, answer_form(ranked[0], term), tuple(rivals))


class ListLookup:
    """Describes and translates the words and phrases that a model lists."""

    def __init__(self, lexicon: Lexicon, source: IndexedSide) -> None:
        self._lexicon, self._source = lexicon, source
        words = lexicon.source.embedding
        shares = np.maximum(words.counts / max(words.counts.sum(), 1), _LEAST_SHARE)
        at_large = commonness(source.pipeline, words.keys, words.counts).shares
        self._is_common = shares < _LEAST_KEYNESS * at_large

    def usage(self, keys: Keys) -> Features | None:
        if (row := self._row_of(keys)) == NO_ROW:
            return None
        return {"is_common": row < len(self._is_common) and self._is_common[row]}

    def translate(self, phrases: Sequence[Keys]) -> list[PastTranslation | None]:
        lexicon, rows = self._lexicon, np.array(list(map(self._row_of, phrases)), int)
        answers = lexicon.translations(lexicon.known(rows), TranslateSettings(k=1))
        terms = (lexicon.source.texts[row] for row in rows)
        return [
            PastTranslation(best.confidence, {}, functools.partial(Wording, term, best.word))
            for term, (best,) in zip(terms, answers, strict=True)
        ]

    def boundary(self, key: str) -> float:
        return 0.5

    def _row_of(self, keys: Keys) -> int:
        for words in (keys, tuple(map(self._source.stem_of, keys))):
            if (row := self._lexicon.source.find(self._source.pipeline.join(words))) != NO_ROW:
                return row
        return NO_ROW


def _mostly_latest(runs: TokenRuns) -> TokenRuns:
    """Sample a phrase's occurrences, more of the later ones, since a client's terms change."""
    if len(runs.starts) <= _OCCURRENCES_READ:
        return runs
    places = np.linspace(0, 1, _OCCURRENCES_READ) ** _RECENCY_EXPONENT
    return runs.select(np.unique((places * (len(runs.starts) - 1)).astype(int)))


def _is_whole_name(side: IndexedSide, mention: Mention) -> bool:
    """Tell whether a mention's content words have capitals, and those beside it have none."""
    sentence, places = mention
    has_capital = np.strings.isupper(side.initials(np.array([sentence.segment])))
    in_name = has_capital & ~np.array(sentence.is_stop)
    return (
        all(in_name[place] or sentence.is_stop[place] for place in places)
        and (len(places) > 1 if mention.follows_break else not in_name[places.start - 1])
        and (mention.precedes_break or not in_name[places.stop])
    )


def _count_contexts(side: IndexedSide, runs: TokenRuns) -> int:
    """Count the distinct words before or after a phrase, whichever are fewer. Each break is one.

    A piece of a longer phrase, or of a sentence that is often repeated, has few.
    """
    counts, last = [], len(side.arrays.words) - 1
    for neighbours, edges in ((runs.starts - 1, runs.starts), (runs.stops, runs.stops)):
        is_break = (edges > last) | (side.gaps(edges.clip(max=last)) == BREAK)
        words = side.arrays.words[neighbours[~is_break]]
        counts.append(int(is_break.sum()) + len(set(words.tolist())))
    return min(counts)


def _verb_shares(text: LinkedText) -> Floats:
    """Find how often each source word has no link, or one to an English verb or function word."""
    source, target = text.source.arrays, text.target.arrays
    words, partners = source.words[:_TOKENS_FOR_VERBS], source.partners[:_TOKENS_FOR_VERBS]
    tokens = target.starts[text.source.segments_of(np.arange(len(words)))] + partners
    is_modifier = np.array(list(map(english.is_participle_or_adverb, text.target.keys)))
    opens_verb = np.array([key in english.BEFORE_VERBS for key in text.target.keys])
    linked, before = target.words[tokens], target.words[tokens - 1]
    is_verb = (target.is_stop | is_modifier)[linked] | opens_verb[before] | (partners == NO_LINK)
    size = len(text.source.keys)
    return np.bincount(words, is_verb, size) / (np.bincount(words, minlength=size) + 1)
