"""How likely each side of a pair is to be in another language than it should."""

import re

import numpy as np
import py3langid

from isogloss.core.arrays import Array, Bools, Floats, owners_of
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.text.commonness import UNLISTED_SHARE, commonness
from isogloss.text.languages import base_language

# With more of both kinds of word, a text is surely in its language, and need not be looked at.
_STOP_SHARE, _LISTED_SHARE = 0.15, 0.8
_IDENTIFIED_CHARACTERS = 80
_LETTERS = re.compile(r"(?:[^\W\d_][\W\d_]*+){4}")
_CLOSE_KIN = [
    {"no", "nb", "nn", "da"},
    {"bs", "hr", "sr"},
    {"id", "ms"},
    {"zh", "yue", "wuu"},
    {"ar", "arz", "ary"},
    {"es", "ext", "an"},
]
"""The identifier confuses these too often."""


class LanguageCheck:
    def __init__(self, words: Vocabulary) -> None:
        lang = base_language(words.pipeline.lang)
        self._kin = next((own for own in _CLOSE_KIN if lang in own), {lang})
        self._is_possible = not self._kin.isdisjoint(dict(py3langid.rank("a text")))
        shares, self._are_stop = commonness(words.pipeline, words.keys, words.counts)
        self._are_words = np.fromiter(map(str.isalpha, words.keys), bool, len(words))
        self._are_listed = shares > UNLISTED_SHARE

    def _suspects(self, side: Sentences) -> Bools:
        def counted(kind: Bools) -> Array:
            weights = (kind & self._are_words)[side.tokens]
            return np.bincount(owners_of(side.starts), weights, len(side.starts) - 1)

        words = counted(self._are_words)
        has_few_stop_words = counted(self._are_stop) < _STOP_SHARE * words
        return has_few_stop_words | (counted(self._are_listed) < _LISTED_SHARE * words)

    def foreignness(
        self, side: Sentences, texts: list[str], others: list[str], in_doubt: Bools
    ) -> Floats:
        """The log odds of the likeliest other language, for each root of a byte; at least 0."""
        found = np.zeros(len(texts), np.float32)
        for at in np.flatnonzero(self._suspects(side) & in_doubt & self._is_possible).tolist():
            # What both sides share is mostly names, which belong to no language.
            shared = set(others[at].split())
            text = " ".join(own for own in texts[at].split() if own.islower() or own not in shared)
            text = text[:_IDENTIFIED_CHARACTERS]
            if _LETTERS.search(text) and py3langid.classify(text)[0] not in self._kin:
                ranking = py3langid.rank(text)
                own = next(score for lang, score in ranking if lang in self._kin)
                found[at] = (ranking[0][1] - own) / len(text.encode(errors="replace")) ** 0.5
        return found
