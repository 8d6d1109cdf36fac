"""What a trained aligner offers, and how a whole bitext is passed through one."""

import logging
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from isogloss.aligners.links import LinkFile, Links
from isogloss.aligners.settings import MAX_ALIGNED_TOKENS
from isogloss.aligners.symmetrise import symmetrise
from isogloss.core.arrays import Array, Bools, Ints, starts_of
from isogloss.core.run import Run
from isogloss.corpus.encoded import Bitext, Sentences

if TYPE_CHECKING:
    from isogloss.aligners.translation_table import TranslationTable

log = logging.getLogger(__name__)

_SHARD_CELLS = 1_500_000


class LinkModel(Protocol):
    """An aligner's module offers two functions that return one:

    - `train(shards, vocabularies, settings, run)`;
    - `restore(table, arrays, vocabularies)`. Words that training never saw follow the others
      in these vocabularies, and the table already covers them.
    """

    @property
    def table(self) -> "TranslationTable":
        """The translation table, numbered as the vocabularies are."""
        ...

    def arrays(self) -> dict[str, Array]:
        """All that `restore` needs beside the table."""
        ...

    def align(self, shard: Bitext) -> tuple[Links, Links]:
        """Forward links (each second word picks at most one first word), and reverse links."""
        ...


class Shards:
    """A bitext in pieces of equal work, with pairs past the length limit emptied."""

    def __init__(self, bitext: Bitext) -> None:
        self.bitext = bitext
        self._spans = bitext.spans(_SHARD_CELLS, lambda m, n: m * n * _fits(m, n) + m + n)

    def __len__(self) -> int:
        return len(self._spans)

    def __iter__(self) -> Iterator[Bitext]:
        for span in self._spans:
            shard = self.bitext.part(span)
            fits = _fits(shard.first.lengths(), shard.second.lengths())
            if not fits.all():
                shard = Bitext(shard.langs, _only(shard.first, fits), _only(shard.second, fits))
            yield shard

    def sizes(self) -> Ints:
        """How many pairs have each two lengths. The last row and column take all past the limit."""
        sizes = np.zeros((MAX_ALIGNED_TOKENS + 2,) * 2, np.int64)
        for lengths in self.bitext.length_blocks():
            np.add.at(sizes, tuple(np.minimum(lengths, MAX_ALIGNED_TOKENS + 1)), 1)
        return sizes


def _fits(first_lengths: Ints, second_lengths: Ints) -> Bools:
    return np.maximum(first_lengths, second_lengths) <= MAX_ALIGNED_TOKENS


def _only(side: Sentences, kept: Bools) -> Sentences:
    lengths = side.lengths()
    return Sentences(side.tokens[np.repeat(kept, lengths)], starts_of(lengths * kept))


def _link_shard(shard: Bitext, aligner: LinkModel, directions: Sequence[str]) -> list[Links]:
    both = aligner.align(shard)
    return [symmetrise(*both, direction) for direction in directions]


def link_shards(
    aligner: LinkModel, shards: Shards, directions: Sequence[str], run: Run
) -> list[Links]:
    """The whole bitext's links in each of `directions`, mapped from disk."""
    sizes = shards.sizes()
    if too_long := sizes.sum() - sizes[:-1, :-1].sum():
        log.warning(
            "pairs left unaligned (a side of over %s tokens): %s", MAX_ALIGNED_TOKENS, too_long
        )
    files = [LinkFile(run.scratch) for _ in directions]
    with run.stage("Linking", len(shards)) as stage:
        for found in run.executor.map(_link_shard, shards, aligner, directions):
            for file, links in zip(files, found, strict=True):
                file.append(links)
            stage.advance()
    return [file.mapped() for file in files]
