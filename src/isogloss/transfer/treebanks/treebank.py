"""Sentences of one language as columns, checked for what a task needs of them."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from isogloss.core.arrays import Ints, starts_of
from isogloss.core.errors import IsoglossError, line_error
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.formats.files import InputFile, plain_name
from isogloss.text.pipeline import TextPipeline
from isogloss.transfer.inputs import GIVEN, Dataset
from isogloss.transfer.treebanks.conll import FORM, HEAD, ID, LABEL, TAG, ConllSentence, read_conll
from isogloss.transfer.treebanks.tagsets import KNOWN_TAGS, tag_numbers, tagset_of


@dataclass(frozen=True, eq=False)
class Treebank:
    name: str
    """Its file, or else GIVEN, and then its sentences have their numbers for lines."""
    lang: str
    sentences: Sequence[ConllSentence]

    def __len__(self) -> int:
        """Count the words."""
        return int(self.starts[-1])

    @functools.cached_property
    def starts(self) -> Ints:
        return starts_of([len(sentence.words) for sentence in self.sentences])

    def _error(self, sentence: ConllSentence, word: list[str], cause: str) -> IsoglossError:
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
        """Number each word's tag, or its counterpart, as in `tagset`."""
        numbers, tags = tag_numbers(tagset), self.column(TAG)
        if not KNOWN_TAGS.issuperset(tags):
            words = ((sentence, word) for sentence in self.sentences for word in sentence.words)
            sentence, word = next(pair for pair in words if pair[1][TAG] not in KNOWN_TAGS)
            place = "its tag is" if self.name == GIVEN else "column 4 holds"
            cause = f"{place} {word[TAG]!r:.40}, not a UD tag or one of the 12 coarse tags"
            raise self._error(sentence, word, cause)
        return np.array([numbers[tag] for tag in tags], np.int32)

    @functools.cached_property
    def heads(self) -> Ints:
        """Each word's head, counted from 1 in its sentence; 0 is the root."""
        for sentence in self.sentences:
            for number, word in enumerate(sentence.words, 1):
                head = int(word[HEAD]) if word[HEAD].isdecimal() and len(word[HEAD]) < 10 else -1
                if head == number or not 0 <= head <= len(sentence.words):
                    cause = f"the head {word[HEAD]!r:.40} is not 0 or another word of the sentence"
                    raise self._error(sentence, word, cause)
        return np.array(list(map(int, self.column(HEAD))), np.int32)

    def labels(self) -> list[str]:
        """List the relations without their subtypes, which differ from language to language."""
        return [label.partition(":")[0].lower() for label in self.column(LABEL)]

    def first_words(self, count: int) -> "Treebank":
        """Keep the fewest opening sentences that hold `count` words."""
        return replace(self, sentences=self.sentences[: int(self.starts.searchsorted(count))])


def read_treebank(dataset: Dataset, encoding: str | None = None) -> Treebank:
    """Read a CoNLL file, or lists of (token, tag) or of (token, tag, head, relation)."""
    source = dataset.open(encoding)
    if isinstance(source, InputFile):
        name, sentences = str(source), list(read_conll(source.lines(), source))
    else:
        pipeline = TextPipeline.for_language(dataset.lang)
        name = GIVEN
        sentences = [
            _given_sentence(sentence, number, pipeline) for number, sentence in enumerate(source, 1)
        ]
    if not sentences:
        raise IsoglossError(f"{name} holds no sentence")
    return Treebank(name, dataset.lang, sentences)


def _given_sentence(given: Any, number: int, pipeline: TextPipeline) -> ConllSentence:
    """Take a row for each token, or a text and the answers for its tokens."""
    match given:
        case (str(text), answers):
            forms = pipeline.tokenize(text, pretokenized=True)
            answers = _as_rows(answers)
        case _:
            rows = _as_rows(given)
            forms, answers = [row[0] for row in rows if row], [row[1:] for row in rows]
    if not forms:
        raise IsoglossError(f"sentence {number}: it has no token")
    if len(answers) != len(forms) or any(len(cells) not in (1, 3) for cells in answers):
        raise IsoglossError(
            f"sentence {number}: each of its {len(forms)} tokens needs its tag, and for a parser "
            "its tag, head and relation"
        )
    sentence = ConllSentence.of_forms(forms, number)
    for word, cells in zip(sentence.words, answers, strict=True):
        for column, cell in zip((TAG, HEAD, LABEL), cells, strict=False):
            word[column] = cell
    return sentence


def _as_rows(values: Any) -> list[list[str]]:
    """Make rows of text. A single value stands for a list of it."""

    def as_list(value: Any) -> list[Any]:
        is_list = isinstance(value, Iterable) and not isinstance(value, str)
        return list(value) if is_list else [value]

    return [list(map(str, as_list(row))) for row in as_list(values)]
