"""Tagging or parsing new text: raw, split at spaces, or in CoNLL columns."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.executor import batches
from isogloss.core.messages import log
from isogloss.corpus.record_pairs import strings
from isogloss.formats.files import InputFile
from isogloss.space.space import Space
from isogloss.text.offsets import offsets
from isogloss.text.pipeline import TextPipeline, TokenList
from isogloss.text.sentences import split_sentences
from isogloss.text.treebank_tokens import tidy, treebank_tokens
from isogloss.transfer.inputs import GIVEN, Dataset, text_language, with_language
from isogloss.transfer.settings import AnnotationSettings
from isogloss.transfer.tagging.dictionary import TagDictionary, read_tag_dictionary
from isogloss.transfer.treebanks.conll import (
    COLUMNS,
    MISC,
    NO_SPACE,
    NONE,
    ConllRow,
    ConllSentence,
    read_conll,
)
from isogloss.transfer.treebanks.treebank import Treebank
from isogloss.transfer.treebanks.vectors import count_known_words

_CONLL_ENDINGS = (".conll", ".conllu", ".conllx")
_SNIFFED_LINES = 100
_BATCH_SENTENCES = 2000


class Annotator:
    """Cuts text into batches of sentences, whose columns `annotate` fills."""

    def __init__(
        self,
        space: Space,
        annotate: Callable[[Treebank, TagDictionary], None],
        settings: AnnotationSettings,
    ) -> None:
        self._space, self._annotate, self._settings = space, annotate, settings
        self._dictionary = read_tag_dictionary(settings.tag_dictionary, settings.encoding)

    def stream(self, text: Any, lang: str | None, *, split: bool = True) -> Iterator[ConllSentence]:
        """Yield the annotated sentences of a file or of a list of texts."""
        space, pretokenized = self._space, self._settings.pretokenized
        if isinstance(text, str | os.PathLike):
            dataset = with_language(space, Dataset.parse(text), lang, "target")
            file, lang = InputFile(dataset.path, self._settings.encoding), dataset.lang
            name = str(file)
            sentences = file_sentences(file, space[lang].vocabulary.pipeline, pretokenized)
        else:
            name, lang = GIVEN, text_language(space, lang)
            texts, pipeline = strings(text, lang), space[lang].vocabulary.pipeline
            sentences = raw_sentences(texts, pipeline, pretokenized=pretokenized, split=split)
        known = words = 0
        for batch in batches(sentences, _BATCH_SENTENCES):
            treebank = Treebank(name, lang, batch)
            self._annotate(treebank, self._dictionary)
            known += count_known_words(space, treebank)
            words += len(treebank)
            yield from batch
        if not words and name != GIVEN:
            raise IsoglossError(f"{name} holds no sentence")
        log.info("%s of %s tokens have a vector", f"{known:,}", f"{words:,}")

    def each(self, sentences: Iterable[Any], lang: str | None) -> list[list[ConllRow]]:
        """Give the annotated words of each text, taken as one sentence. It may have none."""
        texts = list(strings(sentences, text_language(self._space, lang)))
        words = {found.line: found.words for found in self.stream(texts, lang, split=False)}
        return [words.get(number, []) for number in range(1, len(texts) + 1)]


def raw_sentences(
    texts: Iterable[str], pipeline: TextPipeline, *, pretokenized: bool = False, split: bool = True
) -> Iterator[ConllSentence]:
    """Tokenise texts, and with `split`, cut the raw ones into sentences.

    Each sentence has the number of its text as its line. A text with no token gives none.
    """
    for number, text in enumerate(texts, 1):
        text = pipeline.unmarked(text, pretokenized)
        if not (pretokenized or isinstance(text, TokenList)):
            yield from _tokenize(text, number, pipeline, split)
        elif tokens := pipeline.split(text, pretokenized=True):
            # Every given token needs its answer, and CoNLL has no blank forms.
            sentence = ConllSentence.of_forms((tidy(token) or NONE for token in tokens), number)
            sentence.spans = offsets(tokens, text)
            yield sentence


def _tokenize(
    text: str, number: int, pipeline: TextPipeline, split: bool
) -> Iterator[ConllSentence]:
    parts = split_sentences(tidy(text), pipeline.lang) if split else [text]
    token_lists = [treebank_tokens(part, pipeline) for part in parts]
    tokens = list(chain.from_iterable(token_lists))
    # Spans count in the text as it was given, but spaces are sought in it without its markup.
    spans = iter(offsets(tokens, text))
    is_spaced = (not tidy(text[end : end + 1]) for _, end in offsets(tokens, str(text)))
    for forms in filter(None, token_lists):
        sentence = ConllSentence.of_forms(forms, number)
        sentence.spans = list(islice(spans, len(forms)))
        for word in sentence.words:
            word[MISC] = NONE if next(is_spaced) or word is sentence.words[-1] else NO_SPACE
        yield sentence


def file_sentences(
    file: InputFile, pipeline: TextPipeline, pretokenized: bool
) -> Iterator[ConllSentence]:
    """Read a file as CoNLL if its name or its first lines say so, and otherwise as raw text."""
    lines = file.lines()
    head = list(islice(lines, _SNIFFED_LINES))
    has_columns = any(line.startswith("1\t") and line.count("\t") == COLUMNS - 1 for line in head)
    if has_columns or file.ending in _CONLL_ENDINGS:
        return read_conll(chain(head, lines), file)
    return raw_sentences(chain(head, lines), pipeline, pretokenized=pretokenized)
