"""Where words end: Unicode's rules (UAX 29), and the exceptions of some languages."""

import functools

import regex

from isogloss.text.word_sets import word_set

ELIDING = word_set(
    "an ast ca co cy el fr frp fur ga gd grc ht it lb lij lld lmo mt nap nrf oc pcd pms rm sc scn "
    "vec wa"
)
"""In these an apostrophe stands between two words, as in `l'eau`."""
COLON_IN_WORDS = frozenset({"fi", "sv"})
"""As in `EU:n`. Elsewhere a colon always ends a word, as it does in CLDR."""

_LETTER = r"[\p{WB=ALetter}\p{WB=Hebrew_Letter}]"
_HEBREW = r"\p{WB=Hebrew_Letter}"
_DIGIT = r"\p{WB=Numeric}"
_APOSTROPHES = "'‘’＇"
_COLONS = ":︓﹕："


def joiners(lang: str, *, apostrophes: bool) -> str:
    """Build a pattern for one mark that does not end a word (rules WB6 to WB12)."""
    ending = ("" if lang in COLON_IN_WORDS else _COLONS) + ("" if apostrophes else _APOSTROPHES)
    in_both = r"\p{WB=MidNumLet}'"
    rules = (
        (_LETTER, rf"[[\p{{WB=MidLetter}}{in_both}]--[ {ending}]]"),
        (_DIGIT, rf"[\p{{WB=MidNum}}{in_both}]"),
        (_HEBREW, "[\"'’”]"),
    )
    return "|".join(rf"{mark}(?<={side}\p{{M}}*.)(?={side})" for side, mark in rules)


@functools.cache
def word_pattern(extra: str, between: str, *, han_apart: bool, uax: bool) -> "regex.Pattern[str]":
    """Build a pattern for runs of letters and `extra` characters, which `between` may join."""
    extra += "'’" if set("'’") & set(extra) else ""
    letters = r"\p{L}\p{N}" + "".join(f"\\U{ord(character):08x}" for character in extra)
    apart = r"--\p{Han}" if han_apart else ""
    # Some signs count as letters inside a word, such as the geresh and Armenian's question mark.
    inner = letters + r"\p{WB=ALetter}" if uax else letters
    word = rf"[[{letters}]{apart}][[{inner}\p{{M}}\p{{Pc}}\p{{Join_Control}}]{apart}]*+"
    if between:
        # Most words end at a space, where no rule need be tried.
        word += rf"(?:(?! )(?:{between}){word})*+"
    if uax:
        # Typed for a geresh, after the letters that take one.
        word += "(?:['’](?<=[גזצץ].))?"
    if han_apart:
        word = rf"[\p{{Han}}&&[\p{{L}}\p{{N}}]]++|{word}"
    return regex.compile(word, regex.VERSION1)
