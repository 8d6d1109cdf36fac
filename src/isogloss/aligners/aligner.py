"""What a trained aligner offers, and how a whole bitext is passed through one."""

import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol

import numpy as np

from isogloss.aligners.links import Links
from isogloss.aligners.settings import MAX_ALIGNED_TOKENS
from isogloss.aligners.symmetrise import symmetrise
from isogloss.core.arrays import Array, Bools, even_spans, starts_of
from isogloss.core.run import Run
from isogloss.corpus.encoded import Bitext, Sentences

if TYPE_CHECKING:
    from isogloss.aligners.lexicon import Lexicon

log = logging.getLogger(__name__)

_SHARD_CELLS = 1_500_000


class Aligner(Protocol):
    """An aligner's module offers two functions that return one:

    - `train(shards, vocabularies, settings, run)`;
    - `restore(lexicon, arrays, vocabularies)`. Words that training never saw follow the others
      in these vocabularies, and the lexicon already covers them.
    """

    @property
    def lexicon(self) -> "Lexicon":
        """The translation table, numbered as the vocabularies are."""
        ...

    def arrays(self) -> dict[str, Array]:
        """All that `restore` needs beside the lexicon."""
        ...

    def align(self, shard: Bitext) -> tuple[Links, Links]:
        """Forward links (each second word picks at most one first word), and reverse links."""
        ...


class Shards:
    """A bitext in pieces of equal work, with pairs past the length limit emptied."""

    def __init__(self, bitext: Bitext) -> None:
        self.bitext = bitext
        first, second = bitext.first.lengths(), bitext.second.lengths()
        self.fits = np.maximum(first, second) <= MAX_ALIGNED_TOKENS
        self._spans = even_spans(first * second * self.fits + first + second, _SHARD_CELLS)

    def __len__(self) -> int:
        return len(self._spans)

    def __iter__(self) -> Iterator[Bitext]:
        for span in self._spans:
            shard, fits = self.bitext.part(span), self.fits[span]
            if not fits.all():
                shard = Bitext(shard.langs, _only(shard.first, fits), _only(shard.second, fits))
            yield shard


def _only(side: Sentences, kept: Bools) -> Sentences:
    lengths = side.lengths()
    return Sentences(side.tokens[np.repeat(kept, lengths)], starts_of(lengths * kept))


def _link_shard(shard: Bitext, aligner: Aligner, direction: str) -> Links:
    return symmetrise(*aligner.align(shard), direction)


def link_shards(aligner: Aligner, shards: Shards, direction: str, run: Run) -> Iterator[Links]:
    if too_long := np.count_nonzero(~shards.fits):
        log.warning(
            "pairs left unaligned (a side of over %s tokens): %s", MAX_ALIGNED_TOKENS, too_long
        )
    with run.stage("Linking", len(shards)) as stage:
        for links in run.executor.map(_link_shard, shards, aligner, direction):
            yield links
            stage.advance()
