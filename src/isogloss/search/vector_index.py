"""An index of documents' vectors, and exact search in it."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from isogloss.core.arrays import Floats
from isogloss.core.settings import StrPath
from isogloss.corpus.encoded import Sentences
from isogloss.search.stored import INDEX, Hit
from isogloss.space.space import Space
from isogloss.store.parts import Arrays
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.neighbours import row_blocks
from isogloss.vectors.text_encoder import TextEncoder
from isogloss.vectors.weighting import word_weights


def _label(block: Arrays, row: int) -> tuple[str, str]:
    return _unpacked(block, "ids", row), _unpacked(block, "openings", row)


def _unpacked(block: Arrays, name: str, row: int) -> str:
    return Sentences(block[name], block[f"{name}_starts"]).text(row)


def index_encoder(side: Embedding, weights: Floats, whitening: Floats | None) -> TextEncoder:
    return replace(side.encoder, weights=weights, whitening=whitening, unit_length=True)


@dataclass(frozen=True)
class VectorIndex:
    space: Space
    lang: str
    weighting: str
    encoder: TextEncoder
    blocks: Sequence[Arrays]
    """The `vectors`, `ids` and `openings` of some documents each; perhaps made on demand."""
    has_integer_ids: bool = False

    def __len__(self) -> int:
        return sum(len(block["vectors"]) for block in self.blocks)

    def encode(self, queries: Sequence[str], lang: str, *, pretokenized: bool = False) -> Floats:
        side, encoder = self.space[lang], self.encoder
        if side.lang != self.lang:
            encoder = index_encoder(side, word_weights(side, self.weighting), encoder.whitening)
        return encoder(queries, pretokenized)

    def search(self, queries: Floats, k: int) -> list[list[Hit]]:
        """The `k` best documents for each encoded query; none for a query of zeros.

        Equal scores are ordered by falling id, as trec_eval orders them.
        """
        best: list[list[Hit]] = [[] for _ in queries]
        asked = np.flatnonzero(queries.any(axis=1))
        for block in self.blocks:
            label = functools.cache(functools.partial(_label, block))
            for some in row_blocks(len(asked), len(block["vectors"])):
                cosines = queries[asked[some]] @ block["vectors"].T
                for query, scores in zip(asked[some], cosines, strict=True):
                    best[query] = _merged(best[query], label, scores, k)
        if self.has_integer_ids:
            return [[hit._replace(id=int(hit.id)) for hit in hits] for hits in best]
        return best

    def save(self, path: StrPath) -> None:
        metadata = {
            "lang": self.lang,
            "weighting": self.weighting,
            "space": self.space.fingerprint,
            "blocks": len(self.blocks),
            "integer_ids": self.has_integer_ids,
        }
        weights, whitening = self.encoder.weights, self.encoder.whitening
        assert weights is not None and whitening is not None
        encoder = "encoder", Arrays(weights=weights, whitening=whitening)
        blocks = ((f"block-{number}", block) for number, block in enumerate(self.blocks))
        INDEX.save(path, metadata, chain([encoder], blocks))


def _merged(
    hits: list[Hit], label: Callable[[int], tuple[str, str]], scores: Floats, k: int
) -> list[Hit]:
    least = hits[-1].score if len(hits) == k else -np.inf
    rows = np.flatnonzero(scores >= least)
    if len(rows) > k:
        rows = rows[scores[rows] >= np.partition(scores[rows], -k)[-k]]
    found = [
        Hit(score, *label(row))
        for row, score in zip(rows.tolist(), scores[rows].tolist(), strict=True)
    ]
    return sorted(hits + found, reverse=True)[:k]


def restored(manifest: Mapping[str, Any], parts: Mapping[str, Any], space: Space) -> VectorIndex:
    side = space[manifest["lang"]]
    weights, whitening = parts["encoder"]["weights"], parts["encoder"]["whitening"]
    if weights.shape != (len(side),) or whitening.shape != (space.dim,) * 2:
        raise ValueError("its weights do not fit the model")
    blocks = [parts[f"block-{number}"] for number in range(manifest["blocks"])]
    for block in blocks:
        for name in ("ids", "openings"):
            if (
                block["vectors"].shape != (len(block[f"{name}_starts"]) - 1, space.dim)
                or block[name].dtype != np.uint8
            ):
                raise ValueError(f"its vectors and {name} do not fit each other")
    encoder = index_encoder(side, weights, whitening)
    return VectorIndex(
        space,
        side.lang,
        manifest["weighting"],
        encoder,
        blocks,
        bool(manifest.get("integer_ids")),
    )
