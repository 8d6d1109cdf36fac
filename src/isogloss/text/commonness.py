"""How common words are in a language at large, as against one corpus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import stopwordsiso
import wordfreq

from isogloss.core.arrays import Bools, Floats, Ints
from isogloss.text.languages import base_language, script_of
from isogloss.text.pipeline import TextPipeline

FUNCTION_SHARE = 2e-3
"""Words that make up more of a language than this are nearly all function words."""

# The published lists also hold words such as "computer" and "research".
_STOP_SHARE = 5e-4
# About where wordfreq's small lists end.
_UNLISTED_SHARE = 5e-7


_FOLDED_SCRIPTS = "Grek", "Arab", "Hebr"


class Commonness(NamedTuple):
    shares: Floats
    """Of all running text; of the corpus itself, for a language that wordfreq lacks."""
    is_stop: Bools


def commonness(pipeline: TextPipeline, keys: Sequence[str], counts: Ints) -> Commonness:
    base = base_language(pipeline.lang)
    # The lists keep the accents and letter forms that these scripts' keys have lost.
    fold = pipeline.fold if pipeline.rules > 1 and script_of(base) in _FOLDED_SCRIPTS else str
    if base in wordfreq.available_languages("small"):
        rarest_first = reversed(wordfreq.get_frequency_dict(base, "small").items())
        general = {fold(word): share for word, share in rarest_first}
        shares = np.array([general.get(key.casefold(), _UNLISTED_SHARE) for key in keys])
    else:
        shares = np.maximum(counts / max(counts.sum(), 1), _UNLISTED_SHARE)
    if not (stop_words := set(map(fold, stopwordsiso.stopwords(base)))):
        return Commonness(shares, shares >= FUNCTION_SHARE)
    is_listed = np.array([key in stop_words for key in keys])
    return Commonness(shares, (shares >= _STOP_SHARE) & is_listed)
