"""Folds the spellings that are one word to a language's writers."""

import re
import unicodedata

import regex

# Short vowels, which Arabic and Hebrew write only at times, and Arabic's tatweel.
VOWEL_MARKS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u0652\u0670]")

_MAY_VARY = regex.compile(r"[‘ʻʼ\u0307\p{Greek}\p{Hebrew}\p{Arabic}]")
_TO_ASCII_QUOTES = str.maketrans("‘ʻʼ׳״", "''''\"")
_ALEF_VARIANTS = re.compile("[\u0622\u0623\u0625\u0627\u0671][\u0653-\u0655]*")
_GREEK_ACCENTS = regex.compile(r"(?<=\p{Greek})\p{Mn}+")
_TO_ARABIC_KAF_AND_YEH = str.maketrans("کی", "كي")
_TO_PERSIAN_KAF_AND_YEH = str.maketrans("كيى", "کیی")
# Uyghur and Kazakh have two letters where Persian has one yeh.
_USE_ARABIC_KAF_AND_YEH = frozenset(
    ["ar", "acm", "aeb", "ajp", "apc", "ars", "ary", "arz", "shu", "kk", "ky", "sd", "ug"]
)
_NON_FINAL_YEH = regex.compile(r"ي(?=\p{L})")


def without_variants(key: str, lang: str, script: str | None) -> str:
    """Replace each variant letter or mark with its standard one. `key` is in NFC and lower case."""
    if not _MAY_VARY.search(key):
        return key
    if script == "Arab":
        key = _fold_kaf_and_yeh(key, lang)
    # Greek capitals drop their accents, and the lower case of İ has a second dot.
    unaccented = _GREEK_ACCENTS.sub("", unicodedata.normalize("NFD", key))
    key = unicodedata.normalize("NFC", re.sub("(?<=i)\u0307+", "", unaccented))
    return _ALEF_VARIANTS.sub("ا", key).translate(_TO_ASCII_QUOTES)


def _fold_kaf_and_yeh(key: str, lang: str) -> str:
    if lang == "ps":
        # Pashto tells the two yehs apart at the end of a word, where they look different.
        return _NON_FINAL_YEH.sub("ی", key.replace("ك", "ک"))
    if lang in _USE_ARABIC_KAF_AND_YEH:
        return key.translate(_TO_ARABIC_KAF_AND_YEH)
    return key.translate(_TO_PERSIAN_KAF_AND_YEH)
