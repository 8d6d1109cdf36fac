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
    rules: int = 1
    """Models of format 1 have rules 1: few marks join a word, few spellings are folded together,
    and markup counts as words."""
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
            inner_apostrophes=base not in ELIDING,
            word_characters=word_characters,
            drops_vowel_marks=script in ("Arab", "Hebr"),
            rules=2,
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
        return self.split(self.unmarked(text, pretokenized), pretokenized)

    def unmarked(self, text: str, pretokenized: bool = False, other: str = "") -> str:
        """Without markup, which the text's translation `other` helps to tell from words."""
        if self.rules < 2 or self.tokenizer or isinstance(text, TokenList | Message):
            return text
        return decoded(text, keep_tokens=True) if pretokenized else without_markup(text, other)

    def split(self, text: str, pretokenized: bool = False) -> list[str]:
        """The words of a text that has no markup."""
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
                f"{cause}; split the text into words and pass {option('pretokenized', True)}, or "
                "in Python pass tokenizers="
            )
        if not text.isascii():
            text = unicodedata.normalize("NFC", INVISIBLE.sub("", text))
        # Handing over the interpreter lock at every match would cost more than the matching.
        runs: list[str] = self._word_pattern.findall(text, concurrent=False)
        if self.segmenter == "words":
            return runs
        found = SEGMENTERS[self.segmenter].words(runs)
        # A segmenter may split off the marks that joined a run.
        if self.rules > 1 and self.segmenter != "jieba":
            return [word for word in found if self._word_pattern.search(word)]
        return found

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
            return "['’]" * self.inner_apostrophes
        return joiners(base_language(self.lang), apostrophes=self.inner_apostrophes)

    @functools.cached_property
    def _word_pattern(self) -> "regex.Pattern[str]":
        han_apart, uax = self.segmenter == "jieba", self.rules > 1
        return word_pattern(self.word_characters, self.joiners, han_apart=han_apart, uax=uax)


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
