"""Tells prose that was left in the source language from names, numbers and code."""

import numpy as np
import regex

from isogloss.formats.documents import blocks
from isogloss.formats.documents.blocks import Block
from isogloss.text.commonness import function_words
from isogloss.text.identifier import identifier_codes
from isogloss.text.languages import base_language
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
    r"((?:[\p{L}\p{M}]++['’-]?[\p{P}--\p{ASCII}]*+)++)"
    r"[\p{Pi}\p{Pf}\"'),.:;!?]*",
    regex.VERSION1,
)
_SENTENCE_ENDING = regex.compile(r"(?r)[^\p{Lu}\d.]\p{Sentence_Terminal}\W?$")


def is_untranslated(first: Block, second: Block, langs: tuple[str, str]) -> bool:
    """Whether both sides are the same prose. Close kin may well share a whole sentence."""
    # A reference to a translated chapter has that chapter's translated title.
    for ignored in ((), (blocks.LINK,)):
        texts = [_without(side, blocks.CODE, blocks.EQUATION, *ignored) for side in (first, second)]
        if _is_copy(*texts) and not _are_kin(*langs) and _is_shared_prose(*texts, langs=langs):
            return True
    return False


def _without(block: Block, *kinds: str) -> str:
    characters = list(block.text)
    for mark in block.marks:
        if mark.kind in kinds:
            characters[mark.start : mark.end] = " " * (mark.end - mark.start)
    return "".join(characters)


def _is_copy(first: str, second: str) -> bool:
    first_words, second_words = set(_WORD.findall(first)), set(_WORD.findall(second))
    shared, *sides = (
        sum(map(len, words)) for words in (first_words & second_words, first_words, second_words)
    )
    return shared > 0 and shared >= _MIN_SHARED_LETTERS * max(sides)


def _are_kin(first: str, second: str) -> bool:
    is_one_language = base_language(first) == base_language(second)
    return is_one_language or not identifier_codes(first).isdisjoint(identifier_codes(second))


def _is_shared_prose(text: str, copy: str, *, langs: tuple[str, str]) -> bool:
    """Whether the copied words are prose. In `Intel, Arm and MIPS`, only `and` is."""
    pieces = text.split()
    words = [word[1] for piece in pieces if (word := _PLAIN_WORD.fullmatch(piece))]
    copied = set(_WORD.findall(copy))
    words = [word for word in words if copied.issuperset(_WORD.findall(word))]
    plain = " ".join(words)
    size = max(len(words), len(_UNSPACED.findall(plain)) // 2)
    if size < _MIN_WORDS or len(words) < _MIN_PLAIN_SHARE * len(pieces):
        return False
    if sum(word == word.lower() for word in words) >= _MIN_SMALL_WORDS and _SENTENCE_ENDING.search(
        text
    ):
        return True
    return any(_has_function_word(plain, lang) for lang in langs)


def _has_function_word(text: str, lang: str) -> bool:
    pipeline = TextPipeline.for_language(lang)
    keys = [key for key in pipeline.term_words(text) if len(key) > 1 or not key.isascii()]
    return bool(keys and function_words(pipeline, keys, np.zeros(len(keys), int)).any())
