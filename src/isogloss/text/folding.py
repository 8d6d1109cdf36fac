"""The spellings that are one word to a language's writers."""

import re
import unicodedata

import regex

# Short vowels, which Arabic and Hebrew write only at times, and Arabic's stretching stroke.
VOWEL_MARKS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u0652\u0670]")
_LIKE_QUOTES = str.maketrans("‘ʻʼ׳״", "''''\"")
_ALEF = re.compile("[\u0622\u0623\u0625\u0627\u0671][\u0653-\u0655]*")
_GREEK_ACCENTS = regex.compile(r"(?<=\p{Greek})\p{Mn}+")
_MAY_VARY = regex.compile(r"[‘ʻʼ\u0307\p{Greek}\p{Hebrew}\p{Arabic}]")
_TO_ARABIC, _TO_PERSIAN = str.maketrans("کی", "كي"), str.maketrans("كيى", "کیی")
# Uyghur and Kazakh have two letters where Persian has one yeh.
_WRITE_ARABIC_FORMS = frozenset(
    ["ar", "acm", "aeb", "ajp", "apc", "ars", "ary", "arz", "shu", "kk", "ky", "sd", "ug"]
)
_BEFORE_A_LETTER = regex.compile(r"ي(?=\p{L})")


def without_variants(key: str, lang: str, script: str | None) -> str:
    """Of a key in NFC and lower case."""
    if not _MAY_VARY.search(key):
        return key
    if script == "Arab" and lang == "ps":
        # Pashto tells the two yehs apart at the end of a word, where they look different.
        key = _BEFORE_A_LETTER.sub("ی", key.replace("ك", "ک"))
    elif script == "Arab":
        key = key.translate(_TO_ARABIC if lang in _WRITE_ARABIC_FORMS else _TO_PERSIAN)
    # Greek capitals drop their accents, and the lower case of İ has a second dot.
    bare = _GREEK_ACCENTS.sub("", unicodedata.normalize("NFD", key))
    key = unicodedata.normalize("NFC", re.sub("(?<=i)\u0307+", "", bare))
    return _ALEF.sub("ا", key).translate(_LIKE_QUOTES)
