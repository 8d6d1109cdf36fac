"""Raised and lowered text, written as plain text."""

import re

_RAISED = dict(zip("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ", strict=True))
_LOWERED = dict(zip("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", strict=True))
# What is raised comes after the ^.
_ENDING = re.compile(
    r"(?:\d[.-]?|\b[IVXL]+)\^(?:st|[nr]d|th|nde|s?te|de|[eè]re?s?|(?:[eè]m)?es?|res?|[oa]s?|[α-ωа-я]+)$"
    r"|\b(?:[MDP]\^(?:rs?|mes?|lles?|gr|e|a)|[nN]\.?\^os?|S\^te?|Sr\.?\^a|C\^ie|M\^c)$"
    r"|\^(?:TM|SM|MD|MC|\(R\)|[ºª])$"
)
_TWO_WORDS = re.compile(r"[^\W\d]{2}\W{0,3}\s\W{0,3}[^\W\d]{2}")
_SIMPLE = re.compile(r"\w+|\([^()]*\)")
_WITHOUT_VALUE = re.compile(r"[^\w+\-−–=∞]*")


def raised(text: str) -> str:
    """Write `6` as `⁶`, and what has no raised characters as `^x` or `^(x+1)`."""
    return _written(text, _RAISED, "^")


def lowered(text: str) -> str:
    """Write `2` as `₂`, and what has no lowered characters as `_max` or `_(i,j)`."""
    return _written(text, _LOWERED, "_")


def grouped(text: str) -> str:
    """Put brackets around more than one word or number."""
    return text if _SIMPLE.fullmatch(text) else f"({text})"


def is_ending(text: str, before: str) -> bool:
    """Whether raised text is one that people also type on the line: 1st, XIXe, Mme."""
    return bool(_ENDING.search(f"{before[-8:]}^{text.strip(' .,')[:8]}"))


def is_small_print(text: str) -> bool:
    """Whether raised or lowered text is prose."""
    return bool(_TWO_WORDS.search(text))


def _written(text: str, characters: dict[str, str], sign: str) -> str:
    core = text.strip()
    if _WITHOUT_VALUE.fullmatch(core):
        return text
    if all(character in characters for character in core):
        return text.replace(core, "".join(map(characters.__getitem__, core)))
    return text.replace(core, sign + grouped(core))
