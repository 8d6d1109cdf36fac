"""Tokens as treebanks have them: with punctuation, and with clitics split off."""

import functools
import unicodedata

import regex

from isogloss.text.languages import base_language
from isogloss.text.pipeline import TextPipeline

_SPACES = regex.compile(r"[\s\p{Cc}]+")
_HAN = regex.compile(r"[\p{Han}&&[\p{L}\p{N}]]+", regex.VERSION1)


@functools.cache
def _token_pattern(pipeline: TextPipeline) -> "regex.Pattern[str]":
    letter = rf"[[\w\p{{Cf}}{regex.escape(pipeline.word_characters)}]--\p{{Han}}]"
    if base_language(pipeline.lang) == "en":
        word = rf"{letter}+?(?=n['’]t\b)|n['’]t\b|\b['’](?:s|m|d|re|ve|ll)\b|{letter}+"
    else:
        between = "|".join(filter(None, ("-", pipeline.joiners)))
        word = rf"{letter}+(?:(?:{between}){letter}+)*"
        if not pipeline.inner_apostrophes:
            word += r"(?:['’](?=\p{L}))?"
    kinds = [r"\d+(?:[.,:]\d+)+", _HAN.pattern, word, r"\.{2,}|-{2,}", r"(?=\S)\X"]
    return regex.compile("|".join(kinds), regex.VERSION1 | regex.IGNORECASE)


def tidy(text: str) -> str:
    return _SPACES.sub(" ", unicodedata.normalize("NFC", text)).strip()


def treebank_tokens(text: str, pipeline: TextPipeline) -> list[str]:
    """Split a sentence as a treebank of its language would."""
    tokens: list[str] = []
    for form in _token_pattern(pipeline).findall(tidy(text)):
        unspaced = _HAN.fullmatch(form) or not (pipeline.is_spaced or form.isascii())
        tokens += (unspaced and pipeline.split(form)) or [form]
    return tokens
