"""A corpus's pairs judged, and its files written again with the good and the bad apart."""

from collections.abc import Iterator
from typing import Unpack

from isogloss.api.options import CleanOptions
from isogloss.api.public import public
from isogloss.checking.cleaning import clean_corpus
from isogloss.checking.files import readable_twice
from isogloss.checking.settings import CleanSettings
from isogloss.checking.verdicts import Judgement, Verdict
from isogloss.core.display import LazyResults
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings, StrPath
from isogloss.corpus.pairs import ParallelSource
from isogloss.corpus.settings import CorpusSettings, TableSettings
from isogloss.corpus.sources import CorpusLike, Langs, memory_languages, open_sources
from isogloss.formats.output import Output
from isogloss.run import start_run
from isogloss.space.space import Space, as_space


class Verdicts(LazyResults[Verdict]):
    """One for each input line or segment. As a corpus for `train`, it gives the kept pairs."""

    def __init__(self, judgement: Judgement) -> None:
        self._judgement = judgement

    def __len__(self) -> int:
        return len(self._judgement.chances)

    def __iter__(self) -> Iterator[Verdict]:
        return self._judgement.verdicts(0, len(self))

    def __repr__(self) -> str:
        kept = self._judgement.are_kept.sum()
        return f"<Verdicts on {len(self):,} rows, of which {kept:,} are kept>"

    def _read(self, row: int) -> Verdict:
        return next(self._judgement.verdicts(row, row + 1))

    def as_corpus(self) -> ParallelSource:
        kept = map(self._judgement.sides, self._judgement.are_kept.nonzero()[0].tolist())
        pairs = [(str(first), str(second)) for first, second in kept if first and second]
        return ParallelSource(self._judgement.langs, pairs)


@public(CleanSettings, TableSettings, RunSettings)
def clean(
    corpus: CorpusLike,
    *,
    langs: Langs | None = None,
    model: Space | StrPath | None = None,
    output: Output | None = None,
    rejected: Output | None = None,
    scores: Output | None = None,
    progress: Listener | None = None,
    **options: Unpack[CleanOptions],
) -> Verdicts:
    """Judge each pair, by what `model` knows or else by the rest of the corpus.

    The kept units are written to `output` and the others to `rejected`, in the corpus's own format.
    `scores` gets a line for each row, with tabs between the chance that it is a good pair, any
    reasons against it, its id and its two sides.
    """
    settings, reading = CleanSettings.pick(options), CorpusSettings.pick(options)
    space = None if model is None else as_space(model)
    default_langs = space.direction(None, None) if space and len(space) == 2 else None
    with start_run(RunSettings.pick(options), progress) as run:
        corpus = readable_twice(corpus, run.scratch)
        if not (langs or default_langs):
            default_langs = memory_languages(corpus, reading)
        sources = open_sources(corpus, langs, reading, default_langs)
        judgement = clean_corpus(
            sources, space, settings, reading, run, kept=output, rejected=rejected, scores=scores
        )
    return Verdicts(judgement)
