"""Sentences of one language as columns, checked for what a task needs of them."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from isogloss.core.arrays import Ints, starts_of
from isogloss.core.errors import IsoglossError, line_error
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.formats.files import InputFile, plain_name
from isogloss.transfer.treebanks.conll import FORM, HEAD, ID, LABEL, TAG, Sentence, read_conll
from isogloss.transfer.treebanks.tagsets import KNOWN_TAGS, tag_numbers, tagset_of

GIVEN = "the sentences"
"""The name of those that come from no file. They have their numbers for lines."""


@dataclass(frozen=True, eq=False)
class Treebank:
    name: str
    lang: str
    sentences: Sequence[Sentence]

    def __len__(self) -> int:
        """The number of words."""
        return int(self.starts[-1])

    @functools.cached_property
    def starts(self) -> Ints:
        return starts_of([len(sentence.words) for sentence in self.sentences])

    def error(self, sentence: Sentence, word: list[str], cause: str) -> IsoglossError:
        if self.name == GIVEN:
            return IsoglossError(f"sentence {sentence.line}, word {word[ID]}: {cause}")
        return line_error(self.name, sentence.line_of(word), cause)

    def column(self, column: int) -> list[str]:
        return [word[column] for sentence in self.sentences for word in sentence.words]

    def fill(self, column: int, values: Sequence[str]) -> None:
        words = (word for sentence in self.sentences for word in sentence.words)
        for word, value in zip(words, values, strict=True):
            word[column] = value

    @functools.cached_property
    def forms(self) -> tuple[list[str], Ints]:
        """The distinct written forms, and the number of each word's form."""
        numbers = numbering()
        tokens = numbered(numbers, self.column(FORM))
        return list(numbers), tokens

    @property
    def tagset(self) -> str:
        by_name = "coarse" if plain_name(self.name).suffix in (".conll", ".conllx") else "ud"
        return tagset_of(self.column(TAG)) or by_name

    def tags(self, tagset: str) -> Ints:
        numbers, tags = tag_numbers(tagset), self.column(TAG)
        if not KNOWN_TAGS.issuperset(tags):
            words = ((sentence, word) for sentence in self.sentences for word in sentence.words)
            sentence, word = next(pair for pair in words if pair[1][TAG] not in KNOWN_TAGS)
            place = "its tag is" if self.name == GIVEN else "column 4 holds"
            cause = f"{place} {word[TAG]!r:.40}, not a UD tag or one of the 12 coarse tags"
            raise self.error(sentence, word, cause)
        return np.array([numbers[tag] for tag in tags], np.int32)

    @functools.cached_property
    def heads(self) -> Ints:
        """Each word's head, counted from 1 in its sentence; 0 is the root."""
        for sentence in self.sentences:
            for number, word in enumerate(sentence.words, 1):
                head = int(word[HEAD]) if word[HEAD].isdecimal() and len(word[HEAD]) < 10 else -1
                if head == number or not 0 <= head <= len(sentence.words):
                    cause = f"the head {word[HEAD]!r:.40} is not 0 or another word of the sentence"
                    raise self.error(sentence, word, cause)
        return np.array(list(map(int, self.column(HEAD))), np.int32)

    def labels(self) -> list[str]:
        """Relations without their subtypes, which differ from language to language."""
        return [label.partition(":")[0].lower() for label in self.column(LABEL)]

    def first_words(self, count: int) -> "Treebank":
        """The fewest opening sentences that hold `count` words."""
        return replace(self, sentences=self.sentences[: int(self.starts.searchsorted(count))])


def read_treebank(file: InputFile, lang: str) -> Treebank:
    sentences = list(read_conll(file.lines(), file))
    if not sentences:
        raise IsoglossError(f"{file} holds no sentence")
    return Treebank(str(file), lang, sentences)
