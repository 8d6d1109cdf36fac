"""Streams parallel text into an encoded corpus; only the vocabulary is held in memory."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from isogloss.core.arrays import ArrayFile, Ints, starts_of
from isogloss.core.errors import IsoglossError
from isogloss.core.run import Run
from isogloss.corpus.checks import check_corpus
from isogloss.corpus.encoded import Bitext, Corpus, Sentences
from isogloss.corpus.pairs import ParallelSource, Row, Skipped
from isogloss.corpus.vocabulary import FormCounter, numbered, numbering
from isogloss.text.pipeline import TextPipeline, split_at_spaces
from isogloss.text.settings import TextSettings

log = logging.getLogger(__name__)

_SHARD_CHARACTERS = 500_000
_RENUMBERED_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class TokenizedSide:
    forms: list[str]
    tokens: Ints
    lengths: Ints

    @classmethod
    def of(cls, sentences: Sequence[list[str]]) -> "TokenizedSide":
        forms = numbering()
        tokens = numbered(forms, list(chain.from_iterable(sentences)))
        return cls(list(forms), tokens, np.fromiter(map(len, sentences), np.int64))


def tokenize_shard(
    rows: list[Row], pipelines: Sequence[TextPipeline], pretokenized: bool
) -> tuple[list[TokenizedSide], Counter[str]]:
    """Both sides in a numbering of the shard's own, and the lines skipped by reason."""
    split_first, split_second = (split_at_spaces if pretokenized else p.tokenize for p in pipelines)
    pairs: list[tuple[list[str], list[str]]] = []
    skipped: Counter[str] = Counter()
    for row in rows:
        if isinstance(row, Skipped):
            skipped[row.reason] += 1
        elif all(pair := (split_first(row[0]), split_second(row[1]))):
            pairs.append(pair)
            continue
        else:
            skipped["no words on one side"] += 1
        pairs.append(([], []))
    return [TokenizedSide.of(side) for side in zip(*pairs, strict=True)], skipped


class SideWriter:
    """Collects one language's sentences on disk, numbered by written form."""

    def __init__(self, counter: FormCounter, run: Run) -> None:
        self._counter, self._scratch = counter, run.scratch
        self._tokens = ArrayFile(run.scratch, np.int32)
        self._starts = ArrayFile(run.scratch, np.int64)
        self._starts.append([0])

    def append(self, side: TokenizedSide) -> None:
        self._starts.append(starts_of(side.lengths)[1:] + self._tokens.size)
        self._tokens.append(self._counter.add(side.forms, side.tokens))

    def written(self) -> Sentences:
        return Sentences(self._tokens.mapped(), self._starts.mapped())

    def renumbered(self, word_of_form: Ints) -> Sentences:
        written, words = self.written(), ArrayFile(self._scratch, np.int32)
        for start in range(0, len(written.tokens), _RENUMBERED_AT_ONCE):
            words.append(word_of_form[written.tokens[start : start + _RENUMBERED_AT_ONCE]])
        return Sentences(words.mapped(), written.starts)


def encode(
    sources: Sequence[ParallelSource],
    settings: TextSettings,
    run: Run,
    pipelines: Mapping[str, TextPipeline] | None = None,
) -> Corpus:
    """Sources with the same two languages become one bitext, in the order given.

    `pipelines` are those of a saved model, to use in place of each language's usual one.
    """
    counters = {
        lang: FormCounter(
            pipelines[lang]
            if pipelines
            else TextPipeline.for_language(lang, settings.word_characters)
        )
        for source in sources
        for lang in source.langs
    }
    writers = {
        langs: [SideWriter(counters[lang], run) for lang in langs]
        for langs in dict.fromkeys(source.langs for source in sources)
    }
    skipped: Counter[str] = Counter()
    files = [file for source in sources for file in source.files]
    with run.stage("Reading", sum(file.size or 0 for file in files) or None) as stage:
        for source in sources:
            own = [counters[lang].pipeline for lang in source.langs]
            shards = _shards(source.rows)
            tokenized = run.executor.map(tokenize_shard, shards, own, settings.pretokenized)
            for sides, shard_skipped in tokenized:
                for writer, side in zip(writers[source.langs], sides, strict=True):
                    writer.append(side)
                skipped += shard_skipped
                stage.reach(sum(file.position() for file in files))
        corpus = _assemble(counters, writers, skipped)

    log.info("read %s pairs, %s tokens", f"{corpus.pair_count:,}", f"{corpus.token_count:,}")
    for reason, lines in skipped.items():
        log.warning("lines skipped (%s): %s", reason, f"{lines:,}")
    check_corpus(corpus, settings.pretokenized)
    return corpus


def require_pairs(corpus: Corpus, sources: Sequence[ParallelSource]) -> None:
    for bitext in corpus.bitexts:
        if not bitext.token_count:
            names = ", ".join(str(source) for source in sources if source.langs == bitext.langs)
            raise IsoglossError(f"{names}: no pair has words on both sides")


def _shards(rows: Iterable[Row]) -> Iterator[list[Row]]:
    shard, characters = [], 0
    for row in rows:
        shard.append(row)
        characters += 1 if isinstance(row, Skipped) else 1 + len(row[0]) + len(row[1])
        if characters >= _SHARD_CHARACTERS:
            yield shard
            shard, characters = [], 0
    if shard:
        yield shard


def _assemble(
    counters: dict[str, FormCounter],
    writers: dict[tuple[str, str], list[SideWriter]],
    skipped: Counter[str],
) -> Corpus:
    digest = hashlib.sha256()
    vocabularies, word_of_form = {}, {}
    for lang, counter in counters.items():
        vocabularies[lang], word_of_form[lang] = counter.vocabulary()
        digest.update(" ".join([lang, *vocabularies[lang].keys, "\n"]).encode())
    bitexts, written = [], []
    for langs, (first, second) in writers.items():
        sides = first.renumbered(word_of_form[langs[0]]), second.renumbered(word_of_form[langs[1]])
        bitexts.append(Bitext(langs, *sides))
        written.append(Bitext(langs, first.written(), second.written()))
        for side in sides:
            # Skipped lines do not change what is learnt, so they leave the fingerprint alone.
            digest.update(side.tokens.data)
            digest.update(np.unique(side.starts).data)
    forms = {lang: list(counter.forms) for lang, counter in counters.items()}
    return Corpus(vocabularies, bitexts, forms, written, dict(skipped), digest.hexdigest())
