"""Tells prose that was left in the source language from names, numbers and code."""

from collections.abc import Sequence

import numpy as np
import regex

from isogloss.formats.documents import blocks
from isogloss.formats.documents.blocks import Block
from isogloss.text.commonness import function_words
from isogloss.text.identifier import are_kin
from isogloss.text.pipeline import TextPipeline

_MIN_SHARED_LETTERS = 0.85
"""A copy need not be exact: a manual's tools translate its quotation marks and references."""
_MIN_WORDS = 3
_MIN_PLAIN_SHARE = 0.6
"""Of the pieces between spaces, so many must be words, and not options, paths or numbers."""
_MIN_SMALL_WORDS = 3
"""So many words without capitals and a full stop are prose, even with no function word."""
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
"""A word has about two of these."""
_WORD = regex.compile(rf"{_UNSPACED.pattern}|[\p{{L}}\p{{M}}]+")
_PLAIN_WORD = regex.compile(
    r"[\p{Pi}\p{Pf}\"'„(¿¡]*"
    r"(?:[\p{L}\p{M}]++['’-]?[\p{P}--\p{ASCII}]*+)++"
    r"[\p{Pi}\p{Pf}\"'),.:;!?]*",
    regex.VERSION1,
)
_SENTENCE_ENDING = regex.compile(r"(?r)[^\p{Lu}\d.]\p{Sentence_Terminal}\W?$")


def find_untranslated(
    firsts: Sequence[Block], seconds: Sequence[Block], langs: tuple[str, str]
) -> list[bool]:
    """Mark the pairs of one document whose two sides are the same prose.

    `Booting the Installer` looks like `Bank of America`, so such a phrase counts only in a document
    that has a clearer case.
    """
    copies = [_copied_prose(*sides, langs=langs) for sides in zip(firsts, seconds, strict=True)]
    has_clear_case = any(_has_small_words(copy) or _SENTENCE_ENDING.search(copy) for copy in copies)
    is_partial = has_clear_case and not are_kin(*langs)
    return [is_partial and bool(copy) for copy in copies]


def _copied_prose(first: Block, second: Block, *, langs: tuple[str, str]) -> str:
    """Return the words that both sides have, if they are prose and make up nearly all of both."""
    # A reference to a translated chapter has that chapter's translated title.
    has_links = any(mark.kind == blocks.LINK for side in (first, second) for mark in side.marks)
    for ignored in ((), (blocks.LINK,))[: 1 + has_links]:
        texts = [_without(side, blocks.CODE, blocks.EQUATION, *ignored) for side in (first, second)]
        if _is_copy(*texts) and (words := _shared_plain_words(*texts)):
            is_sentence = _has_small_words(words) and _SENTENCE_ENDING.search(words)
            if is_sentence or any(_has_function_word(words, lang) for lang in langs):
                return words
    return ""


def _without(block: Block, *kinds: str) -> str:
    if not block.marks:
        return block.text
    characters = list(block.text)
    for mark in block.marks:
        if mark.kind in kinds:
            characters[mark.start : mark.end] = " " * (mark.end - mark.start)
    return "".join(characters)


def _is_copy(first: str, second: str) -> bool:
    if _WORD.search("".join(set(first).intersection(second))) is None:
        return False
    first_words, second_words = set(_WORD.findall(first)), set(_WORD.findall(second))
    shared, *sides = (
        sum(map(len, words)) for words in (first_words & second_words, first_words, second_words)
    )
    return shared > 0 and shared >= _MIN_SHARED_LETTERS * max(sides)


def _shared_plain_words(text: str, copy: str) -> str:
    """Return the copied words with their punctuation, unless they are few or stand among code."""
    pieces, copied = text.split(), set(_WORD.findall(copy))
    words = [
        piece
        for piece in pieces
        if _PLAIN_WORD.fullmatch(piece) and copied.issuperset(_WORD.findall(piece))
    ]
    size = max(len(words), len(_UNSPACED.findall("".join(words))) // 2)
    is_enough = size >= _MIN_WORDS and len(words) >= _MIN_PLAIN_SHARE * len(pieces)
    return " ".join(words) if is_enough else ""


def _has_small_words(text: str) -> bool:
    return sum(word == word.lower() for word in _WORD.findall(text)) >= _MIN_SMALL_WORDS


def _has_function_word(text: str, lang: str) -> bool:
    pipeline = TextPipeline.for_language(lang)
    keys = [key for key in pipeline.term_words(text) if len(key) > 1 or not key.isascii()]
    return bool(keys and function_words(pipeline, keys, np.zeros(len(keys), int)).any())
