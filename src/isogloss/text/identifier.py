"""Which language a text is in, by py3langid."""

import functools
import re
from collections.abc import Collection

import py3langid

from isogloss.text.languages import base_language, code_among, equivalent_codes

_CLOSE_KIN = [
    {"no", "nb", "nn", "da"},
    {"bs", "hr", "sr"},
    {"id", "ms"},
    {"zh", "yue", "wuu"},
    {"ar", "arz", "ary"},
    {"es", "ext", "an"},
]
"""The identifier confuses these too often."""
_FOUR_LETTERS = re.compile(r"(?:[^\W\d_][\W\d_]*+){4}")
_CLEAR_ODDS = 1.0
"""From this value of `foreignness` on, a whole document is clearly in another language."""
_PLAIN_STOP_SHARE = 0.15
"""A text is plainly in a language whose stop words, and not its rival's, make up so much of it."""


@functools.cache
def identifier_codes(lang: str) -> frozenset[str]:
    """Give the identifier's answers that count as `lang`: none if it lacks the language."""
    codes = set(equivalent_codes(lang))
    codes = codes.union(*(kin for kin in _CLOSE_KIN if kin & codes))
    return frozenset(codes & dict(py3langid.rank("a text")).keys())


def are_kin(first: str, second: str) -> bool:
    """Whether two languages are so close that they may well share a whole sentence."""
    is_one_language = base_language(first) == base_language(second)
    return is_one_language or not identifier_codes(first).isdisjoint(identifier_codes(second))


def foreignness(text: str, codes: Collection[str]) -> float:
    """Give the log odds of the likeliest language against `codes`, over the root of the bytes."""
    if not (codes and _FOUR_LETTERS.search(text)) or py3langid.classify(text)[0] in codes:
        return 0
    ranking = py3langid.rank(text)
    expected = next(score for code, score in ranking if code in codes)
    return (ranking[0][1] - expected) / len(text.encode(errors="replace")) ** 0.5


def are_swapped(texts: tuple[str, str], langs: tuple[str, str]) -> bool:
    """Whether each language that the identifier knows is clearly in the other one's text."""
    # The identifier takes over half a second to load.
    if _is_plainly_in(texts[0], *langs) or _is_plainly_in(texts[1], *langs[::-1]):
        return False
    signs = [
        foreignness(text, codes) >= _CLEAR_ODDS and py3langid.classify(other)[0] in codes
        for text, other, codes in zip(texts, texts[::-1], map(identifier_codes, langs), strict=True)
        if codes
    ]
    return bool(signs) and all(signs)


def _is_plainly_in(text: str, lang: str, rival: str) -> bool:
    import stopwordsiso

    code, rival_code = (code_among(name, stopwordsiso.langs()) for name in (lang, rival))
    if not (code and rival_code):
        return False
    signs = stopwordsiso.stopwords(code) - stopwordsiso.stopwords(rival_code)
    words = text.lower().split()
    return sum(word in signs for word in words) > _PLAIN_STOP_SHARE * len(words)
