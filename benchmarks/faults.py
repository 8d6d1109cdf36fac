"""Plants the faults of a fluent but unfaithful translation in sound pairs."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import regex

from benchmarks.spoiling import Pair

WORD = regex.compile(r"\p{Han}{1,2}|[\p{Hiragana}\p{Katakana}]{1,3}|[\w--\p{Han}]+", regex.V1)
CLAUSE = regex.compile(r"(?:[^,;:.!?，；：。！？]|[,.:](?=\w))+[,;:.!?，；：。！？]*\s*")
NEGATORS = {
    "en": r" not\b|(?<=do|did|does|is|are|was|ould|has|have)n['’]t\b| never\b| no\b",
    "de": r" nicht\b|(?<= )k(?=ein)| nie\b",
    "sv": r" inte\b| aldrig\b",
    "es": r"\b[Nn]o |\b[Nn]unca ",
    "fr": r"\bn(?:e |['’])(\w+(?: \w+)?) (?:pas|jamais)\b",
    "it": r"\b[Nn]on ",
    "pl": r"\b[Nn]ie ",
    "uk": r"\b[Нн]е ",
    "cs": r"\bne(?=lze|m[ůoá]|b[yu]|j[es]|pod|exi)",
    "zh": r"不(?=[会會能是得要再可应應])|[没沒](?=有)|未(?=能)",
}
"""Each matches what is to be taken out, apart from its group."""
STRETCHES = {"word": 0.3, "phrase": 2, "clause": 7, "ending": 3, "beginning": 1}
"""The parts of a text that a fault may cover, and how often each is drawn."""


class Planted(NamedTuple):
    pair: Pair
    problem: str = ""
    side: int = 0
    """The side whose words are at fault."""
    span: tuple[int, int] | None = None
    """Of those words, if it is known."""


def stretch(text: str, kind: str, draw: random.Random) -> tuple[int, int] | None:
    """Draw a part of a text that leaves some words over, if it has one of this kind."""
    starts = [word.start() for word in WORD.finditer(text)]
    if kind == "clause":
        clauses = [
            found.span() for found in CLAUSE.finditer(text) if len(WORD.findall(found[0])) > 3
        ]
        return draw.choice(clauses) if len(clauses) > 1 else None
    if len(starts) < 3:
        return None
    if kind == "word":
        words = draw.sample(list(WORD.finditer(text)), 3)
        return max(words, key=lambda word: len(word[0])).span()
    if kind == "phrase":
        size = min(draw.randint(3, 10), len(starts) - 1)
        first = draw.randrange(len(starts) - size)
        return starts[first], starts[first + size]
    size = max(round(len(starts) * draw.uniform(0.15, 0.65)), 2)
    if kind == "beginning":
        return 0, starts[size]
    # Half of the texts that are cut off keep their last mark.
    return starts[-size] - text[: starts[-size]].endswith(" "), len(text) - draw.randrange(2)


def any_stretch(text: str, draw: random.Random) -> tuple[int, int] | None:
    return stretch(text, draw.choices(list(STRETCHES), STRETCHES.values())[0], draw)


def space_in(text: str) -> str:
    return "" if regex.search(r"\p{Han}", text) else " "


def _changed(pair: Pair, side: int, span: tuple[int, int], new: str = "") -> Pair:
    text = pair[side][: span[0]] + new + pair[side][span[1] :]
    return (pair[0], text) if side else (text, pair[1])


def _surplus(pair: Pair, side: int, span: tuple[int, int], new: str) -> Planted:
    marked = span[0], span[0] + len(new)
    return Planted(_changed(pair, side, span, new), ("omitted", "added")[side], side, marked)


def deletion(pair: Pair, side: int, other: Pair, draw: random.Random) -> Planted | None:
    """Cut words from the opposite side, so that those at fault are fluent and in their place."""
    span = any_stretch(pair[1 - side], draw)
    return span and Planted(_changed(pair, 1 - side, span), ("omitted", "added")[side], side)


def insertion(pair: Pair, side: int, other: Pair, draw: random.Random) -> Planted | None:
    kind = draw.choice(("phrase", "clause", "clause"))
    span, gaps = stretch(other[side], kind, draw), CLAUSE.finditer(pair[side])
    places = [found.start() for found in (gaps if kind == "clause" else WORD.finditer(pair[side]))]
    if not (span and places):
        return None
    new, place = other[side][slice(*span)], draw.choice(places[1:] or places)
    return _surplus(pair, side, (place, place), new.rstrip() + space_in(new))


def sentence(pair: Pair, side: int, other: Pair, draw: random.Random) -> Planted:
    new, end = other[side], len(pair[side])
    if draw.randrange(2):
        return _surplus(pair, side, (0, 0), new + space_in(new))
    return _surplus(pair, side, (end, end), space_in(new) + new)


def replacement(pair: Pair, side: int, other: Pair, draw: random.Random) -> Planted | None:
    """Put other content in the place of part or all of the translation. That counts as added."""
    span = stretch(pair[1], draw.choice(("clause", "ending", "phrase")), draw)
    shortest = 0.7
    if not span or draw.randrange(2):
        span, shortest = (0, len(pair[1])), 0.3
    size = (span[1] - span[0]) * draw.uniform(shortest, 1.4)
    ends = [word.end() for word in WORD.finditer(other[1]) if word.end() <= size]
    if len(ends) < 2:
        return None
    space = space_in(other[1])
    return _surplus(pair, 1, span, space * bool(span[0]) + other[1][: ends[-1]] + space)


def repetition(pair: Pair, side: int, other: Pair, draw: random.Random) -> Planted | None:
    if not (span := stretch(pair[1], "phrase", draw)):
        return None
    return _surplus(pair, 1, (span[1], span[1]), pair[1][slice(*span)] * draw.randint(1, 3))


def negation(pair: Pair, side: int, langs: Sequence[str]) -> Planted | None:
    """Take the only negation out of the opposite side, if `side` has one too."""
    found = [
        list(regex.finditer(NEGATORS.get(lang[:2], "(?!)"), text))
        for text, lang in zip(pair, langs, strict=True)
    ]
    if len(found[1 - side]) != 1 or len(found[side]) != (langs[side][:2] in NEGATORS):
        return None
    (lost,) = found[1 - side]
    return Planted(_changed(pair, 1 - side, lost.span(), "".join(lost.groups())), "negation", side)


WAYS = {deletion: 8, insertion: 4, sentence: 2, replacement: 3, repetition: 0.5}
"""With how often each is drawn."""
IN_SOURCE = 0.67
"""How often the words at fault are the source's. More is left out than is made up."""


def plant(pairs: Sequence[Pair], langs: Sequence[str], share: float, seed: int) -> list[Planted]:
    """Try a fault in a share of the pairs. What is put in comes from a pair nearby, or from any."""
    draw, planted = random.Random(seed), []
    for row, pair in enumerate(pairs):
        distance = draw.choice((draw.randint(1, 5), draw.randrange(1, len(pairs))))
        other, side = pairs[(row + distance) % len(pairs)], int(draw.random() > IN_SOURCE)
        fault = negation(pair, side, langs) if draw.random() < share else None
        if not fault and draw.random() < share and other[side] != pair[side]:
            fault = draw.choices(list(WAYS), WAYS.values())[0](pair, side, other, draw)
        planted.append(fault or Planted(pair))
    return planted
