"""Streams parallel text into an encoded corpus; only the vocabulary is held in memory."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from isogloss.core.arrays import Ints, starts_of
from isogloss.core.errors import IsoglossError
from isogloss.core.mapped import ArrayFile, NewWriter, digest_of, pieces
from isogloss.core.messages import listed, log
from isogloss.core.processes import in_processes
from isogloss.core.progress import Stage
from isogloss.corpus.batching import TextBatch, read_batches
from isogloss.corpus.checks import check_corpus
from isogloss.corpus.counting import FormCounter, VocabularyLimit
from isogloss.corpus.encoded import Bitext, Corpus, Places, Sentences
from isogloss.corpus.pairs import ParallelSource, Row, Skipped, cache_key_of
from isogloss.corpus.remarks import MARKUP, Remark, Remarks, signs_of_tokenising
from isogloss.corpus.vocabulary import numbering
from isogloss.formats.files import InputFile
from isogloss.run import Run
from isogloss.text.offsets import as_given
from isogloss.text.pipeline import TextPipeline, check_tokenizers, with_tokenizer
from isogloss.text.settings import TextSettings

_DISK_PER_TEXT_BYTE = 2
LEAST_BYTES_FOR_PROCESSES = 10_000_000
"""Less text is tokenised in about the time that processes take to start."""
_MOST_PROCESSES = 4
"""This process counts the words, and cannot keep many more of them busy."""

Keep = Callable[[str], str] | None
"""If the raw text is to be kept as well, the function that gives what is stored of a sentence."""


@dataclass(frozen=True)
class TokenizedSide:
    """One language of a shard. Its tokens number its `forms`, which no other shard shares."""

    forms: list[str]
    counts: Ints
    tokens: Ints
    lengths: Ints


class SideNumberer:
    """Numbers each sentence as it comes, while its words are still in the CPU's cache."""

    def __init__(self) -> None:
        self._forms = numbering()
        self._tokens: list[int] = []
        self._lengths: list[int] = []

    def add(self, words: list[str]) -> None:
        self._tokens += map(self._forms.__getitem__, words)
        self._lengths.append(len(words))

    def side(self) -> TokenizedSide:
        tokens = np.fromiter(self._tokens, np.int32, len(self._tokens))
        lengths = np.array(self._lengths, np.int64)
        return TokenizedSide(list(self._forms), np.bincount(tokens), tokens, lengths)


class TokenizedShard(NamedTuple):
    source: int
    """Its number."""
    sides: list[TokenizedSide]
    raw: list[Sentences]
    """If the text is kept: each side, and then the pairs' ids."""
    remarks: list[Remark]
    position: int
    """How many bytes of its source had been read."""


def tokenize_shard(
    numbered_batch: tuple[int, TextBatch],
    pipelines: Sequence[Sequence[TextPipeline]],
    pretokenized: bool,
    keep: Keep,
) -> TokenizedShard:
    """Read and tokenise a batch. `pipelines` has those of each source's two sides."""
    source, batch = numbered_batch
    rows, (first, second) = batch.read(), pipelines[source]
    # Monolingual text has one pipeline twice, and nothing on its second side.
    needed_sides = len({first, second})
    texts: list[tuple[str, str]] = []
    numberers = SideNumberer(), SideNumberer()
    remarks: list[Remark] = []
    no_words: tuple[list[str], list[str]] = [], []
    for number, row in enumerate(rows):
        text, pair = ("", ""), no_words
        if isinstance(row, Skipped):
            remarks.append(Remark(number, row.reason, row.origin))
        else:
            text = (
                first.unmarked(row[0], pretokenized, row[1]),
                second.unmarked(row[1], pretokenized, row[0]),
            )
            if text[0] is not row[0] or text[1] is not row[1]:
                remarks.append(Remark(number, MARKUP))
            pair = first.split(text[0], pretokenized), second.split(text[1], pretokenized)
            if not all(pair[:needed_sides]):
                remarks.append(Remark(number, "no words on one side", getattr(row, "origin", None)))
                pair = no_words
        texts.append(text)
        numberers[0].add(pair[0])
        numberers[1].add(pair[1])
    if not pretokenized:
        remarks += signs_of_tokenising(texts)
    raw = []
    if keep:
        langs = first.lang, second.lang
        ids = (_record_of(row, text, langs) for row, text in zip(rows, texts, strict=True))
        raw = [Sentences.of_texts(map(keep, side)) for side in zip(*texts, strict=True)]
        raw.append(Sentences.of_texts(ids))
    sides = [numberer.side() for numberer in numberers]
    return TokenizedShard(source, sides, raw, remarks, batch.position)


def _record_of(row: Row, plain: tuple[str, str], langs: tuple[str, str]) -> str:
    """Note a row's id, and the markup that its `plain` text lacks."""
    origin, with_markup = getattr(row, "origin", None), {}
    if not isinstance(row, Skipped) and (origin or row != plain):
        given = (origin and origin.tagged) or map(as_given, row)
        sides = zip(langs, given, plain, strict=True)
        with_markup = {lang: text for lang, text, words in sides if text != words}
    return Places.record_of(origin.id if origin else "", with_markup)


class SentenceFile:
    """Collects sentences. Their starts go to disk, and their tokens to a `new_writer`."""

    def __init__(self, folder: Path, dtype: DTypeLike, new_writer: NewWriter = ArrayFile) -> None:
        self._tokens, self._starts = new_writer(folder, dtype), ArrayFile(folder, np.int64)
        self._starts.append([0])

    def append(self, sentences: Sentences, numbers: Ints | None = None) -> None:
        self._starts.append(sentences.starts[1:] + self._tokens.size)
        self._tokens.append(sentences.tokens, numbers)

    def mapped(self) -> Sentences:
        return Sentences(self._tokens.mapped(), self._starts.mapped())


def renumber(sentences: Sentences, numbers: Ints, folder: Path, new_writer: NewWriter) -> Sentences:
    """Replace each token t by `numbers[t]`."""
    tokens = new_writer(folder, np.int32)
    tokens.append(sentences.tokens, numbers)
    return Sentences(tokens.mapped(), sentences.starts)


class SideWriter:
    """Collects one language's sentences, numbered by written form."""

    def __init__(self, counter: FormCounter, folder: Path, new_writer: NewWriter) -> None:
        self._counter, self._folder, self._new_writer = counter, folder, new_writer
        self._written = SentenceFile(folder, np.int32, new_writer)
        self.raw = SentenceFile(folder, np.uint8, new_writer)

    def append(self, side: TokenizedSide) -> None:
        numbers = self._counter.add(side.forms, side.counts)
        self._written.append(Sentences(side.tokens, starts_of(side.lengths)), numbers)

    def written(self) -> Sentences:
        return self._written.mapped()

    def renumbered(self, word_of_form: Ints) -> Sentences:
        return renumber(self.written(), word_of_form, self._folder, self._new_writer)


class _BitextWriter:
    """Collects the shards of one language pair, which may come from several sources."""

    def __init__(self, counters: Sequence[FormCounter], sources: list[int], run: Run) -> None:
        new_writer = run.executor.array_writer
        self.sides = [SideWriter(counter, run.scratch, new_writer) for counter in counters]
        self._ids = SentenceFile(run.scratch, np.uint8, new_writer)
        self._pairs_by_source = dict.fromkeys(sources, 0)

    def append(self, shard: TokenizedShard) -> None:
        for writer, side in zip(self.sides, shard.sides, strict=True):
            writer.append(side)
        raw_files = [*(writer.raw for writer in self.sides), self._ids]
        for file, texts in zip(raw_files, shard.raw, strict=False):
            file.append(texts)
        self._pairs_by_source[shard.source] += len(shard.sides[0].lengths)

    def places(self) -> Places:
        return Places([], starts_of(list(self._pairs_by_source.values()))[:-1], self._ids.mapped())


def reading_stage(files: Sequence[InputFile], run: Run) -> Stage:
    """Check that the disk has room for the encoded text, and start to report progress."""
    needed = _DISK_PER_TEXT_BYTE * sum(file.likely_text_size for file in files)
    run.require_scratch(needed, "reading this corpus")
    return run.stage("Reading", _total_size(files) or None)


def _total_size(files: Sequence[InputFile]) -> int:
    return sum(file.size or 0 for file in files)


def _tokenizing_processes(files: Sequence[InputFile], run: Run) -> int:
    """A user's tokeniser may not survive pickling, and each process would take memory."""
    is_small = sum(file.likely_text_size for file in files) < LEAST_BYTES_FOR_PROCESSES
    if is_small or run.tokenizers or run.memory or run.executor.client:
        return 1
    return min(run.executor.local.threads, _MOST_PROCESSES)


def encode(
    sources: Sequence[ParallelSource],
    settings: TextSettings,
    run: Run,
    pipelines: Mapping[str, TextPipeline] | None = None,
    *,
    keep: Keep = None,
    reports: bool = True,
) -> Corpus:
    """Tokenise and number the text. Sources with the same two languages become one bitext.

    `pipelines` are those of a saved model, to use in place of each language's usual one. Without
    `reports`, nothing is said of skipped lines or of signs that the text is not what was meant.
    """
    orders = {frozenset(source.langs): source.langs for source in reversed(sources)}
    sources = [source.in_order(orders[frozenset(source.langs)]) for source in sources]
    counters = {
        lang: FormCounter(
            with_tokenizer(pipelines[lang], run.tokenizers)
            if pipelines
            else TextPipeline.for_language(lang, settings.word_characters, run.tokenizers.get(lang))
        )
        for source in sources
        for lang in source.langs
    }
    check_tokenizers(run.tokenizers, counters)
    writers = {
        langs: _BitextWriter(
            [counters[lang] for lang in langs],
            [number for number, source in enumerate(sources) if source.langs == langs],
            run,
        )
        for langs in dict.fromkeys(source.langs for source in sources)
    }
    by_source = [[counters[lang].pipeline for lang in source.langs] for source in sources]
    offsets = starts_of([_total_size(source.files) for source in sources]).tolist()
    remarks, limit = Remarks(names_sources=len(sources) > 1), VocabularyLimit(run.memory)
    files = [file for source in sources for file in source.files]
    processes = _tokenizing_processes(files, run)
    batches = read_batches(sources, run, for_processes=processes > 1)
    with reading_stage(files, run) as stage:
        with in_processes(tokenize_shard, processes) as tokenize:
            for shard in run.executor.map_leaving(
                tokenize, batches, by_source, settings.pretokenized, keep
            ):
                source = sources[shard.source]
                writers[source.langs].append(shard)
                remarks.add(shard.remarks, source, len(shard.sides[0].lengths))
                limit.enforce(counters.values())
                stage.reach(offsets[shard.source] + shard.position)
        corpus = _assemble(counters, writers, remarks.skipped, run)
    if keep:
        raw = [
            Bitext(langs, *(side.raw.mapped() for side in writer.sides))
            for langs, writer in writers.items()
        ]
        corpus = replace(corpus, raw=raw, places=[writer.places() for writer in writers.values()])

    if reports:
        log.info("read %s pairs, %s tokens", f"{corpus.pair_count:,}", f"{corpus.token_count:,}")
        remarks.report()
        limit.report()
        check_corpus(corpus, settings.pretokenized, run.executor)
    return corpus


def encoded_with_text(
    sources: Sequence[ParallelSource],
    settings: TextSettings,
    run: Run,
    pipelines: Mapping[str, TextPipeline] | None = None,
) -> Corpus:
    """Encode the sources and keep their raw text, or take the result from the cache."""
    key = run.cache and cache_key_of(sources, settings)
    key = key and [key, {lang: pipeline.as_dict() for lang, pipeline in (pipelines or {}).items()}]
    corpus = run.cached(
        "corpus", key, lambda run: encode(sources, settings, run, pipelines, keep=str)
    )
    require_pairs(corpus, sources)
    return with_names(corpus, sources)


def with_names(corpus: Corpus, sources: Sequence[ParallelSource]) -> Corpus:
    """Record the files' names, without the folder above them, which a model should not reveal."""
    named = [
        places._replace(files=relative_names(_sources_of(bitext, sources)))
        for places, bitext in zip(corpus.places, corpus.bitexts, strict=True)
    ]
    return replace(corpus, places=named)


def relative_names(sources: Sequence[ParallelSource]) -> list[str]:
    """Name each source's first file from the folder that holds them all."""
    paths = [Path(source.files[0].name if source.files else "") for source in sources]
    folder = os.path.commonpath([path.absolute().parent for path in paths])
    return [path.absolute().relative_to(folder).as_posix() if path.name else "" for path in paths]


def require_pairs(corpus: Corpus, sources: Sequence[ParallelSource]) -> None:
    """Refuse a corpus in which some language pair has no words."""
    for bitext in corpus.bitexts:
        if not bitext.token_count:
            cause = "no pair has words on both sides" if bitext.is_paired else "it has no words"
            raise IsoglossError(f"{listed(map(str, _sources_of(bitext, sources)))}: {cause}")


def _sources_of(bitext: Bitext, sources: Sequence[ParallelSource]) -> list[ParallelSource]:
    return [source for source in sources if {*source.langs} == {*bitext.langs}]


def _assemble(
    counters: dict[str, FormCounter],
    writers: dict[tuple[str, str], _BitextWriter],
    skipped: dict[str, int],
    run: Run,
) -> Corpus:
    """Renumber the tokens from written forms to words, and work out the corpus's fingerprint."""

    def read_pieces(tokens: Ints) -> Iterator[Ints]:
        return run.executor.map(np.asarray, pieces(tokens))

    digest = hashlib.sha256()
    vocabularies, word_of_form = {}, {}
    for lang, counter in counters.items():
        vocabularies[lang], word_of_form[lang] = counter.vocabulary()
        digest.update(" ".join([lang, *vocabularies[lang].keys, "\n"]).encode())
    bitexts, written = [], []
    for langs, writer in writers.items():
        first, second = writer.sides
        sides = first.renumbered(word_of_form[langs[0]]), second.renumbered(word_of_form[langs[1]])
        bitexts.append(Bitext(langs, *sides))
        written.append(Bitext(langs, first.written(), second.written()))
        for side in sides:
            digest.update(digest_of(side.tokens, read=read_pieces).encode())
            # Skipped lines do not change what is learnt, so they leave the fingerprint alone.
            for lengths in side.length_blocks():
                digest.update(lengths[lengths > 0].data)
    forms = {lang: counter.forms_by_number() for lang, counter in counters.items()}
    return Corpus(vocabularies, bitexts, forms, written, skipped, digest.hexdigest())
