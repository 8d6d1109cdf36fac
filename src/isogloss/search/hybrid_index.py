"""An index that finds passages by their words and their vectors, and then scores them in full."""

import functools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from typing import Any, Self

from isogloss.core.errors import IsoglossError
from isogloss.core.executor import batches
from isogloss.core.messages import listed, log
from isogloss.core.settings import StrPath
from isogloss.formats.collections import Document
from isogloss.run import Run
from isogloss.search import base
from isogloss.search.base import INDEX, Hit, IndexJob, SearchIndex
from isogloss.search.blocks import PassageBlock
from isogloss.search.passages import CutDocument, cut
from isogloss.search.searcher import Searcher
from isogloss.space.space import Space
from isogloss.text.pipeline import TextPipeline

# A block is closed at either size, which bounds the memory that building takes.
BLOCK_DOCUMENTS = 150_000
_BLOCK_WORDS = 4_000_000

_SHARD_CHARACTERS = 500_000
"""The text of one task."""


@dataclass(frozen=True)
class HybridIndex(SearchIndex):
    space: Space
    lang: str
    pretokenized: bool
    blocks: Sequence[PassageBlock] = ()

    @classmethod
    def build(cls, job: IndexJob, run: Run) -> Self:
        return cls(job.space, job.lang, job.settings.pretokenized).add(job.documents, run)

    @classmethod
    def write(cls, job: IndexJob, run: Run, path: StrPath) -> None:
        empty = cls(job.space, job.lang, job.settings.pretokenized)
        empty._save_blocks(empty._make_blocks(job.documents, run), path)
        log.info("the index holds the documents' text")

    @classmethod
    def of_parts(cls, manifest: Mapping[str, Any], parts: Mapping[str, Any], space: Space) -> Self:
        lang = space[manifest["lang"]].lang
        dim = space.sentence_encoder(lang).dim
        blocks = [PassageBlock(parts[f"passages-{n}"], dim) for n in range(len(parts))]
        return cls(space, lang, bool(manifest["pretokenized"]), blocks)

    def save(self, path: StrPath) -> None:
        self._save_blocks(self.blocks, path)

    def _save_blocks(self, blocks: Iterable[PassageBlock], path: StrPath) -> None:
        metadata = {
            "lang": self.lang,
            "space": self.space.fingerprint,
            "sentence_vectors": bool(self.space.sentence_vectors),
            "pretokenized": self.pretokenized,
        }
        parts = ((f"passages-{number}", block.arrays) for number, block in enumerate(blocks))
        INDEX.save(path, metadata, parts)

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    def add(self, documents: Iterable[Document], run: Run) -> Self:
        new = list(self._make_blocks(documents, run))
        old = self._blocks_without({name for block in new for name in block.ids}, run)
        if replaced := len(self) - sum(map(len, old)):
            log.info("documents that replace one of the same id: %s", f"{replaced:,}")
        blocks = [*old, *new]
        while len(blocks) > 1 and _should_merge(*blocks[-2:]):
            merged = [document for block in blocks[-2:] for document in block.documents()]
            blocks[-2:] = [self._make_block(merged, run)]
        return replace(self, blocks=blocks)

    def remove(self, ids: Collection[str], run: Run) -> Self:
        if lacking := set(ids).difference(*(block.ids for block in self.blocks)):
            raise IsoglossError(f"the index has no document {listed(map(repr, sorted(lacking)))}")
        return replace(self, blocks=self._blocks_without(ids, run))

    def _blocks_without(self, ids: Collection[str], run: Run) -> list[PassageBlock]:
        """Build the blocks of these documents again without them, so none of their text stays."""
        blocks = []
        for block in self.blocks:
            is_kept = [name not in ids for name in block.ids]
            if all(is_kept):
                blocks.append(block)
            elif any(is_kept):
                blocks.append(self._make_block(list(compress(block.documents(), is_kept)), run))
        return blocks

    def _make_block(self, documents: Sequence[CutDocument], run: Run) -> PassageBlock:
        encoder = self.space.sentence_encoder(self.lang)
        return PassageBlock.build(documents, encoder, run.executor.local.threads)

    def _make_blocks(self, documents: Iterable[Document], run: Run) -> Iterator[PassageBlock]:
        vocabulary = self.space[self.lang].vocabulary
        texts = batches(documents, _SHARD_CHARACTERS, lambda document: len(document.text) + 1)
        shards = run.executor.map(_cut_shard, texts, vocabulary.pipeline, self.pretokenized)
        stream = chain.from_iterable(shards)
        total = words = known_words = wordless = 0
        with run.stage("documents") as stage:
            for batch in batches(stream, _BLOCK_WORDS, CutDocument.count_words, BLOCK_DOCUMENTS):
                block = self._make_block(batch, run)
                total += len(block)
                words += block.token_count
                known_words += block.count_known_tokens(vocabulary)
                wordless += sum(not document.passages for document in batch)
                stage.reach(total)
                yield block
        if not (known_words or (self.blocks and total)):
            raise base.nothing_to_index(total, self.lang)
        base.report_coverage(total, words, known_words)
        if wordless:
            log.warning("documents with no word, which match nothing: %s", f"{wordless:,}")

    def find(self, queries: list[str], lang: str, k: int, pretokenized: bool) -> list[list[Hit]]:
        vocabulary = self.space[lang].vocabulary
        texts = [vocabulary.pipeline.keys(query, pretokenized=pretokenized) for query in queries]
        rankings = self.searcher.search(texts, lang, k) if self.searcher else [[] for _ in texts]
        keys = dict.fromkeys(chain.from_iterable(texts))
        unknown = [key for key in keys if key not in vocabulary.ids]
        if len(unknown) == len(keys) and not any(rankings):
            raise base.nothing_to_ask(lang)
        if words := listed(unknown):
            log.info("words sought by their spelling, since the model lacks them: %s", words)
        return rankings

    @functools.cached_property
    def searcher(self) -> Searcher | None:
        blocks = [block for block in self.blocks if block.passage_count]
        return Searcher(self.space, self.lang, blocks) if blocks else None


def _should_merge(older: PassageBlock, newer: PassageBlock) -> bool:
    """Merging small blocks of like size keeps them few, at little cost for each addition."""
    return older.token_count <= min(2 * newer.token_count, _BLOCK_WORDS / 3)


def _cut_shard(
    shard: list[Document], pipeline: TextPipeline, pretokenized: bool
) -> list[CutDocument]:
    return [cut(document, pipeline, pretokenized) for document in shard]
