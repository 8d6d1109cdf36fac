"""Which of a model's languages a text is in."""

import math
from collections.abc import Iterable, Sequence

from isogloss.space.space import Space

_RANK_OF_UNKNOWN = 10_000_000
"""A known word scores the logarithm of this over its rank, for each of its characters."""


def likeliest_language(space: Space, texts: Iterable[str], langs: Sequence[str]) -> str:
    """Choose the language in which the words of `texts` are commonest.

    Coverage alone would not do, since most vocabularies hold some English.
    """
    text = " ".join(texts)

    def commonness(lang: str) -> float:
        side = space[lang].vocabulary
        # Scripts differ in word length, so each word counts by its characters.
        keys = side.pipeline.term_words(text)
        known = (key for key in keys if key in side.ids)
        return sum(len(key) * math.log(_RANK_OF_UNKNOWN / (side.ids[key] + 1)) for key in known)

    return max(langs, key=commonness)
