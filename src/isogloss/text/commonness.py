"""How common words are in a language at large, as against one corpus."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints
from isogloss.text import english
from isogloss.text.languages import base_language, code_among, script_of
from isogloss.text.pipeline import TextPipeline

FUNCTION_SHARE = 2e-3
"""Words that make up more of a language than this are nearly all function words."""

_LEAST_STOP_SHARE = 5e-4
"""The published lists of stop words also hold rarer words, such as `computer` and `research`."""
UNLISTED_SHARE = 5e-7
"""About where wordfreq's small lists end."""
_LONGEST_FUNCTION_WORD = 3
"""In letters of an alphabet. A longer stop word is a function word only if it is very common."""
_FOLDED_SCRIPTS = "Grek", "Arab", "Hebr"
"""The lists keep the accents and letter forms that these scripts' keys have lost."""


class Commonness(NamedTuple):
    shares: Floats
    """Of all running text; of the corpus itself, for a language that wordfreq lacks."""
    is_stop: Bools


@functools.lru_cache(8)
def _general_shares(lang: str, fold: Callable[[str], str]) -> dict[str, float]:
    import wordfreq

    rarest_first = reversed(wordfreq.get_frequency_dict(lang, "small").items())
    return {fold(word): share for word, share in rarest_first}


def commonness(pipeline: TextPipeline, keys: Sequence[str], counts: Ints) -> Commonness:
    """Look up how common some words are in their language, and which are stop words."""
    # These take a third of a second to load, which a lookup must not pay.
    import stopwordsiso
    import wordfreq

    base = base_language(pipeline.lang)
    fold = pipeline.fold if pipeline.rules > 1 and script_of(base) in _FOLDED_SCRIPTS else str
    if code := code_among(base, wordfreq.available_languages("small")):
        general = _general_shares(code, fold)
        shares = np.array([general.get(key.casefold(), UNLISTED_SHARE) for key in keys])
    else:
        shares = np.maximum(counts / max(counts.sum(), 1), UNLISTED_SHARE)
    if not (code := code_among(base, stopwordsiso.langs())):
        return Commonness(shares, shares >= FUNCTION_SHARE)
    stop_words = set(map(fold, stopwordsiso.stopwords(code)))
    is_listed = np.array([key in stop_words for key in keys], bool)
    return Commonness(shares, (shares >= _LEAST_STOP_SHARE) & is_listed)


def function_words(pipeline: TextPipeline, keys: Sequence[str], counts: Ints) -> Bools:
    """Mark the stop words, apart from those that terms are made of, such as `time` and `part`."""
    if base_language(pipeline.lang) == "en":
        return np.array([key in english.FUNCTION_WORDS for key in keys])
    shares, is_stop = commonness(pipeline, keys, counts)
    is_short = np.array(list(map(len, keys))) <= (
        _LONGEST_FUNCTION_WORD if pipeline.is_spaced else 1
    )
    return is_stop & (is_short | (shares >= FUNCTION_SHARE))
