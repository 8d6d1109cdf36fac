"""A new sentence, tokenised as the model's text was."""

import functools
from collections.abc import Sequence

import numpy as np

from isogloss.corpus.encoded import Sentences
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.lexicon.occurrences.linked_text import (
    BREAK,
    HYPHEN,
    SPACE,
    IndexedSide,
    LinkedSentence,
    SideArrays,
    joined_lines,
)
from isogloss.terminology.matching import SentenceText
from isogloss.text.commonness import function_words
from isogloss.text.offsets import Span, as_given, offsets
from isogloss.text.word_forms import forms_of
from isogloss.vectors.embedding import Embedding

_GAPS = dict.fromkeys(("", "'", "’", "・"), SPACE) | dict.fromkeys("-‐‑·", HYPHEN)
_SHORTCUT_MARKS = "_&~"
_WORDS_WITHOUT_TEXT = 3000


def side_without_text(embedding: Embedding) -> IndexedSide:
    """Stand in for the text of a model that keeps none, with its commonest words and no tokens."""
    pipeline, keys = embedding.vocabulary.pipeline, embedding.keys[:_WORDS_WITHOUT_TEXT]
    lemmas, stems = forms_of(pipeline, keys)
    numbers = numbering()
    families = numbered(numbers, stems)
    is_stop = function_words(pipeline, keys, embedding.counts[: len(keys)])
    no_tokens, lines = np.zeros(0, np.uint8), map(joined_lines, (keys, lemmas, list(numbers)))
    arrays = SideArrays._make([*[no_tokens] * 4, np.zeros(1, int), *lines, families, is_stop])
    return IndexedSide(pipeline, arrays, Sentences.of_texts([]))


class NewSentence(SentenceText):
    """A sentence that the side's text need not have. Its spans are in the text as it was given."""

    def __init__(self, side: IndexedSide, words: str) -> None:
        """`words` is the sentence without its markup."""
        self.side, self.text = side, str(as_given(words))
        self.tokens = side.pipeline.split(words)
        self.keys = list(map(side.pipeline.fold, self.tokens))
        self._spans = offsets(self.tokens, words)
        self.has_capital = [token[:1].isupper() for token in self.tokens]
        self.is_in_capitals = len(self.tokens) > 1 and words.isupper()
        self._words = str(words)
        self.gaps = [BREAK, *map(self._gap_before, range(1, len(self.keys))), BREAK]
        is_stop = [_is_function_word(side, key) for key in self.keys]
        self.sentence = LinkedSentence(0, 0, [], [], [], is_stop, self.gaps)

    def span(self, places: Sequence[int]) -> Span:
        return self._spans[places[0]][0], self._spans[places[-1]][1]

    def without_markup(self, start: int, stop: int) -> str:
        """Quote some tokens without any shortcut mark or line break."""
        return " ".join(self._words[self._plain[start][0] : self._plain[stop - 1][1]].split())

    @functools.cached_property
    def _plain(self) -> list[Span]:
        return offsets(self.tokens, self._words)

    def _gap_before(self, place: int) -> int:
        between = self.text[self._spans[place - 1][1] : self._spans[place][0]]
        if between.isspace() or (between[:1].isspace() and between[1:] in _SHORTCUT_MARKS):
            return SPACE
        return _GAPS.get(between, BREAK)


def _is_function_word(side: IndexedSide, key: str) -> bool:
    if key in side.ids:
        return bool(side.arrays.is_stop[side.ids[key]])
    return bool(function_words(side.pipeline, [key], np.zeros(1, int))[0])
