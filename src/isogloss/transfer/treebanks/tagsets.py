"""The 12 universal tags (Petrov et al. 2012), the 17 of UD, and the map between them."""

from collections.abc import Iterable

UD_TO_COARSE = {
    "NOUN": "NOUN", "PROPN": "NOUN", "VERB": "VERB", "AUX": "VERB", "ADJ": "ADJ", "ADV": "ADV",
    "PRON": "PRON", "DET": "DET", "ADP": "ADP", "NUM": "NUM", "CCONJ": "CONJ", "SCONJ": "CONJ",
    "PART": "PRT", "PUNCT": ".", "X": "X", "SYM": "X", "INTJ": "X",
}  # fmt: skip
_COARSE_TO_UD = {"CONJ": "CCONJ", "PRT": "PART", ".": "PUNCT"}

TAGSETS = {"ud": tuple(UD_TO_COARSE), "coarse": tuple(dict.fromkeys(UD_TO_COARSE.values()))}
KNOWN_TAGS = frozenset(TAGSETS["ud"] + TAGSETS["coarse"])


def tagset_of(tags: Iterable[str]) -> str | None:
    """Name the set that these tags are from, or give None if they belong to both.

    UD 1 has CONJ, and still counts as UD.
    """
    seen = set(tags)
    if seen - set(TAGSETS["coarse"]):
        return "ud"
    return "coarse" if seen - set(TAGSETS["ud"]) else None


def common_tagset(tagsets: Iterable[str]) -> str:
    return "coarse" if "coarse" in tagsets else "ud"


def convert_tag(tag: str, tagset: str) -> str:
    return (_COARSE_TO_UD if tagset == "ud" else UD_TO_COARSE).get(tag, tag)


def tag_numbers(tagset: str) -> dict[str, int]:
    """Map each tag of either set to the number of its counterpart in `tagset`."""
    return {tag: TAGSETS[tagset].index(convert_tag(tag, tagset)) for tag in KNOWN_TAGS}
