"""New text to annotate: raw, split at spaces, or in CoNLL columns."""

import functools
import logging
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, islice

import regex

from isogloss.core.errors import IsoglossError
from isogloss.space.space import Space
from isogloss.text.files import InputFile
from isogloss.text.languages import base_language
from isogloss.text.pipeline import TextPipeline, split_at_spaces
from isogloss.transfer.stored import LanguagePath
from isogloss.transfer.treebanks.conll import COLUMNS, Sentence, conllu, read_conll
from isogloss.transfer.treebanks.settings import NewTextSettings
from isogloss.transfer.treebanks.treebank import Treebank
from isogloss.transfer.treebanks.vectors import known_words

log = logging.getLogger(__name__)

_BATCH_SENTENCES = 2000
_CONLL_ENDINGS = (".conll", ".conllu", ".conllx")

# A full stop after a number, an initial or a title (3. Mai, Dr.) ends nothing.
_SENTENCE_END = regex.compile(
    r"(?<=(?:[!?]|(?<!\b(?:\p{N}{1,2}|\p{L}|\p{Lu}\p{Ll}|Mrs|Prof|Sra))\.)"
    r"[\p{Pf}\p{Pi}\p{Pe}\"']*) (?=[^\p{Ll}»])"
    r"|(?<=[。！？][\p{Pf}\p{Pe}]*)(?![\p{Pf}\p{Pe}。！？])"
)
_SPACES = regex.compile(r"[\s\p{Cc}]+")
_HAN = regex.compile(r"[\p{Han}&&[\p{L}\p{N}]]+", regex.VERSION1)


@functools.cache
def _token_pattern(pipeline: TextPipeline) -> "regex.Pattern[str]":
    """Treebanks keep punctuation and split off clitics, which the pipeline's words do not."""
    letter = rf"[[\w\p{{Cf}}{regex.escape(pipeline.word_characters)}]--\p{{Han}}]"
    if base_language(pipeline.lang) == "en":
        word = rf"{letter}+?(?=n['’]t\b)|n['’]t\b|\b['’](?:s|m|d|re|ve|ll)\b|{letter}+"
    elif pipeline.inner_apostrophes:
        word = rf"{letter}+(?:['’-]{letter}+)*"
    else:
        word = rf"{letter}+(?:-{letter}+)*(?:['’](?=\p{{L}}))?"
    kinds = [r"\d+(?:[.,:]\d+)+", _HAN.pattern, word, r"\.{2,}|-{2,}", r"(?=\S)\X"]
    return regex.compile("|".join(kinds), regex.VERSION1 | regex.IGNORECASE)


def _tidy(text: str) -> str:
    return _SPACES.sub(" ", unicodedata.normalize("NFC", text)).strip()


def tokens_of(text: str, pipeline: TextPipeline) -> list[tuple[str, bool]]:
    """Words and punctuation, each with whether a space follows it."""
    tokens = []
    for chunk in _tidy(text).split():
        forms: list[str] = []
        for form in _token_pattern(pipeline).findall(chunk):
            unspaced = _HAN.fullmatch(form) or not (pipeline.is_spaced or form.isascii())
            forms += (unspaced and pipeline.tokenize(form)) or [form]
        tokens += [(form, place == len(forms)) for place, form in enumerate(forms, 1)]
    return tokens


def sentence_of(tokens: Iterable[tuple[str, bool]], line: int) -> Sentence:
    sentence = Sentence(line)
    for form, space_after in tokens:
        sentence.add_word(form, space_after=space_after)
    return sentence


def _raw_sentences(
    lines: Iterable[str], pipeline: TextPipeline, pretokenized: bool
) -> Iterator[Sentence]:
    for number, line in enumerate(lines, 1):
        if pretokenized:
            pieces = [[(form, True) for form in map(_tidy, split_at_spaces(line)) if form]]
        else:
            pieces = [tokens_of(text, pipeline) for text in _SENTENCE_END.split(_tidy(line))]
        yield from (sentence_of(tokens, number) for tokens in pieces if tokens)


def read_new_text(
    file: InputFile, pipeline: TextPipeline, settings: NewTextSettings
) -> Iterator[Treebank]:
    """The text in batches, so that it may be of any length."""
    lines = file.lines()
    head = list(islice(lines, 100))
    has_columns = any(line.startswith("1\t") and line.count("\t") == COLUMNS - 1 for line in head)
    if has_columns or file.ending in _CONLL_ENDINGS:
        sentences = read_conll(chain(head, lines), file)
    else:
        sentences = _raw_sentences(chain(head, lines), pipeline, settings.pretokenized)
    batch = list(islice(sentences, _BATCH_SENTENCES))
    if not batch:
        raise IsoglossError(f"{file} holds no sentence")
    while batch:
        yield Treebank(str(file), pipeline.lang, batch)
        batch = list(islice(sentences, _BATCH_SENTENCES))


def annotated(
    space: Space,
    text: LanguagePath,
    settings: NewTextSettings,
    annotate: Callable[[Treebank], None],
) -> Iterator[str]:
    """Each sentence of the text as CoNLL-U, once `annotate` has filled its columns."""
    file, numbers = InputFile(text.path, settings.encoding), count(1)
    known = words = 0
    for batch in read_new_text(file, space[text.lang].vocabulary.pipeline, settings):
        annotate(batch)
        known, words = known + known_words(space, batch), words + len(batch)
        yield from map(conllu, batch.sentences, numbers)
    log.info("%s of %s tokens have a vector", f"{known:,}", f"{words:,}")
