"""The text pipeline of one language: raw text to written words, and those to their keys."""

import dataclasses
import functools
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import regex

from isogloss.core.errors import IsoglossError
from isogloss.text import chinese
from isogloss.text.languages import base_language, script_of
from isogloss.text.offsets import INVISIBLE
from isogloss.text.segmenters import BY_SCRIPT, SEGMENTERS

Tokenizer = Callable[[str], Iterable[str]]
Tokenizers = Mapping[str, Tokenizer]

# Short vowels, which Arabic and Hebrew write only at times, and Arabic's stretching stroke.
_VOWEL_MARKS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u0652\u0670]")


class TokenList(str):
    """Text that the user gave as a list of tokens, which are joined here by spaces."""

    tokens: list[str]

    @classmethod
    def of(cls, tokens: Iterable[str]) -> "TokenList":
        listed = list(tokens)
        if not all(listed):
            raise IsoglossError(f"a list of tokens holds an empty one: {listed!r:.80}")
        text = cls(" ".join(listed))
        text.tokens = listed
        return text


def split_at_spaces(text: str) -> list[str]:
    """Tokens as other tools count them: a no-break or ideographic space is part of its token."""
    return list(filter(None, text.replace("\t", " ").replace("\n", " ").split(" ")))


@dataclass(frozen=True)
class TextPipeline:
    """Saved with a model, so that queries are read just as its corpus was."""

    lang: str
    segmenter: str = "words"
    """`words`; one of SEGMENTERS; `own` for a user's; `none` if the language needs one in vain."""
    simplify: bool = False
    """Fold traditional Chinese characters to simplified ones."""
    turkic_case: bool = False
    """The lower case of I is dotless, and that of İ is i."""
    inner_apostrophes: bool = False
    """Keep `don't` whole. Elsewhere an apostrophe separates words, as in `l'eau`."""
    word_characters: str = ""
    drops_vowel_marks: bool = False
    tokenizer: Tokenizer | None = field(default=None, compare=False)
    """The user's own. It is code, so it is not saved."""

    @classmethod
    def for_language(
        cls, lang: str, word_characters: str = "", tokenizer: Tokenizer | None = None
    ) -> "TextPipeline":
        script, base = script_of(lang) or "", base_language(lang)
        segmenter = BY_SCRIPT.get(script, "words")
        return cls(
            lang,
            segmenter="own" if tokenizer else segmenter,
            simplify=segmenter == "jieba",
            turkic_case=base in ("tr", "az"),
            inner_apostrophes=base in ("en", "uk", "be"),
            word_characters=word_characters,
            drops_vowel_marks=script in ("Arab", "Hebr"),
            tokenizer=tokenizer,
        )

    def as_dict(self) -> dict[str, Any]:
        names = (own.name for own in dataclasses.fields(self) if own.compare)
        return {name: getattr(self, name) for name in names}

    @functools.cached_property
    def is_spaced(self) -> bool:
        """Whether the language puts spaces between its words."""
        return self.segmenter == "words" or script_of(self.lang) not in BY_SCRIPT

    def tokenize(self, text: str, pretokenized: bool = False) -> list[str]:
        """The words of a text as they were written, without punctuation. `offsets` places them."""
        if isinstance(text, TokenList):
            return text.tokens
        if pretokenized:
            return split_at_spaces(text)
        if self.tokenizer:
            return _checked_tokens(self.tokenizer(text), self.lang)
        if self.segmenter != "words" and self.segmenter not in SEGMENTERS:
            cause = (
                f"{self.lang} was split by a tokeniser of your own, which is not saved"
                if self.segmenter == "own"
                else f"{self.lang} is written without spaces and isogloss has no segmenter for it"
            )
            raise IsoglossError(
                f"{cause}; split the text into words and pass --pretokenized, "
                "or in Python pass tokenizers="
            )
        if not text.isascii():
            text = unicodedata.normalize("NFC", INVISIBLE.sub("", text))
        # Handing over the interpreter lock at every match would cost more than the matching.
        runs: list[str] = self._word_pattern.findall(text, concurrent=False)
        if self.segmenter == "words":
            return runs
        words = SEGMENTERS[self.segmenter].words
        return [word for run in runs for word in words(run)]

    def fold(self, word: str) -> str:
        """The key under which a written word is matched. It never holds an ASCII space."""
        if self.turkic_case:
            word = unicodedata.normalize("NFC", word).replace("I", "ı").replace("İ", "i")
        key = word.lower() if word.isascii() else self._fold_unicode(word)
        return key.replace(" ", "\u00a0").replace("\t", "\u00a0").replace("\n", "\u00a0")

    def keys(self, text: str, *, pretokenized: bool = False) -> list[str]:
        return [self.fold(word) for word in self.tokenize(text, pretokenized)]

    def term_words(self, term: str) -> list[str]:
        """The keys of a term that a user typed, which may be several words."""
        try:
            return self.keys(term)
        except IsoglossError:
            # Looking up a word must not need a segmenter that is missing.
            return self.keys(term, pretokenized=True)

    def phrase_key(self, term: str) -> str:
        """The key of a term of several words, whatever its hyphens, spaces or segmentation."""
        return (" " if self.is_spaced else "").join(self.term_words(term))

    def _fold_unicode(self, word: str) -> str:
        word = INVISIBLE.sub("", word) or word
        compatible = unicodedata.normalize("NFKC", word)
        # NFKC would merge all kinds of space, and turn a lone accent into a space and a mark.
        if compatible.count(" ") == word.count(" "):
            word = compatible
        if self.drops_vowel_marks:
            word = _VOWEL_MARKS.sub("", word) or word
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


def _checked_tokens(tokens: object, lang: str) -> list[str]:
    listed = (
        list(tokens) if isinstance(tokens, Iterable) and not isinstance(tokens, str) else [None]
    )
    if not all(isinstance(token, str) for token in listed):
        raise IsoglossError(
            f"the {lang} tokeniser must return a list of strings, not {tokens!r:.80}"
        )
    return [" ".join(str(token).split()) for token in listed if str(token).strip()]


def with_tokenizer(pipeline: TextPipeline, tokenizers: Tokenizers | None) -> TextPipeline:
    """A saved pipeline, with the user's tokeniser for its language if there is one."""
    return dataclasses.replace(pipeline, tokenizer=(tokenizers or {}).get(pipeline.lang))


def check_tokenizers(tokenizers: Tokenizers | None, langs: Collection[str]) -> None:
    for lang, tokenizer in (tokenizers or {}).items():
        if lang not in langs:
            raise IsoglossError(f"there is a tokeniser for {lang}, but no {lang} text")
        if not callable(tokenizer):
            raise IsoglossError(f"the {lang} tokeniser is not a function")
