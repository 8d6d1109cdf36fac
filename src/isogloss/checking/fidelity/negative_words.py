"""The words that a list or an affix shows to be negative."""

import re
from collections.abc import Container, Sequence

import numpy as np

from isogloss.core.arrays import Floats
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.space.space import Space
from isogloss.text import english
from isogloss.text.affixes import affixes_of
from isogloss.text.languages import base_language
from isogloss.text.pipeline import TextPipeline

NEGATOR_STRENGTH = 0.5
"""A word that is so often linked to a negator is taken for one."""
_SHORTEST_BASE = 4
"""In letters. What is left of a word without its negating affix."""


def _negative_words(lang: str) -> frozenset[str]:
    return english.NEGATIVE if base_language(lang) == "en" else frozenset()


def listed_negators(pipeline: TextPipeline, keys: Sequence[str]) -> Floats:
    listed = affixes_of(pipeline.lang).negations - _negative_words(pipeline.lang)
    negators = set(map(pipeline.fold, listed))
    return np.array([key in negators for key in keys], float)


def by_third_language(words: Vocabulary, space: Space) -> Floats:
    """Learn a language's negators from the model's links to any language that has a list."""
    is_negator = np.zeros(len(words), bool)
    for lang in space:
        if route := space.lexicon(words.pipeline.lang, lang).direct_route:
            known, other = slice(route.source.word_count), space[lang].vocabulary
            links = route.weights(known)[:, : route.target.word_count]
            to_negators = links @ listed_negators(other.pipeline, other.keys)
            is_negator[known] |= to_negators > NEGATOR_STRENGTH * (route.source.counts[known] + 1)
    return is_negator.astype(float)


def marked_negative(pipeline: TextPipeline, keys: Sequence[str], known: Container[str]) -> Floats:
    """Mark the keys that a negating affix makes of a known one, and English ones such as `lack`."""
    affixes = affixes_of(pipeline.lang)
    prefixes, suffixes = tuple(affixes.negating), tuple(affixes.negating_suffixes)
    if not pipeline.is_spaced:
        affix = re.compile("|".join(prefixes) or "(?!)")
        return np.array([bool(affix.search(key)) for key in keys], float)
    listed = _negative_words(pipeline.lang)

    def is_negative(key: str) -> bool:
        if key.startswith(prefixes):
            bases = map(key.removeprefix, filter(key.startswith, prefixes))
            if any(len(base) >= _SHORTEST_BASE and base in known for base in bases):
                return True
        return key in listed or (key.endswith(suffixes) and key not in suffixes)

    return np.array(list(map(is_negative, keys)), float)
