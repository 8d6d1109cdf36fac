"""An index that finds passages by their words and their vectors, and then scores them in full."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from typing import Any, NamedTuple, Self

import numpy as np

from isogloss.core.arrays import Ints, starts_of
from isogloss.core.errors import IsoglossError
from isogloss.core.executor import batches
from isogloss.core.messages import listed, log
from isogloss.core.settings import StrPath
from isogloss.corpus.keyed import KeyedText
from isogloss.formats.collections import Document
from isogloss.run import Run
from isogloss.search import base
from isogloss.search.base import INDEX, Hit, IndexJob, SearchIndex
from isogloss.search.blocks import PassageBlock
from isogloss.search.candidates import Retriever
from isogloss.search.matches import WordSet
from isogloss.search.passages import CutDocument, cut
from isogloss.search.scoring import PassageScorer, Query
from isogloss.space.space import Space
from isogloss.text.pipeline import TextPipeline

# A block is closed at either size, which bounds the memory that building takes.
BLOCK_DOCUMENTS = 150_000
_BLOCK_WORDS = 4_000_000

_SHARD_CHARACTERS = 500_000
"""The text of one task."""
_LEAST_DEPTH = 25
"""So many passages are taken by their words, and as many by their vectors."""


class Candidate(NamedTuple):
    block: PassageBlock
    document: int
    passage: int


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
        side = self.space[lang]
        texts = [KeyedText.of(side.vocabulary.pipeline, [text], pretokenized) for text in queries]
        rankings = [self._search(text, side.lang, k) for text in texts]
        if not (any(rankings) or any(key in side for text in texts for key in text.keys)):
            raise base.nothing_to_ask(side.lang)
        if unknown := listed(base.unknown_keys(queries, side, pretokenized)):
            log.info("words sought by their spelling, since the model lacks them: %s", unknown)
        return rankings

    def shortlist(
        self, text: KeyedText, lang: str, k: int
    ) -> tuple[list[Candidate], PassageScorer]:
        """Find passages of at least `k` documents for a query, and prepare to score them."""
        blocks = [block for block in self.blocks if block.passage_count]
        words = WordSet.of(self.space.sentence_encoder(lang), text.keys)
        (vector,) = words.text_vectors(text.counts())
        retriever = Retriever(blocks, words, vector, self.space.lexicon(lang, self.lang))
        depth = max(_LEAST_DEPTH, k)
        while True:
            found = list(zip(blocks, retriever.retrieve(depth), strict=True))
            candidates = _list_candidates(found)
            documents = {(block, document) for block, document, _ in candidates}
            if len(documents) >= k or depth >= retriever.passage_count:
                break
            # One long document may take all the places.
            depth *= 4
        parts, sizes = zip(*(block.sentences_of(rows) for block, rows in found), strict=True)
        sentences, starts = KeyedText.joined(parts), starts_of(np.concatenate(sizes))
        weights = words.weights * (1 - retriever.passage_shares)
        query = Query(words, text.sentences.tokens, vector, weights)
        passage_words = WordSet.of(self.space.sentence_encoder(self.lang), sentences.keys)
        return candidates, PassageScorer(query, passage_words, sentences, starts)

    def _search(self, text: KeyedText, lang: str, k: int) -> list[Hit]:
        """Rank the documents, each by its best passage."""
        if not (text.keys and any(block.passage_count for block in self.blocks)):
            return []
        candidates, scorer = self.shortlist(text, lang, k)
        if not scorer.strengths.any():
            return []
        scores = scorer.scores()
        rising = np.argsort(scores, kind="stable").tolist()
        best = {(candidates[n].block, candidates[n].document): n for n in rising}
        labels = {n: block.label(document) for (block, document), n in best.items()}
        hits = []
        for n in sorted(labels, key=lambda n: (scores[n], str(labels[n][0])), reverse=True)[:k]:
            passage = candidates[n].block.passage(candidates[n].passage)
            matches = tuple(compress(passage.spans(), scorer.mark(n)))
            name, opening = labels[n]
            hits.append(Hit(float(scores[n]), name, opening, passage.text, matches))
        return hits


def _list_candidates(found: Iterable[tuple[PassageBlock, Ints]]) -> list[Candidate]:
    return [
        Candidate(block, int(block.passage_documents[passage]), passage)
        for block, passages in found
        for passage in passages.tolist()
    ]


def _should_merge(older: PassageBlock, newer: PassageBlock) -> bool:
    """Merging small blocks of like size keeps them few, at little cost for each addition."""
    return older.token_count <= min(2 * newer.token_count, _BLOCK_WORDS / 3)


def _cut_shard(
    shard: list[Document], pipeline: TextPipeline, pretokenized: bool
) -> list[CutDocument]:
    return [cut(document, pipeline, pretokenized) for document in shard]
