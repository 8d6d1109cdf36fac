"""The text pipeline of one language: raw text to written words, and those to their keys."""

import dataclasses
import functools
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import regex

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.text import chinese
from isogloss.text.folding import VOWEL_MARKS, without_variants
from isogloss.text.languages import base_language, script_of
from isogloss.text.markup import Message, decoded, without_markup
from isogloss.text.offsets import INVISIBLE
from isogloss.text.segmenters import BY_SCRIPT, SEGMENTERS
from isogloss.text.word_breaks import ELIDING, joiners, word_pattern

Tokenizer = Callable[[str], Iterable[str]]
Tokenizers = Mapping[str, Tokenizer]

USER_TOKENIZER = "own"
"""What a saved pipeline has as its segmenter if the user gave a tokeniser."""


class TokenList(str):
    """Text that the user gave as a list of tokens. As a string, they are joined by spaces."""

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
    """Split as other tools do: a no-break or ideographic space is part of its token."""
    return list(filter(None, text.replace("\t", " ").replace("\n", " ").split(" ")))


@dataclass(frozen=True)
class TextPipeline:
    """Tokenises and folds a language. It is saved, so queries are read just as the corpus was."""

    lang: str
    segmenter: str = "words"
    """`words`; one of SEGMENTERS; USER_TOKENIZER; or `none` if a needed one does not exist."""
    simplify: bool = False
    """Fold traditional Chinese characters to simplified ones."""
    turkic_case: bool = False
    """The lower case of I is dotless, and that of İ is i."""
    inner_apostrophes: bool = False
    """Keep `don't` whole. Elsewhere an apostrophe separates words, as in `l'eau`."""
    word_characters: str = ""
    drops_vowel_marks: bool = False
    rules: int = 1
    """Models of format 1 have rules 1: few marks join a word, few spellings are folded together,
    and markup counts as words."""
    han_script: str | None = None
    """The Chinese script in which words are shown. With None, each is shown as it was written."""
    tokenizer: Tokenizer | None = field(default=None, compare=False)
    """A user's tokeniser is code, so it is not saved."""

    @classmethod
    def for_language(
        cls, lang: str, word_characters: str = "", tokenizer: Tokenizer | None = None
    ) -> "TextPipeline":
        script, base = script_of(lang) or "", base_language(lang)
        segmenter = BY_SCRIPT.get(script, "words")
        return cls(
            lang,
            segmenter=USER_TOKENIZER if tokenizer else segmenter,
            simplify=segmenter == "jieba",
            turkic_case=base in ("tr", "az"),
            inner_apostrophes=base not in ELIDING,
            word_characters=word_characters,
            drops_vowel_marks=script in ("Arab", "Hebr"),
            rules=2,
            han_script=chinese.requested_script(lang) if segmenter == "jieba" else None,
            tokenizer=tokenizer,
        )

    def as_dict(self) -> dict[str, Any]:
        """Return the fields that are saved."""
        names = (declared.name for declared in dataclasses.fields(self) if declared.compare)
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    @functools.cached_property
    def is_spaced(self) -> bool:
        """Whether the language puts spaces between its words."""
        return self.segmenter == "words" or script_of(self.lang) not in BY_SCRIPT

    def tokenize(self, text: str, pretokenized: bool = False) -> list[str]:
        """Split a text into its words as they were written, without markup or punctuation."""
        return self.split(self.unmarked(text, pretokenized), pretokenized)

    def unmarked(self, text: str, pretokenized: bool = False, other: str = "") -> str:
        """Remove markup. The text's translation, `other`, helps to tell markup from words."""
        if self.rules < 2 or self.tokenizer or isinstance(text, TokenList | Message):
            return text
        return decoded(text, keep_tokens=True) if pretokenized else without_markup(text, other)

    def split(self, text: str, pretokenized: bool = False) -> list[str]:
        """Split a text that has no markup into its words."""
        if isinstance(text, TokenList):
            return text.tokens
        if pretokenized:
            return split_at_spaces(text)
        if self.tokenizer:
            return _checked_tokens(self.tokenizer(text), self.lang)
        if self.segmenter != "words" and self.segmenter not in SEGMENTERS:
            raise self._missing_segmenter_error()
        if not text.isascii():
            text = unicodedata.normalize("NFC", INVISIBLE.sub("", text))
        if self.segmenter == "words":
            return self._runs(text) if self.word_characters else self._spaced_words(text)
        words = SEGMENTERS[self.segmenter].words(self._runs(text))
        # A segmenter may split off the marks that joined a run.
        if self.rules > 1 and self.segmenter != "jieba":
            return [word for word in words if self._word_pattern.search(word)]
        return words

    def _runs(self, text: str) -> list[str]:
        # Handing over the interpreter lock at every match would cost more than the matching.
        return self._word_pattern.findall(text, concurrent=False)

    def _spaced_words(self, text: str) -> list[str]:
        """Give the same words as `_runs`, but spare the pattern those that are plain letters."""
        words = []
        for piece in text.split(" "):
            if piece.isalpha() or (piece := piece.rstrip(",.")).isalpha():
                words.append(piece)
            else:
                words += self._runs(piece)
        return words

    def _missing_segmenter_error(self) -> IsoglossError:
        if self.segmenter == USER_TOKENIZER:
            cause = "was split by a tokeniser of your own, which is not saved"
        else:
            cause = "is written without spaces and isogloss has no segmenter for it"
        return IsoglossError(
            f"{self.lang} {cause}; split the text into words and pass "
            f"{option('pretokenized', True)}, or in Python pass tokenizers="
        )

    def in_model_script(self, text: str, sentence: str = "") -> str:
        """Write Chinese in the model's script. Its `sentence` may show which it is in now."""
        if self.han_script == chinese.SIMPLIFIED:
            return chinese.simplify(text)
        if self.han_script is None:
            return text
        script = chinese.evident_script(text) or chinese.evident_script(sentence)
        return chinese.to_traditional(text, self.lang) if script == chinese.SIMPLIFIED else text

    def fold(self, word: str) -> str:
        """Return the key under which a written word is matched. It never holds an ASCII space."""
        if self.turkic_case:
            word = unicodedata.normalize("NFC", word).replace("I", "ı").replace("İ", "i")
        key = word.lower() if word.isascii() else self._fold_unicode(word)
        return key.replace(" ", "\u00a0").replace("\t", "\u00a0").replace("\n", "\u00a0")

    def keys(self, text: str, *, pretokenized: bool = False) -> list[str]:
        return [self.fold(word) for word in self.tokenize(text, pretokenized)]

    def term_words(self, term: str) -> list[str]:
        """Return the keys of a term that a user typed, which may be several words."""
        try:
            return self.keys(term)
        except IsoglossError:
            # Looking up a word must not need a segmenter that is missing.
            return self.keys(term, pretokenized=True)

    def phrase_key(self, term: str) -> str:
        """Return one key for a term, whatever its hyphens, spaces or segmentation."""
        return self.join(self.term_words(term))

    def join(self, words: Iterable[str]) -> str:
        """Join words, with spaces if the language has them."""
        return (" " if self.is_spaced else "").join(words)

    def _fold_unicode(self, word: str) -> str:
        word = INVISIBLE.sub("", word) or word
        compatible = unicodedata.normalize("NFKC", word)
        # NFKC would merge all kinds of space, and turn a lone accent into a space and a mark.
        if compatible.count(" ") == word.count(" "):
            word = compatible
        if self.drops_vowel_marks:
            word = VOWEL_MARKS.sub("", word) or word
        key = unicodedata.normalize("NFC", word.lower()).replace("’", "'")
        if self.rules > 1:
            key = without_variants(key, base_language(self.lang), self._script)
        return chinese.simplify(key) if self.simplify else key

    @functools.cached_property
    def _script(self) -> str | None:
        return script_of(self.lang) if self.drops_vowel_marks else None

    @property
    def joiners(self) -> str:
        """A pattern for the marks that do not end a word."""
        if self.rules < 2:
            return "['’]" if self.inner_apostrophes else ""
        return joiners(base_language(self.lang), apostrophes=self.inner_apostrophes)

    @functools.cached_property
    def _word_pattern(self) -> "regex.Pattern[str]":
        han_apart, uax = self.segmenter == "jieba", self.rules > 1
        return word_pattern(self.word_characters, self.joiners, han_apart=han_apart, uax=uax)


def _checked_tokens(tokens: Any, lang: str) -> list[str]:
    is_collection = isinstance(tokens, Iterable) and not isinstance(tokens, str)
    listed = list(tokens) if is_collection else []
    if not (is_collection and all(isinstance(token, str) for token in listed)):
        raise IsoglossError(
            f"the {lang} tokeniser must return a list of strings, not {tokens!r:.80}"
        )
    return [" ".join(str(token).split()) for token in listed if str(token).strip()]


def with_tokenizer(pipeline: TextPipeline, tokenizers: Tokenizers | None) -> TextPipeline:
    """Give a saved pipeline the user's tokeniser for its language, if there is one."""
    return dataclasses.replace(pipeline, tokenizer=(tokenizers or {}).get(pipeline.lang))


def check_tokenizers(tokenizers: Tokenizers | None, langs: Collection[str]) -> None:
    for lang, tokenizer in (tokenizers or {}).items():
        if lang not in langs:
            raise IsoglossError(f"there is a tokeniser for {lang}, but no {lang} text")
        if not callable(tokenizer):
            raise IsoglossError(f"the {lang} tokeniser is not a function")
