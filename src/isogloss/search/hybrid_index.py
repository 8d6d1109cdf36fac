"""An index that finds passages by their words and their vectors, and then scores them in full."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Any

import numpy as np

from isogloss.core.arrays import Bools, Floats, starts_of
from isogloss.core.errors import IsoglossError
from isogloss.core.executor import batches
from isogloss.core.messages import log
from isogloss.core.settings import StrPath
from isogloss.corpus.keyed import KeyedText
from isogloss.formats.collections import Document
from isogloss.run import Run
from isogloss.search.blocks import Block, block_of
from isogloss.search.candidates import Candidates
from isogloss.search.passages import CutDocument, cut
from isogloss.search.scoring import passage_scores
from isogloss.search.stored import INDEX, Hit
from isogloss.space.space import Space
from isogloss.text.pipeline import TextPipeline
from isogloss.vectors.matches import Words, matches

BLOCK_WORDS, BLOCK_DOCUMENTS = 4_000_000, 150_000
LEAST_DEPTH = 25
"""So many passages are taken by their words, and as many by their vectors."""
MARKED_FROM, MARKED_RARITY = 0.55, 1.5
"""A word is marked if it matches so well, and both words are rarer than `the` or `of`."""
_SHARD_CHARACTERS = 500_000


@dataclass(frozen=True)
class HybridIndex:
    space: Space
    lang: str
    pretokenized: bool
    blocks: Sequence[Block] = ()

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    def new_blocks(self, documents: Iterable[Document], run: Run) -> Iterator[Block]:
        side, tally = self.space[self.lang], Counter[str]()
        texts = batches(documents, _SHARD_CHARACTERS, lambda own: len(own.text) + 1)
        shards = run.executor.map(_cut, texts, side.vocabulary.pipeline, self.pretokenized)
        with run.stage("documents") as stage:
            for some in batches(chain.from_iterable(shards), BLOCK_WORDS, _size, BLOCK_DOCUMENTS):
                block = self._block(some, run)
                is_known = side.vocabulary.rows_of(block.keys)[block.arrays["form_keys"]] >= 0
                tally["known"] += int(is_known[block.arrays["tokens"]].sum())
                tally["wordless"] += sum(not own.passages for own in some)
                tally.update(documents=len(block), words=block.size)
                stage.reach(tally["documents"])
                yield block
        if not (tally["known"] or (self.blocks and tally["documents"])):
            cause = f"has a word that the model knows in {self.lang}" if tally else "was found"
            raise IsoglossError(f"no document {cause}")
        log.info(
            "%s documents; the model knows %s of their %s words",
            f"{tally['documents']:,}",
            f"{tally['known'] / max(tally['words'], 1):.1%}",
            f"{tally['words']:,}",
        )
        if tally["wordless"]:
            log.warning("documents with no word, which match nothing: %s", f"{tally['wordless']:,}")

    def _block(self, documents: Sequence[CutDocument], run: Run) -> Block:
        encoder = self.space._sentence_encoder(self.lang)
        return block_of(documents, encoder, run.executor.local.threads)

    def adding(self, documents: Iterable[Document], run: Run) -> "HybridIndex":
        """A document takes the place of an old one with its id."""
        new = list(self.new_blocks(documents, run))
        older = self.without({name for block in new for name in block.names}, run)
        if replaced := len(self) - len(older):
            log.info("documents that replace one of the same id: %s", f"{replaced:,}")
        blocks = [*older.blocks, *new]
        # Merging blocks of like size keeps them few, at little cost for each addition.
        while len(blocks) > 1 and blocks[-2].size <= min(2 * blocks[-1].size, BLOCK_WORDS / 3):
            blocks[-2:] = [self._block([*blocks[-2].documents(), *blocks[-1].documents()], run)]
        return replace(self, blocks=blocks)

    def without(self, names: Collection[str], run: Run) -> "HybridIndex":
        """Their blocks are built again, so that nothing of their text stays."""
        blocks = []
        for block in self.blocks:
            if not any(name in names for name in block.names):
                blocks.append(block)
            elif rest := [own for own in block.documents() if str(own.id) not in names]:
                blocks.append(self._block(rest, run))
        return replace(self, blocks=blocks)

    def search(self, query: KeyedText, lang: str, k: int) -> list[Hit]:
        """Each document counts by its best passage. Equal scores are ordered by falling id."""
        blocks = [block for block in self.blocks if block.passage_count]
        if not (query.keys and blocks):
            return []
        words = Words.of(self.space._sentence_encoder(lang), query.keys)
        (vector,) = words.sums(query.counts())
        lexicon = self.space.lexicon(words.lang, self.lang)
        candidates = Candidates(blocks, words, vector, lexicon)
        # One long document may take all the places.
        for depth in (max(LEAST_DEPTH, k) * 4**own for own in count()):
            best = list(zip(blocks, candidates.best(depth), strict=True))
            places = [(block, row) for block, rows in best for row in rows.tolist()]
            documents = [(block, block.document_of(row)) for block, row in places]
            if len(set(documents)) >= k or depth >= candidates.total:
                break
        parts, sizes = zip(*(block.words_of(rows) for block, rows in best), strict=True)
        text, passages = KeyedText.joined(parts), starts_of(np.concatenate(sizes))
        found = Words.of(self.space._sentence_encoder(self.lang), text.keys)
        strengths, worths = matches(words, found), words.rarities * (1 - candidates.spread)
        scores = passage_scores(
            strengths, worths, query.sentences.tokens, vector, found, text, passages
        )
        if not strengths.any():
            return []

        leaders = {documents[at]: at for at in np.argsort(scores, kind="stable").tolist()}
        labels = {at: block.label(document) for (block, document), at in leaders.items()}
        ranked = sorted(labels, key=lambda at: (scores[at], str(labels[at][0])), reverse=True)
        is_marked, edges = _marked(strengths, words, found), text.sentences.starts[passages]

        def hit(at: int) -> Hit:
            passage = places[at][0].passage(places[at][1])
            marked = is_marked[text.sentences.tokens[edges[at] : edges[at + 1]]]
            spans = (span for span, own in zip(passage.spans(), marked, strict=True) if own)
            name, opening = labels[at]
            return Hit(float(scores[at]), name, opening, passage.text, tuple(spans))

        return list(map(hit, ranked[:k]))

    def save(self, path: StrPath, blocks: Iterable[Block] | None = None) -> None:
        """With other `blocks` than its own, each is written as soon as it is made."""
        metadata = {
            "lang": self.lang,
            "space": self.space.fingerprint,
            "sentence_vectors": bool(self.space._sentence_vectors),
            "pretokenized": self.pretokenized,
        }
        numbered = enumerate(self.blocks if blocks is None else blocks)
        INDEX.save(path, metadata, ((f"passages-{at}", own.arrays) for at, own in numbered))

    @classmethod
    def restored(
        cls, manifest: Mapping[str, Any], parts: Mapping[str, Any], space: Space
    ) -> "HybridIndex":
        blocks = [Block(parts[f"passages-{at}"], space.dim) for at in range(len(parts))]
        return cls(space, space[manifest["lang"]].lang, bool(manifest["pretokenized"]), blocks)


def _marked(strengths: Floats, query: Words, found: Words) -> Bools:
    least = min(MARKED_RARITY, query.rarities.max() / 2)
    return (strengths[query.rarities >= least].max(axis=0) >= MARKED_FROM) & (
        found.rarities >= least
    )


def _cut(shard: list[Document], pipeline: TextPipeline, pretokenized: bool) -> list[CutDocument]:
    return [cut(document, pipeline, pretokenized) for document in shard]


def _size(document: CutDocument) -> int:
    return document.size
