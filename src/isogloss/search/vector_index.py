"""An index with one vector for each document, and exact search in it.

The words' weights depend on the whole collection. So it is built in two passes: the words are
counted to disk, and then their vectors are summed.
"""

import functools
import uuid
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, Self

import numpy as np
from safetensors.numpy import load_file, save
from scipy.sparse import csr_array, vstack

from isogloss.core.arrays import Floats, filled_rows
from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.executor import batches
from isogloss.core.messages import listed, log, option
from isogloss.core.settings import StrPath
from isogloss.formats.collections import Document
from isogloss.run import Run
from isogloss.search import base
from isogloss.search.base import INDEX, Hit, IndexJob, SearchIndex, pack_strings, unpack_strings
from isogloss.space.space import Space
from isogloss.store.parts import Arrays
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.neighbours import row_blocks
from isogloss.vectors.text_encoder import Bags, TextEncoder
from isogloss.vectors.weighting import inverse_document_frequencies, word_weights
from isogloss.vectors.whitening import second_moments, whitening

SHARD_CHARACTERS = 2_000_000
"""The text of one task."""
# A block is closed at so many documents, or at so many pairs of document and word.
BLOCK_DOCUMENTS = 16_384
_BLOCK_COUNTS = 4_000_000


@dataclass(frozen=True)
class VectorIndex(SearchIndex):
    space: Space
    lang: str
    weighting: str
    encoder: TextEncoder
    blocks: Sequence[Arrays]
    """The `vectors`, `ids` and `openings` of some documents each."""
    has_integer_ids: bool

    @classmethod
    def build(cls, job: IndexJob, run: Run) -> Self:
        index = cls.build_lazily(job, run)
        return replace(index, blocks=list(index.blocks))

    @classmethod
    def write(cls, job: IndexJob, run: Run, path: StrPath) -> None:
        cls.build_lazily(job, run).save(path)
        log.info("the index holds the opening words of each document")

    @classmethod
    def build_lazily(cls, job: IndexJob, run: Run) -> Self:
        """Build an index that computes each block on demand, from the run's scratch folder."""
        space, documents, lang, settings = job
        side, weighting = space[lang], settings.weighting or "sif"
        counted = _count_collection(documents, side, settings.pretokenized, run)
        if weighting == "idf":
            weights = inverse_document_frequencies(counted.frequencies, counted.documents)
        else:
            weights = word_weights(side, weighting)
        moments = second_moments(side.vectors, counted.occurrences * weights**2)
        encoder = _make_encoder(side, weights, whitening(moments, settings.whitening_strength))
        blocks = _LazyBlocks(counted.paths, encoder)
        return cls(space, side.lang, weighting, encoder, blocks, counted.has_integer_ids)

    @classmethod
    def of_parts(cls, manifest: Mapping[str, Any], parts: Mapping[str, Any], space: Space) -> Self:
        side = space[manifest["lang"]]
        weights, matrix = parts["encoder"]["weights"], parts["encoder"]["whitening"]
        if weights.shape != (len(side),) or matrix.shape != (space.dim, space.dim):
            raise ValueError("its weights do not fit the model")
        blocks = [parts[f"block-{number}"] for number in range(manifest["blocks"])]
        for block in blocks:
            for name in ("ids", "openings"):
                text, starts = unpack_strings(block, name)
                if block["vectors"].shape != (len(starts) - 1, space.dim) or text.dtype != np.uint8:
                    raise ValueError(f"its vectors and {name} do not fit each other")
        encoder = _make_encoder(side, weights, matrix)
        has_integer_ids = bool(manifest.get("integer_ids"))
        return cls(space, side.lang, manifest["weighting"], encoder, blocks, has_integer_ids)

    def save(self, path: StrPath) -> None:
        metadata = {
            "lang": self.lang,
            "weighting": self.weighting,
            "space": self.space.fingerprint,
            "blocks": len(self.blocks),
            "integer_ids": self.has_integer_ids,
        }
        weights, matrix = self.encoder.weights, self.encoder.whitening
        assert weights is not None and matrix is not None
        encoder = "encoder", Arrays(weights=weights, whitening=matrix)
        blocks = ((f"block-{number}", block) for number, block in enumerate(self.blocks))
        INDEX.save(path, metadata, chain([encoder], blocks))

    def __len__(self) -> int:
        return sum(len(block["vectors"]) for block in self.blocks)

    def add(self, documents: Iterable[Document], run: Run) -> Self:
        _refuse_change()

    def remove(self, ids: Collection[str], run: Run) -> Self:
        _refuse_change()

    def find(self, queries: list[str], lang: str, k: int, pretokenized: bool) -> list[list[Hit]]:
        side, vectors = self.space[lang], self.encode(queries, lang, pretokenized=pretokenized)
        if not vectors.any():
            raise base.nothing_to_ask(side.lang)
        unknown = base.unknown_keys(queries, side, pretokenized)
        has_guess = filled_rows(side.guess(unknown))
        for fate, chosen in (("guessed", has_guess), ("left out", ~has_guess)):
            if words := listed(compress(unknown, chosen)):
                log.warning("words %s because the model lacks them: %s", fate, words)
        return self.search(vectors, k)

    def encode(self, queries: Sequence[str], lang: str, *, pretokenized: bool = False) -> Floats:
        side, encoder = self.space[lang], self.encoder
        if side.lang != self.lang:
            encoder = _make_encoder(side, word_weights(side, self.weighting), encoder.whitening)
        return encoder(queries, pretokenized)

    def search(self, queries: Floats, k: int) -> list[list[Hit]]:
        """Find the `k` best documents for each encoded query, and none for a query of zeros."""
        best: list[list[Hit]] = [[] for _ in queries]
        asked = np.flatnonzero(queries.any(axis=1))
        for block in self.blocks:
            label = functools.cache(functools.partial(_read_label, block))
            for span in row_blocks(len(asked), len(block["vectors"])):
                cosines = queries[asked[span]] @ block["vectors"].T
                for query, scores in zip(asked[span], cosines, strict=True):
                    best[query] = _merge_hits(best[query], label, scores, k)
        if self.has_integer_ids:
            return [[hit._replace(id=int(hit.id)) for hit in hits] for hits in best]
        return best


def _refuse_change() -> NoReturn:
    raise IsoglossError(
        f"an index of vectors alone cannot be changed; index again without {option('weighting')}"
    )


def _make_encoder(side: Embedding, weights: Floats, matrix: Floats | None) -> TextEncoder:
    return replace(side.encoder, weights=weights, whitening=matrix, unit_length=True)


def _read_label(block: Arrays, row: int) -> tuple[str, str]:
    return unpack_strings(block, "ids").text(row), unpack_strings(block, "openings").text(row)


def _merge_hits(
    hits: list[Hit], label: Callable[[int], tuple[str, str]], scores: Floats, k: int
) -> list[Hit]:
    """Keep the `k` best of the hits so far and of a block's documents."""
    least = hits[-1].score if len(hits) == k else -np.inf
    rows = np.flatnonzero(scores >= least)
    if len(rows) > k:
        rows = rows[scores[rows] >= np.partition(scores[rows], -k)[-k]]
    found = [
        Hit(score, *label(row))
        for row, score in zip(rows.tolist(), scores[rows].tolist(), strict=True)
    ]
    return sorted(hits + found, reverse=True)[:k]


class _CountedShard(NamedTuple):
    ids: list[Any]
    openings: list[str]
    bags: Bags

    @property
    def share_of_block(self) -> float:
        return max(len(self.ids) / BLOCK_DOCUMENTS, self.bags.counts.nnz / _BLOCK_COUNTS)


class _CountedCollection(NamedTuple):
    paths: list[Path]
    """A file of counts for each block."""
    documents: int
    frequencies: Floats
    """The number of documents that have each word."""
    occurrences: Floats
    has_integer_ids: bool


def _count_collection(
    documents: Iterable[Document], side: Embedding, pretokenized: bool, run: Run
) -> _CountedCollection:
    paths, frequencies, occurrences = [], np.zeros(len(side)), np.zeros(len(side))
    total = words = wordless = integer_ids = 0
    texts = batches(documents, SHARD_CHARACTERS, lambda item: len(item.text), BLOCK_DOCUMENTS)
    shards = run.executor.map(_count_shard, texts, side, pretokenized)
    with run.stage("documents") as stage:
        for block in batches(shards, 1, lambda shard: shard.share_of_block):
            paths.append(_spill(block, run.scratch))
            for ids, _, bags in block:
                frequencies += np.bincount(bags.counts.indices, minlength=len(side))
                occurrences += np.bincount(bags.counts.indices, bags.counts.data, len(side))
                total += len(ids)
                words += bags.tokens
                integer_ids += sum(isinstance(name, int) for name in ids)
                has_word = (np.diff(bags.counts.indptr) > 0) | filled_rows(bags.guessed)
                wordless += int(np.sum(~has_word))
            stage.reach(total)
    if wordless == total:
        raise base.nothing_to_index(total, side.lang)
    base.report_coverage(total, words, occurrences.sum())
    if wordless:
        log.warning("documents with no known word, which match nothing: %s", f"{wordless:,}")
    return _CountedCollection(paths, total, frequencies, occurrences, integer_ids == total)


def _count_shard(shard: list[Document], side: Embedding, pretokenized: bool) -> _CountedShard:
    ids, texts, *_ = zip(*shard, strict=True)
    bags = side.encoder.bags(texts, pretokenized)
    return _CountedShard(list(ids), list(map(base.opening_of, texts)), bags)


def _spill(block: list[_CountedShard], folder: Path) -> Path:
    """Write a block's counts to a new file, for `_LazyBlocks` to read."""
    path = folder / f"{uuid.uuid4().hex}.safetensors"
    counts = vstack([shard.bags.counts for shard in block], format="csr")
    arrays = {
        "counts": counts.data,
        "words": counts.indices,
        "starts": counts.indptr,
        "guessed": np.concatenate([shard.bags.guessed for shard in block]),
        "guess_counts": np.concatenate([shard.bags.guess_counts for shard in block]),
        **pack_strings("ids", [str(name) for shard in block for name in shard.ids]),
        **pack_strings("openings", [opening for shard in block for opening in shard.openings]),
    }
    with os_errors("write", path):
        path.write_bytes(save(arrays))
    return path


@dataclass(frozen=True)
class _LazyBlocks(Sequence[Arrays]):
    """Blocks whose vectors are computed from the counts on disk whenever one is asked for."""

    paths: list[Path]
    encoder: TextEncoder

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, number: Any) -> Any:
        block = Arrays(load_file(self.paths[number]))
        counts, words, starts = (block.pop(name) for name in ("counts", "words", "starts"))
        table = csr_array((counts, words, starts), (len(starts) - 1, len(self.encoder.vocabulary)))
        bags = Bags(table, block.pop("guessed"), block.pop("guess_counts"))
        block["vectors"] = self.encoder.means(bags)
        return block
