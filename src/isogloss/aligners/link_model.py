"""What a trained aligner offers, and how a whole bitext is passed through one."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Protocol

from isogloss.aligners.encoder import Encoder
from isogloss.aligners.joint import model as joint
from isogloss.aligners.links import LinkFile, Links
from isogloss.aligners.settings import GROUPS, MAX_ALIGNED_TOKENS, POSSIBLE, AlignerSettings
from isogloss.aligners.shards import Shards
from isogloss.aligners.symmetrise import symmetrise
from isogloss.aligners.translation_table import TranslationTable
from isogloss.core.arrays import Array
from isogloss.core.messages import log
from isogloss.corpus.encoded import Bitext, Corpus, Sentences
from isogloss.corpus.vocabulary import Vocabularies
from isogloss.run import Run

_ENCODED_TOKENS = 8000


class LinkModel(Protocol):
    """An aligner's module offers two functions that return one:

    - `train(shards, vocabularies, settings, run)`;
    - `restore(table, arrays, vocabularies)`. Words that training never saw follow the others
      in these vocabularies, and the table already covers them.
    """

    @property
    def table(self) -> TranslationTable:
        """The translation table, numbered as the vocabularies are."""
        ...

    def arrays(self) -> dict[str, Array]:
        """Give all that `restore` needs beside the table."""
        ...

    def align(self, shard: Bitext) -> tuple[Links, Links]:
        """Give forward links (each second word picks at most one first word), and reverse."""
        ...


Trainer = Callable[[Shards, Vocabularies, AlignerSettings, Run], LinkModel]


def _link_shard(
    number: int, shards: Shards, aligner: LinkModel, directions: Sequence[str]
) -> list[Links]:
    if isinstance(aligner, joint.Joint) and directions[0] in (GROUPS, POSSIBLE):
        return [aligner.link(shards[number], direction).staying() for direction in directions]
    both = aligner.align(shards[number])
    return [symmetrise(*both, direction).staying() for direction in directions]


def _warn_of_long_pairs(shards: Shards) -> None:
    sizes = shards.sizes()
    if too_long := sizes.sum() - sizes[:-1, :-1].sum():
        log.warning(
            "pairs left unaligned (a side of over %s tokens): %s", MAX_ALIGNED_TOKENS, too_long
        )


def link_with_encoder(
    aligner: joint.Joint, encoder: Encoder, bitext: Bitext, corpus: Corpus, direction: str, run: Run
) -> Links:
    """Link `bitext`, which is the corpus or its beginning, in the aligner's numbering."""
    shards, written = Shards(bitext), Shards(corpus.written[0].part(slice(0, len(bitext))))
    _warn_of_long_pairs(shards)

    def words(side: Sentences, lang: str) -> list[list[str]]:
        forms = [corpus.forms[lang][token] for token in side.tokens.tolist()]
        return [forms[start:stop] for start, stop in pairwise(side.starts.tolist())]

    file = LinkFile(run.scratch)
    with run.stage("Encoding", len(bitext)) as stage:
        for number in range(len(shards)):
            for span in (shard := shards[number]).spans(_ENCODED_TOKENS):
                text = written[number].part(span)
                first, second = map(words, (text.first, text.second), text.langs)
                cosines = encoder.cosines(first, second, run.executor.local.threads)
                file.append(aligner.link(shard.part(span), direction, cosines))
                stage.advance(len(text))
    return file.mapped()


def link_shards(
    aligner: LinkModel, shards: Shards, directions: Sequence[str], run: Run
) -> list[Links]:
    """Link a bitext in each of `directions`. The links are mapped from disk or held by workers."""
    _warn_of_long_pairs(shards)
    files = [LinkFile(run.scratch) for _ in directions]
    with run.stage("Linking", len(shards)) as stage:
        text = run.executor.hand_out(shards)
        for found in run.executor.map(_link_shard, range(len(shards)), text, aligner, directions):
            for file, links in zip(files, found, strict=True):
                file.append(links)
            stage.advance()
    return [file.mapped() for file in files]


def train_and_link(
    corpus: Corpus,
    bitext: Bitext,
    directions: Sequence[str],
    run: Run,
    train: Trainer = joint.train,
    settings: AlignerSettings | None = None,
) -> list[Links]:
    """Train an aligner on one of the corpus's bitexts, and link that in each of `directions`."""
    first, second = (corpus.vocabularies[lang] for lang in bitext.langs)
    shards = Shards(bitext)
    aligner = train(shards, (first, second), settings or AlignerSettings(), run)
    return link_shards(aligner, shards, directions, run)
