"""The translated pairs in two piles of sentences or documents."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from isogloss.api.options import MineOptions
from isogloss.api.public import public
from isogloss.core.display import Results
from isogloss.core.messages import log
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings, StrPath
from isogloss.corpus.pairs import ParallelSource
from isogloss.formats.output import Output, checked_format
from isogloss.formats.spreadsheets import Number
from isogloss.formats.workbooks import TABLES, Sheet, write_table
from isogloss.mining.choice import chosen, measured
from isogloss.mining.judging import ModelJudge
from isogloss.mining.margins import candidates
from isogloss.mining.piles import pile_of, source_of
from isogloss.mining.settings import MineSettings
from isogloss.pairing.pair_files import MEMORIES, write_pairs
from isogloss.pairing.results import SentencePair
from isogloss.run import start_run
from isogloss.space.space import Space, opened

Texts = StrPath | Mapping[Any, Any] | Iterable[Any]


class MinedPairs(Results[SentencePair]):
    """The likeliest first. `train` and `align` take it as a corpus."""

    def __init__(
        self, pairs: Iterable[SentencePair], langs: tuple[str, str], has_ids: list[bool]
    ) -> None:
        super().__init__(pairs)
        self.langs, self._has_ids = langs, has_ids

    @public()
    def save(self, output: Output) -> None:
        """As TMX, XLIFF, XLSX, CSV or TSV. A table shows a text by its id, if it has one."""
        if (form := checked_format(output, (*MEMORIES, *TABLES))) in MEMORIES:
            write_pairs(self, self.langs, output)
            return

        def shown(pair: SentencePair, side: int) -> str:
            return pair.places[side] if self._has_ids[side] else (pair.first, pair.second)[side]

        rows = [(shown(own, 0), shown(own, 1), Number(own.confidence, ".4f")) for own in self]
        sheet = Sheet([*self.langs, "confidence"], rows)
        write_table(sheet, "Pairs", self.langs, output, form, has_header=False)

    def as_corpus(self) -> ParallelSource:
        return ParallelSource(self.langs, [(own.first, own.second) for own in self])


@public(MineSettings, RunSettings)
def mine(
    model: Space | StrPath,
    first: Texts,
    second: Texts,
    *,
    source: str | None = None,
    target: str | None = None,
    output: Output | None = None,
    progress: Listener | None = None,
    **options: Unpack[MineOptions],
) -> MinedPairs:
    """Find the texts of `first`, in the language `source`, whose translations are in `second`.

    Each is a list of texts, a mapping from id to text, a file with a sentence on each line, or
    documents as `Index.build` reads them. A pair's `places` are its texts' ids or lines.
    """
    space, settings = opened(model), MineSettings.pick(options)
    if output is not None:
        checked_format(output, (*MEMORIES, *TABLES))
    langs = space.direction(source, target)
    sources = [
        source_of(own, lang, settings.encoding)
        for own, lang in zip((first, second), langs, strict=True)
    ]
    names, pairs = (sources[0].name, sources[1].name), []
    with start_run(RunSettings.pick(options), progress) as run:
        ones, others = piles = [
            pile_of(own, space._sentence_encoder(lang), settings.pretokenized, run)
            for own, lang in zip(sources, langs, strict=True)
        ]
        if len((found := candidates(ones.vectors, others.vectors, run)).margins):
            judge = ModelJudge(space, langs, [pile.words.keys for pile in piles])
            measures = measured(found, piles, judge, run)
            for one, other, chance in chosen(found, measures, settings.min_confidence):
                texts = ones.texts.text(one), others.texts.text(other)
                places = ones.ids.text(one), others.ids.text(other)
                pairs.append(SentencePair(*texts, chance, names, places, ((one,), (other,))))
    log.info("%s", f"{len(pairs):,} pairs among {len(ones):,} and {len(others):,} texts")
    mined = MinedPairs(pairs, langs, [own.has_ids for own in sources])
    if output is not None:
        mined.save(output)
    return mined
