"""Tags within a word, as in `H<sub>2</sub>O`, keep their place if the translation has that word.

The word is cut at its tags on both sides, and its parts are linked one to one.
"""

import unicodedata
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, starts_of
from isogloss.projection.tags import Inline
from isogloss.projection.tokens import GRAPHEME, TokenizedText


class LinkedTokens(NamedTuple):
    source: TokenizedText
    target: TokenizedText
    links: Floats
    anchors: dict[int, int]
    """For each part of a word that holds unpaired tags, the same part in the translation."""


def split_shared_words(
    source: TokenizedText, target: TokenizedText, links: Floats, inlines: Sequence[Inline]
) -> LinkedTokens:
    """Cut the words that both sides have wherever the source has a tag within them."""
    parts = _cut_at_tags(source, {tag.start for inline in inlines for tag in inline.tags})
    source_pieces = [[word] for word in source.words]
    target_pieces = [[word] for word in target.words]
    # By target token, the source's tokens and how many pieces come before their parts.
    matches: dict[int, tuple[range, int]] = {}
    for run in _written_words(source, inlines):
        word_parts = [part for token in run for part in parts[token]]
        if len(word_parts) < 2:
            continue
        strengths = links[run.start : run.stop].sum(axis=0)
        word_parts = _as_translated_ordinal(word_parts, target.words)
        if found := _find_word("".join(word_parts), target.words, strengths, taken=matches):
            token, start = found
            word = target.words[token]
            cuts = [0, *accumulate(map(len, word_parts), initial=start), len(word)]
            target_pieces[token] = [
                word[left:right] for left, right in pairwise(cuts) if left < right
            ]
            source_pieces[run.start : run.stop] = parts[run.start : run.stop]
            matches[token] = run, 1 if start else 0
    if not matches:
        return LinkedTokens(source, target, links, {})

    source_sizes, target_sizes = list(map(len, source_pieces)), list(map(len, target_pieces))
    links = links.repeat(source_sizes, axis=0).repeat(target_sizes, axis=1)
    source_starts, target_starts = starts_of(source_sizes), starts_of(target_sizes)
    anchors: dict[int, int] = {}
    for token, (run, prefixes) in matches.items():
        rows = np.arange(source_starts[run.start], source_starts[run.stop])
        columns = target_starts[token] + prefixes + np.arange(len(rows))
        links[rows] = links[:, columns] = 0
        links[rows, columns] = 1
        if len(run) > 1:
            anchors.update(zip(rows.tolist(), columns.tolist(), strict=True))
    split = source.split_into(source_pieces), target.split_into(target_pieces)
    return LinkedTokens(*split, links, anchors)


def _cut_at_tags(source: TokenizedText, tag_starts: Container[int]) -> list[list[str]]:
    graphemes = list(map(GRAPHEME.findall, source.words))
    ends = (end for _, end in source.split_into(graphemes).spans)
    words = []
    for word in graphemes:
        parts = [""]
        for grapheme in word:
            parts[-1] += grapheme
            if next(ends) in tag_starts:
                parts.append("")
        words.append(list(filter(None, parts)))
    return words


def _written_words(source: TokenizedText, inlines: Sequence[Inline]) -> Iterator[range]:
    """Group the tokens that only unpaired tags part, as in `H<x/>2<x/>O`."""
    tag_ends = {
        inline.opening.start: inline.opening.end for inline in inlines if not inline.closing
    }
    first = 0
    for token, (_, end) in enumerate(source.spans):
        following = end
        while following in tag_ends:
            following = tag_ends[following]
        both = "".join(source.words[token : token + 2])
        touches_next = token + 1 < len(source.spans) and source.spans[token + 1][0] == following
        if not (following > end and touches_next and both.isalnum()):
            yield range(first, token + 1)
            first = token + 1


def _as_translated_ordinal(parts: list[str], words: Sequence[str]) -> list[str]:
    """Give the parts of `1<sup>st</sup>` as the translation has them: `1` and `er`."""
    number, ending, *rest = parts
    if number.isdecimal() and ending.isalpha() and not rest:
        endings = (word.removeprefix(number) for word in words if word.startswith(number))
        return [number, next(filter(str.isalpha, endings), ending)]
    return parts


def _find_word(
    word: str, words: Sequence[str], strengths: Floats, taken: Container[int]
) -> tuple[int, int] | None:
    """Find the token that is this word, or else a linked one that holds it, and its place there."""
    wanted, keys = _fold(word), list(map(_fold, words))
    candidates = [
        token
        for token, key in enumerate(keys)
        if token not in taken and (key == wanted or (wanted in key and strengths[token] > 0))
    ]
    if not candidates:
        return None
    token = max(candidates, key=lambda token: (keys[token] == wanted, strengths[token]))
    return token, keys[token].find(wanted)


def _fold(word: str) -> str:
    """Fold case and raised or lowered digits, without changing the length."""
    return "".join(unicodedata.normalize("NFKC", character).lower()[0] for character in word)
