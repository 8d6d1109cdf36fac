"""The text pipeline of one language: raw text to written words, and those to their keys."""

import dataclasses
import functools
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import regex

from isogloss.core.errors import IsoglossError
from isogloss.text import chinese
from isogloss.text.languages import CHINESE_SCRIPTS, base_language, script_of

UNSPACED_SCRIPTS = ("Jpan", "Thai", "Laoo", "Khmr", "Mymr", "Tibt")

# Soft hyphens, direction marks and joiners that are invisible inside a word.
_INVISIBLE = re.compile("[\u00ad\u061c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_HAN = regex.compile(r"\p{Han}")


def split_at_spaces(text: str) -> list[str]:
    """Tokens as other tools count them: a no-break or ideographic space is part of its token."""
    return list(filter(None, text.replace("\t", " ").replace("\n", " ").split(" ")))


@dataclass(frozen=True)
class TextPipeline:
    """Saved with a model, so that queries are read just as its corpus was."""

    lang: str
    segmenter: str = "words"
    """`words`, `jieba`, or `none` for a language that has no spaces and no segmenter."""
    simplify: bool = False
    """Fold traditional Chinese characters to simplified ones."""
    turkic_case: bool = False
    """The lower case of I is dotless, and that of İ is i."""
    inner_apostrophes: bool = False
    """Keep `don't` whole. Elsewhere an apostrophe separates words, as in `l'eau`."""
    word_characters: str = ""

    @classmethod
    def for_language(cls, lang: str, word_characters: str = "") -> "TextPipeline":
        script, base = script_of(lang), base_language(lang)
        is_chinese = script in CHINESE_SCRIPTS
        return cls(
            lang,
            segmenter="jieba" if is_chinese else "none" if script in UNSPACED_SCRIPTS else "words",
            simplify=is_chinese,
            turkic_case=base in ("tr", "az"),
            inner_apostrophes=base in ("en", "uk", "be"),
            word_characters=word_characters,
        )

    def as_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    def tokenize(self, text: str) -> list[str]:
        """The words of raw text as they were written, without punctuation."""
        if self.segmenter == "none":
            raise IsoglossError(
                f"{self.lang} is written without spaces and isogloss has no segmenter for it; "
                "split the text into words first and pass --pretokenized"
            )
        if not text.isascii():
            text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
        # Handing over the interpreter lock at every match would cost more than the matching.
        runs: list[str] = self._word_pattern.findall(text, concurrent=False)
        if self.segmenter == "words":
            return runs
        return [word for run in runs for word in _split_han(run)]

    def fold(self, word: str) -> str:
        """The key under which a written word is matched. It never holds an ASCII space."""
        if self.turkic_case:
            word = unicodedata.normalize("NFC", word).replace("I", "ı").replace("İ", "i")
        key = word.lower() if word.isascii() else self._fold_unicode(word)
        return key.replace(" ", "\u00a0")

    def keys(self, text: str, *, pretokenized: bool = False) -> list[str]:
        words = split_at_spaces(text) if pretokenized else self.tokenize(text)
        return [self.fold(word) for word in words]

    def term_words(self, term: str) -> list[str]:
        """The keys of a term that a user typed, which may be several words."""
        return self.keys(term, pretokenized=self.segmenter == "none")

    def phrase_key(self, term: str) -> str:
        """The key of a term of several words, whatever its hyphens, spaces or segmentation."""
        return (" " if self.segmenter == "words" else "").join(self.term_words(term))

    def _fold_unicode(self, word: str) -> str:
        word = _INVISIBLE.sub("", word) or word
        compatible = unicodedata.normalize("NFKC", word)
        # NFKC would merge all kinds of space, and turn a lone accent into a space and a mark.
        if compatible.count(" ") == word.count(" "):
            word = compatible
        key = unicodedata.normalize("NFC", word.lower()).replace("’", "'")
        return chinese.simplify(key) if self.simplify else key

    @functools.cached_property
    def _word_pattern(self) -> "regex.Pattern[str]":
        extra = self.word_characters + ("'’" if set("'’") & set(self.word_characters) else "")
        letters = r"\p{L}\p{N}" + "".join(f"\\U{ord(character):08x}" for character in extra)
        apart = r"--\p{Han}" if self.segmenter == "jieba" else ""
        first = rf"[[{letters}]{apart}]"
        rest = rf"[[{letters}\p{{M}}\p{{Pc}}\p{{Join_Control}}]{apart}]*+"
        word = first + rest
        if self.inner_apostrophes:
            word += rf"(?:['’]{word})*+"
        if self.segmenter == "jieba":
            word = rf"[\p{{Han}}&&[\p{{L}}\p{{N}}]]++|{word}"
        return regex.compile(word, regex.VERSION1)


def _split_han(run: str) -> list[str]:
    return chinese.segment(run) if len(run) > 1 and _HAN.match(run, concurrent=False) else [run]
