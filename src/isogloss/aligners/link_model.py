"""What a trained aligner offers, and how a whole bitext is passed through one."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, Protocol

from isogloss.aligners.encoder import Encoder
from isogloss.aligners.joint import model as joint
from isogloss.aligners.links import LinkFile, Links
from isogloss.aligners.settings import GROUPS, MAX_ALIGNED_TOKENS, POSSIBLE, AlignerSettings
from isogloss.aligners.shards import Shards, without_long_pairs
from isogloss.aligners.symmetrise import symmetrise
from isogloss.aligners.translation_table import TranslationTable
from isogloss.core.arrays import Array
from isogloss.core.executor import batches
from isogloss.core.messages import log
from isogloss.core.progress import Stage
from isogloss.corpus.encoded import Bitext, Corpus, Sentences
from isogloss.corpus.vocabulary import Vocabularies
from isogloss.run import Run

_ENCODED_TOKENS = 8000
# On a cluster each task costs the coordinator some milliseconds, so many shards go in groups.
_TASKS_WANTED = 4096
_MOST_SHARDS_IN_A_TASK = 16


class LinkModel(Protocol):
    """An aligner's module offers two functions that return one:

    - `train(shards, vocabularies, settings, run)`;
    - `restore(table, arrays, vocabularies)`. Words that training never saw follow the others
      in these vocabularies, and the table already covers them. Only `joint` instead meets new
      words in its `for_words`.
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


def _link_shard(part: Bitext, aligner: LinkModel, directions: Sequence[str]) -> list[Links]:
    shard = without_long_pairs(part)
    if isinstance(aligner, joint.Joint) and directions[0] in (GROUPS, POSSIBLE):
        return [aligner.link(shard, direction) for direction in directions]
    both = aligner.align(shard)
    return [symmetrise(*both, direction) for direction in directions]


def _warn_of_long_pairs(shards: Shards) -> None:
    if too_long := shards.count_long_pairs():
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
    with run.stage("Linking", len(shards)) as stage:
        return map_to_links(_link_shard, shards.parts, directions, run, stage, aligner)


def map_to_links(
    function: Callable[..., list[Links]],
    shards: Sequence[Any],
    directions: Sequence[str],
    run: Run,
    stage: Stage | None,
    *shared: Any,
) -> list[Links]:
    """Join the links that `function(shard, *shared, directions)` gives in each direction."""
    files = [LinkFile(run.scratch, run.executor.array_writer) for _ in directions]
    groups = batches(shards, min(len(shards) / _TASKS_WANTED, _MOST_SHARDS_IN_A_TASK))
    for results in run.executor.map_leaving(_link_group, groups, function, *shared, directions):
        for found in results:
            for file, links in zip(files, found, strict=True):
                file.append(links)
        if stage:
            stage.advance(len(results))
    return [file.mapped() for file in files]


def _link_group(shards: list[Any], function: Callable[..., Any], *shared: Any) -> list[Any]:
    return [function(shard, *shared) for shard in shards]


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
