"""A corpus's pairs judged, and its files written again with the good and the bad apart."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Unpack, overload

import numpy as np

from isogloss.api.options import CleanOptions
from isogloss.api.public import public
from isogloss.checking.faults import faults_of, measured
from isogloss.checking.files import Sorter, readable_twice
from isogloss.checking.settings import CleanSettings
from isogloss.checking.verdicts import Judgement, Ledger, Verdict
from isogloss.core.arrays import Bools
from isogloss.core.display import html_table
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log, option
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings, StrPath
from isogloss.corpus.encoded import Corpus
from isogloss.corpus.encoding import encode, require_pairs, with_names
from isogloss.corpus.pairs import HEADER, ParallelSource
from isogloss.corpus.settings import CorpusSettings, TableSettings
from isogloss.corpus.sources import CorpusLike, Langs, open_sources
from isogloss.formats.output import Output, writing
from isogloss.methods.settings import TandemSettings
from isogloss.mining.judging import ModelJudge, opinions, own_opinions
from isogloss.mining.measures import Measures
from isogloss.run import Run, start_run
from isogloss.space.space import Space, opened
from isogloss.text.offsets import as_given, deserialised, serialised
from isogloss.training.links import aligned

_FEW_PAIRS = 150
_WITH_ITS_UNIT = "in a unit with a bad segment"


class Verdicts(Sequence[Verdict]):
    """One for each input line or segment. As a corpus for `train`, it gives the kept pairs."""

    def __init__(
        self, corpus: Corpus, judgement: Judgement, are_good: Bools, are_kept: Bools
    ) -> None:
        (self._text,), (self._places,) = corpus.raw, corpus.places
        self._judgement, self._are_good, self._are_kept = judgement, are_good, are_kept

    def __len__(self) -> int:
        return len(self._text)

    def __repr__(self) -> str:
        return f"<Verdicts on {len(self):,} rows, of which {self._are_kept.sum():,} are kept>"

    def _repr_html_(self) -> str:
        return html_table(map(asdict, self), len(self))

    @overload
    def __getitem__(self, index: int) -> Verdict: ...

    @overload
    def __getitem__(self, index: slice) -> list[Verdict]: ...

    def __getitem__(self, index: int | slice) -> Verdict | list[Verdict]:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        row = range(len(self))[index]
        first, second = map(as_given, self._sides(row))
        chance, is_kept = float(self._judgement.chances[row]), bool(self._are_kept[row])
        return Verdict(self._places.of(row)[0], first, second, chance, self._reasons(row), is_kept)

    def _sides(self, row: int) -> tuple[str, str]:
        return deserialised(self._text.first.text(row)), deserialised(self._text.second.text(row))

    def _reasons(self, row: int) -> tuple[str, ...]:
        is_good = bool(self._are_good[row])
        reasons = self._judgement.reasons(row, self._places, is_good=is_good)
        return (_WITH_ITS_UNIT, *reasons) if is_good and not self._are_kept[row] else reasons

    def as_corpus(self) -> ParallelSource:
        rows = [self._sides(row) for row in np.flatnonzero(self._are_kept).tolist()]
        return ParallelSource(self._text.langs, [(str(a), str(b)) for a, b in rows if a and b])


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
    `scores` gets a line for each row: the chance that it is a good pair, a tab, and any reasons.
    """
    settings, reading = CleanSettings.pick(options), CorpusSettings.pick(options)
    space, ledger = None if model is None else opened(model), Ledger()
    with start_run(RunSettings.pick(options), progress) as run:
        default = space.direction(None, None) if space and len(space) == 2 else None
        sources = open_sources(readable_twice(corpus, run.scratch), langs, reading, default)
        if len({frozenset(own.langs) for own in sources}) != 1:
            raise IsoglossError("clean takes one language pair at a time")
        sorter = Sorter(sources, output, rejected, scores)
        encoded, measures = _measured(sources, ledger, space, reading, run)
        has_words = encoded.bitexts[0].first.lengths() > 0
        judgement = Judgement(
            faults_of(measures, settings.allowed), ledger, has_words, settings.allowed
        )
        are_good = ~(judgement.chances < settings.min_confidence)
        # A unit of several segments stays whole, so one bad segment takes the others along.
        units = np.array(ledger.units) + (encoded.places[0].file_numbers(len(are_good)) << 40)
        are_kept = ~np.isin(units, units[~are_good])
        verdicts = Verdicts(encoded, judgement, are_good, are_kept)
        headers = {row for row, reason in ledger.skipped.items() if reason == HEADER.reason}
        sorter.write(units, are_kept, headers, verdicts._sides, verdicts._reasons)
    if scores is not None:
        with writing(scores) as file:
            for row, chance in enumerate(judgement.chances.tolist()):
                file.write(f"{chance:.4f}\t{', '.join(verdicts._reasons(row))}\n")
    _report(judgement, are_good, are_kept)
    return verdicts


def _measured(
    sources: list[ParallelSource],
    ledger: Ledger,
    space: Space | None,
    reading: CorpusSettings,
    run: Run,
) -> tuple[Corpus, Measures]:
    langs = sources[0].langs
    noted = [
        replace(own, rows=ledger.noting(own.in_order(langs).rows), langs=langs, reopen=None)
        for own in sources
    ]
    known = (
        {own: replace(space[own].vocabulary.pipeline, lang=own) for own in langs} if space else None
    )
    corpus = with_names(encode(noted, reading, run, known, keep=serialised), sources)
    require_pairs(corpus, sources)
    (bitext,), words = corpus.bitexts, [corpus.vocabularies[lang] for lang in langs]
    if space:
        opinion = opinions(bitext, ModelJudge(space, langs, [own.keys for own in words]), run)
    else:
        opinion = own_opinions(bitext, aligned(corpus, bitext, TandemSettings(), run), words, run)
    measures = measured(corpus, opinion, run, by_model=bool(space))
    if not space:
        pairs = corpus.pair_count
        # Where little can be learnt, words without a partner prove little.
        measures["loose_words"] *= pairs / (pairs + _FEW_PAIRS / 10)
        if pairs < _FEW_PAIRS:
            log.warning(
                f"%s pairs are too few to tell misaligned ones surely; give {option('model', ...)}",
                pairs,
            )
    measures["tags"] = np.maximum(measures["tags"], np.array(ledger.tags_differ))
    return corpus, measures


def _report(judgement: Judgement, are_good: Bools, are_kept: Bools) -> None:
    causes = Counter(map(judgement.main_reason, np.flatnonzero(~are_good).tolist()))
    causes[_WITH_ITS_UNIT] = int(np.sum(are_good & ~are_kept))
    counts = listed(f"{count:,} {cause}" for cause, count in (+causes).most_common())
    log.info(
        "kept %s, rejected %s%s",
        f"{are_kept.sum():,}",
        f"{(~are_kept).sum():,}",
        f": {counts}" * bool(counts),
    )
    if unjudged := int(np.isnan(judgement.chances[are_kept]).sum()):
        log.info("kept without being judged: %s", f"{unjudged:,}")
