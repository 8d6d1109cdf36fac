"""Where a token stood in the text as the user gave it. Nothing here is worked out until asked."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import regex

Span = tuple[int, int]
Edit = tuple[int, int, str]
"""The start and end of some characters, and what takes their place."""

# Soft hyphens, direction marks and joiners that are invisible inside a word.
INVISIBLE = re.compile("[\u00ad\u061c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
# Normalising never reaches across two of these: a Hangul syllable, or a character with its marks.
_CLUSTER = regex.compile(
    r"(?s)(?:[\u1100-\u1112\uac00-\ud7a3][\u1161-\u1175\u11a8-\u11c2]*|.)\p{M}*"
)


class Edited(str):
    """What is left of the text `given` after some `rounds` of edits, such as removing markup."""

    given: str
    rounds: list[Sequence[Edit]]


def as_given(text: str) -> str:
    return getattr(text, "given", text)


def edited(text: str, edits: Sequence[Edit]) -> str:
    """Apply edits, which are in order and each replace at least one character, and record them."""
    if not edits:
        return text
    pieces: list[str] = []
    place = 0
    for start, end, replacement in edits:
        pieces += text[place:start], replacement
        place = end
    result = Edited("".join([*pieces, text[place:]]))
    result.given, result.rounds = as_given(text), [*getattr(text, "rounds", ()), edits]
    return result


def replaced(
    pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str], text: str
) -> str:
    """Like `pattern.sub`, but the result remembers where its characters came from."""
    edits = (
        (*match.span(), replacement if isinstance(replacement, str) else replacement(match))
        for match in pattern.finditer(text)
    )
    return edited(text, [edit for edit in edits if text[edit[0] : edit[1]] != edit[2]])


def with_marks(
    text: str, spans: Iterable[Span], opening: str, closing: str, escape: Callable[[str], str] = str
) -> str:
    """Put marks around the spans, which are in order. Two that touch are marked as one."""
    edges = [0]
    for start, end in (span for span in spans if span[0] < span[1]):
        if start == edges[-1] and len(edges) > 1:
            edges[-1] = end
        else:
            edges += start, end
    pieces = (escape(text[start:end]) for start, end in pairwise([*edges, len(text)]))
    return "".join(opening + part + closing if at % 2 else part for at, part in enumerate(pieces))


def serialised(text: str) -> str:
    """Store a text with its edits as a plain string, for `deserialised`."""
    if getattr(text, "rounds", None) or text.startswith("["):
        return json.dumps([as_given(text), *getattr(text, "rounds", ())], ensure_ascii=False)
    return text


def deserialised(stored: str) -> str:
    if not stored.startswith("["):
        return stored
    text, *rounds = json.loads(stored)
    for edits in rounds:
        text = edited(text, edits)
    return text


def offsets(tokens: Sequence[str], text: str) -> list[Span]:
    """Find the start and end of each of a text's tokens, whichever tokeniser made them.

    A user's tokeniser may change a word beyond its case. Such a token gets an empty span.
    """
    # The text is put through those steps of tokenising that its tokens show signs of.
    if not text.isascii():
        joined = " ".join(tokens)
        if not INVISIBLE.search(joined):
            text = replaced(INVISIBLE, "", text)
        if unicodedata.is_normalized("NFC", joined) and not unicodedata.is_normalized("NFC", text):
            text = replaced(_CLUSTER, lambda match: unicodedata.normalize("NFC", match[0]), text)
    spans = _find_in_order(tokens, text)
    if any(start == end for start, end in spans):
        spans = _find_in_order(map(_lower_each, tokens), _lower_each(text))
    if not isinstance(text, Edited):
        return spans
    starts, ends = _origins(text)
    return [(starts[a], ends[b - 1]) if a < b else (ends[b - 1] if b else 0,) * 2 for a, b in spans]


def _lower_each(text: str) -> str:
    return "".join(character.casefold()[0] for character in text)


def _find_in_order(tokens: Iterable[str], text: str) -> list[Span]:
    spans, end = [], 0
    for token in tokens:
        start = text.find(token, end)
        start, end = (end, end) if start < 0 else (start, start + len(token))
        spans.append((start, end))
    return spans


def _origins(text: Edited) -> tuple[list[int], list[int]]:
    """Find for each character the start and end of what it came from."""
    starts, ends = list(range(len(text.given))), list(range(1, len(text.given) + 1))
    for edits in text.rounds:
        for start, end, replacement in reversed(edits):
            starts[start:end] = [starts[start]] * len(replacement)
            ends[start:end] = [ends[end - 1]] * len(replacement)
    return starts, ends
