"""The translated pairs in two piles of sentences or documents."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from isogloss.api.options import MineOptions
from isogloss.api.public import public
from isogloss.core.display import Results
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings, StrPath
from isogloss.corpus.pairs import ParallelSource
from isogloss.formats.output import Output, checked_format
from isogloss.formats.table_output import TABLES, Number, Sheet, write_table
from isogloss.mining.choice import mine_pairs
from isogloss.mining.piles import open_pile
from isogloss.mining.settings import MineSettings
from isogloss.pairing.pair_files import MEMORIES, write_pairs
from isogloss.pairing.results import SentencePair
from isogloss.run import start_run
from isogloss.space.space import Space, as_space

Texts = StrPath | Mapping[Any, Any] | Iterable[Any]


class MinedPairs(Results[SentencePair]):
    """The pairs that were found, the likeliest first. `train` takes it as a corpus."""

    def __init__(
        self, pairs: Iterable[SentencePair], langs: tuple[str, str], has_ids: list[bool]
    ) -> None:
        super().__init__(pairs)
        self.langs, self._has_ids = langs, has_ids

    @public()
    def save(self, output: Output) -> None:
        """Write TMX, XLIFF, XLSX, CSV or TSV. A table shows a text by its id, if it has one."""
        if (form := checked_format(output, (*MEMORIES, *TABLES))) in MEMORIES:
            write_pairs(self, self.langs, output)
            return

        def shown(pair: SentencePair, side: int) -> str:
            return pair.places[side] if self._has_ids[side] else (pair.first, pair.second)[side]

        rows = [(shown(pair, 0), shown(pair, 1), Number(pair.confidence, ".4f")) for pair in self]
        sheet = Sheet([*self.langs, "confidence"], rows)
        write_table(sheet, "Pairs", self.langs, output, form, has_header=False)

    def as_corpus(self) -> ParallelSource:
        return ParallelSource(self.langs, [(pair.first, pair.second) for pair in self])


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
    space, settings = as_space(model), MineSettings.pick(options)
    if output is not None:
        checked_format(output, (*MEMORIES, *TABLES))
    langs = space.direction(source, target)
    sources = [
        open_pile(texts, lang, settings.encoding)
        for texts, lang in zip((first, second), langs, strict=True)
    ]
    with start_run(RunSettings.pick(options), progress) as run:
        pairs = mine_pairs(space, sources, settings, run)
    mined = MinedPairs(pairs, langs, [pile.has_ids for pile in sources])
    if output is not None:
        mined.save(output)
    return mined
