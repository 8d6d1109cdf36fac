"""How common words are in a language at large, as against one corpus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import stopwordsiso
import wordfreq

from isogloss.core.arrays import Bools, Floats, Ints
from isogloss.text.languages import base_language

FUNCTION_SHARE = 2e-3
"""Words that make up more of a language than this are nearly all function words."""

# The published lists also hold words such as "computer" and "research".
_STOP_SHARE = 5e-4
# About where wordfreq's small lists end.
_UNLISTED_SHARE = 5e-7


class Commonness(NamedTuple):
    shares: Floats
    """Of all running text; of the corpus itself, for a language that wordfreq lacks."""
    is_stop: Bools


def commonness(lang: str, keys: Sequence[str], counts: Ints) -> Commonness:
    base = base_language(lang)
    if base in wordfreq.available_languages("small"):
        general = wordfreq.get_frequency_dict(base, "small")
        shares = np.array([general.get(key.casefold(), _UNLISTED_SHARE) for key in keys])
    else:
        shares = np.maximum(counts / max(counts.sum(), 1), _UNLISTED_SHARE)
    if not (listed := stopwordsiso.stopwords(base)):
        return Commonness(shares, shares >= FUNCTION_SHARE)
    return Commonness(shares, (shares >= _STOP_SHARE) & np.array([key in listed for key in keys]))
