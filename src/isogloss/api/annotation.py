"""Sentences on their way to a tagger or parser, and back."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count, zip_longest
from typing import Any

from isogloss.api.task_model import TaskModel, text_language, training_paths, with_answers
from isogloss.core.display import Results
from isogloss.core.errors import IsoglossError
from isogloss.core.executor import batches
from isogloss.core.messages import log
from isogloss.core.settings import StrPath
from isogloss.corpus.record_pairs import strings
from isogloss.formats.files import InputFile
from isogloss.space.space import Space
from isogloss.transfer.inputs import language_path
from isogloss.transfer.settings import AnnotationSettings, TreebankSettings
from isogloss.transfer.treebanks.conll import FORM, HEAD, LABEL, NONE, TAG, Sentence, conllu
from isogloss.transfer.treebanks.new_text import file_sentences, raw_sentences
from isogloss.transfer.treebanks.training import read_sources
from isogloss.transfer.treebanks.treebank import GIVEN, Treebank
from isogloss.transfer.treebanks.vectors import known_words

_BATCH_SENTENCES = 2000


@dataclass(frozen=True)
class Word:
    """A token of a tagged or parsed sentence."""

    form: str
    tag: str
    head: int | None
    """Counted from 1, with 0 for the root; None if the sentence is not parsed."""
    relation: str | None
    start: int | None
    """Its place in its text or line; None if it came from a CoNLL file."""
    end: int | None


class AnnotatedSentence(Results[Word]):
    """A list of Words."""

    line: int
    """Where it starts in its file; or the number of its text, from 1."""
    conllu: str


def _result(sentence: Sentence, number: int) -> AnnotatedSentence:
    result = AnnotatedSentence()
    result.line, result.conllu = sentence.line, conllu(sentence, number)
    for row, span in zip_longest(sentence.words, sentence.spans):
        head = int(row[HEAD]) if re.fullmatch("[0-9]{1,9}", row[HEAD]) else None
        relation = None if row[LABEL] == NONE else row[LABEL]
        result.append(Word(row[FORM], row[TAG], head, relation, *(span or (None, None))))
    return result


class Annotator(TaskModel):
    """A tagger or a parser."""

    def _sentences(
        self,
        text: StrPath | Iterable[Any],
        lang: str | None,
        settings: AnnotationSettings,
        annotate: Callable[[Treebank], None],
        *,
        split: bool = True,
    ) -> Iterator[AnnotatedSentence]:
        space, pretokenized = self._space, settings.pretokenized
        if isinstance(text, str | os.PathLike):
            lang, path = language_path(space, os.fspath(text), lang, "target")
            name = str(file := InputFile(path, settings.encoding))
            sentences = file_sentences(file, space[lang].vocabulary.pipeline, pretokenized)
        else:
            lang, name = text_language(space, lang), GIVEN
            texts, pipeline = strings(text, lang), space[lang].vocabulary.pipeline
            sentences = raw_sentences(texts, pipeline, pretokenized=pretokenized, split=split)
        numbers, known, words = count(1), 0, 0
        for some in batches(sentences, _BATCH_SENTENCES):
            annotate(batch := Treebank(name, lang, some))
            known, words = known + known_words(space, batch), words + len(batch)
            yield from map(_result, batch.sentences, numbers)
        if not words and name != GIVEN:
            raise IsoglossError(f"{name} holds no sentence")
        log.info("%s of %s tokens have a vector", f"{known:,}", f"{words:,}")

    def _words(
        self,
        sentences: Iterable[Any],
        lang: str | None,
        settings: AnnotationSettings,
        annotate: Callable[[Treebank], None],
    ) -> list[list[Word]]:
        """One list for each sentence, which is empty if it has no token."""
        texts = list(strings(sentences, text_language(self._space, lang)))
        found = self._sentences(texts, lang, settings, annotate, split=False)
        by_number = {own.line: list(own) for own in found}
        return [by_number.get(number, []) for number in range(1, len(texts) + 1)]


def training_treebanks(
    space: Space,
    sentences: Any,
    answers: Iterable[Iterable[Any]] | None,
    lang: str | None,
    settings: TreebankSettings,
    columns: Mapping[str, int],
) -> list[Treebank]:
    """`answers` hold, for each token, its values in the named CoNLL `columns`."""
    name = "tags" if len(columns) == 1 else "trees"
    if answers is None:
        return read_sources(training_paths(space, sentences, lang, name), settings)
    lang, filled = text_language(space, lang), []
    for number, (text, own) in enumerate(with_answers(sentences, answers, lang, name), 1):
        forms = space[lang].vocabulary.pipeline.tokenize(text, pretokenized=True)
        values = [(value,) if isinstance(value, str | int) else tuple(value) for value in own]
        if not forms or list(map(len, values)) != [len(columns)] * len(forms):
            wanted = f"each of its {len(forms)} tokens needs its {', '.join(columns)}"
            raise IsoglossError(f"sentence {number}: {wanted if forms else 'it has no token'}")
        filled.append(sentence := Sentence.of_forms(forms, number))
        for word, cells in zip(sentence.words, values, strict=True):
            for column, cell in zip(columns.values(), cells, strict=True):
                word[column] = str(cell)
    return [Treebank(GIVEN, lang, filled)]
