"""Building an index of vectors in bounded memory: count the words to disk, then sum them."""

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save
from scipy.sparse import csr_array, vstack

from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.executor import batches
from isogloss.core.messages import log
from isogloss.formats.collections import Document
from isogloss.run import Run
from isogloss.search.passages import opening_of
from isogloss.search.settings import IndexSettings
from isogloss.search.stored import packed
from isogloss.search.vector_index import VectorIndex, index_encoder
from isogloss.space.space import Space
from isogloss.store.parts import Arrays
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.text_encoder import Bags, TextEncoder
from isogloss.vectors.weighting import inverse_document_frequencies, word_weights
from isogloss.vectors.whitening import second_moments, whitening

SHARD_CHARACTERS = 2_000_000
BLOCK_DOCUMENTS = 16_384
BLOCK_COUNTS = 4_000_000


@dataclass(frozen=True)
class _Counted:
    ids: list[Any]
    openings: list[str]
    bags: Bags


@dataclass(frozen=True)
class _Blocks(Sequence[Arrays]):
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


def build_index(
    space: Space, documents: Iterable[Document], lang: str, settings: IndexSettings, run: Run
) -> VectorIndex:
    """An index that lasts as long as the run's scratch folder, unless it is saved."""
    side, paths, weighting = space[lang], [], settings.weighting or "sif"
    holders, occurrences = np.zeros(len(side), np.int64), np.zeros(len(side))
    total = tokens = wordless = numbers = 0
    texts = batches(documents, SHARD_CHARACTERS, lambda own: len(own.text), BLOCK_DOCUMENTS)
    shards = run.executor.map(_count, texts, side, settings.pretokenized)
    with run.stage("documents") as stage:
        for block in batches(shards, 1, _share_of_a_block):
            counts = vstack([shard.bags.counts for shard in block], format="csr")
            paths.append(_spill(block, counts, run.scratch))
            holders += np.bincount(counts.indices, minlength=len(side))
            occurrences += np.bincount(counts.indices, counts.data, minlength=len(side))
            total += counts.shape[0]
            numbers += sum(isinstance(name, int) for shard in block for name in shard.ids)
            tokens += sum(shard.bags.tokens for shard in block)
            has_guess = np.concatenate([shard.bags.guessed.any(axis=1) for shard in block])
            wordless += int(np.sum((np.diff(counts.indptr) == 0) & ~has_guess))
            stage.reach(total)
    if wordless == total:
        cause = f"has a word that the model knows in {side.lang}" if total else "was found"
        raise IsoglossError(f"no document {cause}")
    known = f"{occurrences.sum() / tokens:.1%}"
    log.info(
        "%s documents; the model knows %s of their %s words", f"{total:,}", known, f"{tokens:,}"
    )
    if wordless:
        log.warning("documents with no known word, which match nothing: %s", f"{wordless:,}")

    if weighting == "idf":
        weights = inverse_document_frequencies(holders, total)
    else:
        weights = word_weights(side, weighting)
    moments = second_moments(side.vectors, occurrences * weights**2)
    encoder = index_encoder(side, weights, whitening(moments, settings.whitening_strength))
    return VectorIndex(
        space, side.lang, weighting, encoder, _Blocks(paths, encoder), numbers == total
    )


def _share_of_a_block(shard: _Counted) -> float:
    return max(len(shard.ids) / BLOCK_DOCUMENTS, shard.bags.counts.nnz / BLOCK_COUNTS)


def _count(shard: list[Document], embedding: Embedding, pretokenized: bool) -> _Counted:
    ids, texts, *_ = zip(*shard, strict=True)
    bags = embedding.encoder.bags(texts, pretokenized)
    return _Counted(list(ids), list(map(opening_of, texts)), bags)


def _spill(block: list[_Counted], counts: csr_array, folder: Path) -> Path:
    path = folder / f"{uuid.uuid4().hex}.safetensors"
    arrays = {
        "counts": counts.data,
        "words": counts.indices,
        "starts": counts.indptr,
        "guessed": np.concatenate([shard.bags.guessed for shard in block]),
        "guess_counts": np.concatenate([shard.bags.guess_counts for shard in block]),
        **packed("ids", [str(name) for shard in block for name in shard.ids]),
        **packed("openings", [opening for shard in block for opening in shard.openings]),
    }
    with os_errors("write", path):
        path.write_bytes(save(arrays))
    return path
