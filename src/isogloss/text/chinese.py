"""Chinese: recognising and converting its two scripts, and word segmentation."""

import functools
import re
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

SIMPLIFIED = "Hans"
TRADITIONAL = "Hant"

_COMMON_BIG5 = range(0xA440, 0xC67F)
"""The codes of Big5's first level: the 5,401 characters that traditional text commonly uses."""
_SCRIPT_OF_SUBTAG = {
    **dict.fromkeys(("hans", "cn", "sg", "my"), SIMPLIFIED),
    **dict.fromkeys(("hant", "tw", "hk", "mo"), TRADITIONAL),
}
_HONG_KONG_OR_MACAO = re.compile(r"[-_](?:hk|mo)(?![a-z])|^yue", re.IGNORECASE)
_MIXED_TEXT_SHARE = 0.05
"""With this share in simplified script, a word that both scripts can spell is converted too."""


@functools.cache
def _converter(configuration: str) -> Callable[[str], str]:
    import opencc

    return opencc.OpenCC(configuration).convert


@functools.lru_cache(maxsize=1 << 18)
def simplify(text: str) -> str:
    """Convert to simplified script. One pass can leave characters that a second would change."""
    simplified = _converter("t2s")(text)
    return text if simplified == text else _converter("t2s")(simplified)


def to_traditional(text: str, lang: str) -> str:
    """Convert to the traditional characters of the language's region, by default Taiwan's.

    The result always simplifies as the text does, so it stays the same word to a model.
    """
    regional = "s2hk" if _HONG_KONG_OR_MACAO.search(lang) else "s2tw"
    spellings = (_converter(name)(text) for name in (regional, "s2hk", "s2t"))
    return next((spelling for spelling in spellings if simplify(spelling) == simplify(text)), text)


def requested_script(lang: str) -> str | None:
    """Return the script that a code asks for. `zh-TW` and `zh-Hans` ask for one; `zh` does not."""
    return next(filter(None, map(_SCRIPT_OF_SUBTAG.get, re.split("[-_]", lang.lower()))), None)


def evident_script(text: str) -> str | None:
    """Return a text's script if a character shows it. 后 does not, since both scripts use it."""
    if any(map(_is_only_simplified, text)):
        return SIMPLIFIED
    return TRADITIONAL if simplify(text) != text else None


@functools.cache
def _is_only_simplified(character: str) -> bool:
    if character in (_converter(regional)(character) for regional in ("s2tw", "s2hk")):
        return False
    return int.from_bytes(character.encode("big5", "ignore")) not in _COMMON_BIG5


def traditional_spelling(spellings: Sequence[str], simplified_share: float, lang: str) -> str:
    """Choose a word's traditional spelling from those of a text, commonest first, or convert it."""
    if evident_script(commonest := spellings[0]) is None:
        is_mixed = simplified_share >= _MIXED_TEXT_SHARE
        return to_traditional(commonest, lang) if is_mixed else commonest
    attested = (spelling for spelling in spellings if evident_script(spelling) == TRADITIONAL)
    return next(attested, None) or to_traditional(commonest, lang)


@functools.cache
def _segmenter() -> Callable[[str], list[str]]:
    import rjieba

    return rjieba.cut


def segment_han(han: str) -> list[str]:
    """Split a run of Han characters into its words, as they were written."""
    # The segmenter's dictionary is in simplified script.
    simplified = _converter("t2s")(han)
    words = _segmenter()(simplified)
    if len(words) == 1:
        return [han]
    if simplified == han or len(simplified) != len(han):
        return words
    return [han[start:end] for start, end in pairwise(accumulate(map(len, words), initial=0))]
