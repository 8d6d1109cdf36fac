"""Texts that come one language at a time, encoded as parallel text is."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from isogloss.core.mapped import ArrayFile, digest_of
from isogloss.corpus.batching import SHARD_CHARACTERS
from isogloss.corpus.counting import FormCounter, VocabularyLimit
from isogloss.corpus.encoded import Bitext, Corpus, Sentences
from isogloss.corpus.encoding import SideNumberer, SideWriter, TokenizedSide, reading_stage
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.formats.files import InputFile
from isogloss.run import Run
from isogloss.text.pipeline import TextPipeline, check_tokenizers
from isogloss.text.settings import TextSettings

Shard = tuple[TextPipeline, list[str]]


@dataclass(frozen=True)
class MonolingualCorpus:
    vocabularies: dict[str, Vocabulary]
    """Every word of each language, however rare."""
    sentences: dict[str, Sentences]
    """Each language's texts in the order read, empty ones included."""

    @property
    def token_count(self) -> int:
        return sum(len(side.tokens) for side in self.sentences.values())

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for lang, side in self.sentences.items():
            digest.update(" ".join([lang, *self.vocabularies[lang].keys, "\n"]).encode())
            digest.update(digest_of(*side).encode())
        return digest.hexdigest()

    def as_corpus(self) -> Corpus:
        bitexts = [unpaired(lang, side) for lang, side in self.sentences.items()]
        return corpus_of_words(self.vocabularies, bitexts, self.fingerprint())


def unpaired(lang: str, texts: Sentences) -> Bitext:
    """Make each text a pair with nothing on its other side."""
    return Bitext((lang, lang), texts, Sentences(texts.tokens[:0], np.zeros_like(texts.starts)))


def corpus_of_words(
    vocabularies: dict[str, Vocabulary], bitexts: list[Bitext], fingerprint: str
) -> Corpus:
    """Make a corpus that knows each word in its commonest written form only."""
    forms = {lang: words.words for lang, words in vocabularies.items()}
    return Corpus(vocabularies, bitexts, forms, bitexts, {}, fingerprint)


def encode_texts(
    texts: Iterable[tuple[str, str]], files: Sequence[InputFile], settings: TextSettings, run: Run
) -> MonolingualCorpus:
    """Encode (language, text) pairs. `files`, which they come from, measure the progress."""
    counters: dict[str, FormCounter] = {}
    writers: dict[str, SideWriter] = {}

    def pipeline_of(lang: str) -> TextPipeline:
        if lang not in counters:
            tokenizer = run.tokenizers.get(lang)
            pipeline = TextPipeline.for_language(lang, settings.word_characters, tokenizer)
            counters[lang] = FormCounter(pipeline)
            writers[lang] = SideWriter(counters[lang], run.scratch, ArrayFile)
        return counters[lang].pipeline

    shards = _cut_shards((pipeline_of(lang), text) for lang, text in texts)
    limit = VocabularyLimit(run.memory)
    with reading_stage(files, run) as stage:
        for lang, side in run.executor.map(_tokenize, shards, settings.pretokenized):
            writers[lang].append(side)
            limit.enforce(counters.values())
            stage.reach(sum(file.position() for file in files))
        vocabularies, sentences = {}, {}
        for lang, counter in counters.items():
            vocabularies[lang], word_of_form = counter.vocabulary()
            sentences[lang] = writers[lang].renumbered(word_of_form)
    check_tokenizers(run.tokenizers, counters)
    limit.report()
    return MonolingualCorpus(vocabularies, sentences)


def _cut_shards(texts: Iterable[tuple[TextPipeline, str]]) -> Iterator[Shard]:
    waiting: defaultdict[TextPipeline, list[str]] = defaultdict(list)
    characters: Counter[TextPipeline] = Counter()
    for pipeline, text in texts:
        waiting[pipeline].append(text)
        characters[pipeline] += 1 + len(text)
        if characters[pipeline] >= SHARD_CHARACTERS:
            del characters[pipeline]
            yield pipeline, waiting.pop(pipeline)
    yield from waiting.items()


def _tokenize(shard: Shard, pretokenized: bool) -> tuple[str, TokenizedSide]:
    pipeline, texts = shard
    numberer = SideNumberer()
    for text in texts:
        numberer.add(pipeline.tokenize(text, pretokenized))
    return pipeline.lang, numberer.side()
